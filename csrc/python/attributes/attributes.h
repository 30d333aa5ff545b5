/* attributes.h: getting and setting the attributes of instances and classes. */
#ifndef PYOBJRT_ATTRIBUTES_ATTRIBUTES_H
#define PYOBJRT_ATTRIBUTES_ATTRIBUTES_H

#include "python/attributes/members.h"

/* The value of a method, property or ivar. `start` is as for send_message. */
PyObject *member_get(const struct member *member, PyObject *receiver, Class start);

PyObject *proxy_getattro(PyObject *self, PyObject *name);
int proxy_setattro(PyObject *self, PyObject *name, PyObject *value);
PyObject *class_getattro(PyObject *self, PyObject *name);
int class_setattro(PyObject *self, PyObject *name, PyObject *value);

#endif
