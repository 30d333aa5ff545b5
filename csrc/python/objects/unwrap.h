/* unwrap.h: from Python values to objects. */
#ifndef PYOBJRT_OBJECTS_UNWRAP_H
#define PYOBJRT_OBJECTS_UNWRAP_H

#include "python/objects/keep.h"

/* The object behind None, a proxy, a class or a protocol, pinned for as long as `keep` lasts.
 * Returns 1, or 0 with no exception for another value, or -1 for a dead object or disposed class.
 */
int object_pin(PyObject *value, id *object, struct keep *keep);

/* Raises if the value is a dead object or a disposed class. */
int object_check_alive(PyObject *value);

/* Like object_pin, for an address that is only to be shown or compared. */
int object_address(PyObject *value, const void **address);

/* The same, but it gives the object's class, which is safe even if another thread is freeing it. */
int object_peek_class(PyObject *value, Class *cls);

/* Any Python value as an object, valid while both the value and `keep` are. Strings, numbers and
 * collections become Foundation objects, and other values are boxed. */
int object_from_python(PyObject *value, id *object, struct keep *keep);

/* The same, but the caller owns the result, and gives it up with guard_release. */
int object_from_python_retained(PyObject *value, id *object);

/* Raises RuntimeFault for an object that is being deallocated, which no retain can save. */
int object_check_keepable(PyObject *value);

/* Like object_from_python, for what a message is sent to: a class is not thereby stored. */
int receiver_hold(PyObject *receiver, id *object, struct keep *keep);

#endif
