/* install.h: putting a checked body into the runtime, for a class or a category. */
#ifndef PYOBJRT_STATEMENTS_INSTALL_H
#define PYOBJRT_STATEMENTS_INSTALL_H

#include "python/classes/class.h"
#include "python/statements/body.h"

#include <objcrt/abi.h>

/* Raises unless the value is a class that Python may extend. */
ClassObject *class_to_extend(PyObject *value, bool by_subclass);
Class class_allocate(Class superclass, const char *name);

int body_add_storage(Class cls, const struct body *body);
int body_rebind_super(const struct body *body, PyObject *target);
int body_call_load(const struct body *body, ClassObject *type);

/* The body's methods as the runtime wants them, those of the instance side first. */
struct objc_method *body_make_methods(const struct body *body, ClassObject *owner,
                                      ClassObject *holder, Class holder_class,
                                      size_t *instance_count);
void methods_release(struct objc_method *methods, size_t count);

#endif
