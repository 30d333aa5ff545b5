/* bound.h: a message with its receiver, as `obj.method` gives it. */
#ifndef PYOBJRT_CALLS_BOUND_H
#define PYOBJRT_CALLS_BOUND_H

#include "python/calls/message.h"

PyObject *message_bind(struct message *message, PyObject *receiver, Class start, PyObject *route);

bool is_bound_message(PyObject *value);

#endif
