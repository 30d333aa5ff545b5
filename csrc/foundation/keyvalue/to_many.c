#include "to_many.h"

#include "coding.h"
#include "foundation/invocation/type.h"
#include "notifying.h"

id to_many_create(Class cls, id object, const struct key *key)
{
    struct to_many *proxy = (struct to_many *)instance_new(cls, 0);
    proxy->object = objc_retain(object);
    proxy->key = key;
    return objc_autorelease((id)proxy);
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

id to_many_value(const struct to_many *proxy)
{
    return SEND(id, proxy->object, "valueForKey:", key_string(proxy->key));
}

void to_many_change_value(const struct to_many *proxy, Class mutable_class, struct change *change,
                          void (*apply)(id collection, const struct change *change, id objects),
                          id objects)
{
    id object = proxy->object;
    struct accessor setter = accessor_for(MEMO_SETTER, object, key_string(proxy->key), NULL);
    bool in_ivar = accessor_reaches_ivar(&setter, object) && type_is_object(setter.type);
    id value = in_ivar ? object_getIvar(object, setter.ivar) : to_many_value(proxy);
    bool in_place = in_ivar && class_descends_from(object_getClass(value), mutable_class);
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
