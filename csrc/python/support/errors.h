/* errors.h: the package's exceptions, and raising them. */
#ifndef PYOBJRT_SUPPORT_ERRORS_H
#define PYOBJRT_SUPPORT_ERRORS_H

#include "python/support/cpython.h"

#include <objcrt/fault.h>

extern PyObject *ObjCError, *ObjCException, *UnrecognizedSelector, *ZombieError, *OverReleaseError,
    *RuntimeFault, *InvariantError, *CompileError;

/* Puts "<prefix>: " before the message of the current TypeError, ValueError or OverflowError. The
 * format is PyUnicode_FromFormat's. */
void error_add_context(const char *format, ...);

void error_set_fault(objcrt_fault_kind kind, const void *object, const char *message);

PyObject *error_zombie(const void *address, const char *format, ...);

/* Calls a function of pyobjrt.<module>, with arguments as for Py_BuildValue of a tuple. */
PyObject *helper_call(const char *module, const char *function, const char *format, ...);

/* Raises "expected <what>, not <the value's type>", and returns -1. */
int error_expected(const char *what, PyObject *value);

/* Raises a new exception, and returns null. Null stands for one that could not be made. */
PyObject *error_raise_new(PyObject *error);

/* A borrowed str for a literal. */
PyObject *constant_name(const char *literal);

#endif
