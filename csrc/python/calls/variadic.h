/* variadic.h: sends with more arguments than the method declares. */
#ifndef PYOBJRT_CALLS_VARIADIC_H
#define PYOBJRT_CALLS_VARIADIC_H

#include "python/calls/site.h"

/* For a method that takes a format's arguments or a nil-terminated list. */
PyObject *call_variadic(struct site site, PyObject *receiver, id object, PyObject *const *args,
                        size_t count);

/* For send() and send_super(), whose one keyword gives the further arguments of a variadic method.
 * `start` is as for send_message. */
PyObject *send_with_keywords(PyObject *receiver, Class start, SEL selector, PyObject *const *args,
                             size_t count, PyObject *names);

#endif
