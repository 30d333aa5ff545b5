/* storage.h: reading and writing an ivar by its type and ownership. */
#ifndef PYOBJRT_CONVERT_STORAGE_H
#define PYOBJRT_CONVERT_STORAGE_H

#include "python/objects/ivar.h"

/* These are native code, for use inside a guard. An object is returned as a method would. The owner
 * is the object itself, unless that only holds a category's properties for it. */
void storage_load(const struct storage *storage, id object, void *value);
void storage_store(const struct storage *storage, id object, id owner, const void *value);

PyObject *storage_get(const struct storage *storage, id object);
int storage_set(const struct storage *storage, id object, PyObject *value);

#endif
