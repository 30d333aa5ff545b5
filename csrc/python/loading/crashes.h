/* crashes.h: turns a crash in a notebook's own code into an exception. */
#ifndef PYTHON_LOADING_CRASHES_H
#define PYTHON_LOADING_CRASHES_H

#include "python/support/cpython.h"

/* survive_crashes_in(start, end, describe): from now on, a crash in the code between those
 * addresses, or in what it calls, is a RuntimeFault with the text of describe(signal, address,
 * program counters, how many frames of other code were abandoned). */
PyObject *survive_crashes_in(PyObject *module, PyObject *args);

#endif
