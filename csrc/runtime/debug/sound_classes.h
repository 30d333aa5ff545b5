/* sound_classes.h: a copy of all the memory that the last clean check of the classes read.
 *
 * While that memory is unchanged, byte for byte, a check would find the same, and comparing is much
 * quicker than searching. So a stray write is noticed as soon as it would be otherwise. The copy is
 * guarded by runtime_lock. */
#ifndef RUNTIME_SOUND_CLASSES_H
#define RUNTIME_SOUND_CLASSES_H

#include <objcrt/table.h>

/* `classes` is the checker's map. The second fills it in, if it returns true. */
void sound_classes_remember_locked(const objcrt_table *classes);
bool sound_classes_are_unchanged_locked(objcrt_table *classes);

#endif
