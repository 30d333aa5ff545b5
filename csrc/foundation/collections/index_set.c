/* index_set.c: NSIndexSet and NSMutableIndexSet. */
#include "index_set.h"

#include "foundation/strings/text.h"
#include "range_list.h"

#define INDEX_VISITOR "@?<v@?Q^c>"
#define INDEX_TEST "@?<c@?Q^c>"
#define RANGE_VISITOR "@?<v@?" RANGE_TYPE "^c>"
#define EVERYTHING NSMakeRange(0, NSNotFound)

struct index_set {
    Class isa;
    objcrt_lock lock;
    struct range_list list;
};

/* Declares `list`, and holds its lock to the end of the scope. */
#define LOCK_LIST(set)                                                                             \
    GUARD(&((struct index_set *)(set))->lock);                                                     \
    struct range_list *list = &((struct index_set *)(set))->list

/* Where a range that is only asked about ends. */
static NSUInteger end_of(NSRange range)
{
    NSUInteger end;
    return __builtin_add_overflow(range.location, range.length, &end) ? NSUIntegerMax : end;
}

static void flatten(id self, NSRange within, struct vector **ranges)
{
    LOCK_LIST(self);
    range_list_flatten(list, within.location, end_of(within), ranges);
}

static NSRange range_from(id self, NSUInteger index, bool backwards)
{
    LOCK_LIST(self);
    return backwards ? range_list_at_or_before(list, index) : range_list_at_or_after(list, index);
}

void index_set_list(struct vector **ranges, id indexes, NSUInteger limit, id self, SEL cmd)
{
    if (objcrt_family_of(indexes) != OBJCRT_FAMILY_INDEX_SET)
        raise_in(self, cmd, NSInvalidArgumentException, "needs an NSIndexSet, not %s",
                 object_getClassName(indexes));
    flatten(indexes, EVERYTHING, ranges);
    size_t count = vector_count(*ranges);
    if (count && NSMaxRange(range_in_vector(*ranges, count - 1)) > limit)
        raise_bad_index(self, cmd, NSMaxRange(range_in_vector(*ranges, count - 1)) - 1, limit);
}

/* Changing. */

static void require_indexes(id self, SEL cmd, NSRange range)
{
    if (range.length && end_of(range) > NSNotFound)
        raise_in(self, cmd, NSRangeException,
                 "Range {%lu, %lu} exceeds maximum index value of NSNotFound - 1", range.location,
                 range.length);
}

static void set_add_range(id self, SEL cmd, NSRange range)
{
    require_indexes(self, cmd, range);
    LOCK_LIST(self);
    range_list_add(list, range);
}

void index_set_add(id indexes, NSRange range)
{
    range_list_add(&((struct index_set *)indexes)->list, range);
}

static void set_remove_range(id self, SEL cmd, NSRange range)
{
    require_indexes(self, cmd, range);
    LOCK_LIST(self);
    range_list_remove(list, range);
}

static void set_add(id self, SEL cmd, NSUInteger index)
{
    set_add_range(self, cmd, NSMakeRange(index, 1));
}

static void set_remove(id self, SEL cmd, NSUInteger index)
{
    set_remove_range(self, cmd, NSMakeRange(index, 1));
}

static void change_by_set(id self, SEL cmd, id other, void (*change)(struct range_list *, NSRange))
{
    if (!other)
        return;
    RANGES_OF(ranges, other, NSNotFound);
    LOCK_LIST(self);
    for (size_t i = 0; i < vector_count(ranges); i++)
        change(list, range_in_vector(ranges, i));
}

static void set_add_set(id self, SEL cmd, id other)
{
    change_by_set(self, cmd, other, range_list_add);
}

static void set_remove_set(id self, SEL cmd, id other)
{
    change_by_set(self, cmd, other, range_list_remove);
}

static void set_remove_all(id self, SEL cmd)
{
    LOCK_LIST(self);
    range_list_clear(list);
}

/* Shifting down deletes the indexes that are covered, and any that would fall below zero. */
static void set_shift(id self, SEL cmd, NSUInteger start, NSInteger delta)
{
    NSUInteger down = delta < 0 ? -(NSUInteger)delta : 0;
    if (start >= NSNotFound || delta == 0)
        return;
    VECTOR(moved);
    LOCK_LIST(self);
    NSRange last = range_list_at_or_before(list, NSNotFound);
    if (delta > 0 && last.length && NSMaxRange(last) > start)
        require_indexes(self, cmd, NSMakeRange(NSMaxRange(last) - 1 + delta, 1));
    range_list_flatten(list, MAX(start, down), NSNotFound, &moved);
    NSUInteger cleared = start - MIN(start, down);
    range_list_remove(list, NSMakeRange(cleared, NSNotFound - cleared));
    for (size_t i = 0; i < vector_count(moved); i++) {
        NSRange range = range_in_vector(moved, i);
        range_list_add(list, NSMakeRange(range.location + delta, range.length));
    }
}

/* Making. */

static id new_with_range(Class cls, SEL cmd, NSRange range)
{
    OBJCRT_OWNED id set = instance_new(cls, 0);
    require_indexes(set, cmd, range);
    index_set_add(set, range);
    return take(&set);
}

id objcrt_index_set_new(NSRange range)
{
    return new_with_range(OBJCRT_CLASS(NSIndexSet), NULL, range);
}

static id set_with_range(Class self, SEL cmd, NSRange range)
{
    return objc_autorelease(new_with_range(self, cmd, range));
}

static id set_with_index(Class self, SEL cmd, NSUInteger index)
{
    return set_with_range(self, cmd, NSMakeRange(index, 1));
}

static id set_with_nothing(Class self, SEL cmd)
{
    return set_with_range(self, cmd, NSMakeRange(0, 0));
}

static id set_init_with_range(id self, SEL cmd, NSRange range)
{
    CONSUME_SELF;
    set_add_range(self, cmd, range);
    return take(&consumed);
}

static id set_init_with_index(id self, SEL cmd, NSUInteger index)
{
    return set_init_with_range(self, cmd, NSMakeRange(index, 1));
}

static id set_init_with_set(id self, SEL cmd, id other)
{
    CONSUME_SELF;
    set_add_set(self, cmd, other);
    return take(&consumed);
}

static id set_copy(id self, SEL cmd, NSZone *zone)
{
    Class immutable = OBJCRT_CLASS(NSIndexSet);
    return object_getClass(self) == immutable
               ? objc_retain(self)
               : set_init_with_set(instance_new(immutable, 0), cmd, self);
}

static id set_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return set_init_with_set(instance_new(OBJCRT_CLASS(NSMutableIndexSet), 0), cmd, self);
}

static void set_dealloc(id self, SEL cmd)
{
    range_list_clear(&((struct index_set *)self)->list);
    instance_finish(self);
}

/* Asking. */

static NSUInteger set_count(id self, SEL cmd)
{
    LOCK_LIST(self);
    return list->index_count;
}

static NSUInteger set_count_in_range(id self, SEL cmd, NSRange range)
{
    VECTOR(ranges);
    flatten(self, range, &ranges);
    NSUInteger count = 0;
    for (size_t i = 0; i < vector_count(ranges); i++)
        count += range_in_vector(ranges, i).length;
    return count;
}

static NSUInteger set_at_least(id self, SEL cmd, NSUInteger index)
{
    NSRange found = range_from(self, index, false);
    return found.length ? MAX(index, found.location) : NSNotFound;
}

static NSUInteger set_at_most(id self, SEL cmd, NSUInteger index)
{
    NSRange found = range_from(self, index, true);
    return found.length ? MIN(index, NSMaxRange(found) - 1) : NSNotFound;
}

static NSUInteger set_above(id self, SEL cmd, NSUInteger index)
{
    return index < NSNotFound ? set_at_least(self, cmd, index + 1) : NSNotFound;
}

static NSUInteger set_below(id self, SEL cmd, NSUInteger index)
{
    return index != 0 ? set_at_most(self, cmd, index - 1) : NSNotFound;
}

static NSUInteger set_first(id self, SEL cmd)
{
    return set_at_least(self, cmd, 0);
}

static NSUInteger set_last(id self, SEL cmd)
{
    return set_at_most(self, cmd, NSNotFound);
}

static BOOL set_contains_range(id self, SEL cmd, NSRange range)
{
    NSRange found = range_from(self, range.location, false);
    return range.length && found.length && found.location <= range.location &&
           end_of(range) <= NSMaxRange(found);
}

static BOOL set_contains(id self, SEL cmd, NSUInteger index)
{
    return set_contains_range(self, cmd, NSMakeRange(index, 1));
}

static BOOL set_contains_set(id self, SEL cmd, id other)
{
    if (!other)
        return YES;
    RANGES_OF(ranges, other, NSNotFound);
    for (size_t i = 0; i < vector_count(ranges); i++) {
        if (!set_contains_range(self, cmd, range_in_vector(ranges, i)))
            return NO;
    }
    return YES;
}

static BOOL set_intersects_range(id self, SEL cmd, NSRange range)
{
    NSUInteger first = set_at_least(self, cmd, range.location);
    return first != NSNotFound && first < end_of(range);
}

static NSUInteger set_get_indexes(id self, SEL cmd, NSUInteger *buffer, NSUInteger capacity,
                                  NSRange *within)
{
    if (capacity)
        require_pointer(self, cmd, buffer, "the buffer");
    NSUInteger next = within ? within->location : 0, end = within ? end_of(*within) : NSNotFound;
    NSUInteger count = 0;
    while (count < capacity && next < end) {
        NSRange found = range_from(self, next, false);
        next = found.length ? MIN(MAX(next, found.location), end) : end;
        while (count < capacity && next < MIN(end, NSMaxRange(found)) && found.length)
            buffer[count++] = next++;
    }
    if (within)
        *within = NSMakeRange(next, end - next);
    return count;
}

static BOOL set_is_equal(id self, SEL cmd, id other)
{
    return objcrt_family_of(other) == OBJCRT_FAMILY_INDEX_SET &&
           set_count(self, cmd) == set_count(other, cmd) && set_contains_set(self, cmd, other);
}

static NSUInteger set_hash(id self, SEL cmd)
{
    RANGES_OF(ranges, self, NSNotFound);
    return hash_bytes(vector_elements(ranges), vector_count(ranges) * sizeof(NSRange));
}

static id set_description(id self, SEL cmd)
{
    RANGES_OF(ranges, self, NSNotFound);
    if (vector_count(ranges) == 0)
        return objc_autorelease(
            objcrt_string_new_format("<%s: %p>(no indexes)", object_getClassName(self), self));
    VECTOR(text);
    for (size_t i = 0; i < vector_count(ranges); i++) {
        NSRange range = range_in_vector(ranges, i);
        OBJCRT_OWNED id part = objcrt_string_new_format(range.length > 1 ? "%lu-%lu" : "%lu",
                                                        range.location, NSMaxRange(range) - 1);
        text_add_repeated(&text, ' ', i != 0);
        text_add_description(&text, part);
    }
    return objc_autorelease(
        objcrt_string_new_format("<%s: %p>[number of indexes: %lu (in %zu ranges), indexes: (%@)]",
                                 object_getClassName(self), self, set_count(self, cmd),
                                 vector_count(ranges), string_from_vector(text)));
}

/* Enumerating. */

/* What is left of a walk, which sees the set as it is at each step but never passes its old ends.
 */
struct walk {
    id set;
    NSUInteger low, high;
    bool reverses;
    BOOL stop;
};

static struct walk walk_start(id self, NSRange within, NSEnumerationOptions options)
{
    NSUInteger low = MAX(within.location, set_first(self, NULL));
    NSUInteger high = MIN(end_of(within), set_last(self, NULL) + 1);
    return (struct walk){self, low, high, options & NSEnumerationReverse, NO};
}

static bool walk_next(struct walk *walk, NSRange *range)
{
    if (walk->stop || walk->low >= walk->high)
        return false;
    NSRange found =
        range_from(walk->set, walk->reverses ? walk->high - 1 : walk->low, walk->reverses);
    NSUInteger start = MAX(found.location, walk->low), end = MIN(NSMaxRange(found), walk->high);
    *range = NSMakeRange(start, end - start);
    if (walk->reverses)
        walk->high = start;
    else
        walk->low = end;
    return start < end;
}

static void set_ranges_in(id self, SEL cmd, NSRange within, NSEnumerationOptions options, id block)
{
    void (*visit)(id, NSRange, BOOL *) =
        OBJCRT_CAST(__typeof__(visit), block_function(self, cmd, block));
    struct walk walk = walk_start(self, within, options);
    for (NSRange range; walk_next(&walk, &range);)
        visit(block, range, &walk.stop);
}

typedef enum { VISIT_ALL, FIND_FIRST, FIND_ALL } purpose;

/* Returns the first index to pass, or adds all that do to `passed`. */
static NSUInteger walk_indexes(id self, SEL cmd, NSRange within, NSEnumerationOptions options,
                               id block, purpose purpose, id passed)
{
    void (*visit)(id, NSUInteger, BOOL *) =
        OBJCRT_CAST(__typeof__(visit), block_function(self, cmd, block));
    BOOL (*passes)(id, NSUInteger, BOOL *) = OBJCRT_CAST(__typeof__(passes), visit);
    struct walk walk = walk_start(self, within, options);
    for (NSRange range; walk_next(&walk, &range);) {
        for (NSUInteger i = 0; i < range.length && !walk.stop; i++) {
            NSUInteger index = walk.reverses ? NSMaxRange(range) - 1 - i : range.location + i;
            if (purpose == VISIT_ALL)
                visit(block, index, &walk.stop);
            else if (!passes(block, index, &walk.stop))
                continue;
            else if (purpose == FIND_FIRST)
                return index;
            else
                index_set_add(passed, NSMakeRange(index, 1));
        }
    }
    return NSNotFound;
}

static void set_visit_in(id self, SEL cmd, NSRange within, NSEnumerationOptions options, id block)
{
    walk_indexes(self, cmd, within, options, block, VISIT_ALL, nil);
}

static NSUInteger set_find_in(id self, SEL cmd, NSRange within, NSEnumerationOptions options,
                              id test)
{
    return walk_indexes(self, cmd, within, options, test, FIND_FIRST, nil);
}

static id set_filter_in(id self, SEL cmd, NSRange within, NSEnumerationOptions options, id test)
{
    OBJCRT_OWNED id passed = objcrt_index_set_new(NSMakeRange(0, 0));
    walk_indexes(self, cmd, within, options, test, FIND_ALL, passed);
    return objc_autorelease(take(&passed));
}

/* Defines the forms of one of those that take no range, and no options either. */
#define DEFINE_SHORTER_FORMS(type, returns, name)                                                  \
    static type name##_with_options(id self, SEL cmd, NSEnumerationOptions options, id block)      \
    {                                                                                              \
        returns name##_in(self, cmd, EVERYTHING, options, block);                                  \
    }                                                                                              \
    static type name(id self, SEL cmd, id block)                                                   \
    {                                                                                              \
        returns name##_in(self, cmd, EVERYTHING, 0, block);                                        \
    }
DEFINE_SHORTER_FORMS(void, , set_ranges)
DEFINE_SHORTER_FORMS(void, , set_visit)
DEFINE_SHORTER_FORMS(NSUInteger, return, set_find)
DEFINE_SHORTER_FORMS(id, return, set_filter)

OBJCRT_DEFINE_CLASS(NSIndexSet, NSObject, sizeof(struct index_set),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithIndex:", "@@:Q", set_init_with_index),
        METHOD("initWithIndexesInRange:", "@@:" RANGE_TYPE, set_init_with_range),
        METHOD("initWithIndexSet:", "@@:@", set_init_with_set),
        COPY_METHOD(set_copy),
        MUTABLE_COPY_METHOD(set_mutable_copy),
        METHOD("dealloc", "v@:", set_dealloc),
        METHOD("count", "Q@:", set_count, .leaf = true),
        METHOD("countOfIndexesInRange:", "Q@:" RANGE_TYPE, set_count_in_range, .leaf = true),
        METHOD("firstIndex", "Q@:", set_first, .leaf = true),
        METHOD("lastIndex", "Q@:", set_last, .leaf = true),
        METHOD("indexGreaterThanIndex:", "Q@:Q", set_above, .leaf = true),
        METHOD("indexGreaterThanOrEqualToIndex:", "Q@:Q", set_at_least, .leaf = true),
        METHOD("indexLessThanIndex:", "Q@:Q", set_below, .leaf = true),
        METHOD("indexLessThanOrEqualToIndex:", "Q@:Q", set_at_most, .leaf = true),
        METHOD("getIndexes:maxCount:inIndexRange:", "Q@:^QQ^" RANGE_TYPE, set_get_indexes, .leaf = true, .buffer = {2, LENGTH_IN(3)}, .out = ARG(4)),
        METHOD("containsIndex:", "c@:Q", set_contains, .leaf = true),
        METHOD("containsIndexesInRange:", "c@:" RANGE_TYPE, set_contains_range, .leaf = true),
        METHOD("containsIndexes:", "c@:@", set_contains_set, .leaf = true),
        METHOD("intersectsIndexesInRange:", "c@:" RANGE_TYPE, set_intersects_range, .leaf = true),
        METHOD("isEqual:", "c@:@", set_is_equal, .leaf = true, .borrows = ARG(2)),
        METHOD("isEqualToIndexSet:", "c@:@", set_is_equal, .leaf = true, .borrows = ARG(2)),
        METHOD("hash", "Q@:", set_hash, .leaf = true),
        METHOD("description", "@@:", set_description),
        METHOD("enumerateIndexesUsingBlock:", "v@:" INDEX_VISITOR, set_visit),
        METHOD("enumerateIndexesWithOptions:usingBlock:", "v@:Q" INDEX_VISITOR, set_visit_with_options),
        METHOD("enumerateIndexesInRange:options:usingBlock:", "v@:" RANGE_TYPE "Q" INDEX_VISITOR, set_visit_in),
        METHOD("indexPassingTest:", "Q@:" INDEX_TEST, set_find),
        METHOD("indexWithOptions:passingTest:", "Q@:Q" INDEX_TEST, set_find_with_options),
        METHOD("indexInRange:options:passingTest:", "Q@:" RANGE_TYPE "Q" INDEX_TEST, set_find_in),
        METHOD("indexesPassingTest:", "@@:" INDEX_TEST, set_filter),
        METHOD("indexesWithOptions:passingTest:", "@@:Q" INDEX_TEST, set_filter_with_options),
        METHOD("indexesInRange:options:passingTest:", "@@:" RANGE_TYPE "Q" INDEX_TEST, set_filter_in),
        METHOD("enumerateRangesUsingBlock:", "v@:" RANGE_VISITOR, set_ranges),
        METHOD("enumerateRangesWithOptions:usingBlock:", "v@:Q" RANGE_VISITOR, set_ranges_with_options),
        METHOD("enumerateRangesInRange:options:usingBlock:", "v@:" RANGE_TYPE "Q" RANGE_VISITOR, set_ranges_in)),
     .properties = OBJCRT_PROPERTIES({"count", "TQ,R"}, {"firstIndex", "TQ,R"}, {"lastIndex", "TQ,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, MUTABLE_COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
        METHOD("indexSet", "@@:", set_with_nothing),
        METHOD("indexSetWithIndex:", "@@:Q", set_with_index),
        METHOD("indexSetWithIndexesInRange:", "@@:" RANGE_TYPE, set_with_range))));

OBJCRT_DEFINE_CLASS(NSMutableIndexSet, NSIndexSet, sizeof(struct index_set),
    (.methods = OBJCRT_METHODS(
        METHOD("addIndex:", "v@:Q", set_add, .leaf = true),
        METHOD("addIndexesInRange:", "v@:" RANGE_TYPE, set_add_range, .leaf = true),
        METHOD("addIndexes:", "v@:@", set_add_set, .leaf = true),
        METHOD("removeIndex:", "v@:Q", set_remove, .leaf = true),
        METHOD("removeIndexesInRange:", "v@:" RANGE_TYPE, set_remove_range, .leaf = true),
        METHOD("removeIndexes:", "v@:@", set_remove_set, .leaf = true),
        METHOD("removeAllIndexes", "v@:", set_remove_all, .leaf = true),
        METHOD("shiftIndexesStartingAtIndex:by:", "v@:Qq", set_shift, .leaf = true))),
    ());
