/* module.c: pyobjrt._foundation, the native half of pyobjrt.foundation. */
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/foundation/buffer.h"
#include "python/foundation/to_python.h"
#include "python/objects/keep.h"
#include "python/objects/numbers.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/names.h"

#include <dlfcn.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/invocation.h>
#include <objcrt/lookup.h>

static PyObject *with_object(PyObject *value, PyObject *(*use)(id object))
{
    id object = nil;
    struct keep keep = KEEP_INIT;
    PyObject *result = object_from_python(value, &object, &keep) < 0 ? NULL : use(object);
    keep_clear(&keep);
    return result;
}

static PyObject *ns_from_py(PyObject *module, PyObject *value)
{
    PyObject *plain = number_or_same(value); /* an Enum's member would come back as itself */
    PyObject *object = plain ? with_object(plain, object_wrap) : NULL;
    Py_XDECREF(plain);
    return object;
}

static PyObject *py_from_ns(PyObject *module, PyObject *value)
{
    return Proxy_Check(value) ? with_object(value, foundation_to_python) : Py_NewRef(value);
}

struct measuring {
    id string;
    objcrt_string_measures measures;
    bool is_known;
};

static void measure(void *context)
{
    struct measuring *measuring = context;
    measuring->is_known = objcrt_string_measure(measuring->string, &measuring->measures);
}

static PyObject *measure_object(id string)
{
    struct measuring measuring = {.string = string};
    if (guard_call_leaf(measure, &measuring) < 0)
        return NULL;
    if (!measuring.is_known)
        Py_RETURN_NONE;
    return Py_BuildValue("nnK", (Py_ssize_t)measuring.measures.units,
                         (Py_ssize_t)measuring.measures.code_points,
                         (unsigned long long)measuring.measures.edits);
}

static PyObject *measure_string(PyObject *module, PyObject *string)
{
    return with_object(string, measure_object);
}

static PyObject *is_built_in(PyObject *module, PyObject *value)
{
    struct keep keep = KEEP_INIT;
    id object = nil;
    bool answer = object_pin(value, &object, &keep) > 0 && objcrt_is_built_in(object);
    keep_clear(&keep);
    PyErr_Clear();
    return PyBool_FromLong(answer);
}

static PyObject *new_literal(PyObject *module, PyObject *text)
{
    Py_ssize_t length = 0;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &length);
    if (!bytes)
        return NULL;
    struct objcrt_constant_string *string =
        length <= INT32_MAX ? malloc(sizeof *string + length + 1) : NULL;
    if (!string)
        return PyErr_NoMemory();
    *string = (struct objcrt_constant_string){
        OBJCRT_CLASS(NSConstantString), memcpy(string + 1, bytes, length + 1), (uint32_t)length};
    return object_wrap((id)string);
}

static void log_message(void *message)
{
    NSLog(OBJCRT_STRING("%@"), message);
}

static PyObject *log_object(id message)
{
    return guard_call(log_message, message) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *log_line(PyObject *module, PyObject *message)
{
    return with_object(message, log_object);
}

/* The default scope of this library takes in those that it is linked to. */
static void *exported(PyObject *name)
{
    const char *symbol = name_from_python(name, "symbol");
    void *address = symbol ? dlsym(RTLD_DEFAULT, symbol) : NULL;
    if (symbol && !address)
        PyErr_Format(PyExc_LookupError, "Foundation has no symbol %s", symbol);
    return address;
}

static PyObject *exported_class(PyObject *module, PyObject *symbol)
{
    Class cls = exported(symbol);
    return cls ? class_wrap(cls) : NULL;
}

static PyObject *exported_object(PyObject *module, PyObject *symbol)
{
    const id *variable = exported(symbol);
    return variable ? object_wrap(*variable) : NULL;
}

static PyObject *check_stack(PyObject *module, PyObject *unused)
{
    return stack_check() < 0 ? NULL : Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {
    {"ns_from_py", ns_from_py, METH_O,
     "ns_from_py(value, /)\n--\n\nThe object that a Python value becomes when it is passed as "
     "one."},
    {"py_from_ns", py_from_ns, METH_O,
     "py_from_ns(obj, /)\n--\n\nA string, number, data, null or collection as Python's own kind, "
     "all the way down.\n\nAnything else is returned as it is."},
    {"measure_string", measure_string, METH_O, NULL},
    {"is_built_in", is_built_in, METH_O, NULL},
    {"new_literal", new_literal, METH_O, NULL},
    {"log_line", log_line, METH_O, NULL},
    {"exported_class", exported_class, METH_O, NULL},
    {"exported_object", exported_object, METH_O, NULL},
    {"check_stack", check_stack, METH_NOARGS, NULL},
    {0},
};

static int exec_module(PyObject *module)
{
    return PyModule_AddType(module, &DataBuffer_Type);
}

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "pyobjrt._foundation",
    .m_methods = functions,
    .m_slots = (PyModuleDef_Slot[]){{Py_mod_exec, exec_module}, BRIDGE_MODULE_SLOTS},
};

PyMODINIT_FUNC PyInit__foundation(void)
{
    return PyModuleDef_Init(&definition);
}
