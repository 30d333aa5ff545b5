/* thread.h: what each thread remembers as control passes between Python and native code.
 *
 * Python enters native code through a guard, which is a catch frame, and native code enters Python
 * through a callback. Nothing is thrown unless a guard is nearer than any of CPython's frames. */
#ifndef PYOBJRT_CONTROL_THREAD_H
#define PYOBJRT_CONTROL_THREAD_H

#include "python/support/cpython.h"

#include <objcrt/contract.h>
#include <objcrt/fault.h>

/* The innermost Python method on this thread that overrides one of the counting methods. */
struct activation {
    struct activation *outer;
    id object;
    objcrt_role role;
    bool chains; /* the superclass's dealloc follows by itself */
    bool has_sent_dealloc;
};

/* What native code has left for the guard above it. */
struct incident {
    struct incident *next;
    objcrt_fault_kind kind;
    char *message;   /* of a fault that had a safe way out; otherwise null */
    id object;       /* the fault's; or the retained object that was thrown in place of `error` */
    PyObject *error; /* a Python exception on its way through native frames */
};

struct thread {
    bool guarded;          /* a guard is above, with no Python frame in between */
    bool in_deferred_work; /* that work does not nest, so a chain of objects is freed in a loop */
    bool wants_real_class; /* see attributes/super.c */
    unsigned depth;        /* sends and callbacks in progress */
    uintptr_t stack_room;  /* the complement of the lowest safe stack address; zero until known */
    struct incident *incidents;
    struct activation *activation;
    struct pool *pool;
};

extern __thread struct thread this_thread __attribute__((tls_model("initial-exec")));

int stack_overflow(void);

/* Raises RecursionError if little of the C stack is left. */
static inline int stack_check(void)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return objcrt_likely(~here < this_thread.stack_room) ? 0 : stack_overflow();
}

/* What guards and callbacks need of the folders above; see type_slots.c. */
extern struct control_upcalls {
    void (*raise_thrown)(id exception);
    PyObject *(*raise_unrecognized)(Class cls, SEL selector, const char *message);
    id (*object_to_throw)(PyObject *error);
    void (*before_wait)(void);
} control_upcalls;

#endif
