/* cells.c: calls a cell's statements, and lets go of the variables that they left. */
#include "python/loading/cells.h"

#include "python/control/guard.h"
#include "python/loading/crashes.h"

#include <execinfo.h>
#include <objc/objc-exception.h>
#include <objc/objc-internal.h>

enum { MOST_FRAMES = 48 };

struct entry {
    int (*function)(int, char **);
    int argc, status;
    char **argv;
    bool has_returned;
    void *thrown_from[MOST_FRAMES]; /* the return addresses of the latest throw */
    int thrown_count;
};

static __thread struct entry *running;
static objc_exception_preprocessor outer_preprocessor;

static id note_throw(id exception)
{
    if (running)
        running->thrown_count = backtrace(running->thrown_from, MOST_FRAMES);
    return outer_preprocessor ? outer_preprocessor(exception) : exception;
}

static void watch_throws(void)
{
    outer_preprocessor = objc_setExceptionPreprocessor(note_throw);
}

/* Tells the error that is set from where it was thrown. */
static void note_places(PyObject *note, const struct entry *entry)
{
    PyObject *error = PyErr_GetRaisedException();
    PyObject *result = PyObject_CallFunction(note, "Oy#", error, entry->thrown_from,
                                             entry->thrown_count * (Py_ssize_t)sizeof(void *));
    if (!result)
        PyErr_WriteUnraisable(note);
    Py_XDECREF(result);
    PyErr_SetRaisedException(error);
}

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
    entry->has_returned = true;
}

static PyObject *run(PyObject *module, PyObject *args)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    unsigned long long function, argv = 0;
    PyObject *note = Py_None;
    struct entry entry = {0}, *outer = running;
    if (!PyArg_ParseTuple(args, "K|iKO", &function, &entry.argc, &argv, &note))
        return NULL;
    entry.function = (int (*)(int, char **))function;
    entry.argv = (char **)argv;
    pthread_once(&once, watch_throws);
    running = note == Py_None ? NULL : &entry;
    int status = guard_call(call_in_pool, &entry);
    running = outer;
    if (status < 0 && !entry.has_returned && entry.thrown_count)
        note_places(note, &entry);
    return status < 0 ? NULL : PyLong_FromLong(entry.status);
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
