/* assertion.c: NSAssertionHandler, which the NSAssert macros report to. */
#include "foundation/strings/text.h"

OBJCRT_DECLARE_CLASS(NSAssertionHandler);
OBJCRT_DECLARE_CLASS(NSThread);
OBJCRT_DEFINE_STRING(NSAssertionHandlerKey, "NSAssertionHandler");

static id current_handler(id cls, SEL cmd)
{
    id thread = SEND(id, OBJCRT_CLASS(NSThread), "currentThread");
    id handler =
        SEND(id, SEND(id, thread, "threadDictionary"), "objectForKey:", NSAssertionHandlerKey);
    return handler ? handler : objc_autorelease(objc_alloc_init((Class)cls));
}

static void fail(id self, SEL cmd, id place, id file, NSInteger line, id format, va_list *arguments)
{
    OBJCRT_OWNED id reason = format ? string_new_format(format, arguments, self, cmd) : nil;
    NSLog(OBJCRT_STRING("*** Assertion failure in %@, %@:%ld"), place, file, line);
    objcrt_raise(NSInternalInconsistencyException, "%@", reason);
}

static void fail_in_method(id self, SEL cmd, SEL selector, id object, id file, NSInteger line,
                           id format, ...)
{
    OBJCRT_OWNED id place =
        objcrt_string_new_format("%c[%s %s]", object_isClass(object) ? '+' : '-',
                                 object_getClassName(object), sel_getName(selector));
    va_list arguments;
    va_start(arguments, format);
    fail(self, cmd, place, file, line, format, &arguments);
    va_end(arguments);
}

static void fail_in_function(id self, SEL cmd, id function, id file, NSInteger line, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(self, cmd, function, file, line, format, &arguments);
    va_end(arguments);
}

OBJCRT_DEFINE_CLASS(NSAssertionHandler, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("handleFailureInMethod:object:file:lineNumber:description:", "v@::@@q@", fail_in_method, .borrows = ARG(2) | ARG(3), .variadic = FORMAT_FOLLOWS),
         METHOD("handleFailureInFunction:file:lineNumber:description:", "v@:@@q@", fail_in_function, .variadic = FORMAT_FOLLOWS))),
    (.methods = OBJCRT_METHODS(
         METHOD("currentHandler", "@@:", current_handler)),
     .properties = OBJCRT_PROPERTIES({"currentHandler", "T@\"NSAssertionHandler\",R,&"})));
