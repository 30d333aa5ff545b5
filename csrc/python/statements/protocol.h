/* protocol.h: protocol statements. */
#ifndef PYOBJRT_STATEMENTS_PROTOCOL_H
#define PYOBJRT_STATEMENTS_PROTOCOL_H

#include "python/support/cpython.h"

PyObject *protocol_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords);

#endif
