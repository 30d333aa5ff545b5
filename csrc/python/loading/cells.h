/* cells.h: the native steps of running a notebook's cell, for pyobjrt/notebook/. */
#ifndef PYTHON_LOADING_CELLS_H
#define PYTHON_LOADING_CELLS_H

#include "python/support/cpython.h"

int loading_add_cell_functions(PyObject *module);

#endif
