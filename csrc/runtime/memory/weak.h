/* weak.h: zeroing weak variables.
 *
 * A weak variable that holds an object is a referrer of that object's entry, and changes only under
 * the lock of that object's side table. One that holds nil or a tagged pointer is in no entry, and
 * changes under the lock for its own address. Readers load the variable, lock, and load it again.
 */
#ifndef RUNTIME_WEAK_H
#define RUNTIME_WEAK_H

#include "runtime/memory/weak_table.h"

/* Sets every variable that points to the object to nil. */
void weak_clear_locked(id object);

void weak_recover_from_fork(void);

/* Logs each variable that does not hold the object it is registered with, and counts them. */
size_t weak_scan(void);
void weak_start_background_scan(void);

#endif
