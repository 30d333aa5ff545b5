/* descriptors.h: objc_method, objc_classmethod, objc_property and objc_ivar. */
#ifndef PYOBJRT_ATTRIBUTES_DESCRIPTORS_H
#define PYOBJRT_ATTRIBUTES_DESCRIPTORS_H

#include "python/objects/ivar.h"

#include <objcrt/signature.h>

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

/* A property's attributes; `attributes` needs room for five. `ivar` may be null. */
unsigned property_attributes(const StorageDeclaration *declaration, const char *ivar,
                             objc_property_attribute_t *attributes);

#endif
