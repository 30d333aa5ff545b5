/* annotations.h: the arity and signature of a Python function. */
#ifndef PYOBJRT_CONVERT_ANNOTATIONS_H
#define PYOBJRT_CONVERT_ANNOTATIONS_H

#include "python/support/cpython.h"

#include <objcrt/signature.h>

/* The encoding, as a str, that an annotation such as `int` or a ctypes type stands for. */
PyObject *encoding_of_annotation(PyObject *annotation);

/* `skip` counts the leading parameters, such as self, that `prefix` ("@:") encodes. */

int function_arity(PyObject *function, size_t *least, size_t *most);
int function_check_arity(PyObject *function, size_t count);

/* With a negative count, the signature covers the parameters that have no default. */
const objcrt_signature *function_signature(PyObject *function, size_t skip, Py_ssize_t count,
                                           const char *prefix);

/* The encoding for a result type followed by argument types. */
PyObject *encoding_of_types(PyObject *const *types, Py_ssize_t count, const char *prefix);

#endif
