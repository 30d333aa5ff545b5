/* disposal.c: disposing of the classes that a scope defined. */
#include "python/classes/classes.h"
#include "python/classes/scope.h"
#include "python/control/control.h"

#include <objcrt/redefine.h>

/* Each call tries this many more lingering classes than it was given, so they cannot pile up. */
enum { EXTRA_TRIES = 8 };

static PyObject *lingering; /* a list of the types that were in use at their last try */

/* Returns 1 if the class is still to be disposed of later. */
static int dispose_if_unused(PyObject *value)
{
    ClassObject *type = (ClassObject *)value;
    if (!type->cls || class_may_be_stored(value) || class_getImageName(type->cls))
        return 0;
    if (objcrt_class_dispose_obstacle(type->cls) || class_is_in_use(type->cls))
        return 1;
    return guard_apply(objc_disposeClassPair, type->cls);
}

static int take_lingering(PyObject *types)
{
    Py_ssize_t end = PyList_GET_SIZE(types);
    PyObject *oldest;
    Py_BEGIN_CRITICAL_SECTION(lingering);
    oldest = PyList_GetSlice(lingering, 0, end + EXTRA_TRIES);
    if (oldest && PyList_SetSlice(lingering, 0, PyList_GET_SIZE(oldest), NULL) < 0)
        Py_CLEAR(oldest);
    Py_END_CRITICAL_SECTION();
    int status = oldest ? PyList_SetSlice(types, end, end, oldest) : -1;
    Py_XDECREF(oldest);
    return status;
}

int classes_dispose_when_unused(PyObject *types)
{
    int status = take_lingering(types);
    for (Py_ssize_t i = 0; status == 0 && i < PyList_GET_SIZE(types); i++) {
        status = dispose_if_unused(PyList_GET_ITEM(types, i));
        if (status > 0)
            status = PyList_Append(lingering, PyList_GET_ITEM(types, i));
    }
    return status;
}

int disposal_init(void)
{
    return (lingering = PyList_New(0)) ? 0 : -1;
}
