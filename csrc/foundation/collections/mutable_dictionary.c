/* mutable_dictionary.c: NSMutableDictionary, and its concrete class. */
#include "table_classes.h"

static void put_all(id self, const id *objects, const id *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        SEND(void, self, "setObject:forKey:", objects[i], keys[i]);
}

static void remove_all(id self, const objcrt_items *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        SEND(void, self, "removeObjectForKey:", keys->at[i]);
}

static id mutable_init_with_objects(id self, SEL cmd, const id *objects, const id *keys,
                                    NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    require_objects(self, cmd, keys, count);
    consumed = SEND(id, take(&consumed), "initWithCapacity:", count);
    if (real_class(consumed) == OBJCRT_CLASS(__NSDictionaryM))
        table_reserve(TABLE(consumed), count);
    put_all(consumed, objects, keys, count);
    return take(&consumed);
}

static void mutable_set_subscript(id self, SEL cmd, id object, id key)
{
    if (object)
        SEND(void, self, "setObject:forKey:", object, key);
    else
        SEND(void, self, "removeObjectForKey:", key);
}

static void take_entries(id self, SEL cmd, id other, bool clears)
{
    other = other ? other : objcrt_dictionary_new(NULL, NULL, 0);
    require_family(self, cmd, other, OBJCRT_FAMILY_DICTIONARY);
    ENTRIES(keys, values, other);
    if (clears)
        SEND(void, self, "removeAllObjects");
    put_all(self, list_objects(values), list_objects(keys), vector_count(keys));
}

static void mutable_add_entries(id self, SEL cmd, id other)
{
    take_entries(self, cmd, other, false);
}

static void mutable_set_dictionary(id self, SEL cmd, id other)
{
    take_entries(self, cmd, other, true);
}

/* An observed dictionary has another class, which must hear of each key. */
static void mutable_remove_all(id self, SEL cmd)
{
    if (object_getClass(self) == OBJCRT_CLASS(__NSDictionaryM)) {
        table_clear(TABLE(self));
        return;
    }
    OBJCRT_ITEMS(keys, self);
    remove_all(self, &keys);
}

static void mutable_remove_keys(id self, SEL cmd, id array)
{
    ITEMS_OF(keys, array, ARRAY);
    remove_all(self, &keys);
}

static id mutable_with_shared_keys(id cls, SEL cmd, id keys)
{
    require_family(cls, cmd, keys, OBJCRT_FAMILY_SET);
    return objc_autorelease(
        dictionary_new_unfilled(table_of(keys) ? table_count(TABLE(keys)) : 0, true));
}

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableDictionary, __NSDictionaryM)
DEFINE_FACTORY(mutable_with_capacity, "initWithCapacity:")

OBJCRT_DEFINE_CLASS(NSMutableDictionary, NSDictionary, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("setObject:forKey:", "v@:@@", abstract_method),
         METHOD("removeObjectForKey:", "v@:@", abstract_method, .borrows = ARG(2)),
         METHOD("initWithCapacity:", "@@:Q", method_self, .leaf = true),
         METHOD("initWithObjects:forKeys:count:", "@@:r^@r^@Q", mutable_init_with_objects, .buffer = {2, LENGTH_IN(4)}, .second_buffer = {3, LENGTH_IN(4)}),
         METHOD("setObject:forKeyedSubscript:", "v@:@@", mutable_set_subscript),
         METHOD("addEntriesFromDictionary:", "v@:@", mutable_add_entries),
         METHOD("setDictionary:", "v@:@", mutable_set_dictionary),
         METHOD("removeAllObjects", "v@:", mutable_remove_all),
         METHOD("removeObjectsForKeys:", "v@:@", mutable_remove_keys))),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc),
         METHOD("dictionaryWithSharedKeySet:", "@@:@", mutable_with_shared_keys),
         METHOD("dictionaryWithCapacity:", "@@:Q", mutable_with_capacity))));

void dictionary_method_set(id self, SEL cmd, id object, id key)
{
    require_pointer(self, cmd, key, "key");
    if (!object)
        raise_in(self, cmd, NSInvalidArgumentException, "object cannot be nil (key: %@)", key);
    table_to_change(self, cmd);
    dictionary_put(self, key, object);
}

void dictionary_method_remove(id self, SEL cmd, id key)
{
    require_pointer(self, cmd, key, "key");
    table_remove(table_to_change(self, cmd), key);
}

OBJCRT_DEFINE_CLASS(__NSDictionaryM, NSMutableDictionary, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         DICTIONARY_METHODS,
         TABLE_DEALLOC_METHOD,
         METHOD("setObject:forKey:", "v@:@@", dictionary_method_set),
         METHOD("removeObjectForKey:", "v@:@", dictionary_method_remove, .borrows = ARG(2)),
         METHOD("removeAllObjects", "v@:", mutable_remove_all))),
    ());
