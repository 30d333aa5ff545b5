/* iterators.c: loops over arrays, dictionaries and sets.
 *
 * An iterator keeps its collection's proxy for life. Threads that share one may see a member twice,
 * and nothing worse, since every position is checked against the collection. */
#include "python/control/guard.h"
#include "python/foundation/slots.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/errors.h"

#include <objcrt/direct.h>

typedef struct {
    PyObject ob_base;
    PyObject *collection;
    PyObject *key_type, *value_type; /* borrowed hints */
    objcrt_cursor cursor;
    Py_ssize_t count; /* of an array, from the first step on */
    bool gives_keys, gives_values, has_ended;
} Iterator;

static Iterator *iterator_new(PyTypeObject *type, PyObject *collection)
{
    Iterator *iterator = (Iterator *)PyType_GenericAlloc(type, 0);
    if (iterator)
        iterator->collection = Py_NewRef(collection);
    return iterator;
}

static int iterator_traverse(Iterator *self, visitproc visit, void *arg)
{
    Py_VISIT(self->collection);
    return 0;
}

static void iterator_dealloc(Iterator *self)
{
    PyObject_GC_UnTrack(self);
    Py_DECREF(self->collection);
    PyObject_GC_Del(self);
}

#define ITERATOR_TYPE(name, next)                                                                  \
    {                                                                                              \
        TYPE_HEAD, .tp_name = "pyobjrt._foundation." #name, .tp_basicsize = sizeof(Iterator),      \
                   .tp_flags = Py_TPFLAGS_HAVE_GC, .tp_traverse = (traverseproc)iterator_traverse, \
                   .tp_dealloc = (destructor)iterator_dealloc, .tp_iter = PyObject_SelfIter,       \
                   .tp_iternext = (iternextfunc)(next),                                            \
    }

PyObject *array_iterate(PyObject *self)
{
    return (PyObject *)iterator_new(&ArrayIterator_Type, self);
}

/* As with a list, members may be replaced meanwhile. */
static PyObject *array_next(Iterator *self)
{
    if (self->has_ended)
        return NULL;
    Py_ssize_t count, index = (Py_ssize_t)self->cursor.position;
    PyObject *member = array_member(self->collection, index, &count, &self->value_type);
    if (index == 0)
        self->count = count;
    if (objcrt_unlikely(count != self->count) && !PyErr_Occurred()) {
        Py_CLEAR(member);
        error_raise_new(
            helper_call("foundation._collections", "mutation_error", "(O)", self->collection));
    }
    self->cursor.position = index + 1;
    self->has_ended = !member;
    return member;
}

PyTypeObject ArrayIterator_Type = ITERATOR_TYPE(ArrayIterator, array_next);

PyObject *table_iterator(PyObject *module, PyObject *args)
{
    PyObject *collection;
    int gives_keys, gives_values;
    if (!PyArg_ParseTuple(args, "Opp", &collection, &gives_keys, &gives_values))
        return NULL;
    OWNED_OBJECT(table, collection);
    objcrt_cursor cursor;
    if (!table || !objcrt_direct_begin(table, &cursor))
        Py_RETURN_NONE;
    Iterator *iterator = iterator_new(&TableIterator_Type, collection);
    if (iterator) {
        iterator->cursor = cursor;
        iterator->gives_keys = gives_keys || !gives_values;
        iterator->gives_values = gives_values;
    }
    return (PyObject *)iterator;
}

struct step {
    id table;
    objcrt_cursor cursor;
    id key, value;
    bool wants_value;
};

static void run_step(void *context)
{
    struct step *step = context;
    objcrt_cursor_next(step->table, &step->cursor, &step->key,
                       step->wants_value ? &step->value : NULL);
}

static int take_step(PyObject *collection, struct step *step)
{
    OWNED_OBJECT(table, collection);
    if (table && objcrt_direct_next(table, &step->cursor, &step->key,
                                    step->wants_value ? &step->value : NULL))
        return 0;
    struct keep keep = KEEP_INIT;
    int status = object_pin(collection, &step->table, &keep) < 0 ? -1 : guard_call(run_step, step);
    keep_clear(&keep);
    return status;
}

static PyObject *table_next(Iterator *self)
{
    struct step step = {.cursor = self->cursor, .wants_value = self->gives_values};
    int status = self->has_ended ? -1 : take_step(self->collection, &step);
    self->cursor = step.cursor;
    self->has_ended = status < 0 || !step.key;
    if (status == 0 && step.key && !self->gives_values)
        return object_wrap_in_passing(step.key, &self->key_type);
    PyObject *result = NULL;
    if (status == 0 && step.key) {
        result = object_wrap_in_passing(step.value, &self->value_type);
        step.value = nil;
    }
    if (result && self->gives_keys) {
        PyObject *key = object_wrap_in_passing(step.key, &self->key_type);
        step.key = nil;
        Py_SETREF(result, key ? PyTuple_Pack(2, key, result) : NULL);
        Py_XDECREF(key);
    }
    guard_release(step.key);
    guard_release(step.value);
    return result;
}

PyTypeObject TableIterator_Type = ITERATOR_TYPE(TableIterator, table_next);
