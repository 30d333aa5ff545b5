/* collections.c: key-value coding as arrays, sets, ordered sets, dictionaries and NSNull do it. */
#include "coding.h"

OBJCRT_DECLARE_CLASS(NSMutableOrderedSet);

/* If the key starts with @, gives the rest of it, which names a property of the collection. */
static id new_own_key(id key)
{
    if (objcrt_family_of(key) != OBJCRT_FAMILY_STRING || SEND(NSUInteger, key, "length") == 0 ||
        SEND(uint16_t, key, "characterAtIndex:", (NSUInteger)0) != '@')
        return nil;
    return objc_retain(SEND(id, key, "substringFromIndex:", (NSUInteger)1));
}

static id members_value_for_key(id self, SEL cmd, id key)
{
    OBJCRT_OWNED id own_key = new_own_key(key);
    if (own_key != nil)
        return object_value_for_key(self, cmd, own_key);

    require_stack("a collection");
    objcrt_family family = objcrt_family_of(self);
    bool is_array = family == OBJCRT_FAMILY_ARRAY;
    OBJCRT_OWNED id values =
        objc_alloc_init(is_array                      ? OBJCRT_CLASS(NSMutableArray)
                        : family == OBJCRT_FAMILY_SET ? OBJCRT_CLASS(NSMutableSet)
                                                      : OBJCRT_CLASS(NSMutableOrderedSet));
    OBJCRT_ITEMS(members, self);
    for (size_t i = 0; i < members.count; i++) {
        id value = nil_if_dying(SEND(id, members.at[i], "valueForKey:", key));
        if (value != nil || is_array)
            SEND(void, values, "addObject:", null_for_nil(value));
    }
    return objc_autorelease(SEND(id, values, "copy"));
}

static void members_set_value_for_key(id self, SEL cmd, id value, id key)
{
    require_stack("a collection");
    OBJCRT_ITEMS(members, self);
    for (size_t i = 0; i < members.count; i++)
        SEND(void, members.at[i], "setValue:forKey:", value, key);
}

static id dictionary_value_for_key(id self, SEL cmd, id key)
{
    OBJCRT_OWNED id own_key = new_own_key(key);
    return own_key != nil ? object_value_for_key(self, cmd, own_key)
                          : SEND(id, self, "objectForKey:", key);
}

static void dictionary_set_value_for_key(id self, SEL cmd, id value, id key)
{
    if (value != nil)
        SEND(void, self, "setObject:forKey:", value, key);
    else
        SEND(void, self, "removeObjectForKey:", key);
}

/* clang-format off */
#define MEMBERWISE_METHODS OBJCRT_METHODS( \
    METHOD("valueForKey:", "@@:@", members_value_for_key), \
    METHOD("valueForKeyPath:", "@@:@", collection_value_for_key_path), \
    METHOD("setValue:forKey:", "v@:@@", members_set_value_for_key))
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSArray, NSKeyValueCoding,
    .methods = MEMBERWISE_METHODS);
OBJCRT_DEFINE_CATEGORY(NSOrderedSet, NSKeyValueCoding,
    .methods = MEMBERWISE_METHODS);
OBJCRT_DEFINE_CATEGORY(NSSet, NSKeyValueCoding,
    .methods = MEMBERWISE_METHODS);
OBJCRT_DEFINE_CATEGORY(NSDictionary, NSKeyValueCoding,
    .methods = OBJCRT_METHODS(
        METHOD("valueForKey:", "@@:@", dictionary_value_for_key)));
OBJCRT_DEFINE_CATEGORY(NSMutableDictionary, NSKeyValueCoding,
    .methods = OBJCRT_METHODS(
        METHOD("setValue:forKey:", "v@:@@", dictionary_set_value_for_key)));

/* NSNull stands for nil in a collection, and like nil it gives itself for any key, and ignores any
 * value. */
OBJCRT_DEFINE_CATEGORY(NSNull, NSKeyValueCoding,
    .methods = OBJCRT_METHODS(
        METHOD("valueForKey:", "@@:@", method_self, .leaf = true),
        METHOD("setValue:forKey:", "v@:@@", method_nothing, .leaf = true)));
