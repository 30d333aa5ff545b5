/* mutable_array.c: NSMutableArray, in terms of its primitives. */
#include "array.h"

static NSUInteger count_of(id self)
{
    return SEND(NSUInteger, self, "count");
}

static void replace_range(id self, SEL cmd, NSRange range, const id *objects, size_t count)
{
    if (is_exactly(self, OBJCRT_CLASS(__NSArrayM))) {
        mutable_array_replace(self, cmd, range, objects, count);
        return;
    }
    require_range(self, cmd, range, count_of(self));
    for (size_t i = range.length; i > count; i--)
        SEND(void, self, "removeObjectAtIndex:", range.location + i - 1);
    for (size_t i = 0; i < count; i++) {
        if (i < range.length)
            SEND(void, self, "replaceObjectAtIndex:withObject:", range.location + i, objects[i]);
        else
            SEND(void, self, "insertObject:atIndex:", objects[i], range.location + i);
    }
}

static id mutable_init_with_objects(id self, SEL cmd, const id *objects, NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    consumed = SEND(id, take(&consumed), "initWithCapacity:", count);
    if (consumed)
        replace_range(consumed, cmd, NSMakeRange(0, count_of(consumed)), objects, count);
    return take(&consumed);
}

static void mutable_add(id self, SEL cmd, id object)
{
    SEND(void, self, "insertObject:atIndex:", object, count_of(self));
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

static void mutable_set_subscript(id self, SEL cmd, id object, NSUInteger index)
{
    if (index == count_of(self))
        SEND(void, self, "insertObject:atIndex:", object, index);
    else
        SEND(void, self, "replaceObjectAtIndex:withObject:", index, object);
}

static void mutable_replace_range(id self, SEL cmd, NSRange range, id other)
{
    ITEMS_OF(items, other, ARRAY);
    replace_range(self, cmd, range, items.at, items.count);
}

static void mutable_set_array(id self, SEL cmd, id other)
{
    mutable_replace_range(self, cmd, NSMakeRange(0, count_of(self)), other);
}

static void mutable_add_array(id self, SEL cmd, id other)
{
    mutable_replace_range(self, cmd, NSMakeRange(count_of(self), 0), other);
}

static void mutable_remove_range(id self, SEL cmd, NSRange range)
{
    replace_range(self, cmd, range, NULL, 0);
}

static void mutable_remove_all(id self, SEL cmd)
{
    mutable_set_array(self, cmd, nil);
}

static void mutable_exchange(id self, SEL cmd, NSUInteger first, NSUInteger second)
{
    OBJCRT_OWNED id a = array_copy_member(self, first);
    OBJCRT_OWNED id b = array_copy_member(self, second);
    if (!a || !b)
        raise_bad_index(self, cmd, a ? second : first, count_of(self));
    SEND(void, self, "replaceObjectAtIndex:withObject:", first, b);
    SEND(void, self, "replaceObjectAtIndex:withObject:", second, a);
}

/* Every test is made before anything is removed. */
static void remove_matches(id self, SEL cmd, bool (*matches)(id wanted, id member), id wanted)
{
    /* Past this many, one pass over the array costs less than closing each gap. */
    enum { FEW = 16 };
    RUN(indexes);
    struct watch watch = watch_start(self);
    OBJCRT_ITEMS(items, self);
    for (size_t i = 0; i < items.count; i++) {
        if (matches(wanted, items.at[i]))
            run_append(&indexes, sizeof i, &i, 1);
    }
    watch_check(&watch);
    const size_t *doomed = run_elements(indexes);
    size_t count = run_count(indexes);
    if (count <= FEW || !is_exactly(self, OBJCRT_CLASS(__NSArrayM))) {
        objcrt_items_close(&items);
        while (count)
            SEND(void, self, "removeObjectAtIndex:", doomed[--count]);
        return;
    }
    RUN(kept);
    for (size_t i = 0, next = 0; i < items.count; i++) {
        if (next < count && doomed[next] == i)
            next++;
        else
            run_append(&kept, sizeof(id), &items.at[i], 1);
    }
    replace_range(self, cmd, NSMakeRange(0, items.count), list_objects(kept), run_count(kept));
}

static bool is_identical(id wanted, id member)
{
    return wanted == member;
}

static bool is_in_set(id set, id member)
{
    return SEND(BOOL, set, "containsObject:", member);
}

static void mutable_remove_equal(id self, SEL cmd, id object)
{
    remove_matches(self, cmd, objcrt_equal, object);
}

static void mutable_remove_identical(id self, SEL cmd, id object)
{
    remove_matches(self, cmd, is_identical, object);
}

static void mutable_remove_array(id self, SEL cmd, id other)
{
    ITEMS_OF(items, other, ARRAY);
    OBJCRT_OWNED id set = objcrt_set_new(items.at, items.count);
    remove_matches(self, cmd, is_in_set, set);
}

void mutable_array_finish_sort(const struct watch *watch, SEL cmd, id sorted)
{
    OBJCRT_OWNED id owned = sorted;
    watch_check(watch);
    mutable_set_array(watch->collection, cmd, owned);
}

static void mutable_sort_by_selector(id self, SEL cmd, SEL selector)
{
    struct watch watch = watch_start(self);
    mutable_array_finish_sort(&watch, cmd, array_new_sorted_by_selector(self, cmd, selector));
}

static void mutable_sort_by_block(id self, SEL cmd, id block)
{
    struct watch watch = watch_start(self);
    mutable_array_finish_sort(&watch, cmd, array_new_sorted_by_block(self, cmd, block));
}

static void mutable_sort_with_options(id self, SEL cmd, NSSortOptions options, id block)
{
    mutable_sort_by_block(self, cmd, block);
}

static void mutable_sort_by_function(id self, SEL cmd, NSInteger (*compare)(id, id, void *),
                                     void *context)
{
    struct watch watch = watch_start(self);
    mutable_array_finish_sort(&watch, cmd,
                              array_new_sorted_by_function(self, cmd, compare, context));
}

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableArray, __NSArrayM)
DEFINE_FACTORY(mutable_with_capacity, "initWithCapacity:")

OBJCRT_DEFINE_CLASS(NSMutableArray, NSArray, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("insertObject:atIndex:", "v@:@Q", abstract_method),
         METHOD("removeObjectAtIndex:", "v@:Q", abstract_method),
         METHOD("initWithCapacity:", "@@:Q", method_self, .leaf = true),
         METHOD("initWithObjects:count:", "@@:r^@Q", mutable_init_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("addObject:", "v@:@", mutable_add),
         METHOD("removeLastObject", "v@:", mutable_remove_last),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", mutable_replace),
         METHOD("setObject:atIndexedSubscript:", "v@:@Q", mutable_set_subscript),
         METHOD("setArray:", "v@:@", mutable_set_array),
         METHOD("addObjectsFromArray:", "v@:@", mutable_add_array),
         METHOD("replaceObjectsInRange:withObjectsFromArray:", "v@:" RANGE_TYPE "@", mutable_replace_range),
         METHOD("exchangeObjectAtIndex:withObjectAtIndex:", "v@:QQ", mutable_exchange),
         METHOD("removeAllObjects", "v@:", mutable_remove_all),
         METHOD("removeObject:", "v@:@", mutable_remove_equal, .borrows = ARG(2)),
         METHOD("removeObjectIdenticalTo:", "v@:@", mutable_remove_identical, .borrows = ARG(2)),
         METHOD("removeObjectsInArray:", "v@:@", mutable_remove_array),
         METHOD("removeObjectsInRange:", "v@:" RANGE_TYPE, mutable_remove_range),
         METHOD("sortUsingSelector:", "v@::", mutable_sort_by_selector),
         METHOD("sortUsingComparator:", "v@:" COMPARATOR_TYPE, mutable_sort_by_block),
         METHOD("sortWithOptions:usingComparator:", "v@:Q" COMPARATOR_TYPE, mutable_sort_with_options),
         METHOD("sortUsingFunction:context:", "v@:^?^v", mutable_sort_by_function, .opaque = ARG(3)))),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc),
         METHOD("arrayWithCapacity:", "@@:Q", mutable_with_capacity))));
