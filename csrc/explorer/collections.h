/* collections.h: uses of Foundation's mutable collections and strings, as reads and writes.
 *
 * The program's own sends and Core Foundation calls may be writes. Whatever Foundation does with
 * one on the program's behalf counts as a read, so those that Foundation keeps for itself never
 * race. */
#ifndef EXPLORER_COLLECTIONS_H
#define EXPLORER_COLLECTIONS_H

#include "scheduler/takeover.h"

void collection_note_send(struct player *self, id object, SEL selector);
void collection_note_lock(struct player *self, uintptr_t lock);

extern const struct stand_in collection_stand_ins[];

#endif
