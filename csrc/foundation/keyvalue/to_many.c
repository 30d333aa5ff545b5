#include "to_many.h"

#include "calling/type.h"
#include "coding.h"
#include "foundation/support/holdings.h"
#include "notifying.h"
#include <objcrt/observers.h>

id to_many_create(Class cls, id object, const struct key *key)
{
    require_keepable(object);
    struct to_many *proxy = (struct to_many *)instance_new(cls, 0);
    proxy->object = objc_retain(object);
    proxy->key = key;
    return objc_autorelease((id)proxy);
}

bool to_many_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSKeyValueArray)) &&
        !is_instance_of(object, OBJCRT_CLASS(NSKeyValueMutableArray)) &&
        !is_instance_of(object, OBJCRT_CLASS(NSKeyValueOrderedSet)) &&
        !is_instance_of(object, OBJCRT_CLASS(NSKeyValueMutableOrderedSet)) &&
        !is_instance_of(object, OBJCRT_CLASS(NSKeyValueSet)) &&
        !is_instance_of(object, OBJCRT_CLASS(NSKeyValueMutableSet)))
        return false;
    visit_one(((struct to_many *)object)->object, "object", visit, context);
    return true;
}

void to_many_dealloc(id self, SEL cmd)
{
    OBJCRT_OWNED id object = ((struct to_many *)self)->object;
    instance_finish(self);
}

const struct to_many *to_many_checked(id self)
{
    const struct to_many *proxy = (const struct to_many *)self;
    if (proxy->key == NULL)
        objcrt_raise(NSInvalidArgumentException, "an %s must be made by key-value coding",
                     object_getClassName(self));
    require_stack("a to-many property");
    return proxy;
}

struct hook to_many_hook(const struct to_many *proxy, enum hook_name name)
{
    return hook_named(object_getClass(proxy->object), proxy->key, name);
}

bool to_many_has(const struct to_many *proxy, enum hook_name one)
{
    return to_many_hook(proxy, one).selector != NULL ||
           to_many_hook(proxy, one + 1).selector != NULL;
}

static bool is_ordered(const struct to_many *proxy)
{
    return objcrt_family_of((id)proxy) != OBJCRT_FAMILY_SET;
}

static bool has_hook(Class cls, const struct key *key, enum hook_name name)
{
    return hook_named(cls, key, name).selector != NULL;
}

bool array_accessors_exist(Class cls, const struct key *key)
{
    return (has_hook(cls, key, HOOK_OBJECT_AT) || has_hook(cls, key, HOOK_OBJECTS_AT)) &&
           has_hook(cls, key, HOOK_COUNT_OF);
}

bool ordered_set_accessors_exist(Class cls, const struct key *key)
{
    return has_hook(cls, key, HOOK_INDEX_OF) && array_accessors_exist(cls, key);
}

bool set_accessors_exist(Class cls, const struct key *key)
{
    return has_hook(cls, key, HOOK_ENUMERATOR_OF) && has_hook(cls, key, HOOK_MEMBER_OF) &&
           has_hook(cls, key, HOOK_COUNT_OF);
}

bool to_many_has_accessors(const struct to_many *proxy)
{
    Class cls = object_getClass(proxy->object);
    return is_ordered(proxy) ? array_accessors_exist(cls, proxy->key)
                             : set_accessors_exist(cls, proxy->key);
}

/* Another class might have methods of a collection's names, with other types. */
static id checked_value(const struct to_many *proxy, id value)
{
    if (value != nil && !is_in_family(value, objcrt_family_of((id)proxy)))
        objcrt_raise(NSInvalidArgumentException,
                     "the value of the key %@ is an instance of %s, not %s", key_string(proxy->key),
                     object_getClassName(value),
                     objcrt_family_of((id)proxy) == OBJCRT_FAMILY_ARRAY ? "an array"
                     : is_ordered(proxy)                                ? "an ordered set"
                                                                        : "a set");
    return value;
}

id to_many_value(const struct to_many *proxy)
{
    return checked_value(proxy, SEND(id, proxy->object, "valueForKey:", key_string(proxy->key)));
}

NSUInteger to_many_count(id self, SEL cmd)
{
    const struct to_many *proxy = to_many_checked(self);
    if (to_many_has_accessors(proxy))
        return hook_call_for_integer(to_many_hook(proxy, HOOK_COUNT_OF), proxy->object, 0, 0);
    TO_MANY_VALUE(value, proxy);
    return SEND(NSUInteger, value, "count");
}

void to_many_call(const struct to_many *proxy, struct hook mutator, uintptr_t first,
                  uintptr_t second)
{
    hook_call_through(notifying_bypass(proxy->object, mutator), mutator, proxy->object, first,
                      second);
}

/* If the notifying subclass has been subclassed, its overrides cannot be passed by, and they tell.
 */
void to_many_will(const struct to_many *proxy, struct change *change)
{
    if (objcrt_class_is_notifying(object_getClass(proxy->object)) &&
        notifies_automatically(proxy->object, proxy->key))
        change_will(change);
}

void to_many_did(struct change *change)
{
    if (change->mark != 0)
        change_did(change);
}

void to_many_change_value(const struct to_many *proxy, Class mutable_class, struct change *change,
                          void (*apply)(id collection, const struct change *change, id objects),
                          id objects)
{
    id object = proxy->object;
    struct accessor setter = accessor_for(MEMO_SETTER, object, key_string(proxy->key), NULL);
    bool in_ivar = accessor_reaches_ivar(&setter, object) && type_is_object(setter.type);
    id value =
        in_ivar ? checked_value(proxy, ivar_load(object, setter.ivar)) : to_many_value(proxy);
    bool in_place = in_ivar && is_instance_of(value, mutable_class);
    OBJCRT_OWNED id collection = in_place       ? objc_retain(value)
                                 : value != nil ? SEND(id, value, "mutableCopy")
                                                : objc_alloc_init(mutable_class);
    bool notifies = setter.is_observed && notifies_automatically(object, proxy->key);
    if (notifies)
        change_will(change);
    apply(collection, change, objects);
    if (!in_place)
        accessor_set_quietly(&setter, object, collection);
    if (notifies)
        change_did(change);
}
