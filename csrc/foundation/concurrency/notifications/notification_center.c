/* notification_center.c: NSNotificationCenter.
 *
 * A center files each registration in several tables, so that posting and removing look only at
 * those that may match. They change under the center's lock. Removal also marks a registration, so
 * that a post under way skips it. */
#include "foundation/concurrency/action.h"
#include "foundation/concurrency/operations/operation.h"
#include "foundation/concurrency/unregistered.h"
#include "notification.h"

OBJCRT_DECLARE_CLASS(NSNotificationCenter);
OBJCRT_DECLARE_CLASS(__NSObserver);
OBJCRT_DECLARE_CLASS(__NSNotificationDelivery);

/* The first four are for removal, by the observer and by whichever of the other two are given. A
 * registration with no name, or no sender, is not in those that need one. */
enum index { BY_OBSERVER, WITH_NAME = 1, WITH_SENDER = 2, BY_NAME_AND_SENDER = 4, INDEX_COUNT };

/* The dead are swept out each time the registrations have doubled, and this many more have come. */
enum { SWEEP_SLACK = 64 };

struct registration {
    Class isa;
    struct chained entries[INDEX_COUNT];
    uint64_t serial;
    id observer, sender; /* weak */
    /* A weak reference is already nil in dealloc, which is where observers remove themselves. */
    const void *observer_address, *sender_address;
    id name;
    SEL selector;
    id queue; /* nil, or the operation queue that runs the block */
    id block; /* an atomic property; for a block, the registration is its own observer */
    bool is_removed;
};

struct center {
    Class isa;
    objcrt_lock lock;
    struct chained_table
        indexes[INDEX_COUNT]; /* together they hold one reference to each registration */
    uint64_t last_serial;
    size_t count_after_sweep;
};

/* Registrations that are in use with the lock dropped. There are seldom more than a few. */
struct found {
    struct registration **at;
    size_t count, capacity;
    struct registration *few[16];
};

static void found_release(struct found *found)
{
    for (size_t i = 0; i < found->count; i++)
        _objc_rootRelease((id)found->at[i]);
    if (found->at != found->few)
        free(found->at);
}

#define FOUND(name)                                                                                \
    OBJCRT_CLEANUP(found_release) struct found name;                                               \
    name.at = name.few;                                                                            \
    name.count = 0;                                                                                \
    name.capacity = sizeof name.few / sizeof(id)

OBJCRT_INLINE void found_add(struct found *found, id registration)
{
    if (objcrt_unlikely(found->count == found->capacity)) {
        struct registration **old = found->at;
        found->at = memcpy(allocate(2 * found->count, sizeof(id)), old, found->count * sizeof(id));
        found->capacity *= 2;
        if (old != found->few)
            free(old);
    }
    found->at[found->count++] = (struct registration *)_objc_rootRetain(registration);
}

static void registration_dealloc(struct registration *self, SEL cmd)
{
    objc_destroyWeak(&self->observer);
    if (self->sender_address != NULL)
        objc_destroyWeak(&self->sender);
    objc_release(self->name);
    if (self->selector == NULL) {
        objc_release(self->block);
        objc_release(self->queue);
    }
    instance_finish((id)self);
}

bool registration_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (object_getClass(object) != OBJCRT_CLASS(__NSObserver))
        return false;
    struct registration *registration = (struct registration *)object;
    visit_one(__atomic_load_n(&registration->block, __ATOMIC_RELAXED), "block", visit, context);
    visit_one(registration->name, "name", visit, context);
    visit_one(registration->queue, "queue", visit, context);
    return true;
}

/* The tables. */

static uintptr_t name_hash_of(id name)
{
    return name != nil ? objcrt_hash(name) : 0;
}

static uint64_t hash_of(uintptr_t first, const void *sender)
{
    return hash_mix(hash_mix(0, first), (uintptr_t)sender);
}

static enum index removal_index(id name, const void *sender)
{
    return (name != nil ? WITH_NAME : 0) | (sender != NULL ? WITH_SENDER : 0);
}

static inline uint64_t removal_hash(enum index index, const void *observer, uintptr_t name_hash,
                                    const void *sender)
{
    return hash_of((uintptr_t)observer ^ (index & WITH_NAME ? name_hash : 0),
                   index & WITH_SENDER ? sender : NULL);
}

static bool is_filed_in(const struct registration *registration, enum index index)
{
    return index == BY_NAME_AND_SENDER ||
           (index & ~removal_index(registration->name, registration->sender_address)) == 0;
}

static id registration_in(struct link *link, enum index index)
{
    return (id)OWNER_OF((struct chained *)link - index, struct registration, entries);
}

static inline void gather_locked(struct center *center, enum index index, uint64_t hash,
                                 struct found *found)
{
    for (struct link *link = chained_table_first(&center->indexes[index], hash); link;
         link = link->next) {
        if (((struct chained *)link)->hash == hash)
            found_add(found, registration_in(link, index));
    }
}

static void gather_all(struct center *center, struct found *found)
{
    GUARD(&center->lock);
    const struct chained_table *table = &center->indexes[BY_OBSERVER];
    for (size_t i = 0; i < table->capacity; i++) {
        for (struct link *link = table->buckets[i]; link; link = link->next)
            found_add(found, registration_in(link, BY_OBSERVER));
    }
}

/* The caller gets the tables' reference. */
static void unfile_locked(struct center *center, struct registration *registration)
{
    __atomic_store_n(&registration->is_removed, true, __ATOMIC_RELAXED);
    for (enum index index = 0; index < INDEX_COUNT; index++)
        if (is_filed_in(registration, index))
            chained_table_remove(&center->indexes[index], &registration->entries[index]);
}

static void finish_removal(struct registration *registration)
{
    if (registration->selector == NULL)
        objc_setProperty_atomic((id)registration, NULL, nil, offsetof(struct registration, block));
    _objc_rootRelease((id)registration);
}

/* The caller has a reference of its own. */
static void unregister(struct center *center, struct registration *registration)
{
    {
        GUARD(&center->lock);
        if (registration->is_removed)
            return;
        unfile_locked(center, registration);
    }
    finish_removal(registration);
}

/* The slots are read, not loaded, so that an object in its dealloc still counts as there. */
static bool is_dead(struct registration *registration)
{
    return __atomic_load_n(&registration->observer, __ATOMIC_RELAXED) == nil ||
           (registration->sender_address != NULL &&
            __atomic_load_n(&registration->sender, __ATOMIC_RELAXED) == nil);
}

static void sweep(struct center *center)
{
    FOUND(all);
    gather_all(center, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (is_dead(all.at[i]))
            unregister(center, all.at[i]);
    }
    GUARD(&center->lock);
    center->count_after_sweep = center->indexes[BY_OBSERVER].count;
}

/* Returns whether it is time to sweep. */
static bool file(struct center *center, struct registration *registration)
{
    uintptr_t name_hash = name_hash_of(registration->name);
    const void *observer = registration->observer_address, *sender = registration->sender_address;
    GUARD(&center->lock);
    _objc_rootRetain((id)registration);
    registration->serial = ++center->last_serial;
    for (enum index index = 0; index < INDEX_COUNT; index++)
        if (is_filed_in(registration, index))
            chained_table_insert(&center->indexes[index], &registration->entries[index],
                                 index == BY_NAME_AND_SENDER
                                     ? hash_of(name_hash, sender)
                                     : removal_hash(index, observer, name_hash, sender));
    return center->indexes[BY_OBSERVER].count >= 2 * center->count_after_sweep + SWEEP_SLACK;
}

static bool is_named(const struct registration *registration, id name)
{
    return registration->name == name || objcrt_equal(registration->name, name);
}

/* Adding and removing. */

static id registration_new(struct center *center, id observer, SEL selector, id block, id queue,
                           id name, id sender)
{
    OBJCRT_OWNED id owned = instance_new(OBJCRT_CLASS(__NSObserver), 0);
    struct registration *registration = (struct registration *)owned;
    registration->name = SEND(id, name, "copy");
    registration->selector = selector;
    if (selector == NULL) {
        registration->queue = objc_retain(queue);
        registration->block = objc_retainBlock(block);
    }
    registration->observer_address = block != nil ? owned : observer;
    registration->sender_address = sender;
    objc_initWeakOrNil(&registration->observer, (id)registration->observer_address);
    if (sender != nil)
        objc_initWeakOrNil(&registration->sender, sender);
    if (file(center, registration))
        sweep(center);
    return take(&owned);
}

static void center_add(struct center *self, SEL cmd, id observer, SEL selector, id name, id sender)
{
    action_check(observer, selector, SOME_OBJECT);
    objc_release(registration_new(self, observer, selector, nil, nil, name, sender));
}

static id center_add_block(struct center *self, SEL cmd, id name, id sender, id queue, void *block)
{
    if (queue != nil)
        expect_instance(queue, OBJCRT_CLASS(NSOperationQueue), sel_getName(cmd));
    expect_block(block, sel_getName(cmd));
    return objc_autorelease(registration_new(self, nil, NULL, block, queue, name, sender));
}

static bool is_between(const struct registration *registration, id observer, id sender)
{
    return registration->observer_address == observer &&
           (sender == nil || registration->sender_address == sender);
}

static void center_remove_matching(struct center *self, SEL cmd, id observer, id name, id sender)
{
    FOUND(found);
    enum index index = removal_index(name, sender);
    uint64_t hash = removal_hash(index, observer, name_hash_of(name), sender);
    struct registration *only = NULL;
    {
        GUARD(&self->lock);
        gather_locked(self, index, hash, &found);
        /* Most often there is one, whose name needs no message to compare it. */
        if (found.count == 1 && is_between(found.at[0], observer, sender) &&
            (name == nil || found.at[0]->name == name))
            unfile_locked(self, only = found.at[0]);
    }
    if (only != NULL) {
        finish_removal(only);
        return;
    }
    for (size_t i = 0; i < found.count; i++)
        if (is_between(found.at[i], observer, sender) &&
            (name == nil || is_named(found.at[i], name)))
            unregister(self, found.at[i]);
}

static void center_remove(struct center *self, SEL cmd, id observer)
{
    center_remove_matching(self, cmd, observer, nil, nil);
}

/* Posting. */

static void call_block_of(struct registration *registration, id notification)
{
    id block = objc_getProperty((id)registration, NULL, offsetof(struct registration, block), YES);
    action_call(&(struct action){.target = block}, notification);
}

/* An operation that calls a registration's block. */
struct delivery {
    struct operation operation;
    id registration, notification;
};

static void delivery_main(struct delivery *self, SEL cmd)
{
    if (self->registration != nil)
        call_block_of((struct registration *)self->registration, self->notification);
}

static void delivery_dealloc(struct delivery *self, SEL cmd)
{
    objc_release(self->registration);
    objc_release(self->notification);
    operation_finish_dealloc(&self->operation);
}

/* As on Apple, the poster waits for the queue. */
static void deliver_on_queue(struct registration *registration, id notification)
{
    OBJCRT_OWNED id operation = objc_alloc_init(OBJCRT_CLASS(__NSNotificationDelivery));
    struct delivery *delivery = (struct delivery *)operation;
    delivery->registration = objc_retain((id)registration);
    delivery->notification = objc_retain(notification);
    SEND(void, registration->queue, "addOperation:", operation);
    SEND(void, operation, "waitUntilFinished");
    /* The sender may be in its dealloc, so the notification must not outlive this post. */
    objc_release(take(&delivery->notification));
}

static void deliver(struct center *center, struct registration *registration, id notification)
{
    OBJCRT_OWNED id observer = objc_loadWeakRetained(&registration->observer);
    /* The poster may merely have the address of a sender that has died. */
    if (observer == nil || is_dead(registration)) {
        unregister(center, registration);
        return;
    }
    if (registration->selector != NULL)
        action_call(&(struct action){observer, registration->selector, nil}, notification);
    else if (registration->queue == nil || operation_queue_is_current(registration->queue))
        call_block_of(registration, notification);
    else
        deliver_on_queue(registration, notification);
}

static int compare_serials(const void *a, const void *b)
{
    uint64_t first = (*(struct registration *const *)a)->serial;
    uint64_t second = (*(struct registration *const *)b)->serial;
    return (first > second) - (first < second);
}

/* Those that ask for this name or for any, from this sender or from any; oldest first. */
static void gather_candidates(struct center *center, const struct notification *posted,
                              struct found *found)
{
    const uintptr_t names[] = {name_hash_of(nil), name_hash_of(posted->name)};
    GUARD(&center->lock);
    for (size_t i = 0; i < (names[0] != names[1] ? 2 : 1); i++) {
        gather_locked(center, BY_NAME_AND_SENDER, hash_of(names[i], NULL), found);
        if (posted->object != nil)
            gather_locked(center, BY_NAME_AND_SENDER, hash_of(names[i], posted->object), found);
    }
    if (found->count > 1)
        qsort(found->at, found->count, sizeof(id), compare_serials);
}

static void center_post(struct center *self, SEL cmd, id notification)
{
    const struct notification *posted = (struct notification *)notification;
    struct notification asked; /* a subclass may keep these itself */
    if (object_getClass(notification) != OBJCRT_CLASS(NSNotification)) {
        expect_instance(notification, OBJCRT_CLASS(NSNotification), sel_getName(cmd));
        asked.name = SEND(id, notification, "name");
        asked.object = SEND(id, notification, "object");
        posted = &asked;
    }
    FOUND(found);
    gather_candidates(self, posted, &found);
    for (size_t i = 0; i < found.count; i++) {
        struct registration *registration = found.at[i];
        const void *sender = registration->sender_address;
        if (!__atomic_load_n(&registration->is_removed, __ATOMIC_RELAXED) &&
            (sender == NULL || sender == posted->object) &&
            (registration->name == nil || is_named(registration, posted->name)))
            deliver(self, registration, notification);
    }
}

static void center_post_with_info(id self, SEL cmd, id name, id object, id user_info)
{
    /* Not autoreleased, since a sender may post from its dealloc. */
    OBJCRT_OWNED id notification =
        notification_new(OBJCRT_CLASS(NSNotification), name, object, user_info);
    SEND(void, self, "postNotification:", notification);
}

static void center_post_name(id self, SEL cmd, id name, id object)
{
    center_post_with_info(self, cmd, name, object, nil);
}

static void center_dealloc(struct center *self, SEL cmd)
{
    FOUND(all);
    gather_all(self, &all);
    for (size_t i = 0; i < all.count; i++)
        unregister(self, all.at[i]);
    for (enum index index = 0; index < INDEX_COUNT; index++)
        free(self->indexes[index].buckets);
    instance_finish((id)self);
}

static void create_default(void *slot)
{
    *(id *)slot = create_unregistered(OBJCRT_CLASS(NSNotificationCenter));
}

id default_notification_center(void)
{
    static dispatch_once_t once;
    static id center;
    dispatch_once_f(&once, &center, create_default);
    return center;
}

OBJCRT_DEFINE_CLASS(__NSObserver, NSObject, sizeof(struct registration),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", registration_dealloc))),
    ());

OBJCRT_DEFINE_CLASS(__NSNotificationDelivery, NSOperation, sizeof(struct delivery),
    (.methods = OBJCRT_METHODS(
         METHOD("main", "v@:", delivery_main),
         METHOD("dealloc", "v@:", delivery_dealloc))),
    ());

OBJCRT_DEFINE_CLASS(NSNotificationCenter, NSObject, sizeof(struct center),
    (.methods = OBJCRT_METHODS(
         METHOD("addObserver:selector:name:object:", "v@:@:@@", center_add),
         METHOD("addObserverForName:object:queue:usingBlock:", "@@:@@@@?<v@?@>", center_add_block),
         METHOD("removeObserver:", "v@:@", center_remove, .borrows = ARG(2)),
         METHOD("removeObserver:name:object:", "v@:@@@", center_remove_matching, .borrows = ARG(2) | ARG(4)),
         METHOD("postNotification:", "v@:@", center_post),
         METHOD("postNotificationName:object:", "v@:@@", center_post_name),
         METHOD("postNotificationName:object:userInfo:", "v@:@@@", center_post_with_info),
         METHOD("dealloc", "v@:", center_dealloc))),
    (.methods = OBJCRT_METHODS(
         METHOD("defaultCenter", "@@:", default_notification_center)),
     .properties = OBJCRT_PROPERTIES({"defaultCenter", "T@\"NSNotificationCenter\",R,&"})));
