/* forward.h: forwarding a send from Python. */
#ifndef PYOBJRT_CALLS_FORWARD_H
#define PYOBJRT_CALLS_FORWARD_H

#include "python/support/cpython.h"

/* A route is what the receiver's forwarding methods answered for a selector. */

bool class_forwards(Class cls);
PyObject *forward_route(PyObject *receiver, SEL selector);

PyObject *forward_along(PyObject *route, PyObject *receiver, SEL selector, PyObject *const *args,
                        size_t count);

PyObject *forward_message(PyObject *receiver, id object, Class cls, SEL selector,
                          PyObject *const *args, size_t count);

#endif
