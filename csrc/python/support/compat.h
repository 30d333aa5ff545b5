/* compat.h: the newer CPython calls that the bridge uses, for versions that lack them. */
#ifndef PYOBJRT_COMPAT_H
#define PYOBJRT_COMPAT_H

#include "python/support/cpython.h"

#include <structmember.h>

#if defined(Py_GIL_DISABLED) && PY_VERSION_HEX < 0x030E0000
#error "a free-threaded build needs Python 3.14 or later"
#endif

#if PY_VERSION_HEX < 0x030C0000
static inline PyObject *PyErr_GetRaisedException(void)
{
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (!type)
        return NULL;
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback)
        PyException_SetTraceback(value, traceback);
    Py_DECREF(type);
    Py_XDECREF(traceback);
    return value;
}

static inline void PyErr_SetRaisedException(PyObject *error)
{
    if (error)
        PyErr_Restore(Py_NewRef(Py_TYPE(error)), error, PyException_GetTraceback(error));
    else
        PyErr_Clear();
}
#endif

#if PY_VERSION_HEX < 0x030D0000
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }

static inline int PyDict_GetItemRef(PyObject *dict, PyObject *key, PyObject **result)
{
    *result = Py_XNewRef(PyDict_GetItemWithError(dict, key));
    return *result ? 1 : PyErr_Occurred() ? -1 : 0;
}

#define _PyType_LookupRef(type, name) Py_XNewRef(_PyType_Lookup(type, name))
#define python_is_attached() PyGILState_Check()
#else
#define python_is_attached() (PyThreadState_GetUnchecked() != NULL)
#endif

#if PY_VERSION_HEX < 0x030E0000
#define PyUnstable_EnableTryIncRef(object) ((void)0)

static inline int PyUnstable_TryIncRef(PyObject *object)
{
    if (Py_REFCNT(object) == 0)
        return 0;
    Py_INCREF(object);
    return 1;
}
#endif

/* Guards an entry of a cache, which the GIL does where there is one. */
#ifdef Py_GIL_DISABLED
#define CACHE_MUTEX PyMutex mutex;
#define cache_lock(entry) PyMutex_Lock(&(entry)->mutex)
#define cache_unlock(entry) PyMutex_Unlock(&(entry)->mutex)
#else
#define CACHE_MUTEX
#define cache_lock(entry) ((void)0)
#define cache_unlock(entry) ((void)0)
#endif

#define load_relaxed(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define store_relaxed(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)

/* A call with `**{}` passes an empty dictionary. */
static inline bool has_keywords(PyObject *keywords)
{
    return keywords && PyDict_GET_SIZE(keywords);
}

#define NOINLINE __attribute__((noinline))

/* The first field of a static type. */
#define TYPE_HEAD .ob_base = {PyObject_HEAD_INIT(NULL) 0}

#endif
