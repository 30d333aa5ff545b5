#include "registry.h"

#include "foundation/support/support.h"
#include "notifying.h"
#include "relay.h"
#include <objcrt/instances.h>
#include <objcrt/observers.h>
#include <objcrt/table.h>
#include <stdlib.h>

enum { FIRST_SWEEP = 64 };

objcrt_lock registry_lock = OBJCRT_LOCK_INIT(FOUNDATION);

static struct chained_table subjects, nodes, by_observer, by_context;
static size_t next_sweep = FIRST_SWEEP; /* the number of registrations that calls for one */
static bool is_in_use;                  /* whether there are nodes, for reading without the lock */

static void lock_for_fork(void)
{
    objcrt_lock_acquire(&registry_lock);
}

static void unlock_after_fork(void)
{
    objcrt_lock_release(&registry_lock);
}

__attribute__((constructor)) static void prepare_registry_for_fork(void)
{
    objcrt_at_fork(lock_for_fork, unlock_after_fork, unlock_after_fork);
}

static uint64_t hash_key(id object, const struct key *key)
{
    return hash_pair((uintptr_t)object, (uintptr_t)key);
}

static uint64_t hash_observer(id object, id observer, const struct key *path)
{
    return hash_pair(hash_key(object, path), (uintptr_t)observer);
}

static struct subject *find_subject_locked(const void *object)
{
    for (struct link *link = chained_table_first(&subjects, objcrt_hash_address(object)); link;
         link = link->next) {
        struct subject *subject = OWNER_OF(link, struct subject, by_address);
        if (slot_peek(&subject->object) == object)
            return subject;
    }
    return NULL;
}

struct node *registry_next_listener_locked(id object, const struct key *key, struct node *node)
{
    struct link *link =
        node != NULL ? node->by_key.link.next : chained_table_first(&nodes, hash_key(object, key));
    for (; link != NULL; link = link->next) {
        node = OWNER_OF(link, struct node, by_key);
        if (node->path->head == key && slot_peek(&node->subject->object) == object)
            return node;
    }
    return NULL;
}

bool registry_is_empty(void)
{
    return !__atomic_load_n(&is_in_use, __ATOMIC_RELAXED);
}

bool registry_has_subject(id object)
{
    objcrt_lock_acquire(&registry_lock);
    bool found = find_subject_locked(object) != NULL;
    objcrt_lock_release(&registry_lock);
    return found;
}

bool registry_has_listener(id object, id string)
{
    OWNED_KEY key = key_copy_if_known(string);
    objcrt_lock_acquire(&registry_lock);
    bool found = key != NULL && registry_next_listener_locked(object, key, NULL) != NULL;
    objcrt_lock_release(&registry_lock);
    return found;
}

/* Letting go. */

static void subject_release(struct subject *subject)
{
    if (subject == NULL || __atomic_sub_fetch(&subject->references, 1, __ATOMIC_ACQ_REL) != 0)
        return;
    objc_destroyWeak(&subject->object);
    objcrt_free(subject);
}

void node_release(struct node *node)
{
    while (node != NULL && __atomic_sub_fetch(&node->references, 1, __ATOMIC_ACQ_REL) == 0) {
        struct node *parent = node->parent;
        subject_release(node->subject);
        if (parent == NULL) {
            objc_destroyWeak(&node->registration->observer);
            key_release(&node->path);
        }
        objcrt_free(node);
        node = parent;
    }
}

static void detach_one_locked(struct node *node)
{
    __atomic_store_n(&node->is_attached, false, __ATOMIC_RELAXED);
    chained_table_remove(&nodes, &node->by_key);
    __atomic_store_n(&is_in_use, nodes.count != 0, __ATOMIC_RELAXED);
    link_remove(&node->in_subject);
    if (node->subject->nodes == NULL)
        chained_table_remove(&subjects, &node->subject->by_address);
    if (node->parent == NULL) {
        chained_table_remove(&by_observer, &node->registration->by_observer);
        chained_table_remove(&by_context, &node->registration->by_context);
        return;
    }
    link_remove(&node->in_parent);
    if (node->parent->onward == node)
        node->parent->onward = NULL;
}

/* Moves a tree to a list that collect() must be given. A tree may be of any depth. */
static void detach_locked(struct node *top, struct node **garbage)
{
    for (struct node *node = top; top->is_attached; node = node->parent) {
        while (node->children != NULL)
            node = OWNER_OF(node->children, struct node, in_parent);
        detach_one_locked(node);
        node->next_garbage = *garbage;
        *garbage = node;
    }
}

static void collect_rest(struct node **garbage);

/* Ending a relay runs a user's code, and if that throws the rest is still collected. */
static void collect(struct node *garbage)
{
    OBJCRT_CLEANUP(collect_rest) struct node *next = garbage;
    while (next != NULL) {
        OWNED_NODE node = next;
        next = node->next_garbage;
        if (next == NULL || next->subject != node->subject) {
            OBJCRT_OWNED id object = objc_loadWeakRetained(&node->subject->object);
            if (object != nil)
                notifying_restore(object);
        }
        if (node->relay != nil)
            relay_end(node->relay);
    }
}

static void collect_rest(struct node **garbage)
{
    if (*garbage != NULL)
        collect(*garbage);
}

static void unlock_and_collect(struct node *garbage)
{
    objcrt_lock_release(&registry_lock);
    collect(garbage);
}

/* Detaching may resize the table that is being walked, so the doomed are listed first. */
static void detach_listed_locked(struct node *doomed, struct node **garbage)
{
    for (struct node *next; doomed != NULL; doomed = next) {
        next = doomed->next_garbage;
        detach_locked(doomed, garbage);
    }
}

/* Runs each time the registrations have doubled, so the dead never much outnumber the living. */
static void sweep_locked(struct node **garbage)
{
    struct node *doomed = NULL;
    for (size_t i = 0; i < by_observer.capacity; i++) {
        for (struct link *link = by_observer.buckets[i]; link != NULL; link = link->next) {
            struct registration *each = OWNER_OF(link, struct registration, by_observer);
            if (slot_peek(&each->observer) == nil ||
                slot_peek(&each->root.subject->object) == nil) {
                each->root.next_garbage = doomed;
                doomed = &each->root;
            }
        }
    }
    detach_listed_locked(doomed, garbage);
    next_sweep = 2 * by_observer.count + FIRST_SWEEP;
}

void registry_forget(const void *address)
{
    struct node *doomed = NULL, *garbage = NULL;
    objcrt_lock_acquire(&registry_lock);
    for (struct link *link = chained_table_first(&subjects, objcrt_hash_address(address)); link;
         link = link->next) {
        struct subject *subject = OWNER_OF(link, struct subject, by_address);
        if (slot_peek(&subject->object) != nil)
            continue;
        for (struct link *each = subject->nodes; each != NULL; each = each->next) {
            struct node *node = OWNER_OF(each, struct node, in_subject);
            if (node->parent == NULL) {
                node->next_garbage = doomed;
                doomed = node;
            }
        }
    }
    detach_listed_locked(doomed, &garbage);
    unlock_and_collect(garbage);
}

void registry_cancel(struct registration *registration)
{
    struct node *garbage = NULL;
    objcrt_lock_acquire(&registry_lock);
    detach_locked(&registration->root, &garbage);
    unlock_and_collect(garbage);
}

bool registry_remove(id object, id observer, const struct key *path, void *const *context)
{
    uint64_t hash = hash_observer(object, observer, path);
    struct node *garbage = NULL;
    objcrt_lock_acquire(&registry_lock);
    struct link *link = context != NULL
                            ? chained_table_first(&by_context, hash_pair(hash, (uintptr_t)*context))
                            : chained_table_first(&by_observer, hash);
    for (; link != NULL; link = link->next) {
        struct registration *each = context != NULL
                                        ? OWNER_OF(link, struct registration, by_context)
                                        : OWNER_OF(link, struct registration, by_observer);
        if (each->root.path == path && slot_peek(&each->observer) == observer &&
            slot_peek(&each->root.subject->object) == object &&
            (context == NULL || each->context == *context)) {
            detach_locked(&each->root, &garbage);
            break;
        }
    }
    unlock_and_collect(garbage);
    return garbage != NULL;
}

/* Adding. A node is made with a subject of its own, since a weak slot cannot be registered under
 * the lock; on attaching, it trades that for the object's existing subject if there is one. */

static void hold_weakly(id *slot, id object, const char *role)
{
    if (objc_initWeakOrNil(slot, object) == nil)
        objcrt_raise(NSInvalidArgumentException,
                     "%s %p cannot be %s, because it is being deallocated or allows no weak "
                     "reference",
                     object_getClassName(object), object, role);
}

static void give_subject(struct node *node, id object)
{
    objcrt_lock_acquire(&registry_lock);
    node->subject = find_subject_locked(object);
    if (node->subject != NULL)
        __atomic_fetch_add(&node->subject->references, 1, __ATOMIC_RELAXED);
    objcrt_lock_release(&registry_lock);
    if (node->subject != NULL)
        return;
    node->subject = zeroed_alloc(sizeof *node->subject);
    node->subject->references = 1;
    hold_weakly(&node->subject->object, object, "observed");
}

/* Returns the subject that the node no longer needs, if any, to be released after unlocking. */
static struct subject *attach_locked(struct node *node, id object)
{
    struct subject *spare = NULL, *current = find_subject_locked(object);
    if (current == NULL) {
        chained_table_insert(&subjects, &node->subject->by_address, objcrt_hash_address(object));
    } else if (current != node->subject) {
        spare = node->subject;
        node->subject = current;
        __atomic_fetch_add(&current->references, 1, __ATOMIC_RELAXED);
    }
    link_insert(&node->subject->nodes, &node->in_subject);
    if (node->parent != NULL)
        link_insert(&node->parent->children, &node->in_parent);
    chained_table_insert(&nodes, &node->by_key, hash_key(object, node->path->head));
    __atomic_store_n(&is_in_use, true, __ATOMIC_RELAXED);
    __atomic_store_n(&node->is_attached, true, __ATOMIC_RELAXED);
    node_retain(node);
    return spare;
}

struct registration *registry_add(id object, id observer, const struct key *path, id path_string,
                                  NSUInteger options, void *context)
{
    struct registration *registration = zeroed_alloc(sizeof *registration);
    registration->root = (struct node){.registration = registration,
                                       .path = key_retain(path),
                                       .references = 1,
                                       .is_on_path = true};
    if (object_getClass(path_string) == OBJCRT_CLASS(NSConstantString))
        registration->path_literal = path_string;
    registration->options = options;
    registration->context = context;
    registration->unretained_observer = observer;
    OWNED_NODE root = &registration->root;
    hold_weakly(&registration->observer, observer, "an observer");
    give_subject(root, object);

    uint64_t hash = hash_observer(object, observer, path);
    struct node *garbage = NULL;
    objcrt_lock_acquire(&registry_lock);
    struct subject *spare = attach_locked(root, object);
    chained_table_insert(&by_observer, &registration->by_observer, hash);
    chained_table_insert(&by_context, &registration->by_context,
                         hash_pair(hash, (uintptr_t)context));
    if (by_observer.count >= next_sweep)
        sweep_locked(&garbage);
    else if (next_sweep > 4 * by_observer.count + FIRST_SWEEP)
        next_sweep = 2 * by_observer.count + FIRST_SWEEP;
    unlock_and_collect(garbage);
    subject_release(spare);
    node_retain(root);
    return registration;
}

static struct node *new_child(struct node *parent, id object, const struct key *path,
                              bool is_dependency)
{
    OWNED_NODE child = zeroed_alloc(sizeof *child);
    *child = (struct node){.parent = node_retain(parent),
                           .registration = parent->registration,
                           .path = path,
                           .references = 1,
                           .is_dependency = is_dependency,
                           .is_on_path = parent->is_on_path && !is_dependency};
    give_subject(child, object);
    return node_retain(child);
}

/* Keys may depend on each other in a circle, and objects may refer to each other in one. */
static bool is_covered_locked(const struct node *parent, const struct key *path)
{
    for (const struct link *link = parent->children; link != NULL; link = link->next) {
        const struct node *sibling = OWNER_OF(link, struct node, in_parent);
        if (sibling->is_dependency && sibling->path == path)
            return true;
    }
    for (const struct node *node = parent; node != NULL; node = node->parent) {
        if (node->subject == parent->subject && node->path == path)
            return true;
    }
    return false;
}

struct node *registry_add_dependency(struct node *parent, id object, const struct key *path)
{
    OWNED_NODE child = new_child(parent, object, path, true);
    objcrt_lock_acquire(&registry_lock);
    bool attaches = parent->is_attached && !is_covered_locked(parent, path);
    struct subject *spare = attaches ? attach_locked(child, object) : NULL;
    objcrt_lock_release(&registry_lock);
    subject_release(spare);
    return attaches ? node_retain(child) : NULL;
}

uint64_t registry_take_ticket(struct node *parent)
{
    return __atomic_add_fetch(&parent->follow_ticket, 1, __ATOMIC_ACQ_REL);
}

/* Gives whether the child, which may be null, was attached. */
static bool replace_onward(struct node *parent, uint64_t ticket, struct node *child, id value)
{
    struct node *garbage = NULL;
    objcrt_lock_acquire(&registry_lock);
    struct node *old = parent->onward;
    bool replaces = parent->is_attached &&
                    __atomic_load_n(&parent->follow_ticket, __ATOMIC_ACQUIRE) == ticket &&
                    (old == NULL || value == nil || slot_peek(&old->subject->object) != value);
    bool attaches = replaces && child != NULL;
    struct subject *spare = attaches ? attach_locked(child, value) : NULL;
    if (replaces && old != NULL)
        detach_locked(old, &garbage);
    if (attaches)
        parent->onward = child;
    objcrt_lock_release(&registry_lock);
    subject_release(spare);
    collect(garbage);
    return attaches;
}

struct node *registry_set_onward(struct node *parent, uint64_t ticket, id value)
{
    OWNED_NODE child = value != nil ? new_child(parent, value, parent->path->rest, false) : NULL;
    return replace_onward(parent, ticket, child, value) ? node_retain(child) : NULL;
}

void registry_set_relay(struct node *parent, uint64_t ticket, id relay)
{
    OWNED_NODE child = new_child(parent, relay, relay_key(), false);
    child->relay = relay;
    if (!replace_onward(parent, ticket, child, relay))
        relay_end(relay);
}

bool registry_is_relayed_from(const struct node *parent, id value)
{
    objcrt_lock_acquire(&registry_lock);
    const struct node *onward = parent->onward;
    bool is_so =
        onward != NULL && onward->relay != nil && relay_peek_target(onward->relay) == value;
    objcrt_lock_release(&registry_lock);
    return is_so;
}

static const char *append_text(char **end, const struct key *key)
{
    const char *copy = *end;
    *end = stpcpy(*end, key->string.bytes) + 1;
    return copy;
}

objcrt_observance *objcrt_copy_observances(const void *object, size_t *count)
{
    objcrt_lock_acquire(&registry_lock);
    const struct subject *subject = object != NULL ? find_subject_locked(object) : NULL;
    struct link *first = subject != NULL ? subject->nodes : NULL;
    size_t room = 1, text_size = 0;
    for (const struct link *link = first; link != NULL; link = link->next, room++) {
        const struct node *node = OWNER_OF(link, struct node, in_subject);
        text_size += node->path->string.length + node->registration->root.path->string.length + 2;
    }
    objcrt_observance *list = zeroed_alloc(room * sizeof *list + text_size);
    char *text = (char *)(list + room);
    *count = 0;
    for (const struct link *link = first; link != NULL; link = link->next) {
        const struct node *node = OWNER_OF(link, struct node, in_subject);
        const struct registration *registration = node->registration;
        const char *key = append_text(&text, node->path->head);
        objcrt_observance each = {.key = key,
                                  .observer = slot_peek(&registration->observer),
                                  .observed = slot_peek(&registration->root.subject->object),
                                  .key_path = append_text(&text, registration->root.path),
                                  .options = registration->options,
                                  .context = registration->context,
                                  .registration = registration,
                                  .is_direct = node->parent == NULL};
        if (each.observer != NULL && each.observed != NULL)
            list[(*count)++] = each;
    }
    objcrt_lock_release(&registry_lock);
    if (*count != 0)
        return list;
    free(list);
    return NULL;
}
