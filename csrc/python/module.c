/* module.c: pyobjrt._core, and its place as the runtime's host. */
#include "python/calls/calls.h"
#include "python/classes/remains.h"
#include "python/control/control.h"
#include "python/convert/convert.h"
#include "python/statements/statements.h"

#include <dlfcn.h>
#include <objcrt/instances.h>

/* Deallocs that nest more deeply than this are put off, well before Python's recursion limit or the
 * stack's end. */
enum { DEEP_SEND_COUNT = 64, DEEP_STACK_LEFT = 256 * 1024 };

void (*bridge_member_dropped)(const void *member);

static void member_dropped(const void *member)
{
    void (*notify)(const void *) = __atomic_load_n(&bridge_member_dropped, __ATOMIC_ACQUIRE);
    if (notify)
        notify(member);
}

static bool owns_imp(IMP imp)
{
    return closure_of(imp) != NULL;
}

static bool takes_last_reference(id object)
{
    if (objcrt_unlikely(class_of(object) == box_class))
        return box_takes_last_reference(object);
    return objcrt_unlikely(load_relaxed(&parked_proxy_count)) &&
           parked_proxy_takes_last_reference(object);
}

static bool is_deeply_nested(void)
{
    return this_thread.depth > DEEP_SEND_COUNT || objcrt_stack_left() < DEEP_STACK_LEFT;
}

static PyObject *address_of(PyObject *module, PyObject *value)
{
    if (is_proxy(value))
        return PyLong_FromVoidPtr(((Proxy *)value)->object);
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
        errors_init,  guard_init,      callback_init,     contexts_init,  names_init,
        ref_init,     aggregates_init, proxy_init,        weak_init,      closures_init,
        sends_init,   messages_init,   bound_init,        imps_init,      super_init,
        classes_init, protocols_init,  declarations_init, functions_init, categories_init,
        listing_init, swizzle_init,    scope_init};

    if (PyInterpreterState_Get() != PyInterpreterState_Main())
        return PyErr_Format(PyExc_ImportError, "pyobjrt works only in the main interpreter");
    objcrt_track_instances();
    objcrt_set_host(&(objcrt_host){.object_died = state_object_died,
                                   .object_class_changed = state_object_class_changed,
                                   .takes_last_reference = takes_last_reference,
                                   .class_disposed = remains_begin,
                                   .class_withdrawn = remains_end,
                                   .member_dropped = member_dropped,
                                   .retain_imp = imp_retain,
                                   .release_imp = imp_release,
                                   .owns_imp = owns_imp,
                                   .is_deeply_nested = is_deeply_nested});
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
