/* module.c: pyobjrt._foundation, the native half of pyobjrt.foundation. */
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/foundation/buffer.h"
#include "python/foundation/slots.h"
#include "python/foundation/to_python.h"
#include "python/objects/keep.h"
#include "python/objects/numbers.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/names.h"

#include <Foundation/NSKeyValueObserving.h>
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

static PyObject *kept_value(PyObject *module, PyObject *scalar)
{
    return string_value(scalar, true);
}

struct change {
    id dictionary, parts[5];
};

static void take_change_apart(void *context)
{
    struct change *change = context;
    const id keys[] = {NSKeyValueChangeOldKey, NSKeyValueChangeNewKey, NSKeyValueChangeKindKey,
                       NSKeyValueChangeIndexesKey, NSKeyValueChangeNotificationIsPriorKey};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(keys); i++) {
        id part = OBJCRT_SEND(id, change->dictionary, "objectForKey:", keys[i]);
        change->parts[i] = part == objcrt_null() ? nil : objc_retain(part);
    }
}

static PyObject *parts_of_change(id dictionary)
{
    struct change change = {.dictionary = dictionary};
    size_t count = Py_ARRAY_LENGTH(change.parts);
    PyObject *parts = guard_call(take_change_apart, &change) < 0 ? NULL : PyList_New(0);
    for (size_t i = 0; i < count; i++) {
        PyObject *part = parts ? object_wrap(change.parts[i]) : NULL;
        if (!part || PyList_Append(parts, part) < 0)
            Py_CLEAR(parts);
        Py_XDECREF(part);
        guard_release(change.parts[i]);
    }
    return parts;
}

static PyObject *read_change(PyObject *module, PyObject *dictionary)
{
    return with_object(dictionary, parts_of_change);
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
    {"kept_value", kept_value, METH_O, NULL},
    {"table_iterator", table_iterator, METH_VARARGS, NULL},
    {"read_change", read_change, METH_O, NULL},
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
    PyTypeObject *types[] = {
        &DataBuffer_Type,        &ScalarSlots_Type,     &NumberSlots_Type,
        &StringSlots_Type,       &CollectionSlots_Type, &ArraySlots_Type,
        &MutableArraySlots_Type, &DictionarySlots_Type, &MutableDictionarySlots_Type,
        &ArrayIterator_Type,     &TableIterator_Type};
    int status = 0;
    for (size_t i = 0; status == 0 && i < Py_ARRAY_LENGTH(types); i++)
        status = PyModule_AddType(module, types[i]);
    return status;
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
