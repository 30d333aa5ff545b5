/* ivars.h: instance variables and their layouts.
 *
 * A layout is a string of bytes, each giving words to skip (high nibble) and then words to count
 * (low nibble), from the first whole word of the class's own ivars. Ivars and layouts are fixed
 * once a class is registered, and are read with no lock. */
#ifndef RUNTIME_IVARS_H
#define RUNTIME_IVARS_H

#include "runtime/classes/class.h"

/* Moves an unrealized class's ivars up, if its superclass has grown since it was compiled. */
void ivars_slide_locked(Class cls, uint32_t superclass_size);

/* After a bitwise copy: retains the strong ivars and registers the weak ones. */
void ivars_fix_up_copy(id copy, id original);

/* For a class with RW_MANAGES_IVARS. */
void ivars_destroy_managed(id object, Class cls);

/* For an allocated class that is being disposed of. Call with no lock held. */
void ivars_free(struct objcrt_class_ro *ro);

#endif
