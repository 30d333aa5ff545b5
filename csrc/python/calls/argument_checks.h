/* argument_checks.h: refusing the arguments with which a method would corrupt memory, now or later.
 */
#ifndef PYOBJRT_CALLS_ARGUMENT_CHECKS_H
#define PYOBJRT_CALLS_ARGUMENT_CHECKS_H

#include "python/calls/site.h"

/* Raises unless the method can safely be given this value. The index is into the signature. */
int argument_check(const struct site *site, id receiver, size_t index, PyObject *value);

/* How many bytes lie at the pointer that the value was converted to; SIZE_MAX for a raw address. */
size_t bytes_given(const objcrt_type *type, PyObject *value, const void *pointer);

/* Raises unless each buffer is as long as the contract says. `values` points to the receiver, the
 * selector and what `args` were converted to. */
int pointers_check(const struct site *site, PyObject *const *args, void *const *values);

#endif
