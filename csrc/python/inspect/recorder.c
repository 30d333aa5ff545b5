/* recorder.c: a native trace, which records from its creation until it is stopped or dropped. */
#include "python/control/thread.h"
#include "python/inspect/inspect.h"
#include "python/support/names.h"

#include <objcrt/lock.h>
#include <objcrt/probes.h>
#include <objcrt/trace.h>

typedef struct {
    PyObject ob_base;
    objcrt_trace *trace;
} Recorder;

static int kinds_from_names(PyObject *names, uint64_t *kinds)
{
    for (objcrt_event_kind kind = 0; kind < OBJCRT_EVENT_COUNT; kind++) {
        PyObject *name = PyUnicode_FromString(objcrt_event_name(kind));
        int is_wanted = name ? PySequence_Contains(names, name) : -1;
        Py_XDECREF(name);
        if (is_wanted < 0)
            return -1;
        *kinds |= (uint64_t)is_wanted << kind;
    }
    return 0;
}

static PyObject *recorder_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    objcrt_trace_filter filter = {0};
    PyObject *kinds, *selector;
    unsigned long long object;
    int this_thread;
    Py_ssize_t limit;
    if (!PyArg_ParseTuple(args, "OKzOpn", &kinds, &object, &filter.class_name, &selector,
                          &this_thread, &limit) ||
        kinds_from_names(kinds, &filter.kinds) < 0 ||
        (selector != Py_None && selector_from_python(selector, &filter.selector) < 0))
        return NULL;
    filter.object = (const void *)object;
    filter.thread = this_thread ? objcrt_thread_number() : 0;

    Recorder *self = (Recorder *)type->tp_alloc(type, 0);
    if (self && !(self->trace = objcrt_trace_start(&filter, (size_t)limit))) {
        Py_DECREF(self);
        return PyErr_Format(PyExc_MemoryError, "there is no room for a trace of %zd events", limit);
    }
    return (PyObject *)self;
}

static void recorder_dealloc(Recorder *self)
{
    if (self->trace)
        objcrt_trace_free(self->trace);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *recorder_stop(Recorder *self, PyObject *unused)
{
    objcrt_trace_stop(self->trace);
    Py_RETURN_NONE;
}

static PyObject *recorder_counts(Recorder *self, PyObject *unused)
{
    size_t count;
    uint64_t dropped;
    objcrt_trace_records(self->trace, &count, &dropped);
    return Py_BuildValue("kk", count, dropped);
}

static PyObject *recorder_read(Recorder *self, PyObject *argument)
{
    size_t count, index = PyLong_AsSize_t(argument);
    uint64_t dropped;
    const objcrt_trace_record *records = objcrt_trace_records(self->trace, &count, &dropped);
    if (index >= count)
        return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_IndexError, "no event %zu", index);
    const objcrt_trace_record *record = &records[index];
    const objcrt_event *event = &record->event;
    char *text = objcrt_trace_describe(record);
    PyObject *fields = Py_BuildValue(
        "sIkkNNNkNNs", objcrt_event_name(event->kind), record->thread, (uintptr_t)event->object,
        (uintptr_t)event->cls, text_or_none(record->class_name), PyBool_FromLong(record->is_meta),
        text_or_none(event->selector ? sel_getName(event->selector) : NULL), event->detail,
        text_or_none(record->detail_name), text_or_none(text), objcrt_trace_objc4_name(record));
    free(text);
    return fields;
}

static PyMethodDef recorder_methods[] = {
    {"stop", BRIDGE_FUNCTION(recorder_stop), METH_NOARGS, NULL},
    {"counts", BRIDGE_FUNCTION(recorder_counts), METH_NOARGS, NULL},
    {"read", BRIDGE_FUNCTION(recorder_read), METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

PyTypeObject Recorder_Type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "pyobjrt._inspect.Recorder",
    .tp_basicsize = sizeof(Recorder),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = recorder_new,
    .tp_dealloc = (destructor)recorder_dealloc,
    .tp_methods = recorder_methods,
};
