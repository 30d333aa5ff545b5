/* tables.c: CFDictionary and CFSet. With the callbacks for objects they are Foundation's own. */
#include "bridging.h"

#include "foundation/collections/sequence.h"
#include "foundation/collections/table_classes.h"
#include <CoreFoundation/CFSet.h>

#define HASHED_OBJECTS(retain)                                                                     \
    {                                                                                              \
        OBJECT_CALLBACKS(retain), CFEqual, CFHash                                                  \
    }

const CFDictionaryKeyCallBacks kCFTypeDictionaryKeyCallBacks = HASHED_OBJECTS(retain_callback);
const CFDictionaryKeyCallBacks kCFCopyStringDictionaryKeyCallBacks = HASHED_OBJECTS(copy_callback);
const CFDictionaryValueCallBacks kCFTypeDictionaryValueCallBacks = {
    OBJECT_CALLBACKS(retain_callback), CFEqual};
const CFSetCallBacks kCFTypeSetCallBacks = HASHED_OBJECTS(retain_callback);
const CFSetCallBacks kCFCopyStringSetCallBacks = HASHED_OBJECTS(copy_callback);

DEFINE_TYPE_ID(CFDictionaryGetTypeID, NSDictionary)
DEFINE_TYPE_ID(CFSetGetTypeID, NSSet)

/* The table of a collection that need not be sent messages, as a subclass or an observed one must.
 */
static struct table *own_table(id collection)
{
    Class parent = real_class(collection)->superclass;
    bool is_concrete = parent == OBJCRT_CLASS(NSMutableDictionary) ||
                       parent == OBJCRT_CLASS(NSDictionary) || parent == OBJCRT_CLASS(NSSet) ||
                       (parent == OBJCRT_CLASS(NSMutableSet) &&
                        real_class(collection) != OBJCRT_CLASS(NSCountedSet));
    return is_concrete ? table_of(collection) : NULL;
}

static id collection_new(bool is_set, bool is_mutable, struct column keys, struct column values)
{
    static const Class classes[2][3] = {
        {OBJCRT_CLASS(__NSDictionaryI), OBJCRT_CLASS(__NSDictionaryM),
         OBJCRT_CLASS(__NSCFDictionary)},
        {OBJCRT_CLASS(__NSSetI), OBJCRT_CLASS(__NSSetM), OBJCRT_CLASS(__NSCFSet)},
    };
    bool is_plain = column_is_plain(&keys) && column_is_plain(&values);
    id collection = instance_new(classes[is_set][is_plain ? is_mutable : 2], 0);
    TABLE(collection)->keys = keys;
    TABLE(collection)->values = values;
    TABLE(collection)->is_frozen = !is_mutable;
    return collection;
}

typedef void pair_visitor(const void *key, const void *value, void *context);

/* It visits the entries that there were at the start. A set's values are null. */
static void each_pair(id collection, pair_visitor *visit, void *context)
{
    struct table *table = own_table(collection);
    LIST(held);
    VECTOR(pairs);
    if (table) {
        id pair[2];
        for (size_t position = 0; table_copy_next(table, &position, &pair[0], &pair[1]);) {
            list_adopt(&held, table->keys.holding == HELD_OPAQUELY ? nil : pair[0]);
            list_adopt(&held, table->values.holding == HELD_OPAQUELY ? nil : pair[1]);
            vector_append(&pairs, sizeof(id), pair, 2);
        }
    } else {
        bool is_set = is_in_family(collection, OBJCRT_FAMILY_SET);
        OBJCRT_ITEMS(keys, collection);
        for (size_t i = 0; i < keys.count; i++) {
            list_add(&held, keys.at[i]);
            list_adopt(&held, is_set ? nil : dictionary_copy_value(collection, keys.at[i]));
        }
        pairs = vector_share(held);
    }
    for (size_t i = 0; i < vector_count(pairs); i += 2)
        visit(list_objects(pairs)[i], list_objects(pairs)[i + 1], context);
}

static void put_pair(const void *key, const void *value, void *table)
{
    table_put(table, (id)key, (id)value);
}

static id copy_new(id original, bool is_set, bool is_mutable)
{
    const struct table *table = own_table(original) ?: &(struct table){0};
    OBJCRT_OWNED id copy = collection_new(is_set, is_mutable, table->keys, table->values);
    each_pair(original, put_pair, TABLE(copy));
    return take(&copy);
}

struct output {
    const void **keys, **values;
};

static void output_pair(const void *key, const void *value, void *context)
{
    struct output *output = context;
    if (output->keys)
        *output->keys++ = key;
    if (output->values)
        *output->values++ = value;
}

static void store(struct table *table, const void *key, const void *value, bool has_value,
                  unsigned actions)
{
    if ((!key && table->keys.holding == HELD_STRONGLY) ||
        (has_value && !value && table->values.holding == HELD_STRONGLY))
        objcrt_raise(NSInvalidArgumentException, "*** Attempt to insert NULL among objects.");
    table_store(table, (id)key, (id)value, actions);
}

/* Dictionaries. */

static struct column key_column(const CFDictionaryKeyCallBacks *callbacks)
{
    return column_with_cf_callbacks(callbacks ? *callbacks : (CFDictionaryKeyCallBacks){0}, true);
}

CFDictionaryRef CFDictionaryCreate(CFAllocatorRef allocator, const void **keys, const void **values,
                                   CFIndex count, const CFDictionaryKeyCallBacks *key_callbacks,
                                   const CFDictionaryValueCallBacks *value_callbacks)
{
    OBJCRT_OWNED id made =
        collection_new(false, false, key_column(key_callbacks), UNHASHED_COLUMN(value_callbacks));
    for (CFIndex i = 0; i < count; i++)
        store(TABLE(made), keys[i], values[i], true, ADDS_ENTRY);
    return (CFDictionaryRef)take(&made);
}

CFMutableDictionaryRef CFDictionaryCreateMutable(CFAllocatorRef allocator, CFIndex capacity,
                                                 const CFDictionaryKeyCallBacks *key_callbacks,
                                                 const CFDictionaryValueCallBacks *value_callbacks)
{
    return (CFMutableDictionaryRef)collection_new(false, true, key_column(key_callbacks),
                                                  UNHASHED_COLUMN(value_callbacks));
}

CFDictionaryRef CFDictionaryCreateCopy(CFAllocatorRef allocator, CFDictionaryRef dictionary)
{
    return (CFDictionaryRef)copy_new(OBJECT(dictionary), false, false);
}

CFMutableDictionaryRef CFDictionaryCreateMutableCopy(CFAllocatorRef allocator, CFIndex capacity,
                                                     CFDictionaryRef dictionary)
{
    return (CFMutableDictionaryRef)copy_new(OBJECT(dictionary), false, true);
}

CFIndex CFDictionaryGetCount(CFDictionaryRef dictionary)
{
    return (CFIndex)count_of(OBJECT(dictionary));
}

Boolean CFDictionaryGetValueIfPresent(CFDictionaryRef dictionary, const void *key,
                                      const void **value)
{
    struct table *table = own_table(OBJECT(dictionary));
    struct entry entry = table
                             ? table_peek(table, (id)key)
                             : (struct entry){.value = SEND(id, dictionary, "objectForKey:", key)};
    bool is_present = entry.hash || entry.value;
    if (is_present && value)
        *value = entry.value;
    return is_present;
}

const void *CFDictionaryGetValue(CFDictionaryRef dictionary, const void *key)
{
    const void *value = NULL;
    CFDictionaryGetValueIfPresent(dictionary, key, &value);
    return value;
}

Boolean CFDictionaryContainsKey(CFDictionaryRef dictionary, const void *key)
{
    return CFDictionaryGetValueIfPresent(dictionary, key, NULL);
}

CFIndex CFDictionaryGetCountOfKey(CFDictionaryRef dictionary, const void *key)
{
    return CFDictionaryContainsKey(dictionary, key);
}

struct tally {
    struct column column;
    const void *wanted;
    CFIndex count;
};

static void tally_pair(const void *key, const void *value, void *context)
{
    struct tally *tally = context;
    tally->count += column_equal(&tally->column, nil, (id)tally->wanted, (id)value);
}

CFIndex CFDictionaryGetCountOfValue(CFDictionaryRef dictionary, const void *value)
{
    const struct table *table = own_table(OBJECT(dictionary));
    struct tally tally = {table ? table->values : (struct column){0}, value, 0};
    each_pair((id)dictionary, tally_pair, &tally);
    return tally.count;
}

Boolean CFDictionaryContainsValue(CFDictionaryRef dictionary, const void *value)
{
    return CFDictionaryGetCountOfValue(dictionary, value) != 0;
}

void CFDictionaryGetKeysAndValues(CFDictionaryRef dictionary, const void **keys,
                                  const void **values)
{
    each_pair(OBJECT(dictionary), output_pair, &(struct output){keys, values});
}

void CFDictionaryApplyFunction(CFDictionaryRef dictionary, CFDictionaryApplierFunction apply,
                               void *context)
{
    each_pair(OBJECT(dictionary), apply, context);
}

static void dictionary_store(id dictionary, const void *key, const void *value, unsigned actions)
{
    if (own_table(dictionary))
        store(table_to_change(dictionary, NULL), key, value, true, actions);
    else if (actions & (CFDictionaryContainsKey((CFDictionaryRef)dictionary, key) ? REPLACES_VALUE
                                                                                  : ADDS_ENTRY))
        SEND(void, dictionary, "setObject:forKey:", value, key);
}

void CFDictionaryAddValue(CFMutableDictionaryRef dictionary, const void *key, const void *value)
{
    dictionary_store(OBJECT(dictionary), key, value, ADDS_ENTRY);
}

void CFDictionaryReplaceValue(CFMutableDictionaryRef dictionary, const void *key, const void *value)
{
    dictionary_store(OBJECT(dictionary), key, value, REPLACES_VALUE);
}

void CFDictionarySetValue(CFMutableDictionaryRef dictionary, const void *key, const void *value)
{
    dictionary_store(OBJECT(dictionary), key, value, ADDS_ENTRY | REPLACES_VALUE);
}

void CFDictionaryRemoveValue(CFMutableDictionaryRef dictionary, const void *key)
{
    if (own_table(OBJECT(dictionary)))
        table_remove(table_to_change((id)dictionary, NULL), (id)key);
    else
        SEND(void, dictionary, "removeObjectForKey:", key);
}

void CFDictionaryRemoveAllValues(CFMutableDictionaryRef dictionary)
{
    SEND(void, OBJECT(dictionary), "removeAllObjects");
}

/* Sets. */

static id set_new(const CFSetCallBacks *given, bool is_mutable)
{
    CFDictionaryKeyCallBacks callbacks = {0};
    if (given)
        callbacks = (CFDictionaryKeyCallBacks){
            0, given->retain, given->release, given->copyDescription, given->equal, given->hash};
    return collection_new(true, is_mutable, key_column(&callbacks), (struct column){0});
}

CFSetRef CFSetCreate(CFAllocatorRef allocator, const void **values, CFIndex count,
                     const CFSetCallBacks *callbacks)
{
    OBJCRT_OWNED id made = set_new(callbacks, false);
    for (CFIndex i = 0; i < count; i++)
        store(TABLE(made), values[i], NULL, false, ADDS_ENTRY);
    return (CFSetRef)take(&made);
}

CFMutableSetRef CFSetCreateMutable(CFAllocatorRef allocator, CFIndex capacity,
                                   const CFSetCallBacks *callbacks)
{
    return (CFMutableSetRef)set_new(callbacks, true);
}

CFSetRef CFSetCreateCopy(CFAllocatorRef allocator, CFSetRef set)
{
    return (CFSetRef)copy_new(OBJECT(set), true, false);
}

CFMutableSetRef CFSetCreateMutableCopy(CFAllocatorRef allocator, CFIndex capacity, CFSetRef set)
{
    return (CFMutableSetRef)copy_new(OBJECT(set), true, true);
}

CFIndex CFSetGetCount(CFSetRef set)
{
    return (CFIndex)count_of(OBJECT(set));
}

Boolean CFSetGetValueIfPresent(CFSetRef set, const void *value, const void **member)
{
    struct table *table = own_table(OBJECT(set));
    struct entry entry = table ? table_peek(table, (id)value)
                               : (struct entry){.key = SEND(id, set, "member:", value)};
    bool is_present = entry.hash || entry.key;
    if (is_present && member)
        *member = entry.key;
    return is_present;
}

const void *CFSetGetValue(CFSetRef set, const void *value)
{
    const void *member = NULL;
    CFSetGetValueIfPresent(set, value, &member);
    return member;
}

Boolean CFSetContainsValue(CFSetRef set, const void *value)
{
    return CFSetGetValueIfPresent(set, value, NULL);
}

CFIndex CFSetGetCountOfValue(CFSetRef set, const void *value)
{
    return CFSetContainsValue(set, value);
}

void CFSetGetValues(CFSetRef set, const void **values)
{
    each_pair(OBJECT(set), output_pair, &(struct output){values, NULL});
}

struct application {
    CFSetApplierFunction apply;
    void *context;
};

static void apply_to_key(const void *key, const void *value, void *context)
{
    const struct application *application = context;
    application->apply(key, application->context);
}

void CFSetApplyFunction(CFSetRef set, CFSetApplierFunction apply, void *context)
{
    each_pair(OBJECT(set), apply_to_key, &(struct application){apply, context});
}

enum { REPLACES_MEMBER = REPLACES_KEY | REPLACES_VALUE };

static void set_store(id set, const void *value, unsigned actions)
{
    if (own_table(set)) {
        store(table_to_change(set, NULL), value, NULL, false, actions);
    } else if (actions & (CFSetContainsValue((CFSetRef)set, value) ? REPLACES_KEY : ADDS_ENTRY)) {
        OBJCRT_OWNED id kept = objc_retain((id)value);
        SEND(void, set, "removeObject:", kept);
        SEND(void, set, "addObject:", kept);
    }
}

void CFSetAddValue(CFMutableSetRef set, const void *value)
{
    set_store(OBJECT(set), value, ADDS_ENTRY);
}

void CFSetReplaceValue(CFMutableSetRef set, const void *value)
{
    set_store(OBJECT(set), value, REPLACES_MEMBER);
}

void CFSetSetValue(CFMutableSetRef set, const void *value)
{
    set_store(OBJECT(set), value, ADDS_ENTRY | REPLACES_MEMBER);
}

void CFSetRemoveValue(CFMutableSetRef set, const void *value)
{
    if (own_table(OBJECT(set)))
        table_remove(table_to_change((id)set, NULL), (id)value);
    else
        SEND(void, set, "removeObject:", value);
}

void CFSetRemoveAllValues(CFMutableSetRef set)
{
    SEND(void, OBJECT(set), "removeAllObjects");
}

/* The classes of those with other callbacks. */

static BOOL set_with_callbacks_is_equal(id self, SEL cmd, id other)
{
    if (objcrt_family_of(other) == OBJCRT_FAMILY_SET && table_of(other))
        return tables_are_equal(TABLE(self), TABLE(other), false);
    return set_is_equal(self, cmd, other);
}

static id describe(id self, SEL cmd, id locale, NSUInteger depth)
{
    if (TABLE(self)->keys.holding == HELD_OPAQUELY || TABLE(self)->values.holding == HELD_OPAQUELY)
        return describe_opaque_collection(self);
    return collection_describe(self, cmd, locale, depth);
}

OBJCRT_DEFINE_CLASS(__NSCFDictionary, NSMutableDictionary, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         DICTIONARY_METHODS,
         TABLE_DEALLOC_METHOD,
         METHOD("setObject:forKey:", "v@:@@", dictionary_method_set),
         METHOD("removeObjectForKey:", "v@:@", dictionary_method_remove, .borrows = ARG(2)),
         METHOD("removeAllObjects", "v@:", table_method_clear),
         METHOD("descriptionWithLocale:indent:", "@@:@Q", describe))),
    ());

OBJCRT_DEFINE_CLASS(__NSCFSet, NSMutableSet, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         SET_METHODS,
         METHOD("addObject:", "v@:@", set_method_add),
         METHOD("removeObject:", "v@:@", set_method_remove, .borrows = ARG(2)),
         METHOD("removeAllObjects", "v@:", table_method_clear),
         METHOD("isEqual:", "c@:@", set_with_callbacks_is_equal, .borrows = ARG(2)),
         METHOD("descriptionWithLocale:indent:", "@@:@Q", describe))),
    ());
