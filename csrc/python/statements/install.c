#include "python/statements/install.h"

#include "python/attributes/descriptors.h"
#include "python/classes/class.h"
#include "python/objects/closure.h"
#include "python/objects/ivar.h"
#include "python/statements/body.h"
#include "python/support/errors.h"

#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/probes.h>
#include <objcrt/redefine.h>
#include <objcrt/signature.h>

ClassObject *class_to_extend(PyObject *value, bool by_subclass)
{
    Class cls;
    if (class_from_python(value, &cls) < 0 || class_check_usable((ClassObject *)value) < 0)
        return NULL;
    ClassObject *type = (ClassObject *)value;
    if (type->kind == CLASS_META || (by_subclass && type->kind > CLASS_META))
        return (ClassObject *)PyErr_Format(PyExc_TypeError, "%R cannot be extended", value);
    return type;
}

Class class_allocate(Class superclass, const char *name)
{
    Class cls = NULL;
    if (!*name)
        PyErr_SetString(PyExc_ValueError, "a class's name cannot be empty");
    else if (class_depth(superclass) >= OBJCRT_MAX_HIERARCHY_DEPTH)
        PyErr_Format(PyExc_ValueError, "class %s would be too deep: the limit is %d classes", name,
                     OBJCRT_MAX_HIERARCHY_DEPTH);
    else if (!(cls = objcrt_allocate_replacement_class(superclass, name)))
        PyErr_Format(RuntimeFault, "the runtime refused class %.200s", name);
    return cls;
}

/* The name of the ivar behind a declaration, as a bytes object. */
static PyObject *ivar_name(PyObject *name, StorageDeclaration *declaration)
{
    return PyBytes_FromFormat(Py_IS_TYPE(declaration, &Property_Type) ? "_%s" : "%s",
                              PyUnicode_AsUTF8(name));
}

static int add_storage(Class cls, PyObject *name, StorageDeclaration *declaration)
{
    PyObject *bytes = ivar_name(name, declaration);
    if (!bytes)
        return -1;
    const char *ivar = PyBytes_AS_STRING(bytes);
    const objcrt_type *type = declaration->type;
    bool added =
        class_addIvar(cls, ivar, type->size, __builtin_ctzl(type->alignment), type->encoding);
    if (!added)
        PyErr_Format(PyExc_TypeError, "%s: cannot add ivar %s, which is declared twice or too big",
                     class_getName(cls), ivar);
    if (added && declaration->ownership != OWNS_NOTHING &&
        declaration->ownership != OWNS_UNRETAINED)
        objcrt_class_manage_ivar(cls, ivar, declaration->ownership == OWNS_WEAK);
    Py_DECREF(bytes);
    return added ? 0 : -1;
}

static int add_property(Class cls, PyObject *name, StorageDeclaration *declaration)
{
    PyObject *ivar = ivar_name(name, declaration);
    if (!ivar)
        return -1;
    objc_property_attribute_t attributes[5];
    unsigned count = property_attributes(declaration, PyBytes_AS_STRING(ivar), attributes);
    class_addProperty(cls, PyUnicode_AsUTF8(name), attributes, count);
    Py_DECREF(ivar);
    return 0;
}

int body_add_storage(Class cls, const struct body *body)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(body->items); i++) {
        PyObject *item = PyList_GET_ITEM(body->items, i), *value = PyTuple_GET_ITEM(item, 1);
        if (is_storage_declaration(value) &&
            add_storage(cls, PyTuple_GET_ITEM(item, 0), (StorageDeclaration *)value) < 0)
            return -1;
    }
    /* What is added goes in front, so the last goes first. */
    for (Py_ssize_t i = PyList_GET_SIZE(body->items); i-- > 0;) {
        PyObject *item = PyList_GET_ITEM(body->items, i), *value = PyTuple_GET_ITEM(item, 1);
        if (Py_IS_TYPE(value, &Property_Type) &&
            add_property(cls, PyTuple_GET_ITEM(item, 0), (StorageDeclaration *)value) < 0)
            return -1;
    }
    return 0;
}

/* The ivars are in `holder`, which is the class itself unless this is a category. */
static struct closure *closure_for(const struct body *body, const struct body_method *method,
                                   ClassObject *owner, ClassObject *holder, Class holder_class)
{
    struct storage storage = {0};
    enum closure_kind kind = CLOSURE_METHOD;
    if (method->declaration) {
        PyObject *name = ivar_name(method->name, method->declaration);
        if (!name)
            return NULL;
        Ivar ivar = class_getInstanceVariable(holder_class, PyBytes_AS_STRING(name));
        Py_DECREF(name);
        storage = (struct storage){method->declaration->type, ivar_getOffset(ivar),
                                   method->declaration->ownership};
        kind = method->signature->argument_count == 2 ? CLOSURE_GETTER : CLOSURE_SETTER;
    } else if (method->selector == OBJCRT_SEL("dealloc") && !method->is_class_method) {
        kind = CLOSURE_DEALLOC;
    }
    struct closure *closure = closure_new(kind, method->signature, method->function);
    if (closure) {
        closure->owner = (ClassObject *)Py_NewRef(owner);
        closure->holder = holder == owner ? NULL : (ClassObject *)Py_XNewRef(holder);
        closure->home = owner->cls && method->is_class_method ? owner->cls->isa : owner->cls;
        closure->storage = storage;
        closure->category = body->category;
    }
    return closure;
}

void methods_release(struct objc_method *methods, size_t count)
{
    for (size_t i = 0; i < count; i++)
        imp_release(methods[i].imp);
    PyMem_Free(methods);
}

struct objc_method *body_make_methods(const struct body *body, ClassObject *owner,
                                      ClassObject *holder, Class holder_class,
                                      size_t *instance_count)
{
    struct objc_method *methods = PyMem_Malloc((body->method_count + 1) * sizeof *methods);
    if (!methods)
        return (void *)PyErr_NoMemory();
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        *instance_count = count;
        for (const struct body_method *method = body->methods;
             method < body->methods + body->method_count; method++) {
            if (method->is_class_method != side)
                continue;
            struct closure *closure = closure_for(body, method, owner, holder, holder_class);
            if (!closure) {
                methods_release(methods, count);
                return NULL;
            }
            methods[count++] = (struct objc_method){method->selector, method->signature->types,
                                                    closure_imp(closure)};
        }
    }
    return methods;
}

/* Only a function with a closure can have a __class__ cell, or wrap one that does. */
int body_rebind_super(const struct body *body, PyObject *target)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(body->items); i++) {
        PyObject *value = PyTuple_GET_ITEM(PyList_GET_ITEM(body->items, i), 1);
        if (is_method_declaration(value))
            value = ((MethodDeclaration *)value)->function;
        if (PyFunction_Check(value)
                ? PyFunction_GET_CLOSURE(value) != NULL
                : Py_TYPE(value)->tp_descr_get && !is_storage_declaration(value)) {
            PyObject *done = helper_call("_super", "rebind", "(OO)", body->items, target);
            Py_XDECREF(done);
            return done ? 0 : -1;
        }
    }
    return 0;
}

/* As at image loading, +load is called directly, so it does not bring on +initialize. */
int body_call_load(const struct body *body, ClassObject *type)
{
    for (size_t i = 0; i < body->method_count; i++) {
        const struct body_method *method = &body->methods[i];
        if (method->selector == OBJCRT_SEL("load") && method->is_class_method) {
            OBJCRT_PROBE(LOAD, type->cls, type->cls, method->selector, body->category);
            PyObject *result = PyObject_CallOneArg(method->function, (PyObject *)type);
            Py_XDECREF(result);
            return result ? 0 : -1;
        }
    }
    return 0;
}
