#include "python/convert/imp.h"

#include "python/classes/class.h"
#include "python/convert/annotations.h"
#include "python/objects/closure.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/spelling.h"

#include <objc/message.h>
#include <objcrt/abi.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/observers.h>
#include <objcrt/signature.h>
#include <objcrt/table.h>

vectorcallfunc imp_vectorcall;

/* The highest class that has all of this one's ivars; Nil if there are none to rely on. */
static Class layout_owner(Class cls)
{
    while (cls->superclass && class_getInstanceSize(cls->superclass) == class_getInstanceSize(cls))
        cls = cls->superclass;
    return cls->superclass ? cls : Nil;
}

/* The class that an IMP's receivers must descend from; Nil if any will do. */
static Class class_needed_by(IMP imp, Class found_in)
{
    objcrt_contract contract = objcrt_contract_for(imp, found_in, NULL);
    if (contract.origin == OBJCRT_ORIGIN_BUILT_IN)
        return contract.owner == OBJCRT_CLASS(NSObject) ? Nil : contract.owner;
    /* A Python function takes any receiver, and an accessor checks its own. */
    if (contract.origin == OBJCRT_ORIGIN_HOST || imp_is_forwarder(imp) ||
        class_isMetaClass(found_in))
        return Nil;
    return objcrt_class_is_notifying(found_in) ? found_in : layout_owner(found_in);
}

int imp_check_class(PyObject *imp, Class cls, bool may_be_ancestor)
{
    ClassObject *owner = (ClassObject *)((Imp *)imp)->owner;
    Class needed = owner ? load_relaxed(&owner->cls) : Nil;
    if (!owner || objcrt_class_descends_from(cls, needed) ||
        (may_be_ancestor && objcrt_class_descends_from(needed, cls) &&
         !objcrt_class_is_notifying(needed)))
        return 0;
    PyErr_Format(PyExc_TypeError, "this IMP was compiled for %R, which %s does not descend from",
                 owner, class_getName(cls));
    return -1;
}

bool imp_is_forwarder(IMP imp)
{
#ifdef __x86_64__
    if (imp == (IMP)_objc_msgForward_stret)
        return true;
#endif
    return imp == (IMP)_objc_msgForward;
}

PyObject *imp_wrap(IMP imp, const char *types)
{
    if (!imp)
        Py_RETURN_NONE;
    Imp *self = (Imp *)Imp_Type.tp_alloc(&Imp_Type, 0);
    if (!self)
        return NULL;
    struct closure *closure = closure_of(imp);
    self->vectorcall = imp_vectorcall;
    self->imp = imp;
    self->closure = closure && closure_retain(closure) ? closure : NULL;
    self->signature = closure ? closure->native->signature
                      : types ? objcrt_signature_get(types, NULL)
                              : NULL;
    return (PyObject *)self;
}

PyObject *imp_wrap_from(Class cls, SEL selector, IMP imp, const char *types)
{
    Imp *self = (Imp *)imp_wrap(imp, types);
    if (!self || !imp)
        return (PyObject *)self;
    self->found_as = selector;
    Class needed = cls ? class_needed_by(imp, cls) : Nil;
    if (needed && !(self->owner = class_wrap(needed)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

PyObject *imp_from_python(PyObject *callable, SEL selector, const char *types)
{
    if (types && selector && method_encoding_check(selector, types) < 0)
        return NULL;
    if (Py_IS_TYPE(callable, &Imp_Type)) {
        const char *own = imp_types(callable);
        SEL name = sel_registerName("the IMP");
        if (types && own &&
            method_encodings_match(selector ? selector : name, types, name, own) < 0)
            return NULL;
        return Py_NewRef(callable);
    }
    if (!PyCallable_Check(callable)) {
        error_expected("a callable of (self, _cmd, ...)", callable);
        return NULL;
    }
    const objcrt_signature *signature =
        types ? signature_get(types)
              : function_signature(callable, 2,
                                   selector ? (Py_ssize_t)selector_arity(selector) : -1, "@:");
    if (signature && !signature_is_for_method(signature))
        return PyErr_Format(PyExc_ValueError, "\"%s\" is not the encoding of a method", types);
    if (!signature || function_check_arity(callable, signature->argument_count) < 0) {
        error_add_context("IMP of (self, _cmd, ...) for %s",
                          selector ? sel_getName(selector) : "a method");
        return NULL;
    }
    struct closure *closure = closure_new(CLOSURE_FUNCTION, signature, callable);
    if (!closure)
        return NULL;
    PyObject *imp = imp_wrap(closure_imp(closure), NULL);
    closure_release(closure);
    return imp;
}

IMP imp_address(PyObject *imp)
{
    return ((Imp *)imp)->imp;
}

const char *imp_types(PyObject *imp)
{
    return ((Imp *)imp)->signature ? ((Imp *)imp)->signature->types : NULL;
}

static PyObject *imp_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *function;
    const char *types = NULL;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|z:IMP",
                                     (char *[]){"function", "encoding", NULL}, &function, &types))
        return NULL;
    return imp_from_python(function, NULL, types);
}

static void imp_dealloc(Imp *self)
{
    if (self->closure)
        closure_release(self->closure);
    Py_XDECREF(self->owner);
    PyMem_Free(self->last_site);
    PyObject_Free(self);
}

static PyObject *imp_repr(Imp *self)
{
    PyObject *function = imp_function(self->imp);
    PyObject *text = function ? PyUnicode_FromFormat("<IMP %p of %R>", self->imp, function)
                              : PyUnicode_FromFormat("<IMP %p>", self->imp);
    Py_XDECREF(function);
    return text;
}

static PyObject *imp_compare(PyObject *self, PyObject *other, int operation)
{
    if (!Py_IS_TYPE(other, &Imp_Type) || (operation != Py_EQ && operation != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong((imp_address(self) == imp_address(other)) == (operation == Py_EQ));
}

static Py_hash_t imp_hash(PyObject *self)
{
    return (Py_hash_t)objcrt_hash_address((const void *)imp_address(self));
}

static PyObject *imp_int(PyObject *self)
{
    return PyLong_FromVoidPtr((void *)imp_address(self));
}

static PyObject *imp_get_encoding(PyObject *self, void *unused)
{
    return Py_BuildValue("z", imp_types(self));
}

PyTypeObject Imp_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.IMP",
    .tp_doc = "IMP(function, encoding=None)\n--\n\n"
              "A method's implementation, called with (self, _cmd, ...). int() gives its address.",
    .tp_basicsize = sizeof(Imp),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(Imp, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_new = imp_new,
    .tp_dealloc = (destructor)imp_dealloc,
    .tp_repr = (reprfunc)imp_repr,
    .tp_richcompare = imp_compare,
    .tp_hash = imp_hash,
    .tp_as_number = &(PyNumberMethods){.nb_int = imp_int},
    .tp_getset =
        (PyGetSetDef[]){{"encoding", imp_get_encoding, NULL, "Its signature, if known.", NULL},
                        {0}},
};

int imps_init(PyObject *module)
{
    return PyModule_AddType(module, &Imp_Type);
}
