/* object.c: what Foundation adds to NSObject, and the protocols for copying and coding. */
#include "coder.h"

OBJCRT_DEFINE_PROTOCOL(NSCopying,
    .methods = OBJCRT_METHODS(
        COPY_METHOD(NULL)));
OBJCRT_DEFINE_PROTOCOL(NSMutableCopying,
    .methods = OBJCRT_METHODS(
        MUTABLE_COPY_METHOD(NULL)));
OBJCRT_DEFINE_PROTOCOL(NSCoding,
    .methods = OBJCRT_METHODS(
        METHOD("encodeWithCoder:", "v@:@", NULL),
        METHOD("initWithCoder:", "@@:@", NULL)));
OBJCRT_DEFINE_PROTOCOL(NSSecureCoding,
    .protocols = OBJCRT_PROTOCOLS(CODING_PROTOCOL),
    .class_methods = OBJCRT_METHODS(
        METHOD("supportsSecureCoding", "c@:", NULL)));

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

static NSInteger class_version(Class cls, SEL cmd)
{
    return class_getVersion(cls);
}

static void class_set_version(Class cls, SEL cmd, NSInteger version)
{
    class_setVersion(cls, (int)version);
}

static Class object_class_for_coder(id self, SEL cmd)
{
    return SEND(Class, self, "class");
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSCoderMethods,
    .methods = OBJCRT_METHODS(
        METHOD("classForCoder", "#@:", object_class_for_coder),
        METHOD("replacementObjectForCoder:", "@@:@", method_self, .leaf = true),
        METHOD("awakeAfterUsingCoder:", "@@:@", method_self, .result = OBJCRT_RESULT_INITIALIZED)),
    .class_methods = OBJCRT_METHODS(
        METHOD("version", "q@:", class_version),
        METHOD("setVersion:", "v@:q", class_set_version)));

#define DEFINE_COMPARISON(function, primitive, type, test)                                         \
    static BOOL function(id self, SEL cmd, id other)                                               \
    {                                                                                              \
        return (BOOL)(SEND(type, self, primitive, other) test);                                    \
    }

DEFINE_COMPARISON(is_equal_to, "isEqual:", BOOL, != NO)
DEFINE_COMPARISON(is_not_equal_to, "isEqual:", BOOL, == NO)
DEFINE_COMPARISON(is_less, "compare:", NSInteger, < 0)
DEFINE_COMPARISON(is_at_most, "compare:", NSInteger, <= 0)
DEFINE_COMPARISON(is_greater, "compare:", NSInteger, > 0)
DEFINE_COMPARISON(is_at_least, "compare:", NSInteger, >= 0)

OBJCRT_DEFINE_CATEGORY(NSObject, NSComparisonMethods,
    .methods = OBJCRT_METHODS(
        METHOD("isEqualTo:", "c@:@", is_equal_to),
        METHOD("isNotEqualTo:", "c@:@", is_not_equal_to),
        METHOD("isLessThan:", "c@:@", is_less),
        METHOD("isLessThanOrEqualTo:", "c@:@", is_at_most),
        METHOD("isGreaterThan:", "c@:@", is_greater),
        METHOD("isGreaterThanOrEqualTo:", "c@:@", is_at_least)));
