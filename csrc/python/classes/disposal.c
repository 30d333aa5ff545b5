#include "python/classes/disposal.h"

#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/support/compat.h"
#include "python/support/lock.h"

#include <objcrt/abi.h>
#include <objcrt/redefine.h>
#include <objcrt/table.h>

/* Each call tries this many more lingering classes than it was given, so they cannot pile up. */
enum { EXTRA_TRIES = 8 };

static PyObject *lingering; /* a list of the types that were in use at their last try */

static const char *obstacle_to_disposal(Class cls)
{
    const char *obstacle = objcrt_class_dispose_obstacle(cls);
    return !obstacle && class_is_in_use(cls) ? "a call that uses it is in progress" : obstacle;
}

/* Makes the class's two types refuse to be pinned, or undoes that. Returns false if another thread
 * was first. */
static bool set_closed(Class cls, bool is_closed)
{
    tables_lock();
    ClassObject *type = objcrt_map_get(&class_types, cls);
    bool may_change = type && type->is_disposed != is_closed;
    for (int side = 0; may_change && side < 2; side++) {
        Class each = side ? cls->isa : cls;
        if ((type = objcrt_map_get(&class_types, each))) {
            type->is_disposed = is_closed;
            __atomic_store_n(&type->cls, is_closed ? Nil : each, __ATOMIC_SEQ_CST);
        }
    }
    tables_unlock();
    return may_change;
}

/* Another thread may pin the class after the first look. None can once it is closed, so the second
 * look is final. */
int class_dispose(PyObject *type, const char **obstacle)
{
    static const char may_be_stored[] =
        "it has been passed as an object, and may still be in a collection or ivar";
    Class cls = load_relaxed(&((ClassObject *)type)->cls);
    *obstacle = cls ? obstacle_to_disposal(cls) : NULL;
    if (cls && !*obstacle && class_may_be_stored(type))
        *obstacle = may_be_stored;
    if (!cls || *obstacle || !set_closed(cls, true))
        return *obstacle != NULL;
    *obstacle = obstacle_to_disposal(cls);
    if (!*obstacle && class_may_be_stored(type))
        *obstacle = may_be_stored;
    if (!*obstacle)
        return guard_apply(objc_disposeClassPair, cls);
    set_closed(cls, false);
    return 1;
}

/* Returns 1 if the class is still to be disposed of later. */
static int dispose_if_unused(PyObject *value)
{
    Class cls = load_relaxed(&((ClassObject *)value)->cls);
    const char *obstacle;
    if (!cls || class_may_be_stored(value) || class_getImageName(cls))
        return 0;
    return class_dispose(value, &obstacle);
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
