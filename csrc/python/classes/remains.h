/* remains.h: the memory of a disposed class, which stays for as long as Python may know its
 * address.
 *
 * A Class comes to Python code in one of two ways. It is read from a type, and then the type keeps
 * the memory. Or the runtime finds it, by name or in a list, and then a lookup must be open until
 * the Class has been wrapped. Either way it can still be read after another thread has disposed of
 * it. To change a class or make an instance, pin it as well; see objects/pin.h.
 *
 * All of this is under tables_lock, and none of it needs the GIL. */
#ifndef PYOBJRT_REMAINS_H
#define PYOBJRT_REMAINS_H

#include "python/support/cpython.h"

struct remains;

/* The runtime's two notices, before and after it takes the class out of use. */
void remains_begin(Class cls);
void remains_end(Class cls);

void remains_release(struct remains *remains);

bool class_is_disposed_locked(Class cls);

void class_lookup_open(void);
void class_lookup_close(void);

/* Like class_wrap, for what an open lookup found: None if that has been disposed of since. */
PyObject *class_wrap_found(Class cls);

#endif
