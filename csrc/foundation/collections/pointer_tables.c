/* pointer_tables.c: NSHashTable and NSMapTable. */
#include "foundation/strings/text.h"
#include "table_classes.h"

static struct column column_with_options(id self, SEL cmd, NSPointerFunctionsOptions options)
{
    NSUInteger memory = options & 0xff, personality = options & 0xff00;
    bool is_raw = personality == NSPointerFunctionsOpaquePersonality ||
                  personality == NSPointerFunctionsIntegerPersonality;
    bool is_weak =
        memory == NSPointerFunctionsWeakMemory || memory == NSPointerFunctionsZeroingWeakMemory;
    bool copies = options & NSPointerFunctionsCopyIn;
    bool is_known = (memory == NSPointerFunctionsStrongMemory ||
                     memory == NSPointerFunctionsOpaqueMemory || is_weak) &&
                    (personality == NSPointerFunctionsObjectPersonality ||
                     personality == NSPointerFunctionsObjectPointerPersonality || is_raw) &&
                    options < 2 * NSPointerFunctionsCopyIn;
    holding holding = is_weak                                              ? HELD_WEAKLY
                      : is_raw || memory == NSPointerFunctionsOpaqueMemory ? HELD_OPAQUELY
                                                                           : HELD_STRONGLY;
    if (!is_known || (copies && holding != HELD_STRONGLY))
        raise_in(self, cmd, NSInvalidArgumentException, "options %#lx are not supported", options);
    return (struct column){holding, personality != NSPointerFunctionsObjectPersonality, copies,
                           is_raw && !is_weak};
}

void table_choose_columns(id self, SEL cmd, NSPointerFunctionsOptions key_options,
                          NSPointerFunctionsOptions value_options)
{
    struct column keys = column_with_options(self, cmd, key_options);
    struct column values = column_with_options(self, cmd, value_options);
    struct table *table = TABLE(self);
    GUARD(&table->lock);
    if (table->mutations)
        raise_in(self, cmd, NSInvalidArgumentException, "the table is already in use");
    table->keys = keys;
    table->values = values;
}

static id map_init(id self, SEL cmd, NSPointerFunctionsOptions key_options,
                   NSPointerFunctionsOptions value_options, NSUInteger capacity)
{
    CONSUME_SELF;
    table_choose_columns(self, cmd, key_options, value_options);
    return take(&consumed);
}

static id hash_init(id self, SEL cmd, NSPointerFunctionsOptions options, NSUInteger capacity)
{
    return map_init(self, cmd, options, NSPointerFunctionsStrongMemory, capacity);
}

static void weaken(struct column *column)
{
    if (column->holding == HELD_OPAQUELY)
        *column = (struct column){.holding = HELD_WEAKLY, .by_address = column->by_address};
}

/* A host passes only objects and must never meet a dangling one, so in a table that it is the first
 * to fill, opaque memory is weak. */
static void put(id self, id key, id value)
{
    struct table *table = TABLE(self);
    if (guards_unretained(self)) {
        GUARD(&table->lock);
        if (!table->entries) {
            weaken(&table->keys);
            weaken(&table->values);
        }
    }
    table_put(table, key, value);
}

static void hash_add(id self, SEL cmd, id object)
{
    if (object)
        put(self, object, nil);
}

static void remove_key(id self, SEL cmd, id key)
{
    if (key)
        table_remove(TABLE(self), key);
}

static void map_set(id self, SEL cmd, id object, id key)
{
    if (key && object)
        put(self, key, object);
}

/* Calls `visit` for each entry. A hash table's values are nil. */
static void each_entry(id self, void (*visit)(id self, id key, id value, void *context),
                       void *context)
{
    struct table *table = TABLE(self);
    struct watch watch = watch_start(self);
    size_t position = 0;
    for (id key; (key = table_copy_next(table, &position, false)); watch_check(&watch)) {
        OBJCRT_OWNED id owned_key = table->keys.holding == HELD_OPAQUELY ? nil : key;
        id value = table_copy_value(table, key);
        OBJCRT_OWNED id owned_value = table->values.holding == HELD_OPAQUELY ? nil : value;
        visit(self, key, value, context);
    }
}

static bool is_map(id self)
{
    return objcrt_family_of(self) == OBJCRT_FAMILY_MAP_TABLE;
}

static void copy_entry(id self, id key, id value, void *copy)
{
    if (value || !is_map(self))
        table_put(TABLE(copy), key, value);
}

static id table_copy(id self, SEL cmd, NSZone *zone)
{
    OBJCRT_OWNED id copy =
        instance_new(is_map(self) ? OBJCRT_CLASS(NSMapTable) : OBJCRT_CLASS(NSHashTable), 0);
    TABLE(copy)->keys = TABLE(self)->keys;
    TABLE(copy)->values = TABLE(self)->values;
    each_entry(self, copy_entry, copy);
    return take(&copy);
}

static void describe_pointer(struct run **text, struct column column, id pointer)
{
    OBJCRT_OWNED id description = objcrt_string_new_format(column.is_raw ? "%p" : "%@", pointer);
    text_add_description(text, description);
}

static void describe_entry(id self, id key, id value, void *text)
{
    describe_pointer(text, TABLE(self)->keys, key);
    if (is_map(self)) {
        text_add_ascii(text, " -> ");
        describe_pointer(text, TABLE(self)->values, value);
    }
    text_add_ascii(text, "\n");
}

static id table_description(id self, SEL cmd)
{
    NESTING(self, nil);
    RUN(text);
    text_add_ascii(&text, is_map(self) ? "NSMapTable {\n" : "NSHashTable {\n");
    each_entry(self, describe_entry, &text);
    text_add_ascii(&text, "}\n");
    return string_from_run(text);
}

/* Raw pointers cannot be asked whether they are equal. */
static BOOL table_is_equal(id self, SEL cmd, id other)
{
    const struct table *mine = TABLE(self), *theirs = table_of(other);
    if (!theirs || mine->keys.is_raw || theirs->keys.is_raw ||
        mine->values.holding == HELD_OPAQUELY || theirs->values.holding == HELD_OPAQUELY)
        return (BOOL)(self == other);
    return (BOOL)(is_map(self) ? dictionary_is_equal(self, cmd, other)
                               : set_is_equal(self, cmd, other));
}

static id hash_set_representation(id self, SEL cmd)
{
    OBJCRT_ITEMS(items, self);
    return objc_autorelease(objcrt_set_new(items.at, items.count));
}

static id map_dictionary_representation(id self, SEL cmd)
{
    return objc_autorelease(dictionary_copy(self, cmd, NULL));
}

static id hash_with_options(id cls, SEL cmd, NSPointerFunctionsOptions options)
{
    return objc_autorelease(
        SEND(id, objc_alloc((Class)cls), "initWithOptions:capacity:", options, 0UL));
}

static id hash_weak(id cls, SEL cmd)
{
    return hash_with_options(cls, cmd, NSPointerFunctionsWeakMemory);
}

static id map_with_options(id cls, SEL cmd, NSPointerFunctionsOptions keys,
                           NSPointerFunctionsOptions values)
{
    return objc_autorelease(SEND(id, objc_alloc((Class)cls),
                                 "initWithKeyOptions:valueOptions:capacity:", keys, values, 0UL));
}

#define DEFINE_MAP_FACTORY(function, Keys, Values)                                                 \
    static id function(id cls, SEL cmd)                                                            \
    {                                                                                              \
        return map_with_options(cls, cmd, NSPointerFunctions##Keys##Memory,                        \
                                NSPointerFunctions##Values##Memory);                               \
    }
DEFINE_MAP_FACTORY(map_strong_to_strong, Strong, Strong)
DEFINE_MAP_FACTORY(map_strong_to_weak, Strong, Weak)
DEFINE_MAP_FACTORY(map_weak_to_strong, Weak, Strong)
DEFINE_MAP_FACTORY(map_weak_to_weak, Weak, Weak)

/* clang-format off */
#define SHARED_METHODS \
    METHOD("removeAllObjects", "v@:", table_method_clear), \
    METHOD("isEqual:", "c@:@", table_is_equal, .borrows = ARG(2)), \
    METHOD("hash", "Q@:", table_method_count), \
    METHOD("description", "@@:", table_description), \
    COPY_METHOD(table_copy), \
    MUTABLE_COPY_METHOD(table_copy)
/* clang-format on */
#define SHARED_PROTOCOLS OBJCRT_PROTOCOLS(COPYING_PROTOCOL, OBJCRT_PROTOCOL_DATA(NSFastEnumeration))

OBJCRT_DEFINE_CLASS(NSHashTable, NSObject, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         SET_METHODS,
         SHARED_METHODS,
         METHOD("initWithOptions:capacity:", "@@:QQ", hash_init),
         METHOD("addObject:", "v@:@", hash_add),
         METHOD("removeObject:", "v@:@", remove_key, .borrows = ARG(2)),
         METHOD("containsObject:", "c@:@", set_contains, .borrows = ARG(2)),
         METHOD("allObjects", "@@:", set_all_objects),
         METHOD("setRepresentation", "@@:", hash_set_representation),
         METHOD("isEqualToHashTable:", "c@:@", table_is_equal, .borrows = ARG(2)),
         METHOD("isSubsetOfHashTable:", "c@:@", set_is_subset),
         METHOD("intersectsHashTable:", "c@:@", set_intersects),
         METHOD("unionHashTable:", "v@:@", set_union),
         METHOD("minusHashTable:", "v@:@", set_minus),
         METHOD("intersectHashTable:", "v@:@", set_intersect)),
     .properties = OBJCRT_PROPERTIES(
         {"count", "TQ,R"},
         {"anyObject", "T@,R,N"},
         COPY_PROPERTY("allObjects", NSArray),
         COPY_PROPERTY("setRepresentation", NSSet)),
     .protocols = SHARED_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         METHOD("hashTableWithOptions:", "@@:Q", hash_with_options),
         METHOD("weakObjectsHashTable", "@@:", hash_weak))));

OBJCRT_DEFINE_CLASS(NSMapTable, NSObject, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         DICTIONARY_METHODS,
         TABLE_DEALLOC_METHOD,
         SHARED_METHODS,
         METHOD("initWithKeyOptions:valueOptions:capacity:", "@@:QQQ", map_init),
         METHOD("setObject:forKey:", "v@:@@", map_set),
         METHOD("removeObjectForKey:", "v@:@", remove_key, .borrows = ARG(2)),
         METHOD("dictionaryRepresentation", "@@:", map_dictionary_representation)),
     .properties = OBJCRT_PROPERTIES({"count", "TQ,R"}),
     .protocols = SHARED_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         METHOD("mapTableWithKeyOptions:valueOptions:", "@@:QQ", map_with_options),
         METHOD("strongToStrongObjectsMapTable", "@@:", map_strong_to_strong),
         METHOD("strongToWeakObjectsMapTable", "@@:", map_strong_to_weak),
         METHOD("weakToStrongObjectsMapTable", "@@:", map_weak_to_strong),
         METHOD("weakToWeakObjectsMapTable", "@@:", map_weak_to_weak))));
