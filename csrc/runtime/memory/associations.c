#include "runtime/memory/associations.h"

#include "runtime/memory/custom_counting.h"
#include <objcrt/host.h>

/* The parts of a policy. */
enum {
    SETTER_MASK = 0xff,
    GETTER_RETAINS = OBJC_ASSOCIATION_RETAIN & ~SETTER_MASK,
};

struct association_stripe association_stripes[STRIPE_COUNT] = STRIPES(PROPERTY);
const char association_null_key;

static const void *stored_key(const void *key)
{
    return key ? key : &association_null_key;
}

ALWAYS_INLINE struct association *find_in(struct association_owner *owner, const void *key)
{
    if (owner == NULL)
        return NULL;
    return likely(owner->first.key == key)
               ? &owner->first
               : objcrt_table_find(&owner->others, key, sizeof(struct association));
}

NOINLINE static id get_retained_and_unlock(id value, objcrt_lock *lock)
{
    bool is_pinned;
    {
        HOLDING(lock);
        is_pinned = retain_or_pin(value);
    }
    if (is_pinned)
        retain_pinned(value);
    return objc_autorelease(value);
}

ALWAYS_INLINE id get(id object, const void *key, uintptr_t retaining_policies)
{
    if (object == nil)
        return nil;
    objcrt_lock *lock = &association_stripe_for(object)->lock;
    lock_acquire(lock);
    struct association *found = find_in(association_owner_find_locked(object), stored_key(key));
    id value = found ? found->value : nil;
    if (found && (found->policy & retaining_policies))
        return get_retained_and_unlock(value, lock);
    lock_release(lock);
    return value;
}

id objc_getAssociatedObject(id object, const void *key)
{
    return get(object, key, GETTER_RETAINS);
}

id objcrt_association_load(id object, const void *key)
{
    return get(object, key, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

static void release_value(const struct association *association)
{
    if (association_is_strong(association))
        objc_release(association->value);
}

static void remove_owner_locked(struct association_owner *owner)
{
    objcrt_table_remove(&association_stripe_for(owner->object)->owners, owner, sizeof *owner);
}

/* Each of these two gives the association that was there, or zeros. */
static struct association put(id object, struct association new, bool *is_first)
{
    struct association_stripe *stripe = association_stripe_for(object);
    HOLD(&stripe->lock);
    struct association_owner *owner =
        objcrt_table_find_or_add(&stripe->owners, object, sizeof *owner);
    *is_first = owner->first.key == NULL && owner->others.count == 0;
    struct association *place = find_in(owner, new.key);
    if (place == NULL)
        place = owner->first.key ? objcrt_table_find_or_add(&owner->others, new.key, sizeof new)
                                 : &owner->first;
    struct association old = *place;
    *place = new;
    return old;
}

static struct association take(id object, const void *key)
{
    HOLD(&association_stripe_for(object)->lock);
    struct association_owner *owner = association_owner_find_locked(object);
    struct association *place = find_in(owner, key);
    if (place == NULL)
        return (struct association){0};
    struct association old = *place;
    if (place == &owner->first)
        *place = (struct association){0};
    else
        objcrt_table_remove(&owner->others, place, sizeof *place);
    if (owner->first.key == NULL && owner->others.count == 0) {
        objcrt_table_destroy(&owner->others);
        remove_owner_locked(owner);
    }
    return old;
}

void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy)
{
    if (object == nil)
        return;
    Class cls = class_of(object);
    if (unlikely(class_traits(cls) & OBJCRT_CLASS_FORBIDS_ASSOCIATIONS)) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, object, NULL,
                        "objc_setAssociatedObject called on instance (%p) of class %s which does "
                        "not allow associated objects",
                        (void *)object, class_name(cls));
        return;
    }
    if ((policy & SETTER_MASK) == OBJC_ASSOCIATION_COPY_NONATOMIC)
        value = OBJCRT_SEND(id, value, "copy");
    else if (policy & OBJC_ASSOCIATION_RETAIN_NONATOMIC)
        value = objc_retain(value);

    OBJCRT_PROBE(ASSOCIATE, object, cls, NULL, key);
    /* The flag goes first, so that no thread sees an entry without it. */
    bool is_raw = !is_tagged(object) && isa_is_raw(isa_load(object)), is_first = false;
    if (value && !is_tagged(object) && !is_raw)
        isa_set_flag(object, ISA_HAS_ASSOC);
    struct association old =
        value ? put(object, (struct association){stored_key(key), value, policy}, &is_first)
              : take(object, stored_key(key));
    if (is_first && is_raw)
        tell_raw_object(object, OBJCRT_SEL("_noteAssociatedObjects"));
    release_value(&old);
}

static bool detach_owner(id object, struct association_owner *detached)
{
    HOLD(&association_stripe_for(object)->lock);
    struct association_owner *owner = association_owner_find_locked(object);
    if (owner == NULL)
        return false;
    *detached = *owner;
    remove_owner_locked(owner);
    OBJCRT_PROBE(ASSOCIATIONS_REMOVE, object, class_of(object), NULL,
                 detached->others.count + (detached->first.key != NULL));
    return true;
}

static void destroy_detached(struct association_owner *detached)
{
    if (detached->others.entries)
        objcrt_table_destroy(&detached->others);
}

static bool is_system(const struct association *association)
{
    return association->policy & _OBJC_ASSOCIATION_SYSTEM_OBJECT;
}

static void release_values(struct association_owner *detached, bool system)
{
    for (struct association *each = NULL; (each = association_next(detached, each));)
        if (is_system(each) == system)
            release_value(each);
}

/* What the system attached is not the user's to remove, and outlasts the rest at dealloc. */
void objc_removeAssociatedObjects(id object)
{
    struct association_owner detached OBJCRT_CLEANUP(destroy_detached) = {0};
    if (object == nil || !detach_owner(object, &detached))
        return;
    for (struct association *each = NULL; (each = association_next(&detached, each));) {
        if (is_system(each)) {
            bool is_first;
            struct association newer = put(object, *each, &is_first);
            release_value(&newer);
        }
    }
    release_values(&detached, false);
}

void associations_remove_for_dealloc(id object)
{
    for (;;) {
        struct association_owner detached OBJCRT_CLEANUP(destroy_detached) = {0};
        if (!detach_owner(object, &detached))
            return;
        release_values(&detached, false);
        release_values(&detached, true);
    }
}
