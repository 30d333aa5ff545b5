/* module.c: pyobjrt._capi, which pyobjrt.runtime presents, and pyobjrt._dispatch. */
#include "python/capi/capi.h"
#include "python/convert/imp.h"

#include <objc/message.h>
#include <objc/objc-sync.h>

int record_type_add(PyObject *module, PyTypeObject **type, PyStructSequence_Desc *fields)
{
    if (*type == NULL && (*type = PyStructSequence_NewType(fields)) == NULL)
        return -1;
    return PyModule_AddType(module, *type);
}

static int add_functions(PyObject *module, const struct entry *entries)
{
    for (; entries->name != NULL; entries++)
        if (function_add(module, entries) < 0)
            return -1;
    return 0;
}

static int add_constants(PyObject *module)
{
#define CONSTANT(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        long value;
    } constants[] = {
        CONSTANT(OBJC_ASSOCIATION_ASSIGN),
        CONSTANT(OBJC_ASSOCIATION_RETAIN_NONATOMIC),
        CONSTANT(OBJC_ASSOCIATION_COPY_NONATOMIC),
        CONSTANT(OBJC_ASSOCIATION_RETAIN),
        CONSTANT(OBJC_ASSOCIATION_COPY),
        CONSTANT(OBJC_SYNC_SUCCESS),
        CONSTANT(OBJC_SYNC_NOT_OWNING_THREAD_ERROR),
        CONSTANT(objc_ivar_memoryUnknown),
        CONSTANT(objc_ivar_memoryStrong),
        CONSTANT(objc_ivar_memoryWeak),
        CONSTANT(objc_ivar_memoryUnretained),
        CONSTANT(OBJC_TAG_NSString),
        CONSTANT(OBJC_TAG_NSNumber),
    };
    for (size_t i = 0; i < Py_ARRAY_LENGTH(constants); i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            return -1;

    /* Whichever is installed, a method gets the form that its signature needs. */
    PyObject *forward = imp_wrap((IMP)_objc_msgForward, NULL);
    int status = PyModule_AddObjectRef(module, "_objc_msgForward", forward);
    if (status == 0)
        status = PyModule_AddObjectRef(module, "_objc_msgForward_stret", forward);
    Py_XDECREF(forward);
    return status;
}

/* Some public names begin with an underscore, so `import *` needs to be told. Those that end
 * with one are for this package's own use. */
static int list_exports(PyObject *module)
{
    PyObject *names = PyList_New(0), *name;
    for (Py_ssize_t position = 0;
         names != NULL && PyDict_Next(PyModule_GetDict(module), &position, &name, NULL);) {
        Py_ssize_t length = PyUnicode_GET_LENGTH(name);
        if (PyUnicode_READ_CHAR(name, length - 1) != '_' && PyList_Append(names, name) < 0)
            Py_CLEAR(names);
    }
    int status = PyModule_AddObjectRef(module, "__all__", names);
    Py_XDECREF(names);
    return status;
}

static int fill_capi(PyObject *module)
{
    const struct entry *tables[] = {class_entries,    method_entries,      send_entries,
                                    property_entries, protocol_entries,    object_entries,
                                    ivar_entries,     association_entries, lifetime_entries,
                                    weak_entries,     hook_entries,        exception_entries};
    if (handles_init(module) < 0 || descriptions_init(module) < 0 || attributes_init(module) < 0)
        return -1;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(tables); i++)
        if (add_functions(module, tables[i]) < 0)
            return -1;
    return add_constants(module) < 0 ? -1 : list_exports(module);
}

static int fill_dispatch(PyObject *module)
{
    return add_functions(module, queue_entries) < 0 ? -1 : list_exports(module);
}

PyMODINIT_FUNC PyInit__capi(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_capi}, BRIDGE_MODULE_SLOTS};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "pyobjrt._capi",
                                 .m_slots = slots};
    return PyModuleDef_Init(&module);
}

PyMODINIT_FUNC PyInit__dispatch(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_dispatch}, BRIDGE_MODULE_SLOTS};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "pyobjrt._dispatch",
                                 .m_slots = slots};
    return PyModuleDef_Init(&module);
}
