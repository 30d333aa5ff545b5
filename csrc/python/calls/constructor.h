/* constructor.h: calling a class with keywords, which name an initializer. */
#ifndef PYOBJRT_CONSTRUCTOR_H
#define PYOBJRT_CONSTRUCTOR_H

#include "python/support/cpython.h"

/* The tp_new and tp_vectorcall of classes. */
PyObject *proxy_new(PyTypeObject *type, PyObject *args, PyObject *keywords);
PyObject *class_vectorcall(PyObject *type, PyObject *const *args, size_t flags, PyObject *names);

#endif
