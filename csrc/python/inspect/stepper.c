/* stepper.c: gives the stops of objcrt/stepping.h to Python, and reads objects for it. */
#include "python/control/callback.h"
#include "python/inspect/inspect.h"
#include "python/support/compat.h"
#include "python/support/lock.h"

#include <objcrt/heap.h>
#include <objcrt/instances.h>
#include <objcrt/lock.h>
#include <objcrt/stepping.h>

/* A snapshot with more items than this, such as a weak entry with hundreds of variables, is not
 * made into Python values. */
enum { MOST_ITEMS = 2000 };

static PyObject *observer; /* guarded by tables_lock */

static void swap_observer(PyObject *new)
{
    tables_lock();
    PyObject *old = observer;
    observer = Py_XNewRef(new);
    tables_unlock();
    Py_XDECREF(old);
}

static PyObject *frames_of(const objcrt_step_stop *stop)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < stop->depth; i++) {
        const objcrt_step_frame *frame = &stop->frames[i];
        list_append_new(&list,
                        Py_BuildValue("kkyyI", frame->serial, frame->slots, frame->function->text,
                                      frame->line->text, frame->line->line));
    }
    return list;
}

static bool call_observer(const objcrt_step_stop *stop)
{
    tables_lock();
    PyObject *function = Py_XNewRef(observer);
    tables_unlock();
    PyObject *answer =
        function ? PyObject_CallFunction(function, "iINNKKNn", stop->kind, stop->thread,
                                         frames_of(stop), PyBool_FromLong(stop->is_left_out),
                                         (unsigned long long)stop->lines_left_out,
                                         (unsigned long long)stop->events_left_out,
                                         PyBool_FromLong(stop->may_look), stop->pool_pages)
                 : NULL;
    bool goes_on = answer != Py_False;
    Py_XDECREF(answer);
    Py_XDECREF(function);
    return goes_on;
}

static bool observe(const objcrt_step_stop *stop)
{
    CALLBACK(callback);
    if (!callback_enter(&callback))
        return false;
    bool goes_on = stop ? call_observer(stop) : (PyErr_CheckSignals(), true);
    callback_leave_or_throw(&callback);
    return goes_on;
}

static PyObject *start_stepping(PyObject *module, PyObject *args)
{
    int journal;
    PyObject *function;
    if (!PyArg_ParseTuple(args, "iO", &journal, &function))
        return NULL;
    if (!objcrt_stepping_start(journal, observe))
        return PyErr_Format(PyExc_RuntimeError, "only one program can be stepped at a time");
    swap_observer(function);
    return PyLong_FromUnsignedLong(objcrt_thread_number());
}

static PyObject *stop_stepping(PyObject *module, PyObject *unused)
{
    uint64_t lines_left_out = objcrt_stepping_stop();
    swap_observer(NULL);
    return PyLong_FromUnsignedLongLong(lines_left_out);
}

/* Another thread may free the object at any moment, so it is read only while it is pinned. */

enum view { ISA, SIDE_TABLE, HIERARCHY, LAYOUT, WEAK_ENTRY, ASSOCIATIONS, VIEW_COUNT };

struct reading {
    enum view view;
    objcrt_snapshot snapshot;
};

static void read_view(id object, void *context)
{
    struct reading *reading = context;
    objcrt_snapshot *out = &reading->snapshot;
    static void (*const of_object[VIEW_COUNT])(objcrt_snapshot *, id) = {
        [ISA] = objcrt_snapshot_isa,
        [SIDE_TABLE] = objcrt_snapshot_side_table,
        [WEAK_ENTRY] = objcrt_snapshot_weak_entry,
        [ASSOCIATIONS] = objcrt_snapshot_associations};
    if (reading->view == HIERARCHY)
        objcrt_snapshot_hierarchy(out, objcrt_peek_class_of(object), object);
    else if (reading->view == LAYOUT)
        objcrt_snapshot_layout(out, objcrt_peek_class_of(object), object);
    else
        of_object[reading->view](out, object);
}

static PyObject *view_at(PyObject *module, PyObject *args)
{
    static const char *const names[VIEW_COUNT] = {"isa",    "side_table", "hierarchy",
                                                  "layout", "weak_entry", "associations"};
    PyObject *types;
    const char *name;
    unsigned long address;
    if (!PyArg_ParseTuple(args, "Osk", &types, &name, &address))
        return NULL;
    struct reading reading = {0};
    while (strcmp(names[reading.view], name) != 0)
        if (++reading.view == VIEW_COUNT)
            return PyErr_Format(PyExc_ValueError, "there is no view named %s", name);
    if (!objcrt_visit_instance((const void *)address, read_view, &reading))
        Py_RETURN_NONE;
    size_t count = reading.snapshot.count;
    if (count <= MOST_ITEMS)
        return snapshot_finish(types, &reading.snapshot);
    objcrt_snapshot_clear(&reading.snapshot);
    return PyLong_FromSize_t(count);
}

static PyObject *first_references(const objcrt_heap *heap, size_t most)
{
    size_t count, own = 0;
    const objcrt_node *node = objcrt_heap_nodes(heap, &count);
    const objcrt_edge *edges = objcrt_heap_edges(heap, &count);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        const objcrt_edge *edge = &edges[i];
        const objcrt_reference *reference = &edge->reference;
        if (edge->from == 0 && own++ < most)
            list_append_new(&list, Py_BuildValue("kiiNk", reference->target, edge->kind,
                                                 reference->strength, text_or_none(reference->name),
                                                 reference->place));
    }
    return Py_BuildValue("NNkNn", text_or_none(node->public_name),
                         PyBool_FromLong(node->is_built_in), node->retain_count, list, own);
}

static PyObject *references_at(PyObject *module, PyObject *args)
{
    unsigned long address, most;
    if (!PyArg_ParseTuple(args, "kk", &address, &most))
        return NULL;
    objcrt_heap *heap = objcrt_heap_new(NULL);
    bool is_there = objcrt_heap_add_instance(heap, (const void *)address);
    objcrt_heap_add_associations(heap);
    PyObject *result = is_there ? first_references(heap, most) : Py_NewRef(Py_None);
    objcrt_heap_free(heap);
    return result;
}

PyMethodDef stepper_functions[] = {
    {"start_stepping", start_stepping, METH_VARARGS, NULL},
    {"stop_stepping", stop_stepping, METH_NOARGS, NULL},
    {"view_at", view_at, METH_VARARGS, NULL},
    {"references_at", references_at, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
