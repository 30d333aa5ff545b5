/* constructor.h: calling a class with keywords, which name an initializer. */
#ifndef PYOBJRT_CONSTRUCTOR_H
#define PYOBJRT_CONSTRUCTOR_H

#include "python/bridge.h"

/* Point(x=1, y=2) is [[Point alloc] initWithX:1 y:2]. There must be at least one keyword. */
PyObject *class_construct(PyObject *type, PyObject *keywords);

#endif
