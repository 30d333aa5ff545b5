/* set.c: NSSet, in terms of its primitives, and its immutable concrete class. */
#include "foundation/support/comparisons.h"
#include "sequence.h"
#include "table_classes.h"

#define TEST_TYPE "@?<c@?@^c>"
#define VISITOR_TYPE "@?<v@?@^c>"

OBJCRT_DECLARE_CLASS(__NSPlaceholderSet);

id objcrt_set_new(const id *objects, size_t count)
{
    require_objects(nil, NULL, objects, count);
    OBJCRT_OWNED id set =
        instance_new(count == 1 ? OBJCRT_CLASS(__NSSingleObjectSetI) : OBJCRT_CLASS(__NSSetI), 0);
    TABLE(set)->is_frozen = true;
    table_reserve(TABLE(set), count);
    for (size_t i = 0; i < count; i++) {
        OBJCRT_OWNED id member = retain_member(objects[i]);
        table_adopt(TABLE(set), &member, &(id){nil});
    }
    table_trim(TABLE(set)); /* most may have been duplicates */
    return take(&set);
}

static id set_init_with_objects(id self, SEL cmd, const id *objects, NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    OBJCRT_OWNED id set = objcrt_set_new(objects, count);
    return replace_receiver(self, cmd, set);
}

static id set_init_with_array(id self, SEL cmd, id array)
{
    return init_with_members(self, cmd, array, OBJCRT_FAMILY_ARRAY, false);
}

static id set_init_copying(id self, SEL cmd, id other, BOOL copies)
{
    return init_with_members(self, cmd, other, OBJCRT_FAMILY_SET, copies);
}

static id set_init_with_set(id self, SEL cmd, id other)
{
    return set_init_copying(self, cmd, other, NO);
}

DEFINE_CLUSTER_ALLOC(set_alloc, NSSet, __NSPlaceholderSet)
DEFINE_FACTORY(set_empty, "init")
DEFINE_FACTORY(set_with_objects, "initWithObjects:count:")
DEFINE_FACTORY(set_with_array, "initWithArray:")
DEFINE_FACTORY(set_with_set, "initWithSet:")

BOOL set_contains(id self, SEL cmd, id object)
{
    struct table *table = table_of(self);
    if (!table)
        return (BOOL)(SEND(id, self, "member:", object) != nil);
    return object && table_contains(table, object);
}

id set_all_objects(id self, SEL cmd)
{
    OBJCRT_ITEMS(items, self);
    return objc_autorelease(objcrt_array_new(items.at, items.count));
}

static id set_any_object(id self, SEL cmd)
{
    return SEND(id, enumerator_from(self, OBJCRT_SEL("objectEnumerator")), "nextObject");
}

/* Whether any member of the one is in the other, or else whether any is not. */
static bool has_member(id set, id other, bool is_in_other)
{
    NESTING(set, other);
    OBJCRT_ITEMS(items, set);
    for (size_t i = 0; i < items.count; i++) {
        if (set_has_member(other, items.at[i]) == is_in_other)
            return true;
    }
    return false;
}

static bool compares_by_value(id set)
{
    const struct table *table = table_of(set);
    return !table || !(table->keys.by_address || table->keys.callbacks);
}

/* Whether the other is the smaller, and the two agree on what is equal. */
static bool is_plainly_smaller(id self, SEL cmd, id other, objcrt_family family)
{
    if (!other)
        return false;
    require_family(self, cmd, other, family);
    bool agree = table_of(self) && table_of(other)
                     ? TABLE(self)->keys.by_address == TABLE(other)->keys.by_address &&
                           TABLE(self)->keys.callbacks == TABLE(other)->keys.callbacks
                     : compares_by_value(self) && compares_by_value(other);
    return agree && count_of(other) < count_of(self);
}

BOOL collection_is_subset(id self, SEL cmd, id other, objcrt_family family)
{
    /* A weak table's count may still include the dead. */
    bool is_exact = !table_of(self) || !table_is_weak(TABLE(self));
    return !(is_plainly_smaller(self, cmd, other, family) && is_exact) &&
           !has_member(self, other, false);
}

BOOL collections_intersect(id self, SEL cmd, id other, objcrt_family family)
{
    return is_plainly_smaller(self, cmd, other, family) ? has_member(other, self, true)
                                                        : has_member(self, other, true);
}

BOOL set_is_subset(id self, SEL cmd, id other)
{
    return collection_is_subset(self, cmd, other, objcrt_family_of(self));
}

BOOL set_intersects(id self, SEL cmd, id other)
{
    return collections_intersect(self, cmd, other, objcrt_family_of(self));
}

static BOOL has_same_members(id self, SEL cmd, id other)
{
    return (BOOL)(self == other ||
                  (is_in_family(other, objcrt_family_of(self)) &&
                   SEND(NSUInteger, self, "count") == SEND(NSUInteger, other, "count") &&
                   set_is_subset(self, cmd, other)));
}

BOOL set_is_equal(id self, SEL cmd, id other)
{
    return compare_containers(self, cmd, other, has_same_members);
}

/* If the block is a test, `passed` gets the members that pass. As on Apple, it may change the set.
 * It is not given members that were added or removed meanwhile. */
static void walk(id self, SEL cmd, id block, struct vector **passed)
{
    IMP function = block_function(self, cmd, block);
    struct watch watch = watch_start(self);
    OBJCRT_ITEMS(items, self);
    BOOL stop = NO;
    for (size_t i = 0; i < items.count && !stop; i++) {
        if (watch_has_fired(&watch) && !set_contains(self, cmd, items.at[i]))
            continue;
        if (!passed)
            OBJCRT_CAST(void (*)(id, id, BOOL *), function)(block, items.at[i], &stop);
        else if (OBJCRT_CAST(BOOL(*)(id, id, BOOL *), function)(block, items.at[i], &stop))
            list_add(passed, items.at[i]);
    }
}

static id set_passing(id self, SEL cmd, id test)
{
    LIST(passed);
    walk(self, cmd, test, &passed);
    return objc_autorelease(objcrt_set_new(list_objects(passed), vector_count(passed)));
}

static id set_passing_with_options(id self, SEL cmd, NSEnumerationOptions options, id test)
{
    return set_passing(self, cmd, test);
}

static void set_visit(id self, SEL cmd, id block)
{
    walk(self, cmd, block, NULL);
}

static void set_visit_with_options(id self, SEL cmd, NSEnumerationOptions options, id block)
{
    walk(self, cmd, block, NULL);
}

static NSUInteger set_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                     NSUInteger capacity)
{
    return enumerate_through(self, cmd, OBJCRT_SEL("objectEnumerator"), state, buffer, capacity);
}

static id set_copy(id self, SEL cmd, NSZone *zone)
{
    id copy = table_object_clone(self, OBJCRT_CLASS(__NSSetI), true);
    if (copy)
        return copy;
    OBJCRT_ITEMS(items, self);
    return objcrt_set_new(items.at, items.count);
}

static id set_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return table_object_clone(self, OBJCRT_CLASS(__NSSetM), false)
               ?: set_init_with_set(objc_alloc(OBJCRT_CLASS(NSMutableSet)), cmd, self);
}

OBJCRT_DEFINE_CLASS(NSSet, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", abstract_method),
         METHOD("member:", "@@:@", abstract_method, .borrows = ARG(2)),
         METHOD("objectEnumerator", "@@:", abstract_method),
         METHOD("initWithObjects:count:", "@@:r^@Q", set_init_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("initWithObjects:", "@@:@", collection_init_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("initWithArray:", "@@:@", set_init_with_array),
         METHOD("initWithSet:", "@@:@", set_init_with_set),
         METHOD("initWithSet:copyItems:", "@@:@c", set_init_copying),
         METHOD("allObjects", "@@:", set_all_objects),
         METHOD("anyObject", "@@:", set_any_object),
         METHOD("containsObject:", "c@:@", set_contains, .borrows = ARG(2)),
         METHOD("isSubsetOfSet:", "c@:@", set_is_subset),
         METHOD("intersectsSet:", "c@:@", set_intersects),
         METHOD("setByAddingObject:", "@@:@", collection_adding),
         METHOD("setByAddingObjectsFromSet:", "@@:@", collection_adding_set),
         METHOD("setByAddingObjectsFromArray:", "@@:@", collection_adding_array),
         METHOD("objectsPassingTest:", "@@:" TEST_TYPE, set_passing),
         METHOD("objectsWithOptions:passingTest:", "@@:Q" TEST_TYPE, set_passing_with_options),
         METHOD("enumerateObjectsUsingBlock:", "v@:" VISITOR_TYPE, set_visit),
         METHOD("enumerateObjectsWithOptions:usingBlock:", "v@:Q" VISITOR_TYPE, set_visit_with_options),
         METHOD("makeObjectsPerformSelector:", "v@::", collection_perform),
         METHOD("makeObjectsPerformSelector:withObject:", "v@::@", collection_perform_with),
         METHOD("isEqual:", "c@:@", set_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToSet:", "c@:@", set_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", collection_hash),
         FAST_ENUMERATION_METHOD(set_fast_enumerate),
         COPY_METHOD(set_copy),
         MUTABLE_COPY_METHOD(set_mutable_copy)),
     .properties = OBJCRT_PROPERTIES({"count", "TQ,R"}, COPY_PROPERTY("allObjects", NSArray)),
     .protocols = COLLECTION_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(set_alloc),
         METHOD("set", "@@:", set_empty),
         METHOD("setWithObject:", "@@:@", collection_with_object),
         METHOD("setWithObjects:", "@@:@", collection_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("setWithObjects:count:", "@@:r^@Q", set_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("setWithArray:", "@@:@", set_with_array),
         METHOD("setWithSet:", "@@:@", set_with_set))));

#define FILLED_METHODS OBJCRT_METHODS(SET_METHODS, COPY_METHOD(method_retained_self))

OBJCRT_DEFINE_CLASS(__NSSetI, NSSet, sizeof(struct table_object), (.methods = FILLED_METHODS), ());
OBJCRT_DEFINE_CLASS(__NSSingleObjectSetI, NSSet, sizeof(struct table_object), (.methods = FILLED_METHODS), ());

static id placeholder_init(id self, SEL cmd)
{
    return set_init_with_objects(self, cmd, NULL, 0);
}

OBJCRT_DEFINE_CLASS(__NSPlaceholderSet, NSSet, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", placeholder_init))),
    ());
