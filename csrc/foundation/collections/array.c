/* array.c: NSArray, in terms of its primitives. */
#include "array.h"

#include "foundation/strings/text.h"

#define TEST_TYPE "@?<c@?@Q^c>"
#define VISITOR_TYPE "@?<v@?@Q^c>"

static id array_init_with_objects(id self, SEL cmd, const id *objects, NSUInteger count)
{
    CONSUME_SELF;
    require_objects(self, cmd, objects, count);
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

static id array_subscript(id self, SEL cmd, NSUInteger index)
{
    return SEND(id, self, "objectAtIndex:", index);
}

static id array_first(id self, SEL cmd)
{
    return SEND(NSUInteger, self, "count") ? array_subscript(self, cmd, 0) : nil;
}

static id array_last(id self, SEL cmd)
{
    NSUInteger count = SEND(NSUInteger, self, "count");
    return count ? array_subscript(self, cmd, count - 1) : nil;
}

static void array_get_objects(id self, SEL cmd, id *buffer, NSRange range)
{
    require_range(self, cmd, range, SEND(NSUInteger, self, "count"));
    if (range.length)
        require_pointer(self, cmd, buffer, "the buffer");
    for (size_t i = 0; i < range.length; i++)
        buffer[i] = array_subscript(self, cmd, range.location + i);
}

static NSUInteger find(const objcrt_items *items, id object, NSRange range, bool by_identity)
{
    for (size_t i = range.location; object && i < NSMaxRange(range); i++) {
        if (by_identity ? object == items->at[i] : objcrt_equal(object, items->at[i]))
            return i;
    }
    return NSNotFound;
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

/* Returns the index at which the block, if it is a test, first passed. */
static NSUInteger walk(id self, SEL cmd, NSEnumerationOptions options, id block, bool is_test)
{
    array_visitor *visit = OBJCRT_CAST(array_visitor *, block_function(self, cmd, block));
    array_test *passes = OBJCRT_CAST(array_test *, visit);
    struct watch watch = watch_start(self);
    OBJCRT_ITEMS(items, self);
    BOOL stop = NO;
    for (size_t step = 0; step < items.count && !stop; step++) {
        size_t i = options & NSEnumerationReverse ? items.count - 1 - step : step;
        watch_check(&watch);
        if (!is_test)
            visit(block, items.at[i], i, &stop);
        else if (passes(block, items.at[i], i, &stop))
            return i;
    }
    return NSNotFound;
}

static NSUInteger array_index_passing(id self, SEL cmd, id test)
{
    return walk(self, cmd, 0, test, true);
}

static NSUInteger array_index_passing_with_options(id self, SEL cmd, NSEnumerationOptions options,
                                                   id test)
{
    return walk(self, cmd, options, test, true);
}

static void array_visit_with_options(id self, SEL cmd, NSEnumerationOptions options, id block)
{
    walk(self, cmd, options, block, false);
}

static void array_visit(id self, SEL cmd, id block)
{
    walk(self, cmd, 0, block, false);
}

static NSUInteger array_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    if (!capacity || state->state >= SEND(NSUInteger, self, "count"))
        return 0;
    array_get_objects(self, cmd, buffer, NSMakeRange(state->state++, 1));
    state->itemsPtr = buffer;
    state->mutationsPtr = &no_mutations;
    return 1;
}

static id array_object_enumerator(id self, SEL cmd)
{
    return array_enumerator(self, false);
}

static id array_reverse_enumerator(id self, SEL cmd)
{
    return array_enumerator(self, true);
}

static BOOL array_is_equal(id self, SEL cmd, id other)
{
    if (self == other || !is_in_family(other, OBJCRT_FAMILY_ARRAY))
        return (BOOL)(self == other);
    NESTING(self, other);
    OBJCRT_ITEMS(mine, self);
    OBJCRT_ITEMS(theirs, other);
    bool is_equal = mine.count == theirs.count;
    for (size_t i = 0; is_equal && i < mine.count; i++)
        is_equal = objcrt_equal(mine.at[i], theirs.at[i]);
    return (BOOL)is_equal;
}

static id array_subarray(id self, SEL cmd, NSRange range)
{
    OBJCRT_ITEMS(items, self);
    require_range(self, cmd, range, items.count);
    return objc_autorelease(
        objcrt_array_new(range.length ? items.at + range.location : NULL, range.length));
}

static id array_sorted_by_selector(id self, SEL cmd, SEL selector)
{
    return objc_autorelease(array_new_sorted_by_selector(self, cmd, selector));
}

static id array_sorted_by_block(id self, SEL cmd, id block)
{
    return objc_autorelease(array_new_sorted_by_block(self, cmd, block));
}

static id array_sorted_by_function(id self, SEL cmd, NSInteger (*compare)(id, id, void *),
                                   void *context)
{
    return objc_autorelease(array_new_sorted_by_function(self, cmd, compare, context));
}

static id array_sorted_with_options(id self, SEL cmd, NSSortOptions options, id block)
{
    return array_sorted_by_block(self, cmd, block);
}

static id array_join(id self, SEL cmd, id separator)
{
    TEXT(between, separator ? separator : OBJCRT_STRING(""));
    OBJCRT_ITEMS(items, self);
    RUN(text);
    for (size_t i = 0; i < items.count; i++) {
        text_add(&text, span_part(between, 0, i ? between.length : 0));
        text_add_description(&text, items.at[i]);
    }
    return string_from_run(text);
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
         METHOD("objectAtIndexedSubscript:", "@@:Q", array_subscript),
         METHOD("firstObject", "@@:", array_first),
         METHOD("lastObject", "@@:", array_last),
         METHOD("getObjects:range:", "v@:^@" RANGE_TYPE, array_get_objects, .buffer = {2, RANGE_IN(3)}),
         METHOD("containsObject:", "c@:@", array_contains, .borrows = ARG(2)),
         METHOD("indexOfObject:", "Q@:@", array_index, .borrows = ARG(2)),
         METHOD("indexOfObject:inRange:", "Q@:@" RANGE_TYPE, array_index_in_range, .borrows = ARG(2)),
         METHOD("indexOfObjectIdenticalTo:", "Q@:@", array_index_of_identical, .borrows = ARG(2)),
         METHOD("indexOfObjectPassingTest:", "Q@:" TEST_TYPE, array_index_passing),
         METHOD("indexOfObjectWithOptions:passingTest:", "Q@:Q" TEST_TYPE, array_index_passing_with_options),
         METHOD("indexOfObjectIdenticalTo:inRange:", "Q@:@" RANGE_TYPE, array_index_of_identical_in_range, .borrows = ARG(2)),
         METHOD("firstObjectCommonWithArray:", "@@:@", array_first_in_common),
         METHOD("objectEnumerator", "@@:", array_object_enumerator),
         METHOD("reverseObjectEnumerator", "@@:", array_reverse_enumerator),
         METHOD("enumerateObjectsUsingBlock:", "v@:" VISITOR_TYPE, array_visit),
         METHOD("enumerateObjectsWithOptions:usingBlock:", "v@:Q" VISITOR_TYPE, array_visit_with_options),
         METHOD("makeObjectsPerformSelector:", "v@::", collection_perform),
         METHOD("makeObjectsPerformSelector:withObject:", "v@::@", collection_perform_with),
         METHOD("arrayByAddingObject:", "@@:@", collection_adding),
         METHOD("arrayByAddingObjectsFromArray:", "@@:@", collection_adding_array),
         METHOD("subarrayWithRange:", "@@:" RANGE_TYPE, array_subarray),
         METHOD("sortedArrayUsingSelector:", "@@::", array_sorted_by_selector),
         METHOD("sortedArrayUsingComparator:", "@@:" COMPARATOR_TYPE, array_sorted_by_block),
         METHOD("sortedArrayWithOptions:usingComparator:", "@@:Q" COMPARATOR_TYPE, array_sorted_with_options),
         METHOD("sortedArrayUsingFunction:context:", "@@:^?^v", array_sorted_by_function, .opaque = ARG(3)),
         METHOD("componentsJoinedByString:", "@@:@", array_join),
         METHOD("isEqual:", "c@:@", array_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToArray:", "c@:@", array_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", collection_hash),
         METHOD("description", "@@:", collection_description),
         FAST_ENUMERATION_METHOD(array_fast_enumerate),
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
