/* change_dictionary.c: a dictionary with a fixed field for each key, so that making one hashes
 * nothing. */
#include "change_dictionary.h"

#include "foundation/support/support.h"
#include <objc/objc-tagged.h>

OBJCRT_DEFINE_STRING(NSKeyValueChangeKindKey, "kind");
OBJCRT_DEFINE_STRING(NSKeyValueChangeNewKey, "new");
OBJCRT_DEFINE_STRING(NSKeyValueChangeOldKey, "old");
OBJCRT_DEFINE_STRING(NSKeyValueChangeIndexesKey, "indexes");
OBJCRT_DEFINE_STRING(NSKeyValueChangeNotificationIsPriorKey, "notificationIsPrior");

OBJCRT_DECLARE_CLASS(NSKeyValueChangeDictionary);

enum { KIND, NEW, OLD, INDEXES, IS_PRIOR, FIELD_COUNT };

static NSString *const *const field_keys[FIELD_COUNT] = {
    &NSKeyValueChangeKindKey, &NSKeyValueChangeNewKey, &NSKeyValueChangeOldKey,
    &NSKeyValueChangeIndexesKey, &NSKeyValueChangeNotificationIsPriorKey};

struct change_dictionary {
    Class isa;
    id fields[FIELD_COUNT];
};

static id *fields_of(id self)
{
    return ((struct change_dictionary *)self)->fields;
}

id change_dictionary_new(const struct change_details *details)
{
    id dictionary = instance_new(OBJCRT_CLASS(NSKeyValueChangeDictionary), 0);
    id *fields = fields_of(dictionary);
    fields[KIND] = objcrt_number_new_integer((long long)details->kind);
    fields[NEW] = objc_retain(details->new);
    fields[OLD] = objc_retain(details->old);
    if (details->indexes != nil)
        fields[INDEXES] = objc_retain(details->indexes);
    if (details->is_prior)
        fields[IS_PRIOR] = objcrt_number_new('B', &details->is_prior);
    return dictionary;
}

static void dictionary_dealloc(id self, SEL cmd)
{
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (!_objc_isTaggedPointerOrNil(fields_of(self)[i]))
            objc_release(fields_of(self)[i]);
    }
    instance_finish(self);
}

static size_t list_keys(id self, id keys[FIELD_COUNT])
{
    size_t count = 0;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (fields_of(self)[i] != nil)
            keys[count++] = *field_keys[i];
    }
    return count;
}

static NSUInteger dictionary_count(id self, SEL cmd)
{
    id keys[FIELD_COUNT];
    return list_keys(self, keys);
}

static id dictionary_object_for_key(id self, SEL cmd, id key)
{
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (key == *field_keys[i])
            return fields_of(self)[i];
    }
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (objcrt_equal(*field_keys[i], key))
            return fields_of(self)[i];
    }
    return nil;
}

static id dictionary_key_enumerator(id self, SEL cmd)
{
    id keys[FIELD_COUNT];
    size_t count = list_keys(self, keys);
    return SEND(id, objc_autorelease(objcrt_array_new(keys, count)), "objectEnumerator");
}

OBJCRT_DEFINE_CLASS(NSKeyValueChangeDictionary, NSDictionary, sizeof(struct change_dictionary),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", dictionary_dealloc),
         METHOD("count", "Q@:", dictionary_count, .leaf = true),
         METHOD("objectForKey:", "@@:@", dictionary_object_for_key, .borrows = ARG(2)),
         METHOD("keyEnumerator", "@@:", dictionary_key_enumerator))),
    ());
