/* missing.c: offering a name that is no member to the resolver, and then to forwarding. */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"
#include "python/foundation/foundation.h"

#include <objcrt/define.h>

static bool class_resolves(Class cls)
{
    return class_isMetaClass(cls) ? class_overrides(cls, OBJCRT_SEL("resolveClassMethod:")) ||
                                        class_overrides(cls, OBJCRT_SEL("resolveInstanceMethod:"))
                                  : class_overrides(cls->isa, OBJCRT_SEL("resolveInstanceMethod:"));
}

/* Returns null with no exception if the receiver has no way to take the selector. */
static PyObject *bind_dynamically(PyObject *receiver, id object, Class cls, Class start,
                                  SEL selector, PyObject *name)
{
    IMP imp = NULL;
    PyObject *route = NULL;
    if (site_look_up(object, cls, selector, &imp) < 0)
        return NULL;
    if (!imp) {
        route = name_is_private(name) || !class_forwards(cls) ? NULL
                                                              : forward_route(receiver, selector);
        PyObject *property = NULL;
        if (!route || forward_route_reaches(route, name, &property) <= 0 || property) {
            Py_XDECREF(route);
            return property;
        }
    }
    struct message *message = message_for(selector, PyUnicode_AsUTF8(name));
    PyObject *bound = message ? message_bind(message, receiver, start, route) : NULL;
    Py_XDECREF(route);
    return bound;
}

static bool could_be_keywords(PyObject *constant)
{
    Py_ssize_t count = PyTuple_CheckExact(constant) ? PyTuple_GET_SIZE(constant) : 0;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!PyUnicode_CheckExact(PyTuple_GET_ITEM(constant, i)) ||
            !PyUnicode_IsIdentifier(PyTuple_GET_ITEM(constant, i)))
            return false;
    return count > 0;
}

/* In obj.add(1, to=2), the name is looked up before the keywords are seen. But they are among the
 * constants of the calling code, so each selector that it might mean can be offered. */
static PyObject *bind_for_keywords(PyObject *receiver, id object, Class cls, Class start,
                                   PyObject *name, size_t stem_length)
{
    PyFrameObject *frame = PyEval_GetFrame();
    if (!frame)
        return NULL;
    PyCodeObject *code = PyFrame_GetCode(frame);
    const char *text = PyUnicode_AsUTF8(name);
    PyObject *taken = NULL;
    Py_ssize_t count =
        PySequence_Contains(code->co_names, name) > 0 ? PyTuple_GET_SIZE(code->co_consts) : 0;
    for (Py_ssize_t i = 0; i < count && !taken && !PyErr_Occurred(); i++) {
        PyObject *keywords = PyTuple_GET_ITEM(code->co_consts, i);
        SEL selector =
            could_be_keywords(keywords) ? selector_for_call(text, stem_length, 1, keywords) : NULL;
        taken = selector ? bind_dynamically(receiver, object, cls, start, selector, name) : NULL;
    }
    Py_DECREF(code);
    if (!taken)
        return NULL;
    Py_DECREF(taken);
    struct message *stem = message_for(selector_with_suffix(text, stem_length, ":", true), text);
    return stem ? message_bind(stem, receiver, start, NULL) : NULL;
}

PyObject *member_missing(PyObject *receiver, Class cls, Class start, PyObject *name)
{
    const char *text = name_from_python(name, "name");
    if (!text || !*text || strncmp(text, "__", 2) == 0) {
        PyErr_Clear();
        return PyErr_Format(PyExc_AttributeError, "%R has no attribute %.200R", receiver, name);
    }
    id object;
    if (object_peek(receiver, &object) < 0)
        return NULL;

    /* +initialize may add methods, and a send would run it first. But tools probe for
     * private names, and looking must not initialize. */
    bool is_dynamic = class_resolves(cls) || class_forwards(cls);
    if (is_dynamic ||
        (!name_is_private(name) && !(objcrt_class_traits(cls) & OBJCRT_CLASS_INITIALIZED))) {
        struct spelling spelling = spelling_of(text);
        struct keep keep = KEEP_INIT;
        PyObject *bound = NULL;
        receiver_hold(receiver, &object, &keep);
        for (int attempt = 0; attempt < 2 - spelling.has_colons && !bound && !PyErr_Occurred();
             attempt++)
            bound = bind_dynamically(
                receiver, object, cls, start,
                spelling.has_colons
                    ? selector_spelled_by(text, true)
                    : selector_with_suffix(text, spelling.stem_length, attempt ? ":" : "", true),
                name);
        if (!bound && !PyErr_Occurred() && !spelling.has_colons && is_dynamic)
            bound = bind_for_keywords(receiver, object, cls, start, name, spelling.stem_length);
        keep_clear(&keep);
        if (bound || PyErr_Occurred())
            return bound;
    }
    /* rubicon-objc's names, which give way to any member of the class. */
    if (!start && strcmp(text, "ptr") == 0)
        return helper_call("_ctypes", "void_pointer", "(N)", PyLong_FromVoidPtr(object));
    if (!start && strcmp(text, "objc_class") == 0)
        return class_wrap(cls);
    PyObject *method = foundation_kin_method(receiver, cls, name);
    return method || PyErr_Occurred() ? method : error_no_method(cls, text, object);
}
