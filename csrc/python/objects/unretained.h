/* unretained.h: notes on what ivars point to without retaining it: an object, which may have
 * died since, or a copy of a C string, which the note owns. */
#ifndef PYOBJRT_OBJECTS_UNRETAINED_H
#define PYOBJRT_OBJECTS_UNRETAINED_H

#include "python/objects/state.h"

/* Note what Python stores under a key of an owner; when the same address is
 * read back, the check says whether that object has died since. Neither needs the GIL. The key
 * of an ivar is its address. */
void unretained_note(id owner, const void *key, id value);
void unretained_copy(id copy, id original); /* the notes on its ivars, after object_copy */
bool unretained_is_noted(id owner, const void *key, id value);
bool unretained_is_dead(id owner, const void *key, id value);

/* An assign ivar, inside a guard. Loading returns the object as a method would, or false if it has
 * died since Python stored it. */
void unretained_store(id owner, id *slot, id value);
bool unretained_load(id owner, id *slot, id *value);

/* Takes over a C string from malloc, which may be null. It lasts until another is kept under the
 * key, or until the owner dies. */
void unretained_keep_text(id owner, const void *key, char *text);

bool unretained_is_target_locked(id object);
void unretained_forget_locked(struct state *state);
void unretained_free_replaced_texts(id owner);

#endif
