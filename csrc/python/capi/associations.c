/* associations.c: associated objects, and their keys.
 *
 * A Python object's address would not do as its key: a later object could reuse it, and would find
 * the other's associations. So each gets a number that is never reused, and is kept alive
 * meanwhile. One that nothing else refers to can never be asked for again, and is swept out. */
#include "python/capi/capi.h"
#include "python/convert/values.h"
#include "python/objects/collector.h"
#include "python/objects/proxy.h"
#include "python/objects/unretained.h"
#include "python/objects/unwrap.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>
#include <objcrt/fault.h>
#include <objcrt/host.h>

enum { FEWEST_KEYS_TO_SWEEP = 64 };

static PyObject *numbered; /* address -> (object, number) */

static Py_ssize_t next_sweep = FEWEST_KEYS_TO_SWEEP;

static int sweep(void)
{
    PyObject *items = PyDict_Items(numbered); /* so that nothing dies until the end */
    int status = items != NULL ? 0 : -1;
    for (Py_ssize_t i = 0; status == 0 && i < PyList_GET_SIZE(items); i++) {
        PyObject *item = PyList_GET_ITEM(items, i);
        if (Py_REFCNT(PyTuple_GET_ITEM(PyTuple_GET_ITEM(item, 1), 0)) == 1)
            status = PyDict_DelItem(numbered, PyTuple_GET_ITEM(item, 0));
    }
    next_sweep = 2 * PyDict_GET_SIZE(numbered) + FEWEST_KEYS_TO_SWEEP;
    Py_XDECREF(items);
    return status;
}

/* A key that nothing else refers to may hold objects, which must not look leaked to a scope. */
static PyObject *on_collection(PyObject *unused, PyObject *args)
{
    long generation;
    int is_start = collection_is_starting(args, &generation);
    if (is_start < 0 || (is_start && generation == OLDEST_GENERATION && sweep() < 0))
        return NULL;
    Py_RETURN_NONE;
}

static int number_object(PyObject *value, word *key)
{
    static size_t last_number = (size_t)1 << 62; /* above every address */
    static PyMethodDef definition = {"sweep_association_keys", on_collection, METH_VARARGS, NULL};
    static bool is_installed;
    if ((numbered == NULL && (numbered = PyDict_New()) == NULL) ||
        collector_add_callback(&definition, &is_installed) < 0)
        return -1;
    PyObject *address = PyLong_FromVoidPtr(value);
    PyObject *pair = address != NULL ? Py_XNewRef(PyDict_GetItem(numbered, address)) : NULL;
    if (address != NULL && pair == NULL &&
        (PyDict_GET_SIZE(numbered) < next_sweep || sweep() == 0)) {
        PyObject *added = Py_BuildValue("Ok", value, last_number += sizeof(void *));
        pair = added != NULL ? Py_XNewRef(PyDict_SetDefault(numbered, address, added)) : NULL;
        Py_XDECREF(added);
    }
    Py_XDECREF(address);
    if (pair == NULL)
        return -1;
    key->bits = PyLong_AsSize_t(PyTuple_GET_ITEM(pair, 1));
    Py_DECREF(pair);
    return 0;
}

int key_from_python(PyObject *value, word *key, struct call *call)
{
    if (PyUnicode_Check(value))
        return selector_from_python(value, &key->selector);
    if (PyLong_Check(value))
        return encoded_from_python("Q", value, key, &call->keep);
    if (is_proxy(value))
        return object_from_python(value, &key->object, &call->keep);
    int found = object_pin(value, &key->object, &call->keep);
    return found > 0 ? 0 : found < 0 ? -1 : number_object(value, key);
}

/* An Objective-C object's key is its address, as in compiled code. A note under the next address
 * tells when that has passed to another object. */
static const void *key_note(const void *key)
{
    return (const void *)((uintptr_t)key + 1);
}

static int check_policy(struct call *call)
{
    switch (call->argv[3].bits & ~(uintptr_t)_OBJC_ASSOCIATION_SYSTEM_OBJECT) {
    case OBJC_ASSOCIATION_ASSIGN:
        return 0;
    case OBJC_ASSOCIATION_RETAIN_NONATOMIC:
    case OBJC_ASSOCIATION_COPY_NONATOMIC:
    case OBJC_ASSOCIATION_RETAIN:
    case OBJC_ASSOCIATION_COPY:
        return object_check_keepable(call->args[2]);
    default:
        return call_refuse(call, PyExc_ValueError, "%R is not an OBJC_ASSOCIATION_ policy",
                           call->args[3]);
    }
}

static void set_association(id object, const void *key, id value, uintptr_t policy)
{
    bool is_owned = policy & OBJC_ASSOCIATION_RETAIN_NONATOMIC;
    if (!is_owned)
        unretained_note(object, key, value);
    objc_setAssociatedObject(object, key, value, policy);
    if (is_owned)
        unretained_note(object, key, nil);
}

static PyObject *set_with_key(struct call *call)
{
    PyObject *result = call_and_wrap(call);
    word key = call->argv[1];
    id owner = call->argv[0].object;
    bool is_object = is_proxy(call->args[1]);
    if (result != NULL &&
        (is_object || unretained_is_dead(owner, key_note(key.pointer), key.object)))
        unretained_note(owner, key_note(key.pointer), is_object ? key.object : nil);
    return result;
}

static id get_association(id object, const void *key)
{
    if (unretained_is_dead(object, key_note(key), (id)key))
        return nil;
    id value = objcrt_association_load(object, key);
    if (!unretained_is_dead(object, key, value))
        return value;
    objcrt_complain(OBJCRT_FAULT_ZOMBIE, value, NULL,
                    "objc_getAssociatedObject(): the object stored with OBJC_ASSOCIATION_ASSIGN "
                    "(%p) has since been deallocated",
                    (void *)value);
    return nil;
}

const struct entry association_entries[] = {
    {ADAPTED(objc_setAssociatedObject, set_association),
     "void(object object, key? key, id? value, word policy)",
     "Associates a value with an object; None removes it. The key is a str or SEL (by name), an "
     "int (an address) or any other object (by identity).",
     check_policy, set_with_key, .runs_code = true},
    {ADAPTED(objc_getAssociatedObject, get_association), "id(object? object, key? key)",
     "The associated value, or None. Raises ZombieError for an assigned one that has died."},
    {NATIVE(objc_removeAssociatedObjects), "void(object? object)",
     "Removes all of an object's associations.", .runs_code = true},
    {NULL},
};
