/* cells.c: calls a cell's statements, and lets go of the variables that they left. */
#include "python/loading/cells.h"

#include "python/control/guard.h"
#include "python/loading/crashes.h"

#include <objc/objc-internal.h>

struct entry {
    int (*function)(int, char **);
    int argc, status;
    char **argv;
};

static void pop_pool(void **pool)
{
    objc_autoreleasePoolPop(*pool);
}

/* An @autoreleasepool stays open when an exception leaves it, so one more pool encloses them. */
static void call_in_pool(void *context)
{
    struct entry *entry = context;
    __attribute__((unused)) OBJCRT_CLEANUP(pop_pool) void *pool = objc_autoreleasePoolPush();
    entry->status = entry->function(entry->argc, entry->argv);
}

static PyObject *run(PyObject *module, PyObject *args)
{
    unsigned long long function, argv = 0;
    struct entry entry = {0};
    if (!PyArg_ParseTuple(args, "K|iK", &function, &entry.argc, &argv))
        return NULL;
    entry.function = (int (*)(int, char **))function;
    entry.argv = (char **)argv;
    return guard_call(call_in_pool, &entry) < 0 ? NULL : PyLong_FromLong(entry.status);
}

static void store_nil(void *variable)
{
    objc_storeStrong(variable, nil);
}

static void store_nil_weakly(void *variable)
{
    objc_storeWeak(variable, nil);
}

static PyObject *clear_variable(PyObject *module, PyObject *args)
{
    unsigned long long address;
    int is_weak;
    if (!PyArg_ParseTuple(args, "Kp", &address, &is_weak) ||
        guard_call(is_weak ? store_nil_weakly : store_nil, (void *)address) < 0)
        return NULL;
    Py_RETURN_NONE;
}

/* What pyobjrt.inspect takes in place of a proxy, whose reference would show in the picture. */
static PyObject *unretained(PyObject *module, PyObject *address)
{
    void *object = PyLong_AsVoidPtr(address);
    return PyErr_Occurred() ? NULL : PyCapsule_New(object, "pyobjrt.unretained", NULL);
}

int loading_add_cell_functions(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"run", run, METH_VARARGS, NULL},
        {"clear_variable", clear_variable, METH_VARARGS, NULL},
        {"unretained", unretained, METH_O, NULL},
        {"survive_crashes_in", survive_crashes_in, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    return PyModule_AddFunctions(module, functions);
}
