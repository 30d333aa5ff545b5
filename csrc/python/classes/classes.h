/* classes.h: classes as Python types, and what their attributes mean.
 *
 * Each class and metaclass gets one type, on first use, which lives until the class is disposed of.
 * A type's dictionary holds only what its class statement declared. Everything else is looked up in
 * the runtime, so attributes follow every later change to a class. */
#ifndef PYOBJRT_CLASSES_H
#define PYOBJRT_CLASSES_H

#include "python/objects/objects.h"

#include <objcrt/abi.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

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
    PyObject *claim;            /* see replaced.h */
    uint8_t kind;
    bool was_passed; /* as a Class, which the callee may have kept */
    bool is_disposed, is_under_construction, may_be_stored;
    struct remains *remains;  /* once it is disposed of */
    PyObject *cached_methods; /* by name; see specialize.c */
} ClassObject;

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

/* Whether it is one of the runtime's, Foundation's or the bridge's. */
bool class_is_built_in(Class cls);

/* Whether any such class has a row by this name. It realizes them all. */
bool selector_has_built_in_row(SEL selector);

/* Whether the class has a method for the selector, other than one that NSObject was born with. */
bool class_overrides(Class cls, SEL selector);

/* Disposes of a class unless something uses it. It then returns 0, and otherwise 1 with the reason.
 */
int class_dispose(PyObject *type, const char **obstacle);

/* Whether -class may name another class than the isa does. */
bool class_may_disguise(ClassObject *type);

/* Makes the type for a class, without publishing it. */
ClassObject *class_make_type(PyTypeObject *metatype, PyObject *args, PyObject *keywords);
bool class_publish(ClassObject *type, Class cls); /* false if the class has been disposed of */
void class_note_stored(Class cls);
void class_note_disposed(Class cls);

/* Protocols. Publishing uses up the reference, and returns the protocol's type, which is this one
 * unless another thread was first. */

extern PyObject *protocol_root_type; /* pyobjrt.Protocol */
PyObject *protocol_publish(PyObject *type, Protocol *protocol);

/* Storage: an ivar, as a Python attribute or behind a property's accessors. */

enum ownership { OWNS_NOTHING, OWNS_STRONG, OWNS_COPY, OWNS_WEAK, OWNS_UNRETAINED };

struct storage {
    const objcrt_type *type;
    ptrdiff_t offset;
    enum ownership ownership;
};

/* These are native code, for use inside a guard. An object is returned as a method would. The owner
 * is the object itself, unless that only holds a category's properties for it. */
void storage_load(const struct storage *storage, id object, void *value);
void storage_store(const struct storage *storage, id object, id owner, const void *value);

PyObject *storage_get(const struct storage *storage, id object);
int storage_set(const struct storage *storage, id object, PyObject *value);

/* Members: what an attribute name means for a class. */

enum member_kind { MEMBER_NONE, MEMBER_PYTHON, MEMBER_METHOD, MEMBER_PROPERTY, MEMBER_IVAR };

struct member {
    enum member_kind kind;
    union {
        struct {
            struct message *message; /* of a method, or a property's getter */
            SEL setter;              /* null if the property is read-only */
        };
        Ivar ivar;
    };
};

extern struct known_member {
    PyObject *name; /* owned, so that its address is not reused */
    Class cls;
    uint64_t epoch;
    unsigned type_version;
    struct member member;
    CACHE_MUTEX
} known_members[2048];

int member_resolve(struct known_member *known, PyTypeObject *type, Class cls, PyObject *name,
                   struct member *member);

/* The key chooses the entry. The type, which is at hand sooner, will do for an instance's lookup.
 */
OBJCRT_INLINE int member_find_by(const void *key, PyTypeObject *type, Class cls, PyObject *name,
                                 struct member *member)
{
    size_t hash = objcrt_hash_address((char *)name + 3 * (uintptr_t)key);
    struct known_member *known = &known_members[hash % Py_ARRAY_LENGTH(known_members)];
    cache_lock(known);
    bool is_good = known->name == name && known->cls == cls &&
                   known->type_version == load_relaxed(&type->tp_version_tag) &&
                   known->epoch == load_relaxed(&objcrt_class_epoch);
    *member = known->member;
    cache_unlock(known);
    return objcrt_likely(is_good) ? 0 : member_resolve(known, type, cls, name, member);
}

/* The class may be a metaclass, and need not be the type's own. */
#define member_find(type, cls, name, member) member_find_by(cls, type, cls, name, member)

/* The value of a method, property or ivar. `start` is as for send_message. */
PyObject *member_get(const struct member *member, PyObject *receiver, Class start);

/* Tries resolution and forwarding for a name that is no member, and otherwise raises. */
PyObject *member_missing(PyObject *receiver, Class cls, Class start, PyObject *name);

/* For an assignment to such a name. Returns 1 if forwarding leads to a property, which it has set,
 * and 0 if not. */
int member_assign_forwarded(PyObject *receiver, Class cls, PyObject *name, PyObject *value);

/* The built-in classes rely on what is in their ivars, and every class on its isa. */
bool ivar_is_attribute(Ivar ivar);

PyObject *proxy_getattro(PyObject *self, PyObject *name);
int proxy_setattro(PyObject *self, PyObject *name, PyObject *value);
PyObject *class_getattro(PyObject *self, PyObject *name);
int class_setattro(PyObject *self, PyObject *name, PyObject *value);

void built_in_init(void);
int classes_init(PyObject *module);
int protocols_init(PyObject *module);
int listing_init(PyObject *module);
int swizzle_init(PyObject *module);
int scope_init(PyObject *module);

#endif
