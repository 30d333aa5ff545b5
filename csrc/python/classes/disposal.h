/* disposal.h: disposing of a class while other threads may want it, and of those that a scope
 * defined. */
#ifndef PYOBJRT_CLASSES_DISPOSAL_H
#define PYOBJRT_CLASSES_DISPOSAL_H

#include "python/support/cpython.h"

/* Disposes of a class unless something uses it. It then returns 0, and otherwise 1 with the reason.
 */
int class_dispose(PyObject *type, const char **obstacle);

/* Disposes of the classes in a list, which it may change. Those that are still in use are tried
 * again by later calls. */
int classes_dispose_when_unused(PyObject *types);

int disposal_init(void);

#endif
