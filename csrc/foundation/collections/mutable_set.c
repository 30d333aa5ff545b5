/* mutable_set.c: NSMutableSet, its concrete class, and NSCountedSet. */
#include "foundation/strings/text.h"
#include "foundation/support/comparisons.h"
#include "table_classes.h"

static void add_all(id self, const id *objects, size_t count)
{
    for (size_t i = 0; i < count; i++)
        SEND(void, self, "addObject:", objects[i]);
}

id set_init_by_adding(id self, SEL cmd, const id *objects, NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    consumed = SEND(id, take(&consumed), "initWithCapacity:", count);
    add_all(consumed, objects, count);
    return take(&consumed);
}

#define ITEMS_OF_KIN(name, other)                                                                  \
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items name = {0};                                    \
    items_open_argument(&name, other, objcrt_family_of(self), self, cmd)

void set_union(id self, SEL cmd, id other)
{
    ITEMS_OF_KIN(items, other);
    add_all(self, items.at, items.count);
}

void set_minus(id self, SEL cmd, id other)
{
    ITEMS_OF_KIN(items, other);
    for (size_t i = 0; i < items.count; i++)
        SEND(void, self, "removeObject:", items.at[i]);
}

void set_intersect(id self, SEL cmd, id other)
{
    if (other)
        require_family(self, cmd, other, objcrt_family_of(self));
    struct table *table = table_of(self);
    OBJCRT_ITEMS(items, self);
    for (size_t i = 0; i < items.count; i++) {
        if (SEND(BOOL, other, "containsObject:", items.at[i]))
            continue;
        if (table) /* in a counted set, however often it was added */
            table_remove(table_to_change(self, cmd), items.at[i]);
        else
            SEND(void, self, "removeObject:", items.at[i]);
    }
}

static void mutable_set_set(id self, SEL cmd, id other)
{
    ITEMS_OF(items, other, SET);
    SEND(void, self, "removeAllObjects");
    add_all(self, items.at, items.count);
}

static void mutable_add_array(id self, SEL cmd, id array)
{
    ITEMS_OF(items, array, ARRAY);
    add_all(self, items.at, items.count);
}

static void mutable_remove_all(id self, SEL cmd)
{
    set_intersect(self, cmd, nil);
}

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableSet, __NSSetM)
DEFINE_FACTORY(mutable_with_capacity, "initWithCapacity:")

OBJCRT_DEFINE_CLASS(NSMutableSet, NSSet, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("addObject:", "v@:@", abstract_method),
         METHOD("removeObject:", "v@:@", abstract_method, .borrows = ARG(2)),
         METHOD("initWithCapacity:", "@@:Q", method_self, .leaf = true),
         METHOD("initWithObjects:count:", "@@:r^@Q", set_init_by_adding, .buffer = {2, LENGTH_IN(3)}),
         METHOD("setSet:", "v@:@", mutable_set_set),
         METHOD("addObjectsFromArray:", "v@:@", mutable_add_array),
         METHOD("unionSet:", "v@:@", set_union),
         METHOD("minusSet:", "v@:@", set_minus),
         METHOD("intersectSet:", "v@:@", set_intersect),
         METHOD("removeAllObjects", "v@:", mutable_remove_all))),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc),
         METHOD("setWithCapacity:", "@@:Q", mutable_with_capacity))));

void set_method_add(id self, SEL cmd, id object)
{
    require_pointer(self, cmd, object, "object");
    table_to_change(self, cmd);
    set_put(self, object);
}

void set_method_remove(id self, SEL cmd, id object)
{
    require_pointer(self, cmd, object, "object");
    table_remove(table_to_change(self, cmd), object);
}

OBJCRT_DEFINE_CLASS(__NSSetM, NSMutableSet, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         SET_METHODS,
         METHOD("addObject:", "v@:@", set_method_add),
         METHOD("removeObject:", "v@:@", set_method_remove, .borrows = ARG(2)),
         METHOD("removeAllObjects", "v@:", table_method_clear))),
    ());

static void counted_add(id self, SEL cmd, id object)
{
    require_pointer(self, cmd, object, "object");
    table_tally(TABLE(self), object, 1);
}

static void counted_remove(id self, SEL cmd, id object)
{
    require_pointer(self, cmd, object, "object");
    table_tally(TABLE(self), object, -1);
}

static NSUInteger counted_count(id self, SEL cmd, id object)
{
    return (NSUInteger)table_copy_value(TABLE(self), object);
}

/* Another counted set must have the same counts too. */
static BOOL has_same_counts(id self, SEL cmd, id other)
{
    if (!set_is_equal(self, cmd, other))
        return NO;
    OBJCRT_ITEMS(items, self);
    for (size_t i = 0; is_instance_of(other, OBJCRT_CLASS(NSCountedSet)) && i < items.count; i++) {
        if (counted_count(self, cmd, items.at[i]) != counted_count(other, cmd, items.at[i]))
            return NO;
    }
    return YES;
}

static BOOL counted_is_equal(id self, SEL cmd, id other)
{
    return compare_containers(self, cmd, other, has_same_counts);
}

static id counted_description(id self, SEL cmd)
{
    NESTING(self, nil);
    OBJCRT_ITEMS(items, self);
    VECTOR(text);
    for (size_t i = 0; i < items.count; i++) {
        OBJCRT_OWNED id part = objcrt_string_new_format("%s%@ [%lu]", i ? ", " : "", items.at[i],
                                                        counted_count(self, cmd, items.at[i]));
        text_add_description(&text, part);
    }
    return objc_autorelease(objcrt_string_new_format("<%s: %p> (%@)", object_getClassName(self),
                                                     self, string_from_vector(text)));
}

static id counted_copy(id self, SEL cmd, NSZone *zone)
{
    OBJCRT_OWNED id copy = instance_new(OBJCRT_CLASS(NSCountedSet), 0);
    OBJCRT_ITEMS(items, self);
    for (size_t i = 0; i < items.count; i++)
        table_tally(TABLE(copy), items.at[i], (intptr_t)counted_count(self, cmd, items.at[i]));
    return take(&copy);
}

OBJCRT_DEFINE_CLASS(NSCountedSet, NSMutableSet, sizeof(struct table_object),
    (.methods = OBJCRT_METHODS(
         SET_METHODS,
         METHOD("addObject:", "v@:@", counted_add),
         METHOD("removeObject:", "v@:@", counted_remove, .borrows = ARG(2)),
         METHOD("removeAllObjects", "v@:", table_method_clear),
         METHOD("isEqual:", "c@:@", counted_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToSet:", "c@:@", counted_is_equal, .borrows = ARG(2)),
         METHOD("description", "@@:", counted_description),
         METHOD("countForObject:", "Q@:@", counted_count, .borrows = ARG(2)),
         COPY_METHOD(counted_copy),
         MUTABLE_COPY_METHOD(counted_copy))),
    ());
