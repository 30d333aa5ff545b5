#include "python/statements/replaced.h"

#include "python/classes/class.h"
#include "python/control/deferred_work.h"
#include "python/objects/closure.h"
#include "python/objects/collector.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"

#include <objcrt/abi.h>
#include <objcrt/redefine.h>

typedef struct {
    PyObject ob_base;
    ClassObject *type;         /* borrowed; null once the claim is withdrawn */
    struct closure **closures; /* those of the class's methods, each retained */
    size_t closure_count;
} Claim;

/* A young collection looks at this many older classes too, as a full one may never come. */
enum { OLD_TRIES = 8 };

/* Lists of weak references to types. Only collections, which never overlap, use the last two. */
static PyObject *young, *old, *claimed;

static bool is_obsolete(ClassObject *type)
{
    return type->cls && !type->was_passed && !class_may_be_stored((PyObject *)type) &&
           !class_is_in_use(type->cls) && objcrt_class_is_obsolete(type->cls);
}

static void withdraw(Claim *claim)
{
    ClassObject *type = claim->type;
    claim->type = NULL;
    while (claim->closure_count)
        closure_release(claim->closures[--claim->closure_count]);
    if (type)
        Py_CLEAR(type->claim);
}

static int claim_traverse(Claim *claim, visitproc visit, void *arg)
{
    enum { OF_METHOD_AND_CLAIM = 2 };
    Py_VISIT(claim->type);
    for (size_t i = 0; i < claim->closure_count; i++) {
        const struct closure *closure = claim->closures[i];
        if (load_relaxed(&closure->references) == OF_METHOD_AND_CLAIM) {
            Py_VISIT(closure->function);
            Py_VISIT(closure->owner);
        }
    }
    return 0;
}

/* The collector counts again after finalizers, so a claim that was wrong frees nothing. */
static void claim_finalize(Claim *claim)
{
    ClassObject *type = claim->type;
    withdraw(claim);
    if (type && is_obsolete(type)) {
        Class cls = type->cls;
        class_note_disposed(cls);
        objcrt_class_empty(cls);
        deferred_work_run();
    }
}

static void claim_dealloc(Claim *claim)
{
    PyObject_GC_UnTrack(claim);
    PyMem_Free(claim->closures);
    PyObject_GC_Del(claim);
}

static PyTypeObject Claim_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._core.Claim",
    .tp_basicsize = sizeof(Claim),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)claim_traverse,
    .tp_finalize = (destructor)claim_finalize,
    .tp_dealloc = (destructor)claim_dealloc,
};

static void claim_methods(Claim *claim, Class cls)
{
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    struct closure **grown =
        PyMem_Realloc(claim->closures, (claim->closure_count + count) * sizeof(struct closure *));
    if (grown)
        claim->closures = grown;
    for (unsigned i = 0; grown && i < count; i++) {
        struct closure *closure = closure_of(method_getImplementation(methods[i]));
        if (closure && closure_retain(closure))
            grown[claim->closure_count++] = closure;
    }
    free(methods);
}

/* Null, with no exception, if the type is gone or its class has been disposed of. */
static ClassObject *type_behind(PyObject *reference)
{
    PyObject *type = PyObject_CallNoArgs(reference);
    if (type && (type == Py_None || !((ClassObject *)type)->cls))
        Py_CLEAR(type);
    return (ClassObject *)type;
}

static int make_claim(ClassObject *type, PyObject *reference)
{
    Claim *claim =
        PyList_Append(claimed, reference) < 0 ? NULL : (Claim *)Claim_Type.tp_alloc(&Claim_Type, 0);
    if (!claim)
        return -1;
    claim_methods(claim, type->cls);
    claim_methods(claim, type->cls->isa);
    claim->type = type;
    type->claim = (PyObject *)claim;
    return 0;
}

/* Takes references from the front of a list, and moves those that still matter to another's end. */
static int examine(PyObject *from, Py_ssize_t count, PyObject *to)
{
    PyObject *taken = PyList_GetSlice(from, 0, count);
    int status = taken ? PyList_SetSlice(from, 0, PyList_GET_SIZE(taken), NULL) : -1;
    for (Py_ssize_t i = 0; status == 0 && i < PyList_GET_SIZE(taken); i++) {
        PyObject *reference = PyList_GET_ITEM(taken, i);
        ClassObject *type = type_behind(reference);
        if (type)
            status = PyList_Append(to, reference);
        if (type && status == 0 && !type->claim && is_obsolete(type))
            status = make_claim(type, reference);
        Py_XDECREF(type);
    }
    Py_XDECREF(taken);
    return status;
}

static int withdraw_all(void)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(claimed); i++) {
        ClassObject *type = (ClassObject *)PyObject_CallNoArgs(PyList_GET_ITEM(claimed, i));
        if (type && (PyObject *)type != Py_None && type->claim)
            withdraw((Claim *)type->claim);
        Py_XDECREF(type);
    }
    return PyList_SetSlice(claimed, 0, PY_SSIZE_T_MAX, NULL);
}

static PyObject *on_collection(PyObject *unused, PyObject *args)
{
    long generation;
    int is_start = collection_is_starting(args, &generation);
    if (is_start < 0 || withdraw_all() < 0)
        return NULL;
    if (!is_start)
        Py_RETURN_NONE;
    if (examine(old, generation == OLDEST_GENERATION ? PY_SSIZE_T_MAX : OLD_TRIES, old) < 0 ||
        examine(young, PY_SSIZE_T_MAX, generation ? old : young) < 0)
        return NULL;
    Py_RETURN_NONE;
}

int class_watch_replaced(const char *name)
{
    static PyMethodDef definition = {"free_replaced_classes", on_collection, METH_VARARGS, NULL};
    static bool is_installed;
    Class cls = objcrt_class_to_replace(name);
    PyObject *type = cls ? class_known_type(cls) : NULL;
    if (!type)
        return 0;
    PyObject *reference = PyWeakref_NewRef(type, NULL);
    int status = reference ? PyList_Append(young, reference) : -1;
    Py_XDECREF(reference);
    Py_DECREF(type);
    return status < 0 ? -1 : collector_add_callback(&definition, &is_installed);
}

int replaced_init(PyObject *module)
{
    return (young = PyList_New(0)) && (old = PyList_New(0)) && (claimed = PyList_New(0))
               ? PyType_Ready(&Claim_Type)
               : -1;
}
