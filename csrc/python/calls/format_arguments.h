/* format_arguments.h: the types of the arguments of a format, or of a nil-terminated list. */
#ifndef PYOBJRT_CALLS_FORMAT_ARGUMENTS_H
#define PYOBJRT_CALLS_FORMAT_ARGUMENTS_H

#include "python/support/cpython.h"

#include <objcrt/contract.h>

/* For a method that takes a format's arguments or a list, called with `count` values of which the
 * first `fixed` are declared: writes a one-character encoding for each of the others to `codes`.
 * The caller adds the final nil. */
int type_variadic_arguments(objcrt_variadics form, SEL selector, PyObject *const *args,
                            size_t fixed, size_t count, char *codes);

#endif
