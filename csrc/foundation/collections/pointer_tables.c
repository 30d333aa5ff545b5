/* pointer_tables.c: NSHashTable and NSMapTable. */
#include "table_classes.h"

static id init_with_columns(id *self, SEL cmd, struct column keys, struct column values)
{
    struct table *table = TABLE(*self);
    GUARD(&table->lock);
    if (table->mutations)
        raise_in(*self, cmd, NSInvalidArgumentException, "the table is already in use");
    table->keys = keys;
    table->values = values;
    return take(self);
}

static id map_init(id self, SEL cmd, NSPointerFunctionsOptions keys,
                   NSPointerFunctionsOptions values, NSUInteger capacity)
{
    CONSUME_SELF;
    return init_with_columns(&consumed, cmd, column_with_options(self, cmd, keys),
                             column_with_options(self, cmd, values));
}

static id map_init_with_functions(id self, SEL cmd, id keys, id values, NSUInteger capacity)
{
    CONSUME_SELF;
    return init_with_columns(&consumed, cmd, column_with_functions(self, cmd, keys),
                             column_with_functions(self, cmd, values));
}

static id hash_init(id self, SEL cmd, NSPointerFunctionsOptions options, NSUInteger capacity)
{
    return map_init(self, cmd, options, NSPointerFunctionsStrongMemory, capacity);
}

static id hash_init_with_functions(id self, SEL cmd, id functions, NSUInteger capacity)
{
    CONSUME_SELF;
    return init_with_columns(&consumed, cmd, column_with_functions(self, cmd, functions),
                             (struct column){0});
}

static id key_functions(id self, SEL cmd)
{
    return column_functions(&TABLE(self)->keys);
}

static id value_functions(id self, SEL cmd)
{
    return column_functions(&TABLE(self)->values);
}

static void weaken(struct column *column)
{
    if (column->holding == HELD_OPAQUELY && !column->callbacks)
        *column = (struct column){.holding = HELD_WEAKLY, .by_address = column->by_address};
}

/* A host passes only objects and must never meet a dangling one, so in a table that it is the first
 * to fill, opaque memory is weak. */
static void put(id self, SEL cmd, id key, id value)
{
    struct table *table = TABLE(self);
    if (guards_unretained(self)) {
        GUARD(&table->lock);
        if (!table->entries) {
            column_require_fit_for_host(&table->keys, self, cmd);
            column_require_fit_for_host(&table->values, self, cmd);
            weaken(&table->keys);
            weaken(&table->values);
        }
    }
    table_put(table, key, value);
}

static void hash_add(id self, SEL cmd, id object)
{
    if (object)
        put(self, cmd, object, nil);
}

static void remove_key(id self, SEL cmd, id key)
{
    if (key)
        table_remove(TABLE(self), key);
}

static void map_set(id self, SEL cmd, id object, id key)
{
    if (key && object)
        put(self, cmd, key, object);
}

static bool is_map(id self)
{
    return objcrt_family_of(self) == OBJCRT_FAMILY_MAP_TABLE;
}

static id table_copy(id self, SEL cmd, NSZone *zone)
{
    OBJCRT_OWNED id copy =
        instance_new(is_map(self) ? OBJCRT_CLASS(NSMapTable) : OBJCRT_CLASS(NSHashTable), 0);
    table_copy_into(TABLE(copy), TABLE(self));
    return take(&copy);
}

static id table_describe(id self, SEL cmd)
{
    return table_description(self, is_map(self) ? "NSMapTable" : "NSHashTable", is_map(self));
}

static BOOL table_is_equal(id self, SEL cmd, id other)
{
    return objcrt_family_of(other) == objcrt_family_of(self) &&
           tables_are_equal(TABLE(self), TABLE(other), is_map(self));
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
    METHOD("description", "@@:", table_describe), \
    COPY_METHOD(table_copy), \
    MUTABLE_COPY_METHOD(table_copy)
/* clang-format on */
#define SHARED_PROTOCOLS OBJCRT_PROTOCOLS(COPYING_PROTOCOL, OBJCRT_PROTOCOL_DATA(NSFastEnumeration))

OBJCRT_DEFINE_CLASS(NSHashTable, NSObject, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         SET_METHODS,
         SHARED_METHODS,
         METHOD("initWithOptions:capacity:", "@@:QQ", hash_init),
         METHOD("initWithPointerFunctions:capacity:", "@@:@Q", hash_init_with_functions),
         METHOD("pointerFunctions", "@@:", key_functions),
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
         COPY_PROPERTY("pointerFunctions", NSPointerFunctions),
         COPY_PROPERTY("setRepresentation", NSSet)),
     .protocols = SHARED_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         METHOD("hashTableWithOptions:", "@@:Q", hash_with_options),
         METHOD("hashTableWithWeakObjects", "@@:", hash_weak),
         METHOD("weakObjectsHashTable", "@@:", hash_weak))));

OBJCRT_DEFINE_CLASS(NSMapTable, NSObject, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         DICTIONARY_METHODS,
         TABLE_DEALLOC_METHOD,
         SHARED_METHODS,
         METHOD("initWithKeyOptions:valueOptions:capacity:", "@@:QQQ", map_init),
         METHOD("initWithKeyPointerFunctions:valuePointerFunctions:capacity:", "@@:@@Q", map_init_with_functions),
         METHOD("keyPointerFunctions", "@@:", key_functions),
         METHOD("valuePointerFunctions", "@@:", value_functions),
         METHOD("setObject:forKey:", "v@:@@", map_set),
         METHOD("removeObjectForKey:", "v@:@", remove_key, .borrows = ARG(2)),
         METHOD("dictionaryRepresentation", "@@:", map_dictionary_representation)),
     .properties = OBJCRT_PROPERTIES(
         {"count", "TQ,R"},
         COPY_PROPERTY("keyPointerFunctions", NSPointerFunctions),
         COPY_PROPERTY("valuePointerFunctions", NSPointerFunctions)),
     .protocols = SHARED_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         METHOD("mapTableWithKeyOptions:valueOptions:", "@@:QQ", map_with_options),
         METHOD("mapTableWithStrongToStrongObjects", "@@:", map_strong_to_strong),
         METHOD("mapTableWithStrongToWeakObjects", "@@:", map_strong_to_weak),
         METHOD("mapTableWithWeakToStrongObjects", "@@:", map_weak_to_strong),
         METHOD("mapTableWithWeakToWeakObjects", "@@:", map_weak_to_weak),
         METHOD("strongToStrongObjectsMapTable", "@@:", map_strong_to_strong),
         METHOD("strongToWeakObjectsMapTable", "@@:", map_strong_to_weak),
         METHOD("weakToStrongObjectsMapTable", "@@:", map_weak_to_strong),
         METHOD("weakToWeakObjectsMapTable", "@@:", map_weak_to_weak))));
