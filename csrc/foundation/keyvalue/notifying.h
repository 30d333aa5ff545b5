/* notifying.h: the NSKVONotifying_ subclasses, whose setters tell observers.
 *
 * A class has at most one, which is never undone by a rollback and goes when the class does. If
 * someone subclasses it further, that isa is left alone and it serves their class too. */
#ifndef FOUNDATION_NOTIFYING_H
#define FOUNDATION_NOTIFYING_H

#include "hooks.h"

/* The notifying subclass that `cls` is or descends from, or Nil. */
Class notifying_ancestor(Class cls);

bool notifies_automatically(id object, const struct key *key);

/* Makes the object's accessors for a key notify, unless its class opts out. Call it after the
 * object has a node. */
void notifying_prepare(id object, const struct key *key);

/* Gives the object its own class back, if it has no node left. */
void notifying_restore(id object);

/* A function that runs the method without notifying. */
IMP notifying_bypass(id object, struct hook method);

#endif
