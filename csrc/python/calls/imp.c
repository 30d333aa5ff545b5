/* imp.c: pyobjrt.IMP, a method's implementation as a callable of (self, _cmd, ...). */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"
#include "python/statements/statements.h"

#include <objc/message.h>
#include <objcrt/define.h>
#include <objcrt/observers.h>

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    IMP imp;
    const objcrt_signature *signature; /* null if unknown */
    struct closure *closure;           /* retained, if Python implements it */
    PyObject *owner;                   /* the type of the class whose layout it needs, or null */
    SEL found_as;                      /* the name of the method that it came from, or null */
    struct site last_site;
} Imp;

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

/* Failing all else, the IMP is taken to have the types of the method that has the selector. */
static const char *types_for_call(const Imp *self, const struct site *site)
{
    const char *types = self->signature
                            ? self->signature->types
                            : objcrt_contract_for(self->imp, site->cls, site->selector).types;
    if (!types)
        types = method_getTypeEncoding(objcrt_find_method(site->cls, site->selector, NULL));
    if (!types)
        PyErr_Format(PyExc_TypeError,
                     "the signature of this IMP is unknown, as %s has no method %s",
                     class_getName(site->cls), sel_getName(site->selector));
    return types;
}

static int describe(Imp *self, struct site *site)
{
    site->epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
    bool is_known;
    Py_BEGIN_CRITICAL_SECTION(self);
    is_known = self->last_site.cls == site->cls && self->last_site.selector == site->selector &&
               self->last_site.epoch == site->epoch;
    if (is_known)
        *site = self->last_site;
    Py_END_CRITICAL_SECTION();
    if (is_known)
        return 0;
    const char *types =
        imp_check_class((PyObject *)self, site->cls, false) < 0 ? NULL : types_for_call(self, site);
    /* A name of one's own is all that is known of an IMP with no contract. */
    bool is_undeclared = objcrt_imp_origin(self->imp) == OBJCRT_ORIGIN_UNKNOWN && self->found_as;
    if (!types || site_describe(site, types, is_undeclared ? self->found_as : site->selector) < 0)
        return -1;
    Py_BEGIN_CRITICAL_SECTION(self);
    self->last_site = *site;
    Py_END_CRITICAL_SECTION();
    return 0;
}

static PyObject *imp_call(PyObject *object, PyObject *const *args, size_t flags, PyObject *names)
{
    Imp *self = (Imp *)object;
    size_t count = PyVectorcall_NARGS(flags);
    struct site site = {.imp = self->imp};
    if (count < 2 || names)
        return PyErr_Format(PyExc_TypeError, "an IMP is called with (self, _cmd, *arguments)");
    if (selector_from_python(args[1], &site.selector) < 0)
        return NULL;
    struct keep keep = KEEP_INIT;
    id receiver = nil;
    int found = object_pin(args[0], &receiver, &keep);
    PyObject *result = NULL;
    site.cls = found > 0 ? object_getClass(receiver) : Nil;
    if (found >= 0 && !site.cls)
        PyErr_Format(PyExc_TypeError, "an IMP's self must be an object, not %s",
                     Py_TYPE(args[0])->tp_name);
    else if (site.cls && self->imp == OBJCRT_CAST(IMP, _objc_msgForward))
        result = forward_message(args[0], receiver, site.cls, site.selector, args + 2, count - 2);
    else if (site.cls && describe(self, &site) == 0)
        result = call_site(&site, args[0], receiver, args + 2, count - 2);
    if (keep_has_reference(&keep))
        result = result_without_pin(site.selector, result);
    keep_clear(&keep);
    return result;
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
    self->vectorcall = imp_call;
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
