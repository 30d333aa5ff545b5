/* exception.c: NSException, and the report of one that nothing caught. */
#include "call_stack.h"
#include "calling/hosted.h"
#include "foundation/strings/text.h"
#include "report.h"
#include <objc/objc-exception.h>

OBJCRT_DEFINE_STRING(NSGenericException, "NSGenericException");
OBJCRT_DEFINE_STRING(NSRangeException, "NSRangeException");
OBJCRT_DEFINE_STRING(NSInvalidArgumentException, "NSInvalidArgumentException");
OBJCRT_DEFINE_STRING(NSInternalInconsistencyException, "NSInternalInconsistencyException");
OBJCRT_DEFINE_STRING(NSMallocException, "NSMallocException");
OBJCRT_DEFINE_STRING(NSObjectInaccessibleException, "NSObjectInaccessibleException");
OBJCRT_DEFINE_STRING(NSObjectNotAvailableException, "NSObjectNotAvailableException");
OBJCRT_DEFINE_STRING(NSInconsistentArchiveException, "NSInconsistentArchiveException");

id objcrt_exception_new(id name, id reason, id user_info)
{
    return report_init(instance_new(OBJCRT_CLASS(NSException), 0), NULL, name, reason, user_info);
}

void objcrt_raise(id name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id reason = string_new_c_format(format, &arguments);
    va_end(arguments);
    objc_exception_throw(objc_autorelease(objcrt_exception_new(name, reason, nil)));
}

void objcrt_raise_unrecognized(id receiver, SEL selector)
{
    bool is_class = object_isClass(receiver);
    OBJCRT_OWNED id reason =
        objcrt_string_new_format("%c[%s %s]: unrecognized selector sent to %s %p",
                                 is_class ? '+' : '-', object_getClassName(receiver),
                                 sel_getName(selector), is_class ? "class" : "instance", receiver);
    struct report *report = (void *)objcrt_exception_new(NSInvalidArgumentException, reason, nil);
    report->unrecognizing_class = object_getClass(receiver);
    report->unrecognized_selector = selector;
    objc_exception_throw(objc_autorelease((id)report));
}

bool objcrt_exception_is_unrecognized(id exception, Class *cls, SEL *selector)
{
    const struct report *report = (const void *)exception;
    if (objcrt_family_of(exception) != OBJCRT_FAMILY_EXCEPTION || !report->unrecognized_selector)
        return false;
    *cls = report->unrecognizing_class;
    *selector = report->unrecognized_selector;
    return true;
}

static id exception_reason(id self, SEL cmd)
{
    return ((struct report *)self)->reason;
}

static id exception_user_info(id self, SEL cmd)
{
    return ((struct report *)self)->user_info;
}

static id exception_description(id self, SEL cmd)
{
    id reason = SEND(id, self, "reason");
    id text = reason ? reason : SEND(id, self, "name");
    return text ? text : NSStringFromClass(objc_opt_class(self));
}

static BOOL exception_is_equal(id self, SEL cmd, id other)
{
    NESTING(self, other);
    return (BOOL)(self == other ||
                  (is_in_family(other, OBJCRT_FAMILY_EXCEPTION) &&
                   objcrt_equal(SEND(id, self, "name"), SEND(id, other, "name")) &&
                   objcrt_equal(SEND(id, self, "reason"), SEND(id, other, "reason")) &&
                   objcrt_equal(SEND(id, self, "userInfo"), SEND(id, other, "userInfo"))));
}

static NSUInteger exception_hash(id self, SEL cmd)
{
    return objcrt_hash(SEND(id, self, "name"));
}

static const struct call_stack *call_stack_of(id exception)
{
    return __atomic_load_n(&((struct report *)exception)->call_stack, __ATOMIC_ACQUIRE);
}

static id exception_addresses(id self, SEL cmd)
{
    return call_stack_addresses(call_stack_of(self));
}

static id exception_symbols(id self, SEL cmd)
{
    return call_stack_symbols(call_stack_of(self));
}

static id note_call_stack(id thrown)
{
    if (objcrt_family_of(thrown) != OBJCRT_FAMILY_EXCEPTION || call_stack_of(thrown))
        return thrown;
    struct call_stack *stack =
                          call_stack_copy(__builtin_return_address(0), ends_call_stacks_at_host()),
                      *none = NULL;
    if (!__atomic_compare_exchange_n(&((struct report *)thrown)->call_stack, &none, stack, false,
                                     __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        free(stack);
    return thrown;
}

static void exception_raise(id self, SEL cmd)
{
    objc_exception_throw(self);
}

static void raise_with_arguments(id cls, SEL cmd, id name, id format, va_list *arguments)
{
    OBJCRT_OWNED id reason = string_new_format(format, arguments, cls, cmd);
    SEND(void, SEND(id, cls, "exceptionWithName:reason:userInfo:", name, reason, (id)nil), "raise");
}

static void raise_with_format(id cls, SEL cmd, id name, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    SEND(void, cls, "raise:format:arguments:", name, format, &arguments);
    va_end(arguments);
}

typedef void uncaught_handler(id exception);
static uncaught_handler *users_handler;

OBJCRT_EXPORT uncaught_handler *NSGetUncaughtExceptionHandler(void);
OBJCRT_EXPORT void NSSetUncaughtExceptionHandler(uncaught_handler *handler);

uncaught_handler *NSGetUncaughtExceptionHandler(void)
{
    return __atomic_load_n(&users_handler, __ATOMIC_ACQUIRE);
}

void NSSetUncaughtExceptionHandler(uncaught_handler *handler)
{
    __atomic_store_n(&users_handler, handler, __ATOMIC_RELEASE);
}

static void report_uncaught(id exception)
{
    if (objcrt_family_of(exception) != OBJCRT_FAMILY_EXCEPTION)
        return;
    uncaught_handler *handler = NSGetUncaughtExceptionHandler();
    if (handler)
        handler(exception);
    NSLog(OBJCRT_STRING("*** Terminating app due to uncaught exception '%@', reason: '%@'"),
          SEND(id, exception, "name"), SEND(id, exception, "reason"));
}

static void raise_mutated(id collection)
{
    objcrt_raise(NSGenericException, "*** Collection <%s: %p> was mutated while being enumerated.",
                 object_getClassName(collection), collection);
}

static void exception_load(id cls, SEL cmd)
{
    objc_setUncaughtExceptionHandler(report_uncaught);
    objc_setExceptionPreprocessor(note_call_stack);
    objc_setEnumerationMutationHandler(raise_mutated);
}

DEFINE_FACTORY(exception_with_name, "initWithName:reason:userInfo:")

OBJCRT_DEFINE_CLASS(NSException, NSObject, sizeof(struct report),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithName:reason:userInfo:", "@@:@@@", report_init),
         METHOD("name", "@@:", report_name, .leaf = true),
         METHOD("reason", "@@:", exception_reason, .leaf = true),
         METHOD("userInfo", "@@:", exception_user_info, .leaf = true),
         METHOD("callStackReturnAddresses", "@@:", exception_addresses),
         METHOD("callStackSymbols", "@@:", exception_symbols),
         METHOD("isEqual:", "c@:@", exception_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", exception_hash),
         METHOD("raise", "v@:", exception_raise),
         METHOD("description", "@@:", exception_description),
         METHOD("dealloc", "v@:", report_dealloc),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(
         COPY_PROPERTY("name", NSString),
         COPY_PROPERTY("reason", NSString),
         COPY_PROPERTY("callStackReturnAddresses", NSArray),
         COPY_PROPERTY("callStackSymbols", NSArray),
         COPY_PROPERTY("userInfo", NSDictionary)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("load", "v@:", exception_load),
         METHOD("exceptionWithName:reason:userInfo:", "@@:@@@", exception_with_name),
         METHOD("raise:format:", "v@:@@", raise_with_format, .variadic = FORMAT_FOLLOWS),
         METHOD("raise:format:arguments:", "v@:@@^v", raise_with_arguments, .raw = ARG(4)))));
OBJCRT_NONLAZY_CLASS(NSException);
