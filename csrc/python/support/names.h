/* names.h: selectors and other names. */
#ifndef PYOBJRT_SUPPORT_NAMES_H
#define PYOBJRT_SUPPORT_NAMES_H

#include "python/support/cpython.h"

extern PyTypeObject Selector_Type; /* pyobjrt.SEL: a subclass of str */

PyObject *selector_wrap(SEL selector);                    /* None for null */
int selector_from_python(PyObject *value, SEL *selector); /* from a str or SEL */

/* The UTF-8 of a str, which lasts as long as the str. It refuses a NUL and an overlong name. `what`
 * is for the message: "class name". */
const char *name_from_python(PyObject *value, const char *what);

/* For SEL() and ObjCClass(), which take bytes too: a str for those, and any other value as it is.
 */
PyObject *name_decoded(PyObject *value);

static inline bool name_is_private(PyObject *name)
{
    return !PyUnicode_GET_LENGTH(name) || PyUnicode_READ_CHAR(name, 0) == '_';
}

#endif
