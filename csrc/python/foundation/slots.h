/* slots.h: the bases of the mixins in pyobjrt/foundation, with the special methods that must be
 * quick.
 *
 * Each uses a built-in object directly where objcrt/direct.h allows, and otherwise sends the
 * message that it stands for. Python can put one under any class, so none assumes that `self` is a
 * proxy. */
#ifndef PYOBJRT_FOUNDATION_SLOTS_H
#define PYOBJRT_FOUNDATION_SLOTS_H

#include "python/objects/pin.h"

extern PyTypeObject ScalarSlots_Type, NumberSlots_Type, StringSlots_Type;
extern PyTypeObject CollectionSlots_Type, ArraySlots_Type, MutableArraySlots_Type;
extern PyTypeObject DictionarySlots_Type, MutableDictionarySlots_Type;
extern PyTypeObject ArrayIterator_Type, TableIterator_Type;

#define SLOTS_TYPE(name, base)                                                                     \
    TYPE_HEAD, .tp_name = "pyobjrt._foundation." #name, .tp_basicsize = sizeof(PyObject),          \
               .tp_flags = Py_TPFLAGS_BASETYPE, .tp_base = (base)

static inline void leave_if_entered(Proxy **proxy)
{
    if (*proxy)
        proxy_leave(*proxy);
}

/* Declares the object of an owning proxy, pinned to the end of the scope; nil for any other value.
 */
#define OWNED_OBJECT(name, value)                                                                  \
    OBJCRT_CLEANUP(leave_if_entered)                                                               \
    Proxy *name##_proxy = is_proxy(value) ? (Proxy *)(value) : NULL;                               \
    id name = name##_proxy ? proxy_enter(name##_proxy) : nil

/* An sq_item, without which reversed(), bisect and NumPy take a type for no sequence. */
PyObject *item_by_subscript(PyObject *self, Py_ssize_t index);

/* Raises TypeError for what is no string, number or data object. */
PyObject *scalar_value(PyObject *self);

/* The same, for a string, whose proxy may keep the str for next time. */
PyObject *string_value(PyObject *self, bool keeps);

/* A member, or null with no exception if the index is out of range. It gives the count too. In a
 * loop, `last_type` is as for object_wrap_in_passing; otherwise it is null. */
PyObject *array_member(PyObject *self, Py_ssize_t index, Py_ssize_t *count, PyObject **last_type);

PyObject *array_iterate(PyObject *self);

/* table_iterator(table, gives_keys, gives_values), or None for a table that needs an enumerator. */
PyObject *table_iterator(PyObject *module, PyObject *args);

#endif
