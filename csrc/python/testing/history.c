/* history.c: a listener that notes each object's retains and releases, and where they came from. */
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/testing/testing.h"

#include <objcrt/heap.h>
#include <objcrt/lock.h>
#include <objcrt/probes.h>
#include <objcrt/trace.h>

/* A long history keeps its start and its end, with None for what was between. */
enum { KEPT_AT_START = 16, KEPT_AT_END = 240, TRIMMED_AT = 512 };

/* From address to a list of (event, inline count, side table's count, thread, location). */
static PyObject *histories;

static bool moves_counts(const objcrt_event *event)
{
    return event->kind == OBJCRT_EVENT_RETAIN_OVERFLOW ||
           event->kind == OBJCRT_EVENT_RELEASE_BORROW;
}

static PyObject *entry_after(PyObject *history, const objcrt_event *event)
{
    Py_ssize_t length = PyList_GET_SIZE(history);
    size_t in_side_table = moves_counts(event) ? event->detail : 0;
    if (length && !moves_counts(event))
        in_side_table = PyLong_AsSize_t(PyTuple_GetItem(PyList_GET_ITEM(history, length - 1), 2));
    return Py_BuildValue("(skkIN)", objcrt_event_name(event->kind), event->detail, in_side_table,
                         objcrt_thread_number(), current_location());
}

static void append(const objcrt_event *event, bool is_birth)
{
    PyObject *address = PyLong_FromVoidPtr((void *)event->object), *history = NULL;
    if (address && (is_birth || PyDict_GetItemRef(histories, address, &history) == 0) &&
        (history = PyList_New(0)))
        PyDict_SetItem(histories, address, history);
    if (history) {
        Py_BEGIN_CRITICAL_SECTION(history);
        PyObject *entry = entry_after(history, event);
        if (entry && PyList_Append(history, entry) == 0 && PyList_Size(history) == TRIMMED_AT) {
            PyList_SetSlice(history, KEPT_AT_START + 1, TRIMMED_AT - KEPT_AT_END, NULL);
            PyList_SetItem(history, KEPT_AT_START, Py_NewRef(Py_None));
        }
        Py_XDECREF(entry);
        Py_END_CRITICAL_SECTION();
    }
    Py_XDECREF(history);
    Py_XDECREF(address);
}

static void note_event(const objcrt_event *event)
{
    objcrt_event_kind kind = event->kind;
    bool is_birth = kind == OBJCRT_EVENT_ALLOC || kind == OBJCRT_EVENT_BLOCK_COPY;
    struct intrusion intrusion;
    if ((is_birth || kind == OBJCRT_EVENT_RETAIN || kind == OBJCRT_EVENT_RELEASE ||
         kind == OBJCRT_EVENT_AUTORELEASE || kind == OBJCRT_EVENT_DEALLOC || moves_counts(event)) &&
        intrusion_begin(&intrusion)) {
        append(event, is_birth);
        intrusion_end(&intrusion);
    }
}

static PyObject *start_history(PyObject *module, PyObject *unused)
{
    if (!objcrt_add_listener(note_event))
        return PyErr_Format(RuntimeFault, "too many tools are listening to the runtime");
    Py_RETURN_NONE;
}

static PyObject *stop_history(PyObject *module, PyObject *unused)
{
    objcrt_remove_listener(note_event);
    Py_RETURN_NONE;
}

static PyObject *record_origins(PyObject *module, PyObject *is_on)
{
    (is_on == Py_True ? objcrt_record_origins : objcrt_stop_recording_origins)();
    Py_RETURN_NONE;
}

static PyObject *origin(PyObject *module, PyObject *value)
{
    const void *address = PyLong_AsVoidPtr(value);
    return PyErr_Occurred() ? NULL : PyLong_FromVoidPtr((void *)objcrt_made_at(address));
}

int history_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"start_history", start_history, METH_NOARGS, NULL},
                                      {"stop_history", stop_history, METH_NOARGS, NULL},
                                      {"record_origins", record_origins, METH_O, NULL},
                                      {"origin", origin, METH_O, NULL},
                                      {0}};
    if (!histories && !(histories = PyDict_New()))
        return -1;
    if (PyModule_AddObjectRef(module, "histories", histories) < 0)
        return -1;
    return PyModule_AddFunctions(module, functions);
}
