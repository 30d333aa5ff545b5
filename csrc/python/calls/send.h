/* send.h: a send from Python, from the receiver to the choice of how to call. */
#ifndef PYOBJRT_CALLS_SEND_H
#define PYOBJRT_CALLS_SEND_H

#include "python/calls/site.h"
#include "python/classes/class.h"

#include <objcrt/abi.h>
#include <objcrt/lookup.h>

/* With a class as `start`, lookup begins there, as in a send to super. */

PyObject *send_message(PyObject *receiver, Class start, SEL selector, PyObject *const *args,
                       size_t count);

/* A send to super that starts at the type's class, or above it. For a receiver that is a class, the
 * type stands for its metaclass. */
PyObject *send_from(PyObject *type, bool starts_above, PyObject *receiver, SEL selector,
                    PyObject *const *args, size_t count, PyObject *names);

/* `object` is the receiver's, and the caller keeps it alive. */

PyObject *call_site(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                    size_t count);

/* Whether NSObject's +alloc would run nobody's code for this class, so that the call below can do.
 */
static inline bool class_allocates_plainly(const ClassObject *type)
{
    return type->kind < CLASS_META &&
           objcrt_class_traits(type->cls->isa) & OBJCRT_CLASS_DEFAULT_ALLOC &&
           !(objcrt_class_traits(type->cls) & OBJCRT_CLASS_HAS_CXX_CTOR);
}

PyObject *call_root_alloc(ClassObject *type);
PyObject *send_alloc_init(ClassObject *type);

/* For a call during which a watched receiver had one more reference: hides that from retainCount.
 */
PyObject *result_without_pin(SEL selector, PyObject *result);

/* Raises unless a send to the receiver may start at this class. */
int send_check_start(PyObject *receiver, Class start);

#endif
