#include "python/attributes/descriptors.h"

#include "python/attributes/attributes.h"
#include "python/calls/bound.h"
#include "python/classes/class.h"
#include "python/convert/annotations.h"
#include "python/objects/ivar.h"
#include "python/objects/proxy.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/abi.h>
#include <objcrt/signature.h>

MethodDeclaration *method_declaration_new(PyObject *function, bool is_class_method)
{
    PyTypeObject *type = is_class_method ? &ClassMethod_Type : &Method_Type;
    MethodDeclaration *self = (MethodDeclaration *)type->tp_alloc(type, 0);
    if (self) {
        self->function = Py_XNewRef(function);
        self->is_class_method = is_class_method;
    }
    return self;
}

static PyObject *declare(bool is_class_method, PyObject *function, SEL selector, PyObject *encoding,
                         bool is_optional)
{
    PyObject *inner = NULL;
    if (function && Py_IS_TYPE(function, &PyClassMethod_Type)) {
        function = inner = PyObject_GetAttrString(function, "__func__");
        is_class_method = true;
    }
    MethodDeclaration *self = NULL;
    if (function && (!PyCallable_Check(function) || is_method_declaration(function)))
        PyErr_Format(PyExc_TypeError, "objc_method decorates a function, not %s",
                     Py_TYPE(function)->tp_name);
    else
        self = method_declaration_new(function, is_class_method);
    if (self) {
        self->selector = selector;
        self->encoding = Py_XNewRef(encoding);
        self->is_optional = is_optional;
    }
    Py_XDECREF(inner);
    return (PyObject *)self;
}

static PyObject *method_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *function = NULL, *name = Py_None, *encoding = Py_None;
    SEL selector = NULL;
    int is_optional = false;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O$OOp:objc_method",
                                     (char *[]){"", "selector", "encoding", "optional", NULL},
                                     &function, &name, &encoding, &is_optional) ||
        (name != Py_None && selector_from_python(name, &selector) < 0) ||
        (encoding != Py_None && !name_from_python(encoding, "encoding")))
        return NULL;
    return declare(type == &ClassMethod_Type, function, selector,
                   encoding == Py_None ? NULL : encoding, is_optional);
}

/* With options, the decorator is called a second time, on the function. */
static PyObject *method_call(MethodDeclaration *self, PyObject *args, PyObject *keywords)
{
    if (self->function)
        return PyObject_Call(self->function, args, keywords);
    if (PyTuple_GET_SIZE(args) != 1 || has_keywords(keywords))
        return PyErr_Format(PyExc_TypeError, "objc_method(...) decorates one function");
    return declare(self->is_class_method, PyTuple_GET_ITEM(args, 0), self->selector, self->encoding,
                   self->is_optional);
}

/* Ordinary lookups never get here, but the builtin super() does, in code that was not rebound. */
static PyObject *method_get(PyObject *object, PyObject *instance, PyObject *type)
{
    MethodDeclaration *self = (MethodDeclaration *)object;
    if (!self->owner && self->function && instance) /* under a decorator, or in a plain mixin */
        return PyMethod_New(self->function, self->is_class_method && !is_class(instance)
                                                ? (PyObject *)Py_TYPE(instance)
                                                : instance);
    Class owner = self->owner ? ((ClassObject *)self->owner)->cls : Nil;
    PyObject *receiver = self->is_class_method && !instance ? type : instance;
    if (!owner || !receiver || is_class(receiver) != self->is_class_method)
        return Py_NewRef(self);
    return message_bind(self->message, receiver, self->is_class_method ? owner->isa : owner, NULL);
}

static PyObject *function_attribute(PyObject *self, void *name)
{
    PyObject *function = ((MethodDeclaration *)self)->function;
    return PyObject_GetAttrString(function ? function : Py_None, name);
}

static int method_traverse(MethodDeclaration *self, visitproc visit, void *arg)
{
    Py_VISIT(self->function);
    Py_VISIT(self->encoding);
    Py_VISIT(self->owner);
    return 0;
}

static void method_dealloc(MethodDeclaration *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->function);
    Py_XDECREF(self->encoding);
    Py_XDECREF(self->owner);
    PyObject_GC_Del(self);
}

static PyGetSetDef method_getset[] = {{"__name__", function_attribute, NULL, NULL, "__name__"},
                                      {"__doc__", function_attribute, NULL, NULL, "__doc__"},
                                      {0}};

static PyMemberDef method_members[] = {
    {"__wrapped__", T_OBJECT_EX, offsetof(MethodDeclaration, function), READONLY, NULL}, {0}};

#define METHOD_TYPE(name, what)                                                                    \
    {                                                                                              \
        TYPE_HEAD,                                                                                 \
            .tp_name = "pyobjrt." name,                                                            \
            .tp_doc = name                                                                         \
            "(function=None, /, *, selector=None, encoding=None, optional=False)\n--\n\n"          \
            "Declares " what ". The function's name gives the selector, with an underscore "       \
            "for each colon, and its annotations give the encoding.",                              \
            .tp_basicsize = sizeof(MethodDeclaration), .tp_flags = Py_TPFLAGS_HAVE_GC,             \
            .tp_new = method_new, .tp_call = (ternaryfunc)method_call, .tp_descr_get = method_get, \
            .tp_traverse = (traverseproc)method_traverse,                                          \
            .tp_dealloc = (destructor)method_dealloc, .tp_getset = method_getset,                  \
            .tp_members = method_members,                                                          \
    }

PyTypeObject Method_Type = METHOD_TYPE("objc_method", "an instance method");
PyTypeObject ClassMethod_Type = METHOD_TYPE("objc_classmethod", "a class method");

static const objcrt_type *storage_type(PyObject *annotation, PyObject *encoding)
{
    if (encoding != Py_None)
        Py_INCREF(encoding);
    else if (annotation == Py_None)
        encoding = PyUnicode_FromString("@");
    else if (is_class(annotation))
        encoding = PyUnicode_FromFormat("@\"%s\"", ((PyTypeObject *)annotation)->tp_name);
    else
        encoding = encoding_of_annotation(annotation);
    const char *text = encoding ? name_from_python(encoding, "encoding") : NULL;
    const objcrt_type *type = text ? type_get(text) : NULL;
    Py_XDECREF(encoding);
    if (!type || (type->is_complete && type->size && type->kind != OBJCRT_KIND_BITFIELD))
        return type;
    PyErr_Format(PyExc_TypeError, "nothing of type '%s' can be stored", type->encoding);
    return NULL;
}

static PyObject *storage_new(PyTypeObject *class, PyObject *args, PyObject *keywords)
{
    PyObject *annotation = Py_None, *encoding = Py_None;
    int weak = false, copy = false, assign = false, atomic = false, readonly = false;
    bool parsed =
        class == &Property_Type
            ? PyArg_ParseTupleAndKeywords(args, keywords, "|O$Oppppp:objc_property",
                                          (char *[]){"type", "encoding", "weak", "assign", "copy",
                                                     "atomic", "readonly", NULL},
                                          &annotation, &encoding, &weak, &assign, &copy, &atomic,
                                          &readonly)
            : PyArg_ParseTupleAndKeywords(args, keywords, "|O$Opp:objc_ivar",
                                          (char *[]){"type", "encoding", "weak", "assign", NULL},
                                          &annotation, &encoding, &weak, &assign);
    const objcrt_type *type = parsed ? storage_type(annotation, encoding) : NULL;
    if (!type)
        return NULL;
    if (weak + copy + assign > 1)
        return PyErr_Format(PyExc_ValueError, "weak, copy and assign exclude one another");
    if ((weak || copy) && !type_is_object(type))
        return PyErr_Format(PyExc_TypeError, "only an object can be %s, not a '%s'",
                            weak ? "weak" : "copied", type->encoding);
    if (class == &Property_Type && type->kind == OBJCRT_KIND_ARRAY)
        return PyErr_Format(PyExc_TypeError, "a property cannot be an array; use an objc_ivar");

    StorageDeclaration *self = (StorageDeclaration *)class->tp_alloc(class, 0);
    if (self) {
        self->type = type;
        self->ownership = !type_is_object(type)                     ? OWNS_NOTHING
                          : weak                                    ? OWNS_WEAK
                          : assign                                  ? OWNS_UNRETAINED
                          : copy || type->kind == OBJCRT_KIND_BLOCK ? OWNS_COPY
                                                                    : OWNS_STRONG;
        self->is_atomic = atomic;
        self->is_readonly = readonly;
    }
    return (PyObject *)self;
}

unsigned property_attributes(const StorageDeclaration *declaration, const char *ivar,
                             objc_property_attribute_t *attributes)
{
    static const char *const codes[] = {
        [OWNS_STRONG] = "&", [OWNS_COPY] = "C", [OWNS_WEAK] = "W", [OWNS_UNRETAINED] = NULL};
    unsigned count = 0;
    attributes[count++] = (objc_property_attribute_t){"T", declaration->type->encoding};
    if (declaration->is_readonly)
        attributes[count++] = (objc_property_attribute_t){"R", ""};
    if (codes[declaration->ownership])
        attributes[count++] = (objc_property_attribute_t){codes[declaration->ownership], ""};
    if (!declaration->is_atomic)
        attributes[count++] = (objc_property_attribute_t){"N", ""};
    if (ivar)
        attributes[count++] = (objc_property_attribute_t){"V", ivar};
    return count;
}

static void storage_dealloc(PyObject *self)
{
    Py_XDECREF(((StorageDeclaration *)self)->name);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *storage_set_name(PyObject *self, PyObject *args)
{
    PyObject *owner, *name;
    if (!PyArg_ParseTuple(args, "OU", &owner, &name))
        return NULL;
    Py_BEGIN_CRITICAL_SECTION(self);
    if (!((StorageDeclaration *)self)->name)
        ((StorageDeclaration *)self)->name = PyUnicode_FromObject(name);
    Py_END_CRITICAL_SECTION();
    Py_RETURN_NONE;
}

static PyObject *name_for_access(PyObject *self, PyObject *instance)
{
    PyObject *name = ((StorageDeclaration *)self)->name;
    if (name && is_proxy(instance))
        return name;
    return PyErr_Format(PyExc_TypeError, "%s works only in an Objective-C class",
                        Py_TYPE(self)->tp_name);
}

static PyObject *storage_descriptor_get(PyObject *self, PyObject *instance, PyObject *type)
{
    if (!instance || is_class(instance))
        return Py_NewRef(self);
    PyObject *name = name_for_access(self, instance);
    return name ? proxy_getattro(instance, name) : NULL;
}

static int storage_descriptor_set(PyObject *self, PyObject *instance, PyObject *value)
{
    PyObject *name = name_for_access(self, instance);
    if (name && !value)
        PyErr_Format(PyExc_AttributeError, "cannot delete %R", name);
    return name && value ? proxy_setattro(instance, name, value) : -1;
}

static PyObject *storage_get_doc(PyObject *object, void *unused)
{
    static const char *const words[] = {"", "strong ", "copy ", "weak ", "assign "};
    StorageDeclaration *self = (StorageDeclaration *)object;
    return PyUnicode_FromFormat("%s%s%s%s of type %s", self->is_readonly ? "readonly " : "",
                                self->is_atomic ? "atomic " : "", words[self->ownership],
                                Py_IS_TYPE(self, &Ivar_Type) ? "ivar" : "property",
                                self->type->encoding);
}

static PyObject *storage_repr(PyObject *self)
{
    PyObject *text = storage_get_doc(self, NULL);
    if (text)
        Py_SETREF(text, PyUnicode_FromFormat("<%U>", text));
    return text;
}

static PyGetSetDef storage_getset[] = {{"__doc__", storage_get_doc, NULL, NULL, NULL}, {0}};
static PyMethodDef storage_methods[] = {{"__set_name__", storage_set_name, METH_VARARGS, NULL},
                                        {0}};

#define STORAGE_TYPE(name, doc)                                                                    \
    {                                                                                              \
        TYPE_HEAD, .tp_name = "pyobjrt." name, .tp_doc = name doc,                                 \
                   .tp_basicsize = sizeof(StorageDeclaration), .tp_new = storage_new,              \
                   .tp_dealloc = storage_dealloc, .tp_descr_get = storage_descriptor_get,          \
                   .tp_descr_set = storage_descriptor_set, .tp_repr = storage_repr,                \
                   .tp_getset = storage_getset, .tp_methods = storage_methods,                     \
    }

PyTypeObject Property_Type = STORAGE_TYPE(
    "objc_property",
    "(type=None, *, weak=False, copy=False, assign=False, atomic=False, readonly=False, "
    "encoding=None)\n--\n\n"
    "Declares a property, with its accessors and an ivar whose name begins with an underscore. It "
    "holds an object unless a type is given, and holds it strongly unless told otherwise.");

PyTypeObject Ivar_Type =
    STORAGE_TYPE("objc_ivar", "(type=None, *, weak=False, assign=False, encoding=None)\n--\n\n"
                              "Declares an instance variable with no accessors.");

int declarations_init(PyObject *module)
{
    PyTypeObject *types[] = {&Method_Type, &ClassMethod_Type, &Property_Type, &Ivar_Type};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(types); i++)
        if (PyModule_AddType(module, types[i]) < 0)
            return -1;
    return 0;
}
