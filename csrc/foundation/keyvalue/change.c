/* change.c: a will gathers the nodes that listen, with their old values, into a record on its
 * thread's list. The matching did takes that record and delivers. So an observer that is added in
 * between hears nothing, and one that is removed in between, or during delivery, is skipped. */
#include "change.h"

#include "change_dictionary.h"
#include "coding.h"
#include "listen.h"
#include <objcrt/instances.h>
#include <objcrt/probes.h>
#include <pthread.h>

struct listener {
    struct node *node;
    id old;
    bool speaks; /* it is the first node of its registration in this change */
};

struct pending {
    struct pending *older;
    uint64_t serial;
    const struct key *key;
    NSKeyValueChange kind;
    id indexes;        /* of a change to an array */
    id removed, added; /* what a to-many change takes out and puts in, if anyone asks */
    size_t count;
    struct listener listeners[];
};

static THREAD_LOCAL struct {
    struct pending *newest;
    uint64_t serial;
} thread;

static pthread_key_t exit_key;
static uint64_t last_stamp; /* guarded by registry_lock */

static void pending_free(struct pending **local)
{
    struct pending *pending = *local;
    if (pending == NULL)
        return;
    for (size_t i = 0; i < pending->count; i++) {
        node_release(pending->listeners[i].node);
        objc_release(pending->listeners[i].old);
    }
    if (pending->kind != NSKeyValueChangeSetting) {
        objc_release(pending->indexes);
        objc_release(pending->removed);
        objc_release(pending->added);
    }
    objcrt_free(pending);
}

#define OWNED_PENDING OBJCRT_CLEANUP(pending_free) struct pending *

static void abandon_since(uint64_t mark)
{
    while (thread.newest != NULL && thread.newest->serial >= mark) {
        OWNED_PENDING abandoned = thread.newest;
        thread.newest = abandoned->older;
    }
}

static bool can_be_heard(const struct pending *pending)
{
    for (size_t i = 0; i < pending->count; i++) {
        if (registration_is_active(pending->listeners[i].node->registration))
            return true;
    }
    return false;
}

void change_forget_unheard(void)
{
    for (struct pending **link = &thread.newest; *link != NULL;) {
        if (can_be_heard(*link)) {
            link = &(*link)->older;
            continue;
        }
        OWNED_PENDING unheard = *link;
        *link = unheard->older;
        link = &thread.newest; /* releasing its old values may change the list */
    }
}

static void abandon_all(void *unused)
{
    abandon_since(0);
}

__attribute__((constructor)) static void create_exit_key(void)
{
    pthread_key_create(&exit_key, abandon_all);
}

static struct pending *gather(id object, const struct key *key)
{
    objcrt_lock_acquire(&registry_lock);
    struct node *first = registry_next_listener_locked(object, key, NULL);
    struct pending *pending = NULL;
    size_t count = 0;
    for (struct node *node = first; node; node = registry_next_listener_locked(object, key, node))
        count++;
    if (count != 0) {
        pending = objcrt_malloc(sizeof *pending + count * sizeof(struct listener));
        *pending = (struct pending){.key = key, .kind = NSKeyValueChangeSetting, .count = count};
        uint64_t stamp = ++last_stamp;
        struct node *node = first;
        for (size_t i = 0; i < count; i++) {
            node = i == 0 ? first : registry_next_listener_locked(object, key, node);
            pending->listeners[i] =
                (struct listener){node_retain(node), nil, node->registration->stamp != stamp};
            node->registration->stamp = stamp;
        }
    }
    objcrt_lock_release(&registry_lock);
    return pending;
}

/* The observed object and its value, shared by a run of listeners with the same key path. */
struct reading {
    const struct subject *subject;
    const struct key *path;
    id object;
    id value; /* nil until it is read */
};

static void reading_close(struct reading *reading)
{
    objc_release(reading->value);
    objc_release(reading->object);
}

/* Returns false if the listener is not to be told, and then sweeps it away if it is dead. */
static bool reading_move(struct reading *reading, const struct listener *listener, id changed)
{
    struct registration *registration = listener->node->registration;
    struct node *root = &registration->root;
    if (!listener->speaks || !registration_is_active(registration))
        return false;
    if (reading->subject != root->subject || reading->path != root->path) {
        OBJCRT_CLEANUP(reading_close) struct reading previous = *reading;
        *reading = (struct reading){root->subject, root->path, nil, nil};
        /* An object's own observers hear of changes that it makes in its dealloc. */
        reading->object = root->subject == listener->node->subject
                              ? objc_retain(changed)
                              : objc_loadWeakRetained(&root->subject->object);
    }
    if (slot_peek(&registration->observer) == nil || slot_peek(&root->subject->object) == nil) {
        bool dangles = slot_peek(&root->subject->object) != nil;
        registry_cancel(registration);
        if (dangles && objcrt_started_with_zombies()) /* on Apple, this is a crash */
            SEND(void, registration->unretained_observer,
                 "observeValueForKeyPath:ofObject:change:context:", nil, nil, nil, NULL);
        return false;
    }
    return reading->object != nil;
}

static id reading_value(struct reading *reading)
{
    if (reading->value == nil) {
        id path = key_string(reading->path);
        reading->value = objc_retain(null_for_nil(
            reading->path->rest != NULL ? SEND(id, reading->object, "valueForKeyPath:", path)
                                        : SEND(id, reading->object, "valueForKey:", path)));
    }
    return reading->value;
}

static SEL key_as_selector(const struct key *key)
{
    return sel_registerName(key->string.bytes);
}

static void notify(struct registration *registration, id object,
                   const struct change_details *details)
{
    OBJCRT_OWNED id observer = objc_loadWeakRetained(&registration->observer);
    if (observer == nil || !registration_is_active(registration))
        return;
    const struct key *path = registration->root.path;
    OBJCRT_OWNED id dictionary = change_dictionary_new(details);
    OBJCRT_PROBE(KVO_NOTIFY, object, object_getClass(object), key_as_selector(path), observer);
    SEND(void, observer, "observeValueForKeyPath:ofObject:change:context:",
         registration->path_literal ? registration->path_literal : key_string(path), object,
         dictionary, registration->context);
}

void change_send_initial(struct registration *registration, id object)
{
    OBJCRT_CLEANUP(reading_close)
    struct reading reading = {.path = registration->root.path, .object = objc_retain(object)};
    struct change_details details = {.kind = NSKeyValueChangeSetting};
    if (registration->options & NSKeyValueObservingOptionNew)
        details.new = reading_value(&reading);
    notify(registration, object, &details);
}

/* Only an observer of the to-many property itself hears which members changed. */
static bool hears_members(const struct pending *pending, const struct node *node)
{
    return pending->kind != NSKeyValueChangeSetting && node->is_on_path && node->path->rest == NULL;
}

static bool members_are_wanted(const struct pending *pending, NSKeyValueObservingOptions options)
{
    for (size_t i = 0; i < pending->count; i++) {
        const struct node *node = pending->listeners[i].node;
        if (hears_members(pending, node) && node->registration->options & options)
            return true;
    }
    return false;
}

static struct change_details details_for(const struct pending *pending,
                                         const struct listener *listener)
{
    bool to_many = hears_members(pending, listener->node);
    return (struct change_details){.kind = to_many ? pending->kind : NSKeyValueChangeSetting,
                                   .indexes = to_many ? pending->indexes : nil,
                                   .old = listener->old};
}

static id new_members_at_indexes(const struct pending *pending, id object)
{
    id array = SEND(id, object, "valueForKey:", key_string(pending->key));
    return objc_retain(SEND(id, array, "objectsAtIndexes:", pending->indexes));
}

id new_filtered_set(id collection, id other, bool keeps_shared)
{
    OBJCRT_OWNED id kept = objc_alloc_init(OBJCRT_CLASS(NSMutableSet));
    if (collection != nil) {
        OBJCRT_ITEMS(members, collection);
        for (size_t i = 0; i < members.count; i++) {
            if ((SEND(BOOL, other, "containsObject:", members.at[i]) != NO) == keeps_shared)
                SEND(void, kept, "addObject:", members.at[i]);
        }
    }
    return SEND(id, kept, "copy");
}

static void describe_array_change(struct pending *pending, const struct change *change)
{
    pending->kind = change->kind;
    pending->indexes = SEND(id, change->operand, "copy");
    if (change->kind != NSKeyValueChangeInsertion &&
        members_are_wanted(pending, NSKeyValueObservingOptionOld))
        pending->removed = new_members_at_indexes(pending, change->object);
}

static void describe_set_change(struct pending *pending, const struct change *change)
{
    bool adds_only = change->mutation == NSKeyValueUnionSetMutation;
    bool replaces = change->mutation == NSKeyValueSetSetMutation;
    pending->kind = adds_only  ? NSKeyValueChangeInsertion
                    : replaces ? NSKeyValueChangeReplacement
                               : NSKeyValueChangeRemoval;
    if (!members_are_wanted(pending, NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew))
        return;
    id present = SEND(id, change->object, "valueForKey:", change->key);
    if (adds_only || replaces)
        pending->added = new_filtered_set(change->operand, present, false);
    if (change->mutation == NSKeyValueMinusSetMutation)
        pending->removed = new_filtered_set(change->operand, present, true);
    else if (!adds_only)
        pending->removed = new_filtered_set(present, change->operand, false);
}

static void note_old_values(struct pending *pending, id object)
{
    OBJCRT_CLEANUP(reading_close) struct reading reading = {0};
    for (size_t i = 0; i < pending->count; i++) {
        struct listener *listener = &pending->listeners[i];
        struct registration *registration = listener->node->registration;
        NSUInteger options = registration->options;
        if (!(options & (NSKeyValueObservingOptionOld | NSKeyValueObservingOptionPrior)) ||
            !reading_move(&reading, listener, object))
            continue;
        if (options & NSKeyValueObservingOptionOld)
            listener->old =
                objc_retain(hears_members(pending, listener->node) ? pending->removed
                                                                   : reading_value(&reading));
        if (options & NSKeyValueObservingOptionPrior) {
            struct change_details details = details_for(pending, listener);
            details.is_prior = true;
            notify(registration, reading.object, &details);
        }
    }
}

static inline void remember(struct pending **pending)
{
    if (objcrt_unlikely(thread.serial == 0))
        pthread_setspecific(exit_key, &thread);
    (*pending)->serial = ++thread.serial;
    (*pending)->older = thread.newest;
    thread.newest = *pending;
    *pending = NULL;
}

static void will(const struct change *change, SEL cmd)
{
    OWNED_KEY key = key_copy(change->key, cmd);
    id object = change->object;
    OBJCRT_PROBE(KVO_WILL_CHANGE, object, object_getClass(object), key_as_selector(key), 0);
    OWNED_PENDING pending = registry_is_empty() ? NULL : gather(object, key);
    if (pending == NULL)
        return;
    require_stack("a key-value change");
    if (change->mutation != 0)
        describe_set_change(pending, change);
    else if (change->kind > NSKeyValueChangeSetting)
        describe_array_change(pending, change);
    note_old_values(pending, object);
    remember(&pending);
}

static struct pending *take_pending(id object, const struct key *key)
{
    for (struct pending **link = &thread.newest; *link != NULL; link = &(*link)->older) {
        struct pending *pending = *link;
        if (pending->key == key &&
            slot_peek(&pending->listeners[0].node->subject->object) == object) {
            *link = pending->older;
            return pending;
        }
    }
    return NULL;
}

static inline void deliver(const struct pending *pending, id object)
{
    OBJCRT_CLEANUP(reading_close) struct reading reading = {0};
    for (size_t i = 0; i < pending->count; i++) {
        const struct listener *listener = &pending->listeners[i];
        if (!reading_move(&reading, listener, object))
            continue;
        struct registration *registration = listener->node->registration;
        struct change_details details = details_for(pending, listener);
        if (registration->options & NSKeyValueObservingOptionNew)
            details.new =
                hears_members(pending, listener->node) ? pending->added : reading_value(&reading);
        notify(registration, reading.object, &details);
    }
}

static void object_did_change(id self, SEL cmd, id string)
{
    OWNED_KEY key = key_copy(string, cmd);
    OBJCRT_PROBE(KVO_DID_CHANGE, self, object_getClass(self), key_as_selector(key), 0);
    OWNED_PENDING pending = take_pending(self, key);
    if (pending == NULL)
        return;
    /* An observer may drop the last other reference to the object. */
    OBJCRT_OWNED id object = objc_retain(self);
    for (size_t i = 0; i < pending->count; i++)
        listen_refresh(pending->listeners[i].node);
    if (pending->indexes != nil && pending->kind != NSKeyValueChangeRemoval &&
        members_are_wanted(pending, NSKeyValueObservingOptionNew))
        pending->added = new_members_at_indexes(pending, object);
    deliver(pending, object);
}

static void describe_relayed_change(struct pending *pending, id dictionary)
{
    id number = SEND(id, dictionary, "objectForKey:", NSKeyValueChangeKindKey);
    NSUInteger kind = objcrt_family_of(number) == OBJCRT_FAMILY_NUMBER
                          ? SEND(NSUInteger, number, "unsignedIntegerValue")
                          : 0;
    if (kind <= NSKeyValueChangeSetting || kind > NSKeyValueChangeReplacement)
        return;
    pending->kind = kind;
    objc_storeStrong(&pending->indexes,
                     SEND(id, dictionary, "objectForKey:", NSKeyValueChangeIndexesKey));
    objc_storeStrong(&pending->removed,
                     SEND(id, dictionary, "objectForKey:", NSKeyValueChangeOldKey));
    objc_storeStrong(&pending->added,
                     SEND(id, dictionary, "objectForKey:", NSKeyValueChangeNewKey));
}

void change_relay(id relay, const struct key *key, id dictionary)
{
    OBJCRT_OWNED id kept = objc_retain(relay);
    bool is_prior =
        SEND(id, dictionary, "objectForKey:", NSKeyValueChangeNotificationIsPriorKey) != nil;
    OWNED_PENDING pending = is_prior ? NULL : take_pending(relay, key);
    bool was_foretold = pending != NULL;
    pending = was_foretold ? pending : gather(relay, key);
    if (pending == NULL)
        return;
    require_stack("a key-value change");
    describe_relayed_change(pending, dictionary);
    if (is_prior) {
        note_old_values(pending, relay);
        remember(&pending);
        return;
    }
    /* A relay has one listener. With no warning, its old value is known only if it was sent. */
    struct listener *listener = &pending->listeners[0];
    if (!was_foretold && listener->node->is_on_path &&
        listener->node->registration->options & NSKeyValueObservingOptionOld)
        listener->old = objc_retain(SEND(id, dictionary, "objectForKey:", NSKeyValueChangeOldKey));
    listen_refresh(listener->node);
    deliver(pending, relay);
}

static void object_will_change(id self, SEL cmd, id key)
{
    will(&(struct change){.object = self, .key = key}, cmd);
}

static void object_will_change_array(id self, SEL cmd, NSKeyValueChange kind, id indexes, id key)
{
    if (kind < NSKeyValueChangeSetting || kind > NSKeyValueChangeReplacement ||
        (kind != NSKeyValueChangeSetting && objcrt_family_of(indexes) != OBJCRT_FAMILY_INDEX_SET))
        objcrt_raise(NSInvalidArgumentException, "%s needs an NSKeyValueChange and an NSIndexSet",
                     sel_getName(cmd));
    will(&(struct change){.object = self, .key = key, .kind = kind, .operand = indexes}, cmd);
}

static void object_did_change_array(id self, SEL cmd, NSKeyValueChange kind, id indexes, id key)
{
    object_did_change(self, cmd, key);
}

static void object_will_change_set(id self, SEL cmd, id key, NSKeyValueSetMutationKind mutation,
                                   id objects)
{
    if (mutation < NSKeyValueUnionSetMutation || mutation > NSKeyValueSetSetMutation)
        objcrt_raise(NSInvalidArgumentException, "%s needs an NSKeyValueSetMutationKind, not %lu",
                     sel_getName(cmd), mutation);
    will(&(struct change){.object = self, .key = key, .mutation = mutation, .operand = objects},
         cmd);
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSKeyValueObserverNotification,
    .methods = OBJCRT_METHODS(
        METHOD("willChangeValueForKey:", "v@:@", object_will_change),
        METHOD("didChangeValueForKey:", "v@:@", object_did_change),
        METHOD("willChange:valuesAtIndexes:forKey:", "v@:Q@@", object_will_change_array),
        METHOD("didChange:valuesAtIndexes:forKey:", "v@:Q@@", object_did_change_array),
        METHOD("willChangeValueForKey:withSetMutation:usingObjects:", "v@:@Q@", object_will_change_set),
        METHOD("didChangeValueForKey:withSetMutation:usingObjects:", "v@:@Q@", object_did_change)));

void change_will(struct change *change)
{
    change->mark = thread.serial + 1;
    if (change->mutation != 0)
        SEND(void, change->object,
             "willChangeValueForKey:withSetMutation:usingObjects:", change->key, change->mutation,
             change->operand);
    else if (change->kind != 0)
        SEND(void, change->object, "willChange:valuesAtIndexes:forKey:", change->kind,
             change->operand, change->key);
    else
        SEND(void, change->object, "willChangeValueForKey:", change->key);
}

void change_did(struct change *change)
{
    if (change->mutation != 0)
        SEND(void, change->object,
             "didChangeValueForKey:withSetMutation:usingObjects:", change->key, change->mutation,
             change->operand);
    else if (change->kind != 0)
        SEND(void, change->object, "didChange:valuesAtIndexes:forKey:", change->kind,
             change->operand, change->key);
    else
        SEND(void, change->object, "didChangeValueForKey:", change->key);
    change->mark = 0;
}

void change_close(struct change *change)
{
    if (change->mark != 0)
        abandon_since(change->mark);
    objc_release(change->object);
}
