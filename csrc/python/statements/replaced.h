/* replaced.h: letting Python's collector free a class that has been defined again.
 *
 * The table of types holds a class's type, and its methods hold their functions, from memory that
 * the collector cannot see. For the length of one collection, an obsolete class has a claim: an
 * object, held by the type alone, that reports those references as its own. If the claim turns out
 * to be garbage, so is the type, and the claim's finalizer empties the class.
 *
 * The empty class itself stays, as compiled code may have kept its address. All of this needs the
 * GIL. */
#ifndef PYOBJRT_REPLACED_H
#define PYOBJRT_REPLACED_H

#include "python/support/cpython.h"

/* Call it before a new class takes this name. */
int class_watch_replaced(const char *name);

#endif
