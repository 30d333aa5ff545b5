/* ordered_set.c: NSOrderedSet and NSMutableOrderedSet, in terms of their primitives. What they
 * share with arrays is in sequence.c and mutable_sequence.c. */
#include "ordered_set.h"

#include "calling/hosted.h"

OBJCRT_DECLARE_CLASS(__NSPlaceholderOrderedSet);

static id ordered_init_with_objects(id self, SEL cmd, const id *objects, NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    OBJCRT_OWNED id set = objcrt_ordered_set_new(objects, count);
    return replace_receiver(self, cmd, set);
}

static id ordered_init_with_object(id self, SEL cmd, id object)
{
    return SEND(id, self, "initWithObjects:count:", &object, 1UL);
}

/* Defines the initializers and factories that take a collection of one family. */
#define DEFINE_SOURCE(name, FAMILY)                                                                \
    static id init_with_##name##_copying(id self, SEL cmd, id source, BOOL copies)                 \
    {                                                                                              \
        return init_with_members(self, cmd, source, OBJCRT_FAMILY_##FAMILY, copies);               \
    }                                                                                              \
    static id init_with_##name(id self, SEL cmd, id source)                                        \
    {                                                                                              \
        return init_with_##name##_copying(self, cmd, source, NO);                                  \
    }                                                                                              \
    static id with_##name(id cls, SEL cmd, id source)                                              \
    {                                                                                              \
        return objc_autorelease(init_with_##name(objc_alloc((Class)cls), cmd, source));            \
    }
DEFINE_SOURCE(array, ARRAY)
DEFINE_SOURCE(set, SET)
DEFINE_SOURCE(ordered_set, ORDERED_SET)

static id with_set_copying(id cls, SEL cmd, id set, BOOL copies)
{
    return objc_autorelease(init_with_set_copying(objc_alloc((Class)cls), cmd, set, copies));
}

static id init_with_array_part(id self, SEL cmd, id array, NSRange range, BOOL copies)
{
    CONSUME_SELF;
    ITEMS_OF(items, array, ARRAY);
    require_range(self, cmd, range, items.count);
    OBJCRT_OWNED id part =
        objcrt_array_new(range.length ? items.at + range.location : NULL, range.length);
    return init_with_array_copying(take(&consumed), cmd, part, copies);
}

static id init_with_ordered_part(id self, SEL cmd, id other, NSRange range, BOOL copies)
{
    CONSUME_SELF;
    if (other)
        require_family(self, cmd, other, OBJCRT_FAMILY_ORDERED_SET);
    id array = SEND(id, other, "array");
    return init_with_array_part(take(&consumed), cmd, array, range, copies);
}

static id with_array_part(id cls, SEL cmd, id array, NSRange range, BOOL copies)
{
    return objc_autorelease(
        init_with_array_part(objc_alloc((Class)cls), cmd, array, range, copies));
}

static id with_ordered_part(id cls, SEL cmd, id other, NSRange range, BOOL copies)
{
    return objc_autorelease(
        init_with_ordered_part(objc_alloc((Class)cls), cmd, other, range, copies));
}

DEFINE_CLUSTER_ALLOC(ordered_alloc, NSOrderedSet, __NSPlaceholderOrderedSet)
DEFINE_FACTORY(ordered_empty, "init")
DEFINE_FACTORY(ordered_with_objects, "initWithObjects:count:")

static BOOL ordered_contains(id self, SEL cmd, id object)
{
    return object && SEND(NSUInteger, self, "indexOfObject:", object) != (NSUInteger)NSNotFound;
}

static BOOL ordered_intersects(id self, SEL cmd, id other)
{
    return collections_intersect(self, cmd, other, OBJCRT_FAMILY_ORDERED_SET);
}

static BOOL ordered_intersects_set(id self, SEL cmd, id other)
{
    return collections_intersect(self, cmd, other, OBJCRT_FAMILY_SET);
}

static BOOL ordered_is_subset(id self, SEL cmd, id other)
{
    return collection_is_subset(self, cmd, other, OBJCRT_FAMILY_ORDERED_SET);
}

static BOOL ordered_is_subset_of_set(id self, SEL cmd, id other)
{
    return collection_is_subset(self, cmd, other, OBJCRT_FAMILY_SET);
}

static id ordered_reversed(id self, SEL cmd)
{
    OBJCRT_ITEMS(items, self);
    FREED id *reversed = allocate(items.count, sizeof(id));
    for (size_t i = 0; i < items.count; i++)
        reversed[i] = items.at[items.count - 1 - i];
    return objc_autorelease(objcrt_ordered_set_new(reversed, items.count));
}

static id facade_for(id self, Class cls)
{
    require_keepable(self);
    struct facade *facade = (void *)objc_autorelease(instance_new(cls, 0));
    facade->ordered_set = objc_retain(self);
    return (id)facade;
}

static id ordered_array(id self, SEL cmd)
{
    return facade_for(self, OBJCRT_CLASS(__NSOrderedSetArrayProxy));
}

static id ordered_set(id self, SEL cmd)
{
    return facade_for(self, OBJCRT_CLASS(__NSOrderedSetSetProxy));
}

static id ordered_copy(id self, SEL cmd, NSZone *zone)
{
    OBJCRT_ITEMS(items, self);
    return objcrt_ordered_set_new(items.at, items.count);
}

static id ordered_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return init_with_ordered_set(objc_alloc(OBJCRT_CLASS(NSMutableOrderedSet)), cmd, self);
}

OBJCRT_DEFINE_CLASS(NSOrderedSet, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", abstract_method),
         METHOD("objectAtIndex:", "@@:Q", abstract_method),
         METHOD("indexOfObject:", "Q@:@", abstract_method, .borrows = ARG(2)),
         METHOD("initWithObjects:count:", "@@:r^@Q", ordered_init_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("initWithObjects:", "@@:@", collection_init_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("initWithObject:", "@@:@", ordered_init_with_object),
         METHOD("initWithArray:", "@@:@", init_with_array),
         METHOD("initWithArray:copyItems:", "@@:@c", init_with_array_copying),
         METHOD("initWithArray:range:copyItems:", "@@:@" RANGE_TYPE "c", init_with_array_part),
         METHOD("initWithOrderedSet:", "@@:@", init_with_ordered_set),
         METHOD("initWithOrderedSet:copyItems:", "@@:@c", init_with_ordered_set_copying),
         METHOD("initWithOrderedSet:range:copyItems:", "@@:@" RANGE_TYPE "c", init_with_ordered_part),
         METHOD("initWithSet:", "@@:@", init_with_set),
         METHOD("initWithSet:copyItems:", "@@:@c", init_with_set_copying),
         METHOD("containsObject:", "c@:@", ordered_contains, .borrows = ARG(2)),
         METHOD("isEqualToOrderedSet:", "c@:@", sequence_is_equal, .borrows = ARG(2)),
         METHOD("intersectsOrderedSet:", "c@:@", ordered_intersects),
         METHOD("intersectsSet:", "c@:@", ordered_intersects_set),
         METHOD("isSubsetOfOrderedSet:", "c@:@", ordered_is_subset),
         METHOD("isSubsetOfSet:", "c@:@", ordered_is_subset_of_set),
         METHOD("reversedOrderedSet", "@@:", ordered_reversed),
         METHOD("array", "@@:", ordered_array),
         METHOD("set", "@@:", ordered_set),
         METHOD("hash", "Q@:", collection_hash),
         COPY_METHOD(ordered_copy),
         MUTABLE_COPY_METHOD(ordered_mutable_copy)),
     .properties = OBJCRT_PROPERTIES(
         {"count", "TQ,R"},
         {"firstObject", "T@,R,N"},
         {"lastObject", "T@,R,N"},
         {"array", "T@\"NSArray\",R"},
         {"set", "T@\"NSSet\",R"},
         COPY_PROPERTY("reversedOrderedSet", NSOrderedSet)),
     .protocols = COLLECTION_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(ordered_alloc),
         METHOD("orderedSet", "@@:", ordered_empty),
         METHOD("orderedSetWithObject:", "@@:@", collection_with_object),
         METHOD("orderedSetWithObjects:", "@@:@", collection_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("orderedSetWithObjects:count:", "@@:r^@Q", ordered_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("orderedSetWithArray:", "@@:@", with_array),
         METHOD("orderedSetWithArray:range:copyItems:", "@@:@" RANGE_TYPE "c", with_array_part),
         METHOD("orderedSetWithOrderedSet:", "@@:@", with_ordered_set),
         METHOD("orderedSetWithOrderedSet:range:copyItems:", "@@:@" RANGE_TYPE "c", with_ordered_part),
         METHOD("orderedSetWithSet:", "@@:@", with_set),
         METHOD("orderedSetWithSet:copyItems:", "@@:@c", with_set_copying))));

static id placeholder_init(id self, SEL cmd)
{
    return ordered_init_with_objects(self, cmd, NULL, 0);
}

OBJCRT_DEFINE_CLASS(__NSPlaceholderOrderedSet, NSOrderedSet, sizeof(Class),
    (.methods = OBJCRT_METHODS(METHOD("init", "@@:", placeholder_init))),
    ());

/* Mutable ordered sets. */

static void mutable_replace_range(id self, SEL cmd, NSRange range, const id *objects,
                                  NSUInteger count)
{
    require_objects(self, cmd, objects, count);
    sequence_replace(self, cmd, range, objects, count);
}

static void mutable_add_objects(id self, SEL cmd, const id *objects, NSUInteger count)
{
    mutable_replace_range(self, cmd, NSMakeRange(count_of(self), 0), objects, count);
}

static void mutable_remove(id self, SEL cmd, id object)
{
    NSUInteger index = object ? SEND(NSUInteger, self, "indexOfObject:", object) : NSNotFound;
    if (index != NSNotFound)
        SEND(void, self, "removeObjectAtIndex:", index);
}

static void mutable_exchange(id self, SEL cmd, NSUInteger first, NSUInteger second)
{
    NSUInteger low = MIN(first, second), high = MAX(first, second);
    OBJCRT_OWNED id later = objc_retain(SEND(id, self, "objectAtIndex:", high));
    OBJCRT_OWNED id earlier = objc_retain(SEND(id, self, "objectAtIndex:", low));
    if (low == high)
        return;
    SEND(void, self, "removeObjectAtIndex:", high);
    SEND(void, self, "replaceObjectAtIndex:withObject:", low, later);
    SEND(void, self, "insertObject:atIndex:", earlier, high);
}

static void mutable_move(id self, SEL cmd, id indexes, NSUInteger destination)
{
    OBJCRT_ITEMS(moved, SEND(id, self, "objectsAtIndexes:", indexes));
    if (destination > count_of(self) - moved.count)
        raise_bad_index(self, cmd, destination, count_of(self) - moved.count);
    SEND(void, self, "removeObjectsAtIndexes:", indexes);
    sequence_replace(self, cmd, NSMakeRange(destination, 0), moved.at, moved.count);
}

static bool set_lacks_member(id set, id member)
{
    return !set_has_member(set, member);
}

/* Defines the operations whose argument is of one family. */
#define DEFINE_OPERATIONS(name, FAMILY)                                                            \
    static void union_##name(id self, SEL cmd, id other)                                           \
    {                                                                                              \
        ITEMS_OF(items, other, FAMILY);                                                            \
        mutable_add_objects(self, cmd, items.at, items.count);                                     \
    }                                                                                              \
    static void minus_##name(id self, SEL cmd, id other)                                           \
    {                                                                                              \
        ITEMS_OF(items, other, FAMILY);                                                            \
        OBJCRT_OWNED id array = objcrt_array_new(items.at, items.count);                           \
        SEND(void, self, "removeObjectsInArray:", array);                                          \
    }                                                                                              \
    static void intersect_##name(id self, SEL cmd, id other)                                       \
    {                                                                                              \
        if (other)                                                                                 \
            require_family(self, cmd, other, OBJCRT_FAMILY_##FAMILY);                              \
        sequence_remove_matches(self, cmd, WHOLE_SEQUENCE, set_lacks_member, other);               \
    }
DEFINE_OPERATIONS(set, SET)
DEFINE_OPERATIONS(ordered_set, ORDERED_SET)

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableOrderedSet, __NSOrderedSetM)
DEFINE_FACTORY(mutable_with_capacity, "initWithCapacity:")

OBJCRT_DEFINE_CLASS(NSMutableOrderedSet, NSOrderedSet, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("insertObject:atIndex:", "v@:@Q", abstract_method),
         METHOD("removeObjectAtIndex:", "v@:Q", abstract_method),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", abstract_method),
         METHOD("initWithCapacity:", "@@:Q", method_self, .leaf = true),
         METHOD("initWithObjects:count:", "@@:r^@Q", set_init_by_adding, .buffer = {2, LENGTH_IN(3)}),
         METHOD("addObjects:count:", "v@:r^@Q", mutable_add_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("replaceObjectsInRange:withObjects:count:", "v@:" RANGE_TYPE "r^@Q", mutable_replace_range, .buffer = {3, LENGTH_IN(4)}),
         METHOD("removeObject:", "v@:@", mutable_remove, .borrows = ARG(2)),
         METHOD("exchangeObjectAtIndex:withObjectAtIndex:", "v@:QQ", mutable_exchange),
         METHOD("moveObjectsAtIndexes:toIndex:", "v@:@Q", mutable_move),
         METHOD("unionSet:", "v@:@", union_set),
         METHOD("minusSet:", "v@:@", minus_set),
         METHOD("intersectSet:", "v@:@", intersect_set),
         METHOD("unionOrderedSet:", "v@:@", union_ordered_set),
         METHOD("minusOrderedSet:", "v@:@", minus_ordered_set),
         METHOD("intersectOrderedSet:", "v@:@", intersect_ordered_set))),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc),
         METHOD("orderedSetWithCapacity:", "@@:Q", mutable_with_capacity))));

/* Facades. */

static id shown_by(id facade)
{
    return ((struct facade *)facade)->ordered_set;
}

static NSUInteger facade_count(id self, SEL cmd)
{
    return count_of(shown_by(self));
}

static id facade_member_at(id self, SEL cmd, NSUInteger index)
{
    id member = sequence_copy_member(shown_by(self), index);
    if (!member)
        raise_bad_index(self, cmd, index, facade_count(self, cmd));
    return objc_autorelease(member);
}

static NSUInteger facade_index(id self, SEL cmd, id object)
{
    return shown_by(self) && object ? SEND(NSUInteger, shown_by(self), "indexOfObject:", object)
                                    : NSNotFound;
}

static id facade_member(id self, SEL cmd, id object)
{
    return objc_autorelease(sequence_copy_member(shown_by(self), facade_index(self, cmd, object)));
}

static id facade_enumerator(id self, SEL cmd)
{
    return array_enumerator(shown_by(self), false);
}

static void facade_dealloc(id self, SEL cmd)
{
    objc_release(shown_by(self));
    instance_finish(self);
}

OBJCRT_DEFINE_CLASS(__NSOrderedSetArrayProxy, NSArray, sizeof(struct facade),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", facade_count),
         METHOD("objectAtIndex:", "@@:Q", facade_member_at),
         METHOD("indexOfObject:", "Q@:@", facade_index, .borrows = ARG(2)),
         METHOD("containsObject:", "c@:@", ordered_contains, .borrows = ARG(2)),
         METHOD("dealloc", "v@:", facade_dealloc))),
    ());

OBJCRT_DEFINE_CLASS(__NSOrderedSetSetProxy, NSSet, sizeof(struct facade),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", facade_count),
         METHOD("member:", "@@:@", facade_member, .borrows = ARG(2)),
         METHOD("objectEnumerator", "@@:", facade_enumerator),
         METHOD("dealloc", "v@:", facade_dealloc))),
    ());
