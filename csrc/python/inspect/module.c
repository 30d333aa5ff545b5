#include "python/inspect/inspect.h"

/* pyobjrt._inspect: the native side of pyobjrt.inspect, pyobjrt.tracing and pyobjrt.stepping. */

PyObject *text_or_none(const char *text)
{
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace")
                : Py_NewRef(Py_None);
}

static int fill_module(PyObject *module)
{
    if (PyModule_AddFunctions(module, stepper_functions) < 0)
        return -1;
    return PyModule_AddType(module, &Recorder_Type);
}

PyMODINIT_FUNC PyInit__inspect(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)fill_module}, BRIDGE_MODULE_SLOTS};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "pyobjrt._inspect",
                                 .m_methods = snapshot_functions, .m_slots = slots};
    return PyModuleDef_Init(&module);
}
