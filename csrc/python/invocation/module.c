/* module.c: pyobjrt._invocation, which converts an NSInvocation's values by their types. */
#include "python/control/guard.h"
#include "python/convert/values.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/support/errors.h"

#include <objcrt/define.h>
#include <objcrt/encoding.h>
#include <objcrt/foundation.h>
#include <objcrt/invocation.h>
#include <objcrt/signature.h>

enum { RESULT = -1 };

struct access {
    id invocation;
    Py_ssize_t index;
    const objcrt_signature *signature;
    const objcrt_type *type;
    void *value;
    id reference; /* keeps a value that was read alive */
};

static void find_signature(void *context)
{
    struct access *access = context;
    access->signature =
        objcrt_method_signature_parsed(OBJCRT_SEND(id, access->invocation, "methodSignature"));
}

static int prepare(struct access *access, PyObject *invocation, struct keep *keep)
{
    if (object_from_python(invocation, &access->invocation, keep) < 0)
        return -1;
    if (!objcrt_is_invocation(access->invocation))
        return error_expected("an NSInvocation", invocation);
    if (guard_call(find_signature, access) < 0)
        return -1;
    const objcrt_signature *signature = access->signature;
    if (access->index < RESULT || access->index >= signature->argument_count) {
        PyErr_Format(PyExc_IndexError, "an invocation of type '%s' has no argument %zd",
                     signature->types, access->index);
        return -1;
    }
    access->type =
        access->index == RESULT ? signature->result.type : signature->arguments[access->index].type;
    if (access->type->kind == OBJCRT_KIND_ARRAY)
        access->type = objcrt_type_get("^v", NULL);
    access->value = keep_allocate(keep, access->type->size + sizeof(id));
    return access->value ? 0 : -1;
}

static void read_value(void *context)
{
    struct access *access = context;
    access->reference = objcrt_invocation_load(access->invocation, access->index, access->value);
}

static void write_value(void *context)
{
    struct access *access = context;
    objcrt_invocation_store(access->invocation, access->index, access->value);
}

static PyObject *get_value(PyObject *module, PyObject *args)
{
    PyObject *invocation, *result = NULL;
    struct access access = {0};
    struct keep keep = KEEP_INIT;
    if (PyArg_ParseTuple(args, "On", &invocation, &access.index) &&
        prepare(&access, invocation, &keep) == 0 && guard_call(read_value, &access) == 0)
        result = value_to_python(access.type, access.value);
    guard_release(access.reference);
    keep_clear(&keep);
    return result;
}

/* Nothing could keep what a pointer points to for as long as the invocation. */
static int convert(const struct access *access, PyObject *value, struct keep *keep)
{
    objcrt_kind kind = access->type->kind;
    if (kind != OBJCRT_KIND_POINTER && kind != OBJCRT_KIND_VOID)
        return value_from_python(access->type, value, access->value, keep);
    if (value == Py_None)
        return 0;
    PyErr_Format(PyExc_TypeError, "an invocation's value of type '%s' must be None",
                 access->type->encoding);
    return -1;
}

static PyObject *set_value(PyObject *module, PyObject *args)
{
    PyObject *invocation, *value;
    struct access access = {0};
    struct keep keep = KEEP_INIT;
    bool is_set = PyArg_ParseTuple(args, "OnO", &invocation, &access.index, &value) &&
                  prepare(&access, invocation, &keep) == 0 && convert(&access, value, &keep) == 0 &&
                  guard_call(write_value, &access) == 0;
    keep_clear(&keep);
    return is_set ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef functions[] = {
    {"get_value", get_value, METH_VARARGS, NULL},
    {"set_value", set_value, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "pyobjrt._invocation",
    .m_methods = functions,
    .m_slots = (PyModuleDef_Slot[]){BRIDGE_MODULE_SLOTS},
};

PyMODINIT_FUNC PyInit__invocation(void)
{
    return PyModuleDef_Init(&definition);
}
