/* closure.h: the IMPs and block functions that Python implements.
 *
 * The runtime counts the methods that hold one. Native code may keep an IMP without saying so, so a
 * closure is never freed: it waits, harmless, until its signature is wanted again. */
#ifndef PYOBJRT_OBJECTS_CLOSURE_H
#define PYOBJRT_OBJECTS_CLOSURE_H

#include "python/classes/class.h"
#include "python/objects/ivar.h"
#include "python/support/compat.h"

#include <objcrt/signature.h>

enum closure_kind {
    CLOSURE_UNUSED,
    CLOSURE_METHOD,   /* function(self, ...) */
    CLOSURE_FUNCTION, /* function(self, _cmd, ...) */
    CLOSURE_BLOCK,    /* function(...) */
    CLOSURE_DEALLOC,  /* function(self), and then the dealloc of the owner's superclass */
    CLOSURE_GETTER,
    CLOSURE_SETTER,
};

struct closure {
    enum closure_kind kind;
    unsigned references;
    objcrt_closure *native;
    PyObject *function;
    ClassObject *owner;  /* of a method */
    ClassObject *holder; /* of a category's accessor: the class of the object that has the ivar */
    struct storage storage;
    SEL category;
    Class home; /* the owner's class or metaclass, to be compared with and never read */
    size_t retired_as;
    struct closure *next_unused;
    CACHE_MUTEX
};

/* Gives up the hold on an old IMP that method_setImplementation or class_replaceMethod passed to
 * its caller. Wrap the IMP first. It does not need the GIL. */
void imp_release(IMP imp);

/* The Python function behind an IMP; null, with no exception, if there is none. */
PyObject *imp_function(IMP imp);

struct closure *closure_new(enum closure_kind kind, const objcrt_signature *signature,
                            PyObject *function);

/* These do not need the GIL, and never wait for it. */
struct closure *closure_of(IMP imp);
SEL closure_category(IMP imp);
bool closure_retain(struct closure *closure); /* false if it has fallen out of use */
void closure_release(struct closure *closure);
void imp_retain(IMP imp);

static inline IMP closure_imp(const struct closure *closure)
{
    return closure->native->function;
}

/* A new reference; null, with no exception, if it has none. */
static inline PyObject *closure_function(struct closure *closure)
{
    cache_lock(closure);
    PyObject *function = Py_XNewRef(closure->function);
    cache_unlock(closure);
    return function;
}

/* What every closure runs; see type_slots.c. */
extern objcrt_closure_handler closure_handler;

#endif
