/* imp.c: pyobjrt.IMP, a method's implementation as a callable of (self, _cmd, ...). */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"
#include "python/statements/statements.h"

#include <objc/message.h>

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    IMP imp;
    const objcrt_signature *signature; /* null if unknown */
    struct closure *closure;           /* retained, if Python implements it */
    PyObject *owner;                   /* the type of the class whose layout it needs, or null */
} Imp;

/* The highest class that has all of this one's ivars; Nil if there are none to rely on. */
static Class layout_owner(Class cls)
{
    while (cls->superclass && class_getInstanceSize(cls->superclass) == class_getInstanceSize(cls))
        cls = cls->superclass;
    return cls->superclass ? cls : Nil;
}

/* A Python function takes any receiver, and an accessor checks its own. */
int imp_restrict(PyObject *imp, Class owner)
{
    Imp *self = (Imp *)imp;
    if (!Py_IS_TYPE(imp, &Imp_Type) || self->closure || self->owner || !owner)
        return 0;
    if (!is_built_in((const void *)self->imp))
        owner = class_isMetaClass(owner) ? Nil : layout_owner(owner);
    return !owner || (self->owner = class_wrap(owner)) ? 0 : -1;
}

int imp_check_class(PyObject *imp, Class cls, bool may_be_ancestor)
{
    ClassObject *owner = (ClassObject *)((Imp *)imp)->owner;
    if (!owner || objcrt_class_descends_from(cls, owner->cls) ||
        (may_be_ancestor && objcrt_class_descends_from(owner->cls, cls)))
        return 0;
    PyErr_Format(PyExc_TypeError, "this IMP was compiled for %R, which %s does not descend from",
                 owner, class_getName(cls));
    return -1;
}

static Method method_with_imp(Class cls, IMP imp, Class *owner)
{
    Method found = NULL;
    for (; cls && !found; cls = class_getSuperclass(cls)) {
        unsigned count;
        Method *methods = class_copyMethodList(cls, &count);
        for (unsigned i = 0; i < count && !found; i++)
            if (method_getImplementation(methods[i]) == imp)
                found = methods[i];
        free(methods);
        *owner = cls;
    }
    return found;
}

/* Completes the site from the method that has the IMP, or failing that the selector. */
static int describe(struct site *site)
{
    Class owner;
    Method named = objcrt_find_method(site->cls, site->selector, &owner), own = named;
    bool is_compiled = !is_built_in((const void *)site->imp) && !closure_of(site->imp);
    if ((is_compiled || !site->signature) && method_getImplementation(named) != site->imp)
        own = method_with_imp(site->cls, site->imp, &owner);
    if (!site->signature) {
        Method method = own ? own : named;
        const char *types = method ? method_getTypeEncoding(method) : NULL;
        if (!types)
            PyErr_Format(PyExc_TypeError,
                         "the signature of this IMP is unknown, as %s has no method %s",
                         class_getName(site->cls), sel_getName(site->selector));
        site->signature = types ? signature_get(types) : NULL;
    }
    if (site->signature && !signature_is_for_method(site->signature))
        PyErr_Format(PyExc_TypeError, "\"%s\" is not the encoding of a method",
                     site->signature->types);
    if (PyErr_Occurred())
        return -1;
    site_classify(site);
    if (own && site_is_compiled(site))
        site_learn_ownership(site, owner, method_getName(own));
    site->is_variadic = foundation_is_variadic(site->imp);
    return 0;
}

static PyObject *imp_call(PyObject *object, PyObject *const *args, size_t flags, PyObject *names)
{
    Imp *self = (Imp *)object;
    size_t count = PyVectorcall_NARGS(flags);
    struct site site = {.imp = self->imp, .signature = self->signature};
    if (count < 2 || names)
        return PyErr_Format(PyExc_TypeError, "an IMP is called with (self, _cmd, *arguments)");
    if (selector_from_python(args[1], &site.selector) < 0)
        return NULL;
    int found = object_peek_class(args[0], &site.cls);
    if (found <= 0 || !site.cls)
        return found < 0 ? NULL
                         : PyErr_Format(PyExc_TypeError, "an IMP's self must be an object, not %s",
                                        Py_TYPE(args[0])->tp_name);

    struct keep keep = KEEP_INIT;
    PyObject *result = NULL;
    /* Holding the receiver of a counting method would disturb the count. */
    bool is_counting = is_proxy(args[0]) && selector_role(site.selector) != ROLE_PLAIN;
    id receiver;
    if ((is_counting ? object_peek(args[0], &receiver) : receiver_hold(args[0], &receiver, &keep)) <
        0) {
        /* nothing more to do */
    } else if (self->imp == OBJCRT_CAST(IMP, _objc_msgForward)) {
        result = forward_message(args[0], receiver, site.cls, site.selector, args + 2, count - 2);
    } else if (imp_check_class(object, site.cls, false) == 0 && describe(&site) == 0) {
        result = call_site(&site, args[0], receiver, args + 2, count - 2);
    }
    keep_clear(&keep);
    return result;
}

PyObject *imp_wrap(IMP imp, const char *types)
{
    if (!imp)
        Py_RETURN_NONE;
    Imp *self = PyObject_New(Imp, &Imp_Type);
    if (!self)
        return NULL;
    struct closure *closure = closure_of(imp);
    self->vectorcall = imp_call;
    self->imp = imp;
    self->owner = NULL;
    self->closure = closure && closure_retain(closure) ? closure : NULL;
    self->signature = closure ? closure->native->signature
                      : types ? objcrt_signature_get(types, NULL)
                              : NULL;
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
