/* lookup.h: the slow path of a send.
 *
 * It realizes and initializes the class, searches it and its superclasses, gives the resolvers one
 * chance, and caches the outcome, even when that is "forward". It is called with no lock held, or
 * for an initialized class under a side table's or a property's. */
#ifndef RUNTIME_LOOKUP_H
#define RUNTIME_LOOKUP_H

#include "runtime/classes/class.h"

/* Called by assembly on a cache miss. A Nil class stands for the receiver's. */
IMP lookup_for_send(id receiver, SEL selector, Class cls);

/* What x86-64 tries before that, without saving the upper parts of the vector registers: asking the
 * processor whether they are in use takes as long as the lookup. So nothing that this reaches may
 * call a string function, malloc or a user's code. It gives null for any miss that would need to.
 */
IMP lookup_staying_inside(id receiver, SEL selector, Class cls);

/* For a method that a search has not found: asks the resolvers, whatever they have said before, and
 * gives whether the class now has it. Only a resolver's own message initializes the class. */
bool lookup_resolves(Class cls, SEL selector);

#endif
