/* declarations.h: the native steps of pyobjrt/compiling/contracts.py and type_probe.py. */
#ifndef PYTHON_LOADING_DECLARATIONS_H
#define PYTHON_LOADING_DECLARATIONS_H

#include "python/support/cpython.h"

int loading_add_declaration_functions(PyObject *module);

#endif
