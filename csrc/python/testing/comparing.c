/* comparing.c: compares LifetimeMachine's model with the runtime, which happens after each step.
 *
 * Each function takes a dict from a subject to the number that reading it should give, and returns
 * (subject, what it gave) for those that differ. No other thread may be releasing the objects. */
#include "python/control/guard.h"
#include "python/objects/weak.h"
#include "python/support/names.h"
#include "python/testing/testing.h"

#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <objcrt/instances.h>

struct reading {
    PyObject *subject;
    void *address;
    SEL name;
    bool is_association;
    size_t wanted, found;
};

struct comparison {
    bool (*prepare)(struct reading *reading);
    size_t (*read)(const struct reading *reading);
    struct reading *readings;
    size_t count;
};

static void pop_pool(void **token)
{
    objc_autoreleasePoolPop(*token);
}

static void read_all(void *context)
{
    const struct comparison *comparison = context;
    void *pool OBJCRT_CLEANUP(pop_pool) = objc_autoreleasePoolPush();
    for (size_t i = 0; i < comparison->count; i++)
        comparison->readings[i].found = comparison->read(&comparison->readings[i]);
}

static PyObject *compare(PyObject *table, struct comparison comparison)
{
    if (!PyDict_Check(table))
        return PyErr_Format(PyExc_TypeError, "expected a dict");
    Py_BEGIN_CRITICAL_SECTION(table);
    comparison.readings = objcrt_malloc((PyDict_GET_SIZE(table) + 1) * sizeof(struct reading));
    PyObject *subject, *wanted;
    for (Py_ssize_t place = 0; PyDict_Next(table, &place, &subject, &wanted);)
        comparison.readings[comparison.count++] =
            (struct reading){Py_NewRef(subject), .wanted = PyLong_AsSize_t(wanted)};
    Py_END_CRITICAL_SECTION();

    bool is_ready = !PyErr_Occurred();
    for (size_t i = 0; is_ready && i < comparison.count; i++)
        is_ready = comparison.prepare(&comparison.readings[i]);
    PyObject *differences =
        is_ready && guard_call(read_all, &comparison) == 0 ? PyList_New(0) : NULL;
    for (size_t i = 0; i < comparison.count; i++) {
        const struct reading *each = &comparison.readings[i];
        if (differences && each->found != each->wanted)
            list_append_new(&differences, Py_BuildValue("(Ok)", each->subject, each->found));
        Py_DECREF(each->subject);
    }
    objcrt_free(comparison.readings);
    return differences;
}

static bool take_address(struct reading *reading, PyObject *address)
{
    reading->address = address ? PyLong_AsVoidPtr(address) : NULL;
    return reading->address || !PyErr_Occurred();
}

static PyObject *address_name;

static bool prepare_handle(struct reading *reading)
{
    PyObject *address = PyObject_GetAttr(reading->subject, address_name);
    bool is_taken = take_address(reading, address);
    Py_XDECREF(address);
    return is_taken;
}

static size_t read_count(const struct reading *reading)
{
    if (!objcrt_instance_is_live(reading->address))
        return 0;
    return OBJCRT_SEND_AS(size_t(*)(id, SEL))(reading->address, OBJCRT_SEL("retainCount"));
}

static PyObject *compare_counts(PyObject *module, PyObject *table)
{
    return compare(table, (struct comparison){.prepare = prepare_handle, .read = read_count});
}

static bool prepare_link(struct reading *reading)
{
    PyObject *link = reading->subject;
    if (!PyTuple_Check(link) || PyTuple_GET_SIZE(link) < 3)
        return PyErr_Format(PyExc_TypeError, "expected a link");
    reading->is_association = PyTuple_GET_ITEM(link, 2) == Py_True;
    return take_address(reading, PyTuple_GET_ITEM(link, 0)) &&
           selector_from_python(PyTuple_GET_ITEM(link, 1), &reading->name) == 0;
}

static size_t read_link(const struct reading *reading)
{
    if (reading->is_association)
        return (size_t)objc_getAssociatedObject(reading->address, reading->name);
    if (!objcrt_instance_is_live(reading->address))
        return 0;
    return (size_t)OBJCRT_SEND_AS(id(*)(id, SEL))(reading->address, reading->name);
}

static PyObject *compare_links(PyObject *module, PyObject *table)
{
    return compare(table, (struct comparison){.prepare = prepare_link, .read = read_link});
}

static bool prepare_variable(struct reading *reading)
{
    if (!Py_IS_TYPE(reading->subject, &Weak_Type))
        return PyErr_Format(PyExc_TypeError, "expected a Weak");
    reading->address = (void *)weak_slot(reading->subject);
    return true;
}

static size_t read_variable(const struct reading *reading)
{
    id *variable = reading->address, object = load_relaxed(variable);
    if ((size_t)object == reading->wanted) { /* loading a dangling one could crash */
        object = objc_loadWeakRetained(variable);
        objc_release(object);
    }
    return (size_t)object;
}

static PyObject *compare_weak(PyObject *module, PyObject *table)
{
    return compare(table, (struct comparison){.prepare = prepare_variable, .read = read_variable});
}

static PyObject *free_zombie(PyObject *module, PyObject *value)
{
    void *address = PyLong_AsVoidPtr(value);
    if (PyErr_Occurred())
        return NULL;
    if (!objcrt_instance_is_live(address))
        free(address);
    Py_RETURN_NONE;
}

int comparing_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"compare_counts", compare_counts, METH_O, NULL},
                                      {"compare_links", compare_links, METH_O, NULL},
                                      {"compare_weak", compare_weak, METH_O, NULL},
                                      {"free_zombie", free_zombie, METH_O, NULL},
                                      {0}};
    if (!address_name && !(address_name = PyUnicode_InternFromString("address")))
        return -1;
    return PyModule_AddFunctions(module, functions);
}
