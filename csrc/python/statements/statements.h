/* statements.h: class, category and protocol statements.
 *
 * A statement's namespace is first read into a body, which finds every mistake in it. Only then is
 * anything put into the runtime, so a refused statement changes nothing. All of it needs the GIL.
 */
#ifndef PYOBJRT_STATEMENTS_H
#define PYOBJRT_STATEMENTS_H

#include "python/classes/classes.h"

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
    bool keeps_name;                 /* the name goes on standing for a Python property */
    PyObject *name;                  /* in the class body */
    PyObject *function;              /* null for an accessor */
    StorageDeclaration *declaration; /* of an accessor */
};

struct body {
    const char *name;
    Class inherits;      /* where overridden methods are found; Nil for a protocol */
    SEL category;        /* its name, if this is one */
    bool takes_all;      /* every function is a method */
    PyObject *items;     /* a private list of (name, value), which keeps all the below alive */
    PyObject *stand_ins; /* null, or a list of the functions made for decorated members */
    Protocol **protocols;
    size_t adopted_count, protocol_count; /* the inherited protocols follow the adopted ones */
    struct body_method *methods;
    size_t method_count;
    objcrt_table by_selector[2]; /* into `methods`: the instance side, and the class side */
};

int body_read(struct body *body, PyObject *namespace, PyObject *protocols);
void body_clear(struct body *body);

/* A property's attributes; `attributes` needs room for five. `ivar` may be null. */
unsigned property_attributes(const StorageDeclaration *declaration, const char *ivar,
                             objc_property_attribute_t *attributes);

/* Installing a body, in a class or as a category. */

/* Raises unless the value is a class that Python may extend. */
ClassObject *class_to_extend(PyObject *value, bool by_subclass);
Class class_allocate(Class superclass, const char *name);

int body_add_storage(Class cls, const struct body *body);
int body_rebind_super(const struct body *body, PyObject *target);
int body_call_load(const struct body *body, ClassObject *type);

/* The body's methods as the runtime wants them, those of the instance side first. */
struct objc_method *body_make_methods(const struct body *body, ClassObject *owner,
                                      ClassObject *holder, Class holder_class,
                                      size_t *instance_count);
void methods_release(struct objc_method *methods, size_t count);

/* The three-argument forms of ObjCClass and ObjCProtocol. */
PyObject *class_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords);
PyObject *protocol_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords);

int declarations_init(PyObject *module);
int functions_init(PyObject *module);
int categories_init(PyObject *module);

#endif
