/* fault.h: fatal errors, and catching exceptions from C.
 *
 * With no hook, a fault prints its message and aborts, as on Apple. Faults are reported with no
 * runtime lock held. */
#ifndef OBJCRT_FAULT_H
#define OBJCRT_FAULT_H

#include <objcrt/base.h>

typedef enum {
    OBJCRT_FAULT_MISUSE,
    OBJCRT_FAULT_UNRECOGNIZED_SELECTOR,
    OBJCRT_FAULT_ZOMBIE,
    OBJCRT_FAULT_OVER_RELEASE,
    OBJCRT_FAULT_WEAK_TO_DYING,
    OBJCRT_FAULT_BAD_POOL,
    OBJCRT_FAULT_DEADLOCK,
    OBJCRT_FAULT_OUT_OF_MEMORY,
    OBJCRT_FAULT_UNCAUGHT, /* the object is the exception, still alive */
} objcrt_fault_kind;

typedef struct {
    objcrt_fault_kind kind;
    const char *message; /* valid until the hook returns or throws */
    const void *object;  /* may be dead, or null */
    SEL selector;
    /* True if the caller has a safe way on, which it takes when the hook returns; the hook must
     * not throw then. Otherwise the hook must throw, and if it returns the process aborts. */
    bool recoverable;
} objcrt_fault;

typedef void (*objcrt_fault_hook)(const objcrt_fault *fault);

/* Returns the previous hook. */
OBJCRT_EXPORT objcrt_fault_hook objcrt_set_fault_hook(objcrt_fault_hook hook);

/* Reports an error that has no valid result. */
OBJCRT_EXPORT void objcrt_fail(objcrt_fault_kind kind, const void *object, SEL selector,
                               const char *format, ...)
    __attribute__((noreturn, cold, format(printf, 4, 5)));

/* Reports an error that has a safe way out. Returns only if a hook is installed. */
OBJCRT_EXPORT void objcrt_complain(objcrt_fault_kind kind, const void *object, SEL selector,
                                   const char *format, ...)
    __attribute__((cold, format(printf, 4, 5)));

typedef struct {
    id object;         /* what was thrown, retained for the caller; nil for a foreign exception */
    const char *other; /* for a foreign exception, its C++ type name or "unknown"; else null */
} objcrt_caught;

/* Calls body(context) in a frame that catches every exception. Returns true if the body returned,
 * and otherwise fills in `caught`. It costs about two calls. */
OBJCRT_EXPORT bool objcrt_try(void (*body)(void *), void *context, objcrt_caught *caught);

/* Reports what a thread caught with nobody to give it to: to the fault hook, or with no hook to the
 * uncaught exception handler, after which the process aborts. The caller still owns the object. */
OBJCRT_EXPORT void objcrt_report_uncaught(const objcrt_caught *caught);

#endif
