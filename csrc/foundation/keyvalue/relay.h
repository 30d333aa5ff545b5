/* relay.h: observing the rest of a key path through an object that has its own way to be observed.
 *
 * A proxy, or a class that overrides addObserver:..., must be sent that message when it turns up in
 * the middle of a path. The observer that it is given is a relay. A node listens to the relay's one
 * key, and the relay makes a change of that key from each notification that it gets. */
#ifndef FOUNDATION_RELAY_H
#define FOUNDATION_RELAY_H

#include "key.h"

/* Whether the object would handle addObserver:... in any other way than NSObject does. */
bool relay_is_needed(id object);

/* A new relay that observes the path of the target, which it holds weakly. */
id relay_new(id target, const struct key *path, NSUInteger options);

/* Uses up the reference to a relay, which may be nil, after removing it from its target. */
void relay_end(id relay);

const struct key *relay_key(void);

/* The target's address. It takes no lock and sends no message. */
id relay_peek_target(id relay);

/* NSObject's method. */
void object_add_observer(id self, SEL cmd, id observer, id path, NSUInteger options, void *context);

#endif
