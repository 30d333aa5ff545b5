/* sequence.c: the methods with which both arrays and ordered sets are read. */
#include "sequence.h"

#include "array.h"
#include "foundation/support/comparisons.h"
#include "index_set.h"
#include <Foundation/NSArray.h>

#define MEMBER_TEST "@?<c@?@Q^c>"
#define MEMBER_VISITOR "@?<v@?@Q^c>"

static id sequence_subscript(id self, SEL cmd, NSUInteger index)
{
    return SEND(id, self, "objectAtIndex:", index);
}

static id sequence_first(id self, SEL cmd)
{
    return count_of(self) ? sequence_subscript(self, cmd, 0) : nil;
}

static id sequence_last(id self, SEL cmd)
{
    NSUInteger count = count_of(self);
    return count ? sequence_subscript(self, cmd, count - 1) : nil;
}

static void sequence_get_objects(id self, SEL cmd, id *buffer, NSRange range)
{
    require_range(self, cmd, range, count_of(self));
    if (range.length)
        require_pointer(self, cmd, buffer, "the buffer");
    size_t copied =
        lends_through_pool(self) ? 0 : array_peek(self, range.location, buffer, range.length);
    for (size_t i = copied; i < range.length; i++)
        buffer[i] = sequence_subscript(self, cmd, range.location + i);
}

static id sequence_objects_at(id self, SEL cmd, id indexes)
{
    RANGES_OF(ranges, indexes, count_of(self));
    LIST(found);
    for (size_t i = 0; i < vector_count(ranges); i++) {
        NSRange range = range_in_vector(ranges, i);
        for (NSUInteger index = range.location; index < NSMaxRange(range); index++)
            list_add(&found, sequence_subscript(self, cmd, index));
    }
    return array_taking_list(&found);
}

/* In a counted loop, so that a subclass's members are made one at a time. */
static NSUInteger sequence_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state,
                                          id *buffer, NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    if (!capacity || state->state >= count_of(self))
        return 0;
    sequence_get_objects(self, cmd, buffer, NSMakeRange(state->state++, 1));
    state->itemsPtr = buffer;
    state->mutationsPtr = (unsigned long *)watch_start(self).counter;
    return 1;
}

static id sequence_enumerator(id self, SEL cmd)
{
    return array_enumerator(self, false);
}

static id sequence_reverse_enumerator(id self, SEL cmd)
{
    return array_enumerator(self, true);
}

static BOOL has_same_members(id self, SEL cmd, id other)
{
    if (self == other || !is_in_family(other, objcrt_family_of(self)))
        return (BOOL)(self == other);
    if (count_of(self) != count_of(other))
        return NO;
    NESTING(self, other);
    OBJCRT_ITEMS(mine, self);
    OBJCRT_ITEMS(theirs, other);
    bool is_equal = mine.count == theirs.count;
    for (size_t i = 0; is_equal && i < mine.count; i++)
        is_equal = mine.at[i] == theirs.at[i] || objcrt_equal(mine.at[i], theirs.at[i]);
    return (BOOL)is_equal;
}

BOOL sequence_is_equal(id self, SEL cmd, id other)
{
    return compare_containers(self, cmd, other, has_same_members);
}

/* Walking with a block. As on Apple, the block may change the collection, and is then given
 * whatever has come to lie at each later index. */

typedef enum { VISIT_ALL, FIND_FIRST, FIND_ALL } purpose;

struct walk {
    id self, block, passed;
    IMP function;
    purpose purpose;
    bool reverses;
    BOOL stop;
    NSUInteger found;
    struct watch watch;
    const objcrt_items *snapshot; /* of an array for which that is free; else empty */
};

static void walk_range(struct walk *walk, NSRange range)
{
    void (*visit)(id, id, NSUInteger, BOOL *) = OBJCRT_CAST(__typeof__(visit), walk->function);
    BOOL (*passes)(id, id, NSUInteger, BOOL *) = OBJCRT_CAST(__typeof__(passes), walk->function);
    for (size_t step = 0; step < range.length && !walk->stop; step++) {
        size_t i = walk->reverses ? NSMaxRange(range) - 1 - step : range.location + step;
        bool is_known = i < walk->snapshot->count && !watch_has_fired(&walk->watch);
        OBJCRT_OWNED id fetched = is_known ? nil : sequence_copy_member(walk->self, i);
        id member = is_known ? walk->snapshot->at[i] : fetched;
        if (!member)
            continue;
        if (walk->purpose == VISIT_ALL) {
            visit(walk->block, member, i, &walk->stop);
        } else if (!passes(walk->block, member, i, &walk->stop)) {
            continue;
        } else if (walk->purpose == FIND_ALL) {
            index_set_add(walk->passed, NSMakeRange(i, 1));
        } else {
            walk->found = i;
            walk->stop = YES;
        }
    }
}

/* With `has_indexes` false it takes in every member. */
static struct walk walk(id self, SEL cmd, bool has_indexes, id indexes,
                        NSEnumerationOptions options, id block, purpose purpose)
{
    struct walk walk = {.self = self,
                        .block = block,
                        .function = block_function(self, cmd, block),
                        .purpose = purpose,
                        .reverses = options & NSEnumerationReverse,
                        .found = NSNotFound,
                        .watch = watch_start(self)};
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items snapshot = {0};
    if (is_fixed_array(self) || (is_exactly(self, OBJCRT_CLASS(__NSArrayM)) && !has_indexes))
        objcrt_items_open(&snapshot, self);
    walk.snapshot = &snapshot;
    if (purpose == FIND_ALL)
        walk.passed = objc_autorelease(objcrt_index_set_new(NSMakeRange(0, 0)));
    VECTOR(ranges);
    if (has_indexes)
        index_set_list(&ranges, indexes, count_of(self), self, cmd);
    else
        walk_range(&walk, NSMakeRange(0, count_of(self)));
    for (size_t i = 0, count = vector_count(ranges); i < count; i++)
        walk_range(&walk, range_in_vector(ranges, walk.reverses ? count - 1 - i : i));
    walk.snapshot = NULL;
    return walk;
}

/* Defines the three forms of a method: with indexes and options, with options, and plain. */
#define DEFINE_WALKS(name, type, purpose, returns, field)                                          \
    static type name##_at(id self, SEL cmd, id indexes, NSEnumerationOptions options, id block)    \
    {                                                                                              \
        returns walk(self, cmd, true, indexes, options, block, purpose) field;                     \
    }                                                                                              \
    static type name##_with_options(id self, SEL cmd, NSEnumerationOptions options, id block)      \
    {                                                                                              \
        returns walk(self, cmd, false, nil, options, block, purpose) field;                        \
    }                                                                                              \
    static type name(id self, SEL cmd, id block)                                                   \
    {                                                                                              \
        returns name##_with_options(self, cmd, 0, block);                                          \
    }
DEFINE_WALKS(sequence_visit, void, VISIT_ALL, , )
DEFINE_WALKS(sequence_find, NSUInteger, FIND_FIRST, return, .found)
DEFINE_WALKS(sequence_filter, id, FIND_ALL, return, .passed)

static NSUInteger sequence_search(id self, SEL cmd, id object, NSRange range,
                                  NSBinarySearchingOptions options, id comparator)
{
    require_pointer(self, cmd, object, "object");
    require_pointer(self, cmd, comparator, "the comparator");
    require_range(self, cmd, range, count_of(self));
    bool wants_last = options & NSBinarySearchingLastEqual, is_found = false;
    if (wants_last && options & NSBinarySearchingFirstEqual)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "both NSBinarySearchingFirstEqual and NSBinarySearchingLastEqual options cannot "
                 "be specified");
    NSUInteger low = range.location, high = NSMaxRange(range);
    while (low < high) {
        NSUInteger middle = low + (high - low) / 2;
        OBJCRT_OWNED id member = objc_retain(sequence_subscript(self, cmd, middle));
        NSInteger order = compare_by_block(member, object, comparator);
        is_found |= order == NSOrderedSame;
        if (order < 0 || (order == NSOrderedSame && wants_last))
            low = middle + 1;
        else
            high = middle;
    }
    if (options & NSBinarySearchingInsertionIndex)
        return low;
    return is_found ? low - wants_last : NSNotFound;
}

/* clang-format off */
#define SEQUENCE_METHODS OBJCRT_METHODS( \
    METHOD("objectAtIndexedSubscript:", "@@:Q", sequence_subscript), \
    METHOD("firstObject", "@@:", sequence_first), \
    METHOD("lastObject", "@@:", sequence_last), \
    METHOD("getObjects:range:", "v@:^@" RANGE_TYPE, sequence_get_objects, .buffer = {2, RANGE_IN(3)}), \
    METHOD("objectsAtIndexes:", "@@:@", sequence_objects_at), \
    METHOD("objectEnumerator", "@@:", sequence_enumerator), \
    METHOD("reverseObjectEnumerator", "@@:", sequence_reverse_enumerator), \
    METHOD("enumerateObjectsUsingBlock:", "v@:" MEMBER_VISITOR, sequence_visit), \
    METHOD("enumerateObjectsWithOptions:usingBlock:", "v@:Q" MEMBER_VISITOR, sequence_visit_with_options), \
    METHOD("enumerateObjectsAtIndexes:options:usingBlock:", "v@:@Q" MEMBER_VISITOR, sequence_visit_at), \
    METHOD("indexOfObjectPassingTest:", "Q@:" MEMBER_TEST, sequence_find), \
    METHOD("indexOfObjectWithOptions:passingTest:", "Q@:Q" MEMBER_TEST, sequence_find_with_options), \
    METHOD("indexOfObjectAtIndexes:options:passingTest:", "Q@:@Q" MEMBER_TEST, sequence_find_at), \
    METHOD("indexesOfObjectsPassingTest:", "@@:" MEMBER_TEST, sequence_filter), \
    METHOD("indexesOfObjectsWithOptions:passingTest:", "@@:Q" MEMBER_TEST, sequence_filter_with_options), \
    METHOD("indexesOfObjectsAtIndexes:options:passingTest:", "@@:@Q" MEMBER_TEST, sequence_filter_at), \
    METHOD("indexOfObject:inSortedRange:options:usingComparator:", "Q@:@" RANGE_TYPE "Q" COMPARATOR_TYPE, sequence_search), \
    METHOD("isEqual:", "c@:@", sequence_is_equal, .borrows = ARG(2)), \
    FAST_ENUMERATION_METHOD(sequence_fast_enumerate))
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSArray, NSExtendedArray, .methods = SEQUENCE_METHODS);
OBJCRT_DEFINE_CATEGORY(NSOrderedSet, NSExtendedOrderedSet, .methods = SEQUENCE_METHODS);
