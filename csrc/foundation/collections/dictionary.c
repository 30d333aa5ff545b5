/* dictionary.c: NSDictionary, in terms of its primitives. */
#include "table_classes.h"

#include "foundation/support/comparisons.h"

#define TEST_TYPE "@?<c@?@@^c>"
#define VISITOR_TYPE "@?<v@?@@^c>"

OBJCRT_DECLARE_CLASS(__NSPlaceholderDictionary);

id dictionary_copy_value(id dictionary, id key)
{
    struct table *table = table_of(dictionary);
    return table ? table_copy_value(table, key)
                 : objc_retain(SEND(id, dictionary, "objectForKey:", key));
}

void dictionary_list(id dictionary, struct vector **keys, struct vector **values)
{
    struct table *table = table_of(dictionary);
    if (table) {
        table_list(table, keys, values);
        return;
    }
    OBJCRT_ITEMS(items, dictionary);
    for (size_t i = 0; i < items.count; i++) {
        list_add(keys, items.at[i]);
        list_adopt(values, dictionary_copy_value(dictionary, items.at[i]));
        if (!list_objects(*values)[i])
            objcrt_raise(NSInternalInconsistencyException,
                         "*** Collection <%s: %p> has no object for one of its keys.",
                         object_getClassName(dictionary), dictionary);
    }
}

void objcrt_dictionary_split(id dictionary, id *keys, id *values)
{
    ENTRIES(key_list, value_list, dictionary);
    *keys = array_new_taking(&key_list);
    *values = array_new_taking(&value_list);
}

static id init_with(id self, const id *objects, const id *keys, size_t count)
{
    return SEND(id, self, "initWithObjects:forKeys:count:", objects, keys, count);
}

static id dictionary_init_with_objects(id self, SEL cmd, const id *objects, const id *keys,
                                       NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    require_objects(self, cmd, keys, count);
    if (real_class(self) == OBJCRT_CLASS(__NSPlaceholderDictionary))
        return objcrt_dictionary_new(objects, keys, count);
    OBJCRT_OWNED id dictionary = objcrt_dictionary_new(objects, keys, count);
    return replace_receiver(self, cmd, dictionary);
}

static id dictionary_init_with_arrays(id self, SEL cmd, id objects, id keys)
{
    CONSUME_SELF;
    ITEMS_OF(values, objects, ARRAY);
    ITEMS_OF(names, keys, ARRAY);
    if (values.count != names.count)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "count of objects (%zu) differs from count of keys (%zu)", values.count,
                 names.count);
    return init_with(take(&consumed), values.at, names.at, values.count);
}

static id init_with_pairs(id self, SEL cmd, const struct vector *pairs)
{
    CONSUME_SELF;
    if (vector_count(pairs) % 2)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "second object of each pair must be non-nil");
    size_t count = vector_count(pairs) / 2;
    FREED id *columns = allocate(2 * count, sizeof(id));
    for (size_t i = 0; i < 2 * count; i++)
        columns[i % 2 * count + i / 2] = list_objects(pairs)[i];
    return init_with(take(&consumed), columns, columns + count, count);
}

static id dictionary_init_with_arguments(id self, SEL cmd, id first, ...)
{
    ARGUMENT_LIST(pairs, first);
    return init_with_pairs(self, cmd, pairs);
}

static id dictionary_init_copying(id self, SEL cmd, id other, BOOL copies)
{
    CONSUME_SELF;
    other = other ? other : objcrt_dictionary_new(NULL, NULL, 0);
    require_family(self, cmd, other, OBJCRT_FAMILY_DICTIONARY);
    ENTRIES(keys, values, other);
    LIST(copied);
    list_add_copies(&copied, list_objects(values), copies ? vector_count(values) : 0);
    return init_with(take(&consumed), list_objects(copies ? copied : values), list_objects(keys),
                     vector_count(keys));
}

static id dictionary_init_with_dictionary(id self, SEL cmd, id other)
{
    return dictionary_init_copying(self, cmd, other, NO);
}

static id dictionary_with_arguments(id cls, SEL cmd, id first, ...)
{
    ARGUMENT_LIST(pairs, first);
    return objc_autorelease(init_with_pairs(objc_alloc((Class)cls), cmd, pairs));
}

static id dictionary_with_object(id cls, SEL cmd, id object, id key)
{
    return objc_autorelease(init_with(objc_alloc((Class)cls), &object, &key, 1));
}

DEFINE_CLUSTER_ALLOC(dictionary_alloc, NSDictionary, __NSPlaceholderDictionary)
DEFINE_FACTORY(dictionary_empty, "init")
DEFINE_FACTORY(dictionary_with_objects, "initWithObjects:forKeys:count:")
DEFINE_FACTORY(dictionary_with_arrays, "initWithObjects:forKeys:")
DEFINE_FACTORY(dictionary_with_dictionary, "initWithDictionary:")

static id dictionary_subscript(id self, SEL cmd, id key)
{
    return SEND(id, self, "objectForKey:", key);
}

static id dictionary_all_values(id self, SEL cmd)
{
    ENTRIES(keys, values, self);
    return array_taking_list(&values);
}

static id dictionary_keys_for_object(id self, SEL cmd, id object)
{
    ENTRIES(keys, values, self);
    LIST(found);
    for (size_t i = 0; i < vector_count(keys); i++) {
        if (objcrt_equal(object, list_objects(values)[i]))
            list_add(&found, list_objects(keys)[i]);
    }
    return array_from_list(found);
}

static id dictionary_objects_for_keys(id self, SEL cmd, id keys, id marker)
{
    require_pointer(self, cmd, marker, "the marker");
    ITEMS_OF(wanted, keys, ARRAY);
    LIST(found);
    for (size_t i = 0; i < wanted.count; i++) {
        id value = dictionary_copy_value(self, wanted.at[i]);
        list_adopt(&found, value ? value : objc_retain(marker));
    }
    return array_from_list(found);
}

static void dictionary_get(id self, SEL cmd, id *objects, id *keys, NSUInteger capacity)
{
    ENTRIES(key_list, value_list, self);
    for (size_t i = 0; i < MIN(capacity, vector_count(key_list)); i++) {
        if (objects)
            objects[i] = objc_retainAutorelease(list_objects(value_list)[i]);
        if (keys)
            keys[i] = objc_retainAutorelease(list_objects(key_list)[i]);
    }
}

static void dictionary_get_all(id self, SEL cmd, id *objects, id *keys)
{
    dictionary_get(self, cmd, objects, keys, NSUIntegerMax);
}

/* The table grows as it must, so all that a dictionary takes from the key set is its size. */
static id dictionary_shared_keys(id cls, SEL cmd, id keys)
{
    require_family(cls, cmd, keys, OBJCRT_FAMILY_ARRAY);
    OBJCRT_ITEMS(items, keys);
    return objc_autorelease(objcrt_set_new(items.at, items.count));
}

/* If the block is a test, `passed` gets the keys that pass. As on Apple, it may change the
 * dictionary. It is not given entries that were added or removed meanwhile. */
static void walk(id self, SEL cmd, id block, struct vector **passed)
{
    IMP function = block_function(self, cmd, block);
    struct watch watch = watch_start(self);
    ENTRIES(keys, values, self);
    BOOL stop = NO;
    for (size_t i = 0; i < vector_count(keys) && !stop; i++) {
        id key = list_objects(keys)[i], value = list_objects(values)[i];
        if (watch_has_fired(&watch) && !table_contains(TABLE(self), key))
            continue;
        if (!passed)
            OBJCRT_CAST(void (*)(id, id, id, BOOL *), function)(block, key, value, &stop);
        else if (OBJCRT_CAST(BOOL(*)(id, id, id, BOOL *), function)(block, key, value, &stop))
            list_add(passed, key);
    }
}

static id dictionary_keys_passing(id self, SEL cmd, id test)
{
    LIST(passed);
    walk(self, cmd, test, &passed);
    return objc_autorelease(objcrt_set_new(list_objects(passed), vector_count(passed)));
}

static id dictionary_keys_with_options(id self, SEL cmd, NSEnumerationOptions options, id test)
{
    return dictionary_keys_passing(self, cmd, test);
}

static void dictionary_visit(id self, SEL cmd, id block)
{
    walk(self, cmd, block, NULL);
}

static void dictionary_visit_with_options(id self, SEL cmd, NSEnumerationOptions options, id block)
{
    walk(self, cmd, block, NULL);
}

static id dictionary_object_enumerator(id self, SEL cmd)
{
    return array_enumerator(dictionary_all_values(self, cmd), false);
}

static NSUInteger dictionary_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state,
                                            id *buffer, NSUInteger capacity)
{
    return enumerate_through(self, cmd, OBJCRT_SEL("keyEnumerator"), state, buffer, capacity);
}

static BOOL has_same_entries(id self, SEL cmd, id other)
{
    if (self == other || !is_in_family(other, objcrt_family_of(self)))
        return (BOOL)(self == other);
    if (SEND(NSUInteger, self, "count") != SEND(NSUInteger, other, "count"))
        return NO;
    if (table_of(self) && table_of(other))
        return tables_are_equal(TABLE(self), TABLE(other), true);
    NESTING(self, other);
    ENTRIES(keys, values, self);
    for (size_t i = 0; i < vector_count(keys); i++) {
        OBJCRT_OWNED id theirs = dictionary_copy_value(other, list_objects(keys)[i]);
        if (!objcrt_equal(list_objects(values)[i], theirs))
            return NO;
    }
    return YES;
}

BOOL dictionary_is_equal(id self, SEL cmd, id other)
{
    return compare_containers(self, cmd, other, has_same_entries);
}

id dictionary_copy(id self, SEL cmd, NSZone *zone)
{
    id copy = table_object_clone(self, OBJCRT_CLASS(__NSDictionaryI), true);
    if (copy)
        return copy;
    ENTRIES(keys, values, self);
    return objcrt_dictionary_new(list_objects(values), list_objects(keys), vector_count(keys));
}

static id dictionary_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return table_object_clone(self, OBJCRT_CLASS(__NSDictionaryM), false)
               ?: dictionary_init_with_dictionary(objc_alloc(OBJCRT_CLASS(NSMutableDictionary)),
                                                  cmd, self);
}

OBJCRT_DEFINE_CLASS(NSDictionary, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", abstract_method),
         METHOD("objectForKey:", "@@:@", abstract_method, .borrows = ARG(2)),
         METHOD("keyEnumerator", "@@:", abstract_method),
         METHOD("initWithObjects:forKeys:count:", "@@:r^@r^@Q", dictionary_init_with_objects, .buffer = {2, LENGTH_IN(4)}, .second_buffer = {3, LENGTH_IN(4)}),
         METHOD("initWithObjects:forKeys:", "@@:@@", dictionary_init_with_arrays),
         METHOD("initWithObjectsAndKeys:", "@@:@", dictionary_init_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("initWithDictionary:", "@@:@", dictionary_init_with_dictionary),
         METHOD("initWithDictionary:copyItems:", "@@:@c", dictionary_init_copying),
         METHOD("objectForKeyedSubscript:", "@@:@", dictionary_subscript, .borrows = ARG(2)),
         METHOD("allKeys", "@@:", set_all_objects),
         METHOD("allValues", "@@:", dictionary_all_values),
         METHOD("allKeysForObject:", "@@:@", dictionary_keys_for_object, .borrows = ARG(2)),
         METHOD("objectsForKeys:notFoundMarker:", "@@:@@", dictionary_objects_for_keys),
         METHOD("keysOfEntriesPassingTest:", "@@:" TEST_TYPE, dictionary_keys_passing),
         METHOD("keysOfEntriesWithOptions:passingTest:", "@@:Q" TEST_TYPE, dictionary_keys_with_options),
         METHOD("getObjects:andKeys:count:", "v@:^@^@Q", dictionary_get, .buffer = {2, LENGTH_IN(4)}, .second_buffer = {3, LENGTH_IN(4)}, .nullable = ARG(2) | ARG(3)),
         METHOD("getObjects:andKeys:", "v@:^@^@", dictionary_get_all, .raw = ARG(2) | ARG(3)),
         METHOD("objectEnumerator", "@@:", dictionary_object_enumerator),
         METHOD("enumerateKeysAndObjectsUsingBlock:", "v@:" VISITOR_TYPE, dictionary_visit),
         METHOD("enumerateKeysAndObjectsWithOptions:usingBlock:", "v@:Q" VISITOR_TYPE, dictionary_visit_with_options),
         METHOD("isEqual:", "c@:@", dictionary_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToDictionary:", "c@:@", dictionary_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", collection_hash),
         FAST_ENUMERATION_METHOD(dictionary_fast_enumerate),
         COPY_METHOD(dictionary_copy),
         MUTABLE_COPY_METHOD(dictionary_mutable_copy)),
     .properties = OBJCRT_PROPERTIES(
         {"count", "TQ,R"},
         COPY_PROPERTY("allKeys", NSArray),
         COPY_PROPERTY("allValues", NSArray)),
     .protocols = COLLECTION_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(dictionary_alloc),
         METHOD("dictionary", "@@:", dictionary_empty),
         METHOD("sharedKeySetForKeys:", "@@:@", dictionary_shared_keys),
         METHOD("dictionaryWithObject:forKey:", "@@:@@", dictionary_with_object),
         METHOD("dictionaryWithObjects:forKeys:count:", "@@:r^@r^@Q", dictionary_with_objects, .buffer = {2, LENGTH_IN(4)}, .second_buffer = {3, LENGTH_IN(4)}),
         METHOD("dictionaryWithObjects:forKeys:", "@@:@@", dictionary_with_arrays),
         METHOD("dictionaryWithObjectsAndKeys:", "@@:@", dictionary_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("dictionaryWithDictionary:", "@@:@", dictionary_with_dictionary))));

/* The immutable concrete classes. */

static struct table_object empty = {OBJCRT_CLASS(__NSDictionary0), {.is_frozen = true}};

/* What @{} compiles to. */
OBJCRT_EXPORT const id __NSDictionary0__;
const id __NSDictionary0__ = (id)&empty;

id dictionary_new_unfilled(size_t count, bool is_mutable)
{
    if (count == 0 && !is_mutable)
        return (id)&empty;
    OBJCRT_OWNED id dictionary =
        instance_new(is_mutable   ? OBJCRT_CLASS(__NSDictionaryM)
                     : count == 1 ? OBJCRT_CLASS(__NSSingleEntryDictionaryI)
                                  : OBJCRT_CLASS(__NSDictionaryI),
                     0);
    TABLE(dictionary)->is_frozen = !is_mutable;
    table_reserve(TABLE(dictionary), count);
    return take(&dictionary);
}

id objcrt_dictionary_new(const id *objects, const id *keys, size_t count)
{
    require_objects(nil, NULL, objects, count);
    require_objects(nil, NULL, keys, count);
    OBJCRT_OWNED id dictionary = dictionary_new_unfilled(count, false);
    for (size_t i = 0; i < count; i++)
        dictionary_put(dictionary, keys[i], objects[i]);
    return take(&dictionary);
}

static id placeholder_init(id self, SEL cmd)
{
    objc_release(self);
    return (id)&empty;
}

#define FILLED_METHODS                                                                             \
    OBJCRT_METHODS(DICTIONARY_METHODS, TABLE_DEALLOC_METHOD, COPY_METHOD(method_retained_self))

OBJCRT_DEFINE_CLASS(__NSDictionaryI, NSDictionary, sizeof(struct table_object), (.methods = FILLED_METHODS), ());
OBJCRT_DEFINE_CLASS(__NSSingleEntryDictionaryI, NSDictionary, sizeof(struct table_object), (.methods = FILLED_METHODS), ());

OBJCRT_DEFINE_CLASS(__NSDictionary0, NSDictionary, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         DICTIONARY_METHODS,
         IMMORTAL_METHODS)),
    ());
OBJCRT_NONLAZY_CLASS(__NSDictionary0);

OBJCRT_DEFINE_CLASS(__NSPlaceholderDictionary, NSDictionary, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", placeholder_init))),
    ());
