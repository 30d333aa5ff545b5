/* class.h: class statements. */
#ifndef PYOBJRT_STATEMENTS_CLASS_H
#define PYOBJRT_STATEMENTS_CLASS_H

#include "python/support/cpython.h"

/* The three-argument form of ObjCClass. */
PyObject *class_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords);

#endif
