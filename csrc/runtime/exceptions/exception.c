/* exception.c: Objective-C exceptions, as C++ exceptions whose type is "pointer to that class".
 *
 * The C++ library does the unwinding and keeps the stack of caught exceptions, so the two languages
 * can catch each other's. It asks a clause's type_info whether it takes an exception, and the
 * vtable here answers by the class hierarchy. */
#include "runtime/debug/options.h"
#include "runtime/exceptions/alt_handlers.h"
#include "runtime/exceptions/cxx_abi.h"
#include "runtime/loading/remap.h"
#include "runtime/memory/handshake.h"
#include <objc/objc-exception.h>
#include <pthread.h>

struct objc_type_info {
    struct cxx_type_info base;
    Class cls;
};

struct thrown_object {
    id object; /* first, since the C++ library reads a thrown pointer from here */
    struct objc_type_info type;
};

static id pass_through(id exception)
{
    return exception;
}

static int is_kind_of(Class cls, id exception)
{
    return class_inherits_from(object_getClass(exception), cls);
}

static void ignore(id exception) {}

static objc_exception_preprocessor preprocessor = pass_through;
static objc_exception_matcher matcher = is_kind_of;
static objc_uncaught_exception_handler uncaught_handler = ignore;
static cxx_terminate_handler previous_terminate;

objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor hook)
{
    return exchange(&preprocessor, hook ? hook : pass_through);
}

objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher hook)
{
    return exchange(&matcher, hook ? hook : is_kind_of);
}

objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler hook)
{
    return exchange(&uncaught_handler, hook ? hook : ignore);
}

static bool answer_yes(void)
{
    return true;
}

static bool answer_no(void)
{
    return false;
}

static bool clause_takes(const struct objc_type_info *clause, const struct cxx_type_info *thrown,
                         void **object, unsigned outer);

/* A C++ clause for a pointer asks for the type of the thrown type itself. */
static const struct cxx_type_info type_of_type_info = {NULL, "objc_type_info"};

/* Offset to top, RTTI, two destructors, is pointer, is function, do catch, do upcast. */
EXPORT const void *const objc_ehtype_vtable[] = {
    NULL, &type_of_type_info, answer_no, answer_no, answer_yes, answer_no, clause_takes, answer_no};

#define OBJC_VTABLE (&objc_ehtype_vtable[2])

EXPORT const struct objc_type_info OBJC_EHTYPE_id = {{OBJC_VTABLE, "id"}, Nil};

static struct thrown_object *as_thrown_object(const struct cxx_type_info *type)
{
    if (type == NULL || type->vtable != OBJC_VTABLE)
        return NULL;
    return (struct thrown_object *)((char *)type - offsetof(struct thrown_object, type));
}

static bool clause_takes(const struct objc_type_info *clause, const struct cxx_type_info *type,
                         void **object, unsigned outer)
{
    struct thrown_object *thrown = as_thrown_object(type);
    if (thrown == NULL)
        return false;
    /* A clause for a weakly linked class that is missing takes nothing. */
    Class cls = class_remap(clause->cls);
    if (clause != &OBJC_EHTYPE_id && (cls == Nil || !load_acquire(&matcher)(cls, thrown->object)))
        return false;
    LOG_IF(PRINT_EXCEPTIONS, "EXCEPTIONS: catch(%s)", clause->base.name);
    *object = thrown->object;
    return true;
}

static void call_uncaught_handler(id exception)
{
    objc_uncaught_exception_handler handler = load_acquire(&uncaught_handler);
    handler(exception);
}

static void report_and_terminate(void)
{
    struct thrown_object *thrown = as_thrown_object(__cxa_current_exception_type());
    flush_before_abort();
    if (thrown) {
        call_uncaught_handler(thrown->object);
        log_line("terminating due to uncaught exception of type %s", thrown->type.base.name);
    }
    flush_before_abort(); /* the handler may have printed */
    previous_terminate();
}

static void install_terminate_handler(void)
{
    previous_terminate = cxx_set_terminate(report_and_terminate);
}

static void release_thrown(void *thrown)
{
    objc_release(((struct thrown_object *)thrown)->object);
}

/* Neither this nor __cxa_throw is declared noreturn, so that it ends in a jump: the unwinder's time
 * goes by the number of frames. */
static void throw_object(id exception)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_terminate_handler);

    id object = objc_retain(load_acquire(&preprocessor)(exception));
    Class cls = object_getClass(object);
    struct thrown_object *thrown = __cxa_allocate_exception(sizeof *thrown);
    *thrown = (struct thrown_object){object, {{OBJC_VTABLE, objcrt_class_name(cls)}, cls}};
    LOG_IF(PRINT_EXCEPTIONS, "EXCEPTIONS: throwing %p (object %p, a %s)", (void *)thrown,
           (void *)object, thrown->type.base.name);
    __cxa_throw(thrown, &thrown->type, release_thrown);
}

void objc_exception_throw(id exception) __attribute__((alias("throw_object")));

void objc_exception_rethrow(void)
{
    LOG_IF(PRINT_EXCEPTIONS, "EXCEPTIONS: rethrowing current exception");
    __cxa_rethrow();
}

id objc_begin_catch(void *unwind_exception)
{
    return __cxa_begin_catch(unwind_exception);
}

void objc_end_catch(void)
{
    __cxa_end_catch();
}

void objc_terminate(void)
{
    cxx_terminate();
}

EXPORT _Unwind_Reason_Code __objc_personality_v0(int version, _Unwind_Action actions,
                                                 _Unwind_Exception_Class exception_class,
                                                 struct _Unwind_Exception *exception,
                                                 struct _Unwind_Context *context)
{
    if (actions & _UA_CLEANUP_PHASE)
        alt_handlers_run(context);
    return __gxx_personality_v0(version, actions, exception_class, exception, context);
}

/* Assembly: calls body(context), and gives null or what it threw. */
struct _Unwind_Exception *call_catching(void *context, void (*body)(void *));
void call_catching_landing_pad(void);

/* The personality of call_catching. It lets pthread_exit's forced unwind go by. */
_Unwind_Reason_Code catch_all_personality(int version, _Unwind_Action actions,
                                          _Unwind_Exception_Class exception_class,
                                          struct _Unwind_Exception *exception,
                                          struct _Unwind_Context *context)
{
    if (actions & _UA_FORCE_UNWIND)
        return _URC_CONTINUE_UNWIND;
    if (actions & _UA_SEARCH_PHASE)
        return _URC_HANDLER_FOUND;
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0), (uintptr_t)exception);
    _Unwind_SetIP(context, (uintptr_t)call_catching_landing_pad);
    return _URC_INSTALL_CONTEXT;
}

NOINLINE static bool take_apart(struct _Unwind_Exception *exception, objcrt_caught *caught)
{
    if (!cxx_is_native(exception)) {
        _Unwind_DeleteException(exception);
        *caught = (objcrt_caught){nil, "unknown"};
        return false;
    }
    __cxa_begin_catch(exception);
    const struct cxx_type_info *type = __cxa_current_exception_type();
    struct thrown_object *thrown = as_thrown_object(type);
    *caught = thrown ? (objcrt_caught){objc_retain(thrown->object), thrown->object ? NULL : "nil"}
                     : (objcrt_caught){nil, type->name};
    __cxa_end_catch();
    return false;
}

static void settle_offer_as_body(void *unused)
{
    settle_offer();
}

bool objcrt_try(void (*body)(void *), void *context, objcrt_caught *caught)
{
    /* Otherwise the body could claim a result that was offered to some frame further out. */
    struct _Unwind_Exception *exception =
        unlikely(this_thread.pool.offered) ? call_catching(NULL, settle_offer_as_body) : NULL;
    if (likely(exception == NULL))
        exception = call_catching(context, body);
    return likely(exception == NULL) || take_apart(exception, caught);
}

void objcrt_report_uncaught(const objcrt_caught *caught)
{
    if (caught->object && !fault_hook_is_installed())
        call_uncaught_handler(caught->object);
    objcrt_complain(OBJCRT_FAULT_UNCAUGHT, caught->object, NULL,
                    "terminating due to uncaught exception of type %s",
                    caught->object ? object_getClassName(caught->object) : caught->other);
}
