/* array.c: NSArray, in terms of its primitives. See also sequence.c and sort.c. */
#include "array.h"

#include "foundation/strings/text.h"

static id array_init_with_objects(id self, SEL cmd, const id *objects, NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
    if (is_exactly(self, OBJCRT_CLASS(__NSPlaceholderArray)))
        return objcrt_array_new(objects, count);
    OBJCRT_OWNED id array = objcrt_array_new(objects, count);
    return replace_receiver(self, cmd, array);
}

static id array_init_copying(id self, SEL cmd, id other, BOOL copies)
{
    return init_with_members(self, cmd, other, OBJCRT_FAMILY_ARRAY, copies);
}

static id array_init_with_array(id self, SEL cmd, id other)
{
    return array_init_copying(self, cmd, other, NO);
}

DEFINE_CLUSTER_ALLOC(array_alloc, NSArray, __NSPlaceholderArray)
DEFINE_FACTORY(array_empty, "init")
DEFINE_FACTORY(array_with_objects, "initWithObjects:count:")
DEFINE_FACTORY(array_with_array, "initWithArray:")

static void array_get_all(id self, SEL cmd, id *buffer)
{
    SEND(void, self, "getObjects:range:", buffer, NSMakeRange(0, count_of(self)));
}

static NSUInteger find(const objcrt_items *items, id object, NSRange range, bool by_identity)
{
    size_t i = range.location;
    if (range.length)
        i += (by_identity ? find_identical : find_equal)(object, items->at + i, range.length);
    return i < NSMaxRange(range) ? i : NSNotFound;
}

static NSUInteger array_index_in_range(id self, SEL cmd, id object, NSRange range)
{
    OBJCRT_ITEMS(items, self);
    require_range(self, cmd, range, items.count);
    return find(&items, object, range, false);
}

static NSUInteger array_index(id self, SEL cmd, id object)
{
    OBJCRT_ITEMS(items, self);
    return find(&items, object, NSMakeRange(0, items.count), false);
}

static NSUInteger array_index_of_identical(id self, SEL cmd, id object)
{
    OBJCRT_ITEMS(items, self);
    return find(&items, object, NSMakeRange(0, items.count), true);
}

static NSUInteger array_index_of_identical_in_range(id self, SEL cmd, id object, NSRange range)
{
    OBJCRT_ITEMS(items, self);
    require_range(self, cmd, range, items.count);
    return find(&items, object, range, true);
}

static id array_first_in_common(id self, SEL cmd, id other)
{
    ITEMS_OF(theirs, other, ARRAY);
    OBJCRT_OWNED id set = objcrt_set_new(theirs.at, theirs.count);
    OBJCRT_ITEMS(items, self);
    for (size_t i = 0; i < items.count; i++) {
        if (SEND(BOOL, set, "containsObject:", items.at[i]))
            return objc_retainAutorelease(items.at[i]);
    }
    return nil;
}

static BOOL array_contains(id self, SEL cmd, id object)
{
    return (BOOL)(array_index(self, cmd, object) != (NSUInteger)NSNotFound);
}

static id array_subarray(id self, SEL cmd, NSRange range)
{
    OBJCRT_ITEMS(items, self);
    require_range(self, cmd, range, items.count);
    return objc_autorelease(
        objcrt_array_new(range.length ? items.at + range.location : NULL, range.length));
}

static id array_join(id self, SEL cmd, id separator)
{
    TEXT(between, separator ? separator : OBJCRT_STRING(""));
    OBJCRT_ITEMS(items, self);
    VECTOR(text);
    for (size_t i = 0; i < items.count; i++) {
        text_add(&text, span_part(between, 0, i ? between.length : 0));
        text_add_description(&text, items.at[i]);
    }
    return objc_autorelease(string_new_taking(&text));
}

static id array_copy(id self, SEL cmd, NSZone *zone)
{
    OBJCRT_ITEMS(items, self);
    return objcrt_array_new(items.at, items.count);
}

static id array_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return array_init_with_array(objc_alloc(OBJCRT_CLASS(NSMutableArray)), cmd, self);
}

OBJCRT_DEFINE_CLASS(NSArray, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", abstract_method),
         METHOD("objectAtIndex:", "@@:Q", abstract_method),
         METHOD("initWithObjects:count:", "@@:r^@Q", array_init_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("initWithObjects:", "@@:@", collection_init_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("initWithArray:", "@@:@", array_init_with_array),
         METHOD("initWithArray:copyItems:", "@@:@c", array_init_copying),
         METHOD("getObjects:", "v@:^@", array_get_all, .raw = ARG(2)),
         METHOD("containsObject:", "c@:@", array_contains, .borrows = ARG(2)),
         METHOD("indexOfObject:", "Q@:@", array_index, .borrows = ARG(2)),
         METHOD("indexOfObject:inRange:", "Q@:@" RANGE_TYPE, array_index_in_range, .borrows = ARG(2)),
         METHOD("indexOfObjectIdenticalTo:", "Q@:@", array_index_of_identical, .borrows = ARG(2)),
         METHOD("indexOfObjectIdenticalTo:inRange:", "Q@:@" RANGE_TYPE, array_index_of_identical_in_range, .borrows = ARG(2)),
         METHOD("firstObjectCommonWithArray:", "@@:@", array_first_in_common),
         METHOD("makeObjectsPerformSelector:", "v@::", collection_perform),
         METHOD("makeObjectsPerformSelector:withObject:", "v@::@", collection_perform_with),
         METHOD("arrayByAddingObject:", "@@:@", collection_adding),
         METHOD("arrayByAddingObjectsFromArray:", "@@:@", collection_adding_array),
         METHOD("subarrayWithRange:", "@@:" RANGE_TYPE, array_subarray),
         METHOD("componentsJoinedByString:", "@@:@", array_join),
         METHOD("isEqualToArray:", "c@:@", sequence_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", collection_hash),
         COPY_METHOD(array_copy),
         MUTABLE_COPY_METHOD(array_mutable_copy)),
     .properties = OBJCRT_PROPERTIES(
         {"count", "TQ,R"},
         {"firstObject", "T@,R,N"},
         {"lastObject", "T@,R,N"}),
     .protocols = COLLECTION_PROTOCOLS),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(array_alloc),
         METHOD("array", "@@:", array_empty),
         METHOD("arrayWithObject:", "@@:@", collection_with_object),
         METHOD("arrayWithObjects:", "@@:@", collection_with_arguments, .variadic = LIST_FOLLOWS),
         METHOD("arrayWithObjects:count:", "@@:r^@Q", array_with_objects, .buffer = {2, LENGTH_IN(3)}),
         METHOD("arrayWithArray:", "@@:@", array_with_array))));
