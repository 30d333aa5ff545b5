/* mutable_array.c: NSMutableArray, in terms of its primitives. See also mutable_sequence.c. */
#include "array.h"

static id mutable_init_with_objects(id self, SEL cmd, const id *objects, NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    consumed = SEND(id, take(&consumed), "initWithCapacity:", count);
    if (consumed)
        sequence_replace(consumed, cmd, NSMakeRange(0, count_of(consumed)), objects, count);
    return take(&consumed);
}

static void mutable_remove_last(id self, SEL cmd)
{
    NSUInteger count = count_of(self);
    if (count)
        SEND(void, self, "removeObjectAtIndex:", count - 1);
}

static void mutable_replace(id self, SEL cmd, NSUInteger index, id object)
{
    require_pointer(self, cmd, object, "object");
    OBJCRT_OWNED id kept = objc_retain(object);
    SEND(void, self, "removeObjectAtIndex:", index);
    SEND(void, self, "insertObject:atIndex:", kept, index);
}

static void mutable_replace_range(id self, SEL cmd, NSRange range, id other)
{
    ITEMS_OF(items, other, ARRAY);
    sequence_replace(self, cmd, range, items.at, items.count);
}

static void mutable_replace_with_part(id self, SEL cmd, NSRange range, id other, NSRange part)
{
    ITEMS_OF(items, other, ARRAY);
    require_range(self, cmd, part, items.count);
    sequence_replace(self, cmd, range, part.length ? items.at + part.location : NULL, part.length);
}

static void mutable_set_array(id self, SEL cmd, id other)
{
    mutable_replace_range(self, cmd, NSMakeRange(0, count_of(self)), other);
}

static void mutable_exchange(id self, SEL cmd, NSUInteger first, NSUInteger second)
{
    OBJCRT_OWNED id a = sequence_copy_member(self, first);
    OBJCRT_OWNED id b = sequence_copy_member(self, second);
    if (!a || !b)
        raise_bad_index(self, cmd, a ? second : first, count_of(self));
    SEND(void, self, "replaceObjectAtIndex:withObject:", first, b);
    SEND(void, self, "replaceObjectAtIndex:withObject:", second, a);
}

static bool is_identical(id wanted, id member)
{
    return wanted == member;
}

static void mutable_remove_equal_in(id self, SEL cmd, id object, NSRange range)
{
    sequence_remove_matches(self, cmd, range, objcrt_equal, object);
}

static void mutable_remove_equal(id self, SEL cmd, id object)
{
    mutable_remove_equal_in(self, cmd, object, WHOLE_SEQUENCE);
}

static void mutable_remove_identical_in(id self, SEL cmd, id object, NSRange range)
{
    sequence_remove_matches(self, cmd, range, is_identical, object);
}

static void mutable_remove_identical(id self, SEL cmd, id object)
{
    mutable_remove_identical_in(self, cmd, object, WHOLE_SEQUENCE);
}

static void mutable_remove_indices(id self, SEL cmd, const NSUInteger *indices, NSUInteger count)
{
    if (count)
        require_pointer(self, cmd, indices, "the indices");
    OBJCRT_OWNED id indexes = objc_alloc_init(OBJCRT_CLASS(NSMutableIndexSet));
    for (NSUInteger i = 0; i < count; i++)
        SEND(void, indexes, "addIndex:", indices[i]);
    SEND(void, self, "removeObjectsAtIndexes:", indexes);
}

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableArray, __NSArrayM)
DEFINE_FACTORY(mutable_with_capacity, "initWithCapacity:")

OBJCRT_DEFINE_CLASS(NSMutableArray, NSArray, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("insertObject:atIndex:", "v@:@Q", abstract_method),
         METHOD("removeObjectAtIndex:", "v@:Q", abstract_method),
         METHOD("initWithCapacity:", "@@:Q", method_self, .leaf = true),
         METHOD("initWithObjects:count:", "@@:r^@Q", mutable_init_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("removeLastObject", "v@:", mutable_remove_last),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", mutable_replace),
         METHOD("setArray:", "v@:@", mutable_set_array),
         METHOD("replaceObjectsInRange:withObjectsFromArray:", "v@:" RANGE_TYPE "@", mutable_replace_range),
         METHOD("replaceObjectsInRange:withObjectsFromArray:range:", "v@:" RANGE_TYPE "@" RANGE_TYPE, mutable_replace_with_part),
         METHOD("exchangeObjectAtIndex:withObjectAtIndex:", "v@:QQ", mutable_exchange),
         METHOD("removeObject:", "v@:@", mutable_remove_equal, .borrows = ARG(2)),
         METHOD("removeObject:inRange:", "v@:@" RANGE_TYPE, mutable_remove_equal_in, .borrows = ARG(2)),
         METHOD("removeObjectIdenticalTo:", "v@:@", mutable_remove_identical, .borrows = ARG(2)),
         METHOD("removeObjectIdenticalTo:inRange:", "v@:@" RANGE_TYPE, mutable_remove_identical_in, .borrows = ARG(2)),
         METHOD("removeObjectsFromIndices:numIndices:", "v@:^QQ", mutable_remove_indices, .buffer = {2, LENGTH_IN(3)}))),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc),
         METHOD("arrayWithCapacity:", "@@:Q", mutable_with_capacity))));
