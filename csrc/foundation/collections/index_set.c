/* index_set.c: NSIndexSet, as a run of ranges that are in order and do not touch. */
#include "foundation/support/run.h"

struct index_set {
    Class isa;
    objcrt_lock lock;
    struct run *ranges;
};

static struct index_set *fields(id self)
{
    return (struct index_set *)self;
}

static const NSRange *ranges_of(const struct run *run)
{
    return run_elements(run);
}

static struct run *snapshot(id self)
{
    GUARD(&fields(self)->lock);
    return run_share(fields(self)->ranges);
}

#define SNAPSHOT(name, set) OBJCRT_CLEANUP(run_drop) struct run *name = snapshot(set)

/* The position of the first range that ends after the index. */
static size_t position_of(const struct run *run, NSUInteger index)
{
    size_t low = 0, high = run_count(run);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (NSMaxRange(ranges_of(run)[middle]) > index)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void change_range(id self, SEL cmd, NSRange range, bool adds)
{
    if (range.length == 0)
        return;
    if (range.location >= NSNotFound || range.length > NSNotFound - range.location)
        raise_in(self, cmd, NSRangeException,
                 "Range {%lu, %lu} exceeds maximum index value of NSNotFound - 1", range.location,
                 range.length);
    GUARD(&fields(self)->lock);
    struct run **run = &fields(self)->ranges;
    run_unshare(run);
    /* The ranges that overlap or touch this one make way for their union, or for what is left. */
    NSUInteger low = range.location, high = NSMaxRange(range);
    size_t first = low != 0 ? position_of(*run, low - 1) : 0, end = first;
    for (; end < run_count(*run) && ranges_of(*run)[end].location <= NSMaxRange(range); end++) {
        low = MIN(low, ranges_of(*run)[end].location);
        high = MAX(high, NSMaxRange(ranges_of(*run)[end]));
    }
    NSRange kept[2];
    size_t count = 0;
    if (adds)
        kept[count++] = NSMakeRange(low, high - low);
    if (!adds && low < range.location)
        kept[count++] = NSMakeRange(low, range.location - low);
    if (!adds && high > NSMaxRange(range))
        kept[count++] = NSMakeRange(NSMaxRange(range), high - NSMaxRange(range));
    memcpy(run_splice(run, sizeof(NSRange), NSMakeRange(first, end - first), count), kept,
           count * sizeof(NSRange));
}

static void change_by_set(id self, SEL cmd, id other, bool adds)
{
    if (objcrt_family_of(other) != OBJCRT_FAMILY_INDEX_SET)
        raise_in(self, cmd, NSInvalidArgumentException, "needs an NSIndexSet, not %s",
                 object_getClassName(other));
    SNAPSHOT(run, other);
    for (size_t i = 0; i < run_count(run); i++)
        change_range(self, cmd, ranges_of(run)[i], adds);
}

/* Making. */

static id new_with_range(Class cls, SEL cmd, NSRange range)
{
    OBJCRT_OWNED id set = instance_new(cls, 0);
    change_range(set, cmd, range, true);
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
    change_range(self, cmd, range, true);
    return take(&consumed);
}

static id set_init_with_index(id self, SEL cmd, NSUInteger index)
{
    return set_init_with_range(self, cmd, NSMakeRange(index, 1));
}

static id set_init_with_set(id self, SEL cmd, id other)
{
    CONSUME_SELF;
    change_by_set(self, cmd, other, true);
    return take(&consumed);
}

static id new_copy(Class cls, id original)
{
    id copy = instance_new(cls, 0);
    fields(copy)->ranges = snapshot(original);
    return copy;
}

static id set_copy(id self, SEL cmd, NSZone *zone)
{
    Class immutable = OBJCRT_CLASS(NSIndexSet);
    return object_getClass(self) == immutable ? objc_retain(self) : new_copy(immutable, self);
}

static id set_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return new_copy(OBJCRT_CLASS(NSMutableIndexSet), self);
}

static void set_dealloc(id self, SEL cmd)
{
    run_drop(&fields(self)->ranges);
    instance_finish(self);
}

/* Asking. */

static NSUInteger set_count(id self, SEL cmd)
{
    SNAPSHOT(run, self);
    NSUInteger count = 0;
    for (size_t i = 0; i < run_count(run); i++)
        count += ranges_of(run)[i].length;
    return count;
}

static NSUInteger set_at_least(id self, SEL cmd, NSUInteger index)
{
    SNAPSHOT(run, self);
    size_t position = position_of(run, index);
    return position < run_count(run) ? MAX(index, ranges_of(run)[position].location) : NSNotFound;
}

static NSUInteger set_at_most(id self, SEL cmd, NSUInteger index)
{
    SNAPSHOT(run, self);
    size_t position = position_of(run, index);
    if (position < run_count(run) && ranges_of(run)[position].location <= index)
        return index;
    return position != 0 ? NSMaxRange(ranges_of(run)[position - 1]) - 1 : NSNotFound;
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
    SNAPSHOT(run, self);
    size_t position = position_of(run, range.location);
    if (range.length == 0 || position == run_count(run))
        return NO;
    NSRange found = ranges_of(run)[position];
    return found.location <= range.location && range.length <= NSMaxRange(found) - range.location;
}

static BOOL set_contains(id self, SEL cmd, NSUInteger index)
{
    return set_contains_range(self, cmd, NSMakeRange(index, 1));
}

static BOOL set_is_equal(id self, SEL cmd, id other)
{
    if (objcrt_family_of(other) != OBJCRT_FAMILY_INDEX_SET)
        return NO;
    SNAPSHOT(ours, self);
    SNAPSHOT(theirs, other);
    return run_count(ours) == run_count(theirs) &&
           memcmp(ranges_of(ours), ranges_of(theirs), run_count(ours) * sizeof(NSRange)) == 0;
}

static NSUInteger set_hash(id self, SEL cmd)
{
    SNAPSHOT(run, self);
    return hash_bytes(ranges_of(run), run_count(run) * sizeof(NSRange));
}

static id set_description(id self, SEL cmd)
{
    SNAPSHOT(run, self);
    if (run_count(run) == 0)
        return objc_autorelease(
            objcrt_string_new_format("<%s: %p>(no indexes)", object_getClassName(self), self));
    OBJCRT_OWNED id parts = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    for (size_t i = 0; i < run_count(run); i++) {
        NSRange range = ranges_of(run)[i];
        OBJCRT_OWNED id part = objcrt_string_new_format(range.length > 1 ? "%lu-%lu" : "%lu",
                                                        range.location, NSMaxRange(range) - 1);
        SEND(void, parts, "addObject:", part);
    }
    id separator = OBJCRT_STRING(" ");
    return objc_autorelease(objcrt_string_new_format(
        "<%s: %p>[number of indexes: %lu (in %zu ranges), indexes: (%@)]",
        object_getClassName(self), self, set_count(self, cmd), run_count(run),
        SEND(id, parts, "componentsJoinedByString:", separator)));
}

static void set_enumerate_with_options(id self, SEL cmd, NSEnumerationOptions options, id block)
{
    void (*visit)(id, NSUInteger, BOOL *) =
        OBJCRT_CAST(__typeof__(visit), block_function(self, cmd, block));
    SNAPSHOT(run, self);
    bool reverses = options & NSEnumerationReverse;
    BOOL stop = NO;
    for (size_t i = 0; i < run_count(run) && !stop; i++) {
        NSRange range = ranges_of(run)[reverses ? run_count(run) - 1 - i : i];
        for (NSUInteger j = 0; j < range.length && !stop; j++)
            visit(block, reverses ? NSMaxRange(range) - 1 - j : range.location + j, &stop);
    }
}

static void set_enumerate(id self, SEL cmd, id block)
{
    set_enumerate_with_options(self, cmd, 0, block);
}

static void set_enumerate_ranges(id self, SEL cmd, id block)
{
    void (*visit)(id, NSRange, BOOL *) =
        OBJCRT_CAST(__typeof__(visit), block_function(self, cmd, block));
    SNAPSHOT(run, self);
    BOOL stop = NO;
    for (size_t i = 0; i < run_count(run) && !stop; i++)
        visit(block, ranges_of(run)[i], &stop);
}

OBJCRT_DEFINE_CLASS(NSIndexSet, NSObject, sizeof(struct index_set),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithIndex:", "@@:Q", set_init_with_index),
         METHOD("initWithIndexesInRange:", "@@:" RANGE_TYPE, set_init_with_range),
         METHOD("initWithIndexSet:", "@@:@", set_init_with_set),
         COPY_METHOD(set_copy),
         MUTABLE_COPY_METHOD(set_mutable_copy),
         METHOD("dealloc", "v@:", set_dealloc),
         METHOD("count", "Q@:", set_count, .leaf = true),
         METHOD("firstIndex", "Q@:", set_first, .leaf = true),
         METHOD("lastIndex", "Q@:", set_last, .leaf = true),
         METHOD("indexGreaterThanIndex:", "Q@:Q", set_above, .leaf = true),
         METHOD("indexGreaterThanOrEqualToIndex:", "Q@:Q", set_at_least, .leaf = true),
         METHOD("indexLessThanIndex:", "Q@:Q", set_below, .leaf = true),
         METHOD("indexLessThanOrEqualToIndex:", "Q@:Q", set_at_most, .leaf = true),
         METHOD("containsIndex:", "c@:Q", set_contains, .leaf = true),
         METHOD("containsIndexesInRange:", "c@:" RANGE_TYPE, set_contains_range, .leaf = true),
         METHOD("isEqual:", "c@:@", set_is_equal, .borrows = ARG(2), .leaf = true),
         METHOD("isEqualToIndexSet:", "c@:@", set_is_equal, .borrows = ARG(2), .leaf = true),
         METHOD("hash", "Q@:", set_hash, .leaf = true),
         METHOD("description", "@@:", set_description),
         METHOD("enumerateIndexesUsingBlock:", "v@:@?<v@?Q^c>", set_enumerate),
         METHOD("enumerateIndexesWithOptions:usingBlock:", "v@:Q@?<v@?Q^c>", set_enumerate_with_options),
         METHOD("enumerateRangesUsingBlock:", "v@:@?<v@?" RANGE_TYPE "^c>", set_enumerate_ranges)),
     .properties = OBJCRT_PROPERTIES(
         {"count", "TQ,R"},
         {"firstIndex", "TQ,R"},
         {"lastIndex", "TQ,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, MUTABLE_COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("indexSet", "@@:", set_with_nothing),
         METHOD("indexSetWithIndex:", "@@:Q", set_with_index),
         METHOD("indexSetWithIndexesInRange:", "@@:" RANGE_TYPE, set_with_range))));

/* Changing. */

static void set_add_range(id self, SEL cmd, NSRange range)
{
    change_range(self, cmd, range, true);
}

static void set_add(id self, SEL cmd, NSUInteger index)
{
    change_range(self, cmd, NSMakeRange(index, 1), true);
}

static void set_add_set(id self, SEL cmd, id other)
{
    change_by_set(self, cmd, other, true);
}

static void set_remove_range(id self, SEL cmd, NSRange range)
{
    change_range(self, cmd, range, false);
}

static void set_remove(id self, SEL cmd, NSUInteger index)
{
    change_range(self, cmd, NSMakeRange(index, 1), false);
}

static void set_remove_set(id self, SEL cmd, id other)
{
    change_by_set(self, cmd, other, false);
}

static void set_remove_all(id self, SEL cmd)
{
    change_range(self, cmd, NSMakeRange(0, NSNotFound), false);
}

OBJCRT_DEFINE_CLASS(NSMutableIndexSet, NSIndexSet, sizeof(struct index_set),
    (.methods = OBJCRT_METHODS(
         METHOD("addIndex:", "v@:Q", set_add, .leaf = true),
         METHOD("addIndexesInRange:", "v@:" RANGE_TYPE, set_add_range, .leaf = true),
         METHOD("addIndexes:", "v@:@", set_add_set, .leaf = true),
         METHOD("removeIndex:", "v@:Q", set_remove, .leaf = true),
         METHOD("removeIndexesInRange:", "v@:" RANGE_TYPE, set_remove_range, .leaf = true),
         METHOD("removeIndexes:", "v@:@", set_remove_set, .leaf = true),
         METHOD("removeAllIndexes", "v@:", set_remove_all, .leaf = true))),
    ());
