/* listening.c: what the history and the scheduler both need inside a probe listener. */
#include "python/control/callback.h"
#include "python/support/compat.h"
#include "python/testing/testing.h"

#include <objcrt/heap.h>

bool intrusion_begin(struct intrusion *intrusion)
{
    if (load_relaxed(&python_is_exiting))
        return false;
    intrusion->gil = PyGILState_Ensure();
    intrusion->was_collecting = PyGC_Disable();
    intrusion->outer_error = PyErr_GetRaisedException();
    return true;
}

void intrusion_end(struct intrusion *intrusion)
{
    PyErr_SetRaisedException(intrusion->outer_error);
    if (intrusion->was_collecting)
        PyGC_Enable();
    PyGILState_Release(intrusion->gil);
}

static bool is_in_package(PyFrameObject *frame)
{
    PyObject *globals = PyFrame_GetGlobals(frame);
    PyObject *name = PyDict_GetItemString(globals, "__name__");
    const char *text = name && PyUnicode_Check(name) ? PyUnicode_AsUTF8(name) : NULL;
    bool is_ours = text && (strncmp(text, "pyobjrt.", strlen("pyobjrt.")) == 0 ||
                            strcmp(text, "threading") == 0);
    Py_DECREF(globals);
    return is_ours;
}

PyObject *current_location(void)
{
    PyFrameObject *frame = PyThreadState_GetFrame(PyThreadState_Get());
    while (frame && is_in_package(frame))
        Py_SETREF(frame, PyFrame_GetBack(frame));
    const void *caller = objcrt_users_caller();
    if (!frame)
        return Py_BuildValue("(OOk)", Py_None, Py_None, caller);
    PyCodeObject *code = PyFrame_GetCode(frame);
    PyObject *location =
        Py_BuildValue("(Oik)", code->co_filename, PyFrame_GetLineNumber(frame), caller);
    Py_DECREF(code);
    Py_DECREF(frame);
    return location;
}
