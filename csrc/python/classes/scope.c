/* scope.c: the native steps of scope(), which pyobjrt/_scope.py puts in order. */
#include "python/classes/classes.h"
#include "python/control/control.h"

#include <objc/objc-internal.h>
#include <objcrt/instances.h>
#include <objcrt/redefine.h>

static int generation_from_python(PyObject *value, void *generation)
{
    long number = PyLong_AsLong(value);
    if (!PyErr_Occurred() && (number < 1 || number > OBJCRT_MAX_GENERATION))
        PyErr_Format(RuntimeFault, "scopes can be nested %d deep", OBJCRT_MAX_GENERATION - 1);
    *(unsigned *)generation = (unsigned)number;
    return !PyErr_Occurred();
}

static PyObject *scope_begin(PyObject *module, PyObject *argument)
{
    unsigned generation;
    if (!generation_from_python(argument, &generation))
        return NULL;
    objcrt_set_generation(generation);
    return PyLong_FromSize_t(objcrt_journal_mark());
}

/* Visitors cannot use Python, so they gather addresses here first. */
struct gathered {
    void **items;
    size_t count;
};

static bool gather(struct gathered *gathered, void *item)
{
    if (!(gathered->count & (gathered->count - 1))) {
        void **grown = realloc(gathered->items, (2 * gathered->count + 1) * sizeof *grown);
        if (!grown)
            return false;
        gathered->items = grown;
    }
    gathered->items[gathered->count++] = item;
    return true;
}

static void gather_survivor(id object, void *context)
{
    struct gathered *gathered = context;
    if (object_getClass(object) != box_class && gather(gathered, object) &&
        !_objc_rootTryRetain(object))
        gathered->count--;
}

static void gather_class(Class cls, void *context)
{
    gather(context, cls);
}

static PyObject *scope_survivors(PyObject *module, PyObject *argument)
{
    unsigned generation;
    struct gathered gathered = {NULL, 0};
    if (!generation_from_python(argument, &generation))
        return NULL;
    objcrt_each_instance(generation, gather_survivor, &gathered);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; i < gathered.count; i++) {
        if (list)
            list_append_new(&list, object_wrap(gathered.items[i]));
        _objc_rootRelease(gathered.items[i]); /* the proxy has a reference by now */
    }
    free(gathered.items);
    return list;
}

/* Undoes the scope's changes, and returns the classes that it defined, newest first. */
static PyObject *scope_undo(PyObject *module, PyObject *argument)
{
    struct gathered gathered = {NULL, 0};
    size_t mark = PyLong_AsSize_t(argument);
    if (PyErr_Occurred())
        return NULL;
    objcrt_journal_classes(mark, gather_class, &gathered);
    objcrt_journal_rollback(mark);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < gathered.count; i++)
        list_append_new(&list, class_wrap(gathered.items[i]));
    free(gathered.items);
    return guard_finish(list);
}

static PyObject *scope_end(PyObject *module, PyObject *argument)
{
    unsigned generation;
    if (!generation_from_python(argument, &generation))
        return NULL;
    objcrt_merge_generations(generation - 1);
    Py_RETURN_NONE;
}

/* Returns whether the class is still to be disposed of later. */
static PyObject *scope_discard(PyObject *module, PyObject *value)
{
    ClassObject *type = (ClassObject *)value;
    if (!is_class(value) || !type->cls || class_may_be_stored(value) ||
        class_getImageName(type->cls))
        Py_RETURN_FALSE;
    if (class_is_in_use(type->cls) || objcrt_class_dispose_obstacle(type->cls))
        Py_RETURN_TRUE;
    return guard_apply(objc_disposeClassPair, type->cls) < 0 ? NULL : Py_NewRef(Py_False);
}

int scope_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"scope_begin", scope_begin, METH_O, NULL},
                                      {"scope_survivors", scope_survivors, METH_O, NULL},
                                      {"scope_undo", scope_undo, METH_O, NULL},
                                      {"scope_end", scope_end, METH_O, NULL},
                                      {"scope_discard", scope_discard, METH_O, NULL},
                                      {0}};
    return PyModule_AddFunctions(module, functions);
}
