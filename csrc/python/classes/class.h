/* class.h: classes as Python types.
 *
 * Each class and metaclass gets one type, on first use, which lives until the class is disposed of.
 * A type's dictionary holds only what its class statement declared. Everything else is looked up in
 * the runtime, so attributes follow every later change to a class. */
#ifndef PYOBJRT_CLASSES_CLASS_H
#define PYOBJRT_CLASSES_CLASS_H

#include "python/support/cpython.h"

#include <objcrt/abi.h>
#include <objcrt/lookup.h>
#include <objcrt/table.h>

enum class_kind {
    CLASS_PLAIN,
    CLASS_FOUNDATION, /* has a mixin that relies on what the class is */
    CLASS_META,       /* from here on, instances come only from the runtime or the bridge */
    CLASS_BLOCK,
    CLASS_PROTOCOL,
    CLASS_BOX,
};

typedef struct {
    PyHeapTypeObject heap;
    Class cls; /* null before registration and after disposal */
    destructor python_finalizer;
    uint64_t undisguised_epoch; /* at which the class was seen to keep NSObject's -class */
    uint64_t plain_epoch;       /* and its +alloc and -init */
    uint64_t studied_epoch;     /* at which those two were last looked at */
    uint32_t busy;              /* calls from Python in progress that were given the class */
    PyObject *claim;            /* see statements/replaced.h */
    uint8_t kind;
    bool was_passed; /* as a Class, which the callee may have kept */
    bool is_disposed, is_under_construction, may_be_stored;
    struct remains *remains;  /* once it is disposed of */
    PyObject *cached_methods; /* by name; see attributes/inline_cache.c */
} ClassObject;

/* A class's type is an instance of ObjCClass, and so is a metaclass's. */

extern PyTypeObject ObjCClass_Type;

/* None for Nil. It does not realize or initialize the class. */
PyObject *class_wrap(Class cls);

/* These refuse None, a disposed class and anything else. */
int class_from_python(PyObject *value, Class *cls);

/* Between objc_allocateClassPair and registration, a class must take no message or subclass. */
void class_set_under_construction(PyObject *type, bool under_construction);
bool class_is_under_construction(PyObject *type);

/* Whether the class or its metaclass has been used as an object, and may be in a collection. */
bool class_may_be_stored(PyObject *type);

/* Whether a call from Python that is still in progress has it as its receiver or an argument. */
bool class_is_in_use(Class cls);

extern objcrt_table class_types; /* Class -> ClassObject, which it owns; under tables_lock */

static inline bool is_class(PyObject *value)
{
    return PyObject_TypeCheck(value, &ObjCClass_Type);
}

/* The classes from the root down to this one. */
static inline size_t class_depth(Class cls)
{
    size_t depth = 0;
    for (; cls; cls = cls->superclass)
        depth++;
    return depth;
}

/* It runs no resolver. The selector may be null. */
static inline bool class_has_method(Class cls, SEL selector)
{
    return selector &&
           (objcrt_cached_imp(cls, selector) || objcrt_find_method(cls, selector, NULL));
}

/* Null, with no exception, if there is none yet. Any address is safe. */
PyObject *class_known_type(Class cls);

/* Raises unless the class can take messages and subclasses. */
int class_check_usable(ClassObject *type);

/* Whether -class may name another class than the isa does. */
bool class_may_disguise(ClassObject *type);

/* Makes the type for a class, without publishing it. */
ClassObject *class_make_type(PyTypeObject *metatype, PyObject *args, PyObject *keywords);
bool class_publish(ClassObject *type, Class cls); /* false if the class has been disposed of */
void class_note_stored(Class cls);
void class_note_disposed(Class cls);

/* Counts a use of a proxy or a class; see objects/pin.h. */
#ifdef Py_GIL_DISABLED
#define add_uses(holder, amount) __atomic_add_fetch(&(holder)->busy, amount, __ATOMIC_SEQ_CST)
#else
#define add_uses(holder, amount) ((holder)->busy += (amount))
#endif

/* What a class's type must know of its instances, which are a matter for the folders above; see
 * type_slots.c. */
extern struct instance_parts {
    PyTypeObject *base, *block;
    vectorcallfunc construct;
    destructor finalize, dealloc;
    Class box, enum_box;
} instance_parts;

/* The class that has this name now, or NameError. */
PyObject *class_named(PyObject *name);

#endif
