/* domains.h: the named dictionaries of settings that NSUserDefaults searches.
 *
 * A persistent domain is a binary property list, $XDG_CONFIG_HOME/pyobjrt/defaults/NAME.plist,
 * which is read at first use. Changes are saved a second later, on request, and at exit. Saving
 * puts only the changed keys into the file as it then is, under a lock, so that processes lose none
 * of each other's changes. Values are immutable and built in. All of this runs under one recursive
 * lock. */
#ifndef FOUNDATION_DOMAINS_H
#define FOUNDATION_DOMAINS_H

#include "foundation/support/support.h"

/* Both are autoreleased. The second is a copy, and empty if there is no such domain. */
id domain_value(id name, id key);
id domain_contents(id name);

/* Nil removes the key. */
void domain_set(id name, id key, id value);

/* Returns false, after logging why, if a change could not be saved. It is then kept for later. */
bool domains_synchronize(void);

#endif
