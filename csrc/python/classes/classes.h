/* classes.h: classes as Python types, what their attributes mean, and defining them from Python.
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
    uint32_t busy;              /* calls from Python in progress that were given the class */
    uint8_t kind;
    bool is_disposed, is_under_construction, may_be_stored;
    bool has_shadowed_method; /* some instance has an attribute with the name of a method */
} ClassObject;

extern struct table class_types; /* Class -> ClassObject, which it owns; under tables_lock */

static inline bool is_class(PyObject *value)
{
    return PyObject_TypeCheck(value, &ObjCClass_Type);
}

static inline bool class_descends_from(Class cls, Class ancestor)
{
    while (cls && cls != ancestor)
        cls = cls->superclass;
    return cls != Nil;
}

/* Null, with no exception, if there is none yet. Any address is safe. */
PyObject *class_known_type(Class cls);

/* Raises unless the class can take messages and subclasses. */
int class_check_usable(ClassObject *type);

/* Whether the address lies in the runtime, Foundation or the bridge. */
bool is_built_in(const void *address);

/* Whether the class has a method for the selector, other than one that NSObject was born with. */
bool class_overrides(Class cls, SEL selector);

/* Whether -class may name another class than the isa does. */
bool class_may_disguise(ClassObject *type);

/* Makes the type for a class, without publishing it. */
ClassObject *class_make_type(PyTypeObject *metatype, PyObject *args, PyObject *keywords);
void class_publish(ClassObject *type, Class cls);
void class_note_stored(Class cls);
void class_note_disposed(Class cls);

/* Storage: an ivar, as a Python attribute or behind a property's accessors. */

enum ownership { OWNS_NOTHING, OWNS_STRONG, OWNS_COPY, OWNS_WEAK, OWNS_UNRETAINED };

struct storage {
    const objcrt_type *type;
    ptrdiff_t offset;
    enum ownership ownership;
};

/* These are native code, for use inside a guard. An object is returned as a method would. */
void storage_load(const struct storage *storage, id object, void *value);
void storage_store(const struct storage *storage, id object, const void *value);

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
INLINE int member_find_by(const void *key, PyTypeObject *type, Class cls, PyObject *name,
                          struct member *member)
{
    size_t hash = address_hash((char *)name + 3 * (uintptr_t)key);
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

/* The selector that a name spells, if every underscore but the leading ones is a colon. With
 * `register_it` false, it is null unless registered already. */
SEL selector_spelled_by(const char *name, bool register_it);
SEL selector_with_suffix(const char *name, size_t length, const char *suffix, bool register_it);
SEL property_setter_for(const char *name);

/* The offset of the unretained ivar behind a compiled accessor, or zero. */
ptrdiff_t accessor_unretained_offset(Class cls, SEL selector);

/* For dir() and help(): (kind, name, encoding, class, function) for each member, in lookup order.
 */
PyObject *class_list_members(PyObject *module, PyObject *args);

PyObject *proxy_getattro(PyObject *self, PyObject *name);
int proxy_setattro(PyObject *self, PyObject *name, PyObject *value);
PyObject *class_getattro(PyObject *self, PyObject *name);
int class_setattro(PyObject *self, PyObject *name, PyObject *value);

/* Declarations in a class body. */

typedef struct {
    PyObject ob_base;
    PyObject *function, *encoding; /* each may be null */
    SEL selector;
    bool is_class_method, is_optional;
    /* Set in the copy that a class keeps: */
    struct message *message;
    PyObject *owner;
} MethodDeclaration;

typedef struct {
    PyObject ob_base;
    const objcrt_type *type;
    enum ownership ownership;
    bool is_atomic, is_readonly;
    PyObject *name; /* null until it is put in a class */
} StorageDeclaration;

extern PyTypeObject Method_Type, ClassMethod_Type, Property_Type, Ivar_Type;

static inline bool is_method_declaration(PyObject *value)
{
    return Py_IS_TYPE(value, &Method_Type) || Py_IS_TYPE(value, &ClassMethod_Type);
}

static inline bool is_storage_declaration(PyObject *value)
{
    return Py_IS_TYPE(value, &Property_Type) || Py_IS_TYPE(value, &Ivar_Type);
}

MethodDeclaration *method_declaration_new(PyObject *function, bool is_class_method);

/* Functions. `skip` counts the leading parameters, such as self, that `prefix` ("@:") encodes. */

int function_arity(PyObject *function, size_t *least, size_t *most);
int function_check_arity(PyObject *function, size_t count);

/* With a negative count, the signature covers the parameters that have no default. */
const objcrt_signature *function_signature(PyObject *function, size_t skip, Py_ssize_t count,
                                           const char *prefix);

/* The encoding for a result type followed by argument types. */
PyObject *encoding_of_types(PyObject *const *types, Py_ssize_t count, const char *prefix);

/* A body: all that a class, category or protocol statement declares, checked before any of it is
 * put into the runtime. */

struct body_method {
    SEL selector;
    const objcrt_signature *signature;
    bool is_class_method, is_optional;
    PyObject *name;                  /* in the class body */
    PyObject *function;              /* null for an accessor */
    StorageDeclaration *declaration; /* of an accessor */
};

struct body {
    const char *name;
    Class inherits;  /* where overridden methods are found; Nil for a protocol */
    SEL category;    /* its name, if this is one */
    bool takes_all;  /* every function is a method */
    PyObject *items; /* a private list of (name, value), which keeps all the below alive */
    Protocol **protocols;
    size_t adopted_count, protocol_count; /* the inherited protocols follow the adopted ones */
    struct body_method *methods;
    size_t method_count;
};

int body_read(struct body *body, PyObject *namespace, PyObject *protocols);
void body_clear(struct body *body);

/* A property's attributes; `attributes` needs room for five. `ivar` may be null. */
unsigned property_attributes(const StorageDeclaration *declaration, const char *ivar,
                             objc_property_attribute_t *attributes);

PyObject *class_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords);

int classes_init(PyObject *module);
int protocols_init(PyObject *module);
int declarations_init(PyObject *module);
int definitions_init(PyObject *module);
int changes_init(PyObject *module);

#endif
