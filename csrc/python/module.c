/* module.c: pyobjrt._core, made from its parts. */
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/objects/weak.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <dlfcn.h>
#include <objcrt/instances.h>

static PyObject *address_of(PyObject *module, PyObject *value)
{
    if (is_proxy(value))
        return PyLong_FromVoidPtr((void *)proxy_address((Proxy *)value));
    if (Py_IS_TYPE(value, &Weak_Type))
        return PyLong_FromVoidPtr(weak_slot(value));
    const void *address;
    int found = object_address(value, &address);
    if (found == 0)
        error_expected("an Objective-C object, class or protocol, or a Weak", value);
    return found > 0 ? PyLong_FromVoidPtr((void *)address) : NULL;
}

static PyObject *from_address(PyObject *module, PyObject *value)
{
    size_t address = PyLong_AsSize_t(value);
    return PyErr_Occurred() ? NULL : object_wrap_address((void *)address);
}

static PyObject *has_submodule(PyObject *module, PyObject *name)
{
    static void *library;
    Dl_info self;
    const char *text = name_from_python(name, "module name");
    PyObject *symbol = text ? PyBytes_FromFormat("PyInit_%s", text) : NULL;
    if (!symbol)
        return NULL;
    /* Another thread may hold the dynamic loader's lock while it waits for the GIL. */
    PyThreadState *released = PyEval_SaveThread();
    if (!load_relaxed(&library) && dladdr(&library, &self))
        store_relaxed(&library, dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD));
    bool found = load_relaxed(&library) && dlsym(load_relaxed(&library), PyBytes_AS_STRING(symbol));
    PyEval_RestoreThread(released);
    Py_DECREF(symbol);
    return PyBool_FromLong(found);
}

/* There is one runtime in a process, so the module has no state of its own and is made once. */
PyMODINIT_FUNC PyInit__core(void)
{
    static PyMethodDef functions[] = {
        {"address_of", address_of, METH_O,
         "address_of(obj, /)\n--\n\n"
         "The address of an object (even a dead one), class or protocol, or of a Weak's variable."},
        {"from_address", from_address, METH_O,
         "from_address(address, /)\n--\n\n"
         "The object at an address. A wrong address may crash the interpreter."},
        {"has_submodule", has_submodule, METH_O, NULL},
        {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pyobjrt._core", .m_size = -1,
                                     .m_methods = functions};
    int (*const parts[])(PyObject *) = {
        errors_init,       guard_init,      callback_init,   contexts_init,      names_init,
        ref_init,          aggregates_init, proxy_init,      blocks_init,        weak_init,
        closures_init,     sends_init,      messages_init,   bound_init,         imps_init,
        super_init,        classes_init,    replaced_init,   instance_dict_init, protocols_init,
        declarations_init, functions_init,  categories_init, listing_init,       swizzle_init,
        scope_init};

    if (PyInterpreterState_Get() != PyInterpreterState_Main())
        return PyErr_Format(PyExc_ImportError, "pyobjrt works only in the main interpreter");
    become_host();
    connect_layers();
    PyObject *module = PyModule_Create(&definition);
#ifdef Py_GIL_DISABLED
    if (module)
        PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    for (size_t i = 0; module && i < Py_ARRAY_LENGTH(parts); i++)
        if (parts[i](module) < 0)
            Py_CLEAR(module);
    return module;
}
