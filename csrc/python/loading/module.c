/* pyobjrt._loading: the native steps of pyobjrt/compiling/loader.py, which explains the design.
 *
 * Every address that comes in is one that the loader worked out from an image it has just mapped.
 */
#include "python/classes/class.h"
#include "python/classes/protocol.h"
#include "python/control/guard.h"
#include "python/loading/cells.h"
#include "python/loading/declarations.h"

#include <dlfcn.h>
#include <link.h>
#include <objcrt/redefine.h>
#include <unistd.h>

extern const void *objc_ehtype_vtable[];

static PyObject *open_image(PyObject *module, PyObject *args)
{
    const char *path, *name;
    if (!PyArg_ParseTuple(args, "yy", &path, &name))
        return NULL;

    /* Another thread may hold the dynamic loader's lock while it waits for the GIL. */
    PyThreadState *thread = PyEval_SaveThread();
    struct link_map *map = NULL;
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    bool opened = handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0;
    PyEval_RestoreThread(thread);
    if (!opened)
        return PyErr_Format(PyExc_OSError, "%s", dlerror());

    /* dladdr, class_getImageName and debuggers should name the original, not the copy. The old
     * string is not freed, as another thread may be reading it. */
    char *lasting_name = strdup(name);
    if (!lasting_name)
        return PyErr_NoMemory();
    __atomic_store_n(&map->l_name, lasting_name, __ATOMIC_RELEASE);
    return Py_BuildValue("KK", (unsigned long long)handle, (unsigned long long)map->l_addr);
}

struct constructors {
    void (**functions)(int, char **, char **);
    Py_ssize_t count;
};

static void run_constructors(void *context)
{
    static char *no_arguments[] = {NULL};
    const struct constructors *constructors = context;
    for (Py_ssize_t i = 0; i < constructors->count; i++)
        constructors->functions[i](0, no_arguments, environ);
}

static PyObject *initialize(PyObject *module, PyObject *args)
{
    unsigned long long address;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(args, "Kn", &address, &count))
        return NULL;
    objcrt_replace_with_next_image(true);
    int status = guard_call(run_constructors, &(struct constructors){(void *)address, count});
    objcrt_replace_with_next_image(false);
    return status < 0 ? NULL : Py_NewRef(Py_None);
}

struct class_symbol {
    const char *kind, *class_name, *ivar_name;
    const void *address;
};

/* What a @catch clause refers to. Like the image that asked for it, it is never freed. */
static const void *make_exception_type(Class cls, const char *name)
{
    const void **type = malloc(3 * sizeof *type + strlen(name) + 1);
    if (type) {
        type[0] = &objc_ehtype_vtable[2];
        type[1] = memcpy(&type[3], name, strlen(name) + 1);
        type[2] = cls;
    }
    return type;
}

static void resolve_class_symbol(void *context)
{
    struct class_symbol *symbol = context;
    Class cls = objc_lookUpClass(symbol->class_name);
    if (!cls)
        return;
    if (strcmp(symbol->kind, "CLASS") == 0) {
        symbol->address = cls;
    } else if (strcmp(symbol->kind, "METACLASS") == 0) {
        symbol->address = object_getClass((id)cls);
    } else if (strcmp(symbol->kind, "EHTYPE") == 0) {
        symbol->address = make_exception_type(cls, symbol->class_name);
    } else {
        Ivar ivar = class_getInstanceVariable(cls, symbol->ivar_name);
        symbol->address = ivar ? ivar->offset : NULL;
    }
}

static PyObject *class_symbol(PyObject *module, PyObject *args)
{
    struct class_symbol symbol = {0};
    if (!PyArg_ParseTuple(args, "sss", &symbol.kind, &symbol.class_name, &symbol.ivar_name) ||
        guard_call(resolve_class_symbol, &symbol) < 0)
        return NULL;
    return PyLong_FromVoidPtr((void *)symbol.address);
}

static PyObject *name_and_address(const char *name, const void *address)
{
    return Py_BuildValue("sK", name, (unsigned long long)address);
}

static PyObject *class_in_slot(PyObject *module, PyObject *slot)
{
    const Class *cls = PyLong_AsVoidPtr(slot);
    return cls ? name_and_address(class_getName(*cls), *cls) : NULL;
}

/* The image's own copy of a protocol need not be the one that the runtime chose. */
static PyObject *protocol_in_slot(PyObject *module, PyObject *slot)
{
    struct objcrt_protocol *const *copy = PyLong_AsVoidPtr(slot);
    return copy ? name_and_address((*copy)->name, objc_getProtocol((*copy)->name)) : NULL;
}

static PyObject *wrap_class(PyObject *module, PyObject *address)
{
    Class cls = PyLong_AsVoidPtr(address);
    return PyErr_Occurred() ? NULL : class_wrap(cls);
}

static PyObject *wrap_protocol(PyObject *module, PyObject *address)
{
    Protocol *protocol = PyLong_AsVoidPtr(address);
    return PyErr_Occurred() ? NULL : protocol_wrap(protocol);
}

static PyMethodDef functions[] = {
    {"open_image", open_image, METH_VARARGS, NULL},
    {"initialize", initialize, METH_VARARGS, NULL},
    {"class_symbol", class_symbol, METH_VARARGS, NULL},
    {"class_in_slot", class_in_slot, METH_O, NULL},
    {"protocol_in_slot", protocol_in_slot, METH_O, NULL},
    {"wrap_class", wrap_class, METH_O, NULL},
    {"wrap_protocol", wrap_protocol, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

PyMODINIT_FUNC PyInit__loading(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, loading_add_declaration_functions},
                                       {Py_mod_exec, loading_add_cell_functions},
                                       BRIDGE_MODULE_SLOTS};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "pyobjrt._loading",
                                 .m_methods = functions, .m_slots = slots};
    return PyModuleDef_Init(&module);
}
