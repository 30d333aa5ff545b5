/* object.c: what Foundation adds to NSObject, and the protocols for copying. */
#include "foundation/support/support.h"

OBJCRT_DEFINE_PROTOCOL(NSCopying,
    .methods = OBJCRT_METHODS(
        COPY_METHOD(NULL)));
OBJCRT_DEFINE_PROTOCOL(NSMutableCopying,
    .methods = OBJCRT_METHODS(
        MUTABLE_COPY_METHOD(NULL)));

static id object_class_name(id self, SEL cmd)
{
    return NSStringFromClass(objc_opt_class(self));
}

static id object_description(id self, SEL cmd)
{
    return objc_autorelease(
        objcrt_string_new_format("<%s: %p>", class_getName(objc_opt_class(self)), self));
}

static void object_does_not_recognize(id self, SEL cmd, SEL selector)
{
    objcrt_raise_unrecognized(self, selector);
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSObjectDescription,
    .methods = OBJCRT_METHODS(
        METHOD("description", "@@:", object_description),
        METHOD("className", "@@:", object_class_name),
        METHOD("doesNotRecognizeSelector:", "v@::", object_does_not_recognize, .borrows = ARG(2))),
    .class_methods = OBJCRT_METHODS(
        METHOD("description", "@@:", object_class_name),
        METHOD("doesNotRecognizeSelector:", "v@::", object_does_not_recognize, .borrows = ARG(2))));
