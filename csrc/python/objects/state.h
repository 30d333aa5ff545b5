/* state.h: what belongs to an object and outlives its proxies. It changes only under tables_lock.
 */
#ifndef PYOBJRT_OBJECTS_STATE_H
#define PYOBJRT_OBJECTS_STATE_H

#include "python/support/cpython.h"

#include <objcrt/table.h>

/* Python's share of an object. `proxy` and `attributes` are new references or null; `payload`
 * likewise, and is the value in a box or the function of a block. It changes no retain count. */
struct holdings {
    PyObject *proxy, *attributes, *payload;
    bool proxy_owns;
    size_t retains;
};

struct state {
    PyObject *attributes;
    size_t retains;            /* sent from Python and not yet balanced */
    Class widest_class;        /* what it was before object_setClass first made it smaller */
    struct referent *referent; /* shared with the notes that name this object */
    objcrt_table notes;        /* key -> referent, for what this object points to unretained */
    struct referent *replaced_texts;
};

void object_holdings(id object, struct holdings *holdings);

extern objcrt_table states; /* by object */

/* Python's own retains. Taking one returns false if there is none. These do not need the GIL. */
void state_add_retain(id object);
bool state_take_retain(id object);

struct state *state_of_locked(id object); /* made on first use */

void state_object_died(id object);
void state_object_class_changed(id object);

#endif
