/* registry.h: who listens to which key of which object.
 *
 * Each addObserver: makes a registration, which is the root of a tree of nodes. A node listens to
 * the first key of its path on one object. Its children listen to the rest of the path on that
 * key's value, and to the paths that the key depends on. A change at any node is a change for the
 * registration.
 *
 * Objects and observers are held through weak slots and never retained. A record whose slot has
 * been cleared is dead, whatever lives at its address now; it is ignored until it is swept away.
 *
 * registry_lock guards the tables, the links and `is_attached`. No message is sent and no weak slot
 * is registered or loaded under it. The other fields are constant, and a counted reference to a
 * node keeps its ancestors and their subjects readable without the lock. */
#ifndef FOUNDATION_REGISTRY_H
#define FOUNDATION_REGISTRY_H

#include "foundation/support/chained_table.h"
#include "key.h"
#include <objcrt/lock.h>

/* An object that has nodes. */
struct subject {
    struct chained by_address;
    id object; /* weak */
    struct link *nodes;
    size_t references;
};

struct node {
    struct chained by_key; /* by object and key */
    struct link in_subject, in_parent;
    struct link *children;
    struct node *next_garbage;
    struct node *onward; /* the child that has the rest of the path */
    struct node *parent;
    struct registration *registration;
    struct subject *subject;
    const struct key *path; /* the root owns its own, which keeps those further along */
    id relay;               /* its subject, owned while it is attached, if that is a relay */
    uint64_t follow_ticket; /* the latest, which alone may replace `onward` */
    uint32_t references;
    bool is_attached;
    bool is_dependency; /* its parent's key depends on its path */
    bool is_on_path;    /* neither it nor any ancestor is a dependency */
};

struct registration {
    struct node root;
    struct chained by_observer, by_context;
    id observer;     /* weak */
    id path_literal; /* the string that it was given, if that is a literal */
    NSUInteger options;
    void *context;
    uint64_t stamp;         /* of the last change that gathered it */
    id unretained_observer; /* for a report, once it is a zombie */
};

extern objcrt_lock registry_lock;

/* What a weak slot holds. It is the object until that has finished its dealloc, and nil after. */
static inline id slot_peek(const id *slot)
{
    return __atomic_load_n(slot, __ATOMIC_RELAXED);
}

static inline bool registration_is_active(const struct registration *registration)
{
    return __atomic_load_n(&registration->root.is_attached, __ATOMIC_RELAXED);
}

static inline struct node *node_retain(struct node *node)
{
    __atomic_fetch_add(&node->references, 1, __ATOMIC_RELAXED);
    return node;
}

void node_release(struct node *node);

static inline void node_release_local(struct node **node)
{
    node_release(*node);
}

#define OWNED_NODE OBJCRT_CLEANUP(node_release_local) struct node *

/* The nodes that listen to a key of an object, newest first. Start with a null `node`. */
struct node *registry_next_listener_locked(id object, const struct key *key, struct node *node);

bool registry_is_empty(void);
bool registry_has_subject(id object);

/* `key` may be any object, and is not interned. */
bool registry_has_listener(id object, id key);

/* The caller owns a reference to the root. It raises if either object cannot be held weakly. */
struct registration *registry_add(id object, id observer, const struct key *path, id path_string,
                                  NSUInteger options, void *context);

/* Takes the newest that matches, by context too if that is not null. Returns false for none. */
bool registry_remove(id object, id observer, const struct key *path, void *const *context);

/* It does nothing if the registration is gone already. */
void registry_cancel(struct registration *registration);

/* Drops the registrations of the dead object that was at this address. */
void registry_forget(const void *address);

/* These two give the new node, owned; or null if the parent is gone or there is nothing to add. */
struct node *registry_add_dependency(struct node *parent, id object, const struct key *path);

/* Take the ticket before reading the value, so that a stale value never replaces a newer one. */
uint64_t registry_take_ticket(struct node *parent);
struct node *registry_set_onward(struct node *parent, uint64_t ticket, id value);

/* The same for a value that needs a relay. It uses up the reference to that. */
void registry_set_relay(struct node *parent, uint64_t ticket, id relay);
bool registry_is_relayed_from(const struct node *parent, id value);

#endif
