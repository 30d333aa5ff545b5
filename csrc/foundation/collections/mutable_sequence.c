/* mutable_sequence.c: the methods with which both arrays and ordered sets are changed. */
#include "array.h"
#include "index_set.h"
#include "ordered_set.h"

/* Past this many changes, one pass over the members costs less than opening or closing each gap. */
enum { FEW = 16 };

static bool is_ordered_set(id self)
{
    return objcrt_family_of(self) == OBJCRT_FAMILY_ORDERED_SET;
}

static bool replaces_at_once(id self)
{
    return is_exactly(self, OBJCRT_CLASS(__NSArrayM)) ||
           is_exactly(self, OBJCRT_CLASS(__NSOrderedSetM));
}

static void remove_at(id self, NSUInteger index)
{
    SEND(void, self, "removeObjectAtIndex:", index);
}

static void insert_at(id self, id object, NSUInteger index)
{
    SEND(void, self, "insertObject:atIndex:", object, index);
}

/* Objects that it has elsewhere are left out. */
static void replace_in_ordered_set(id self, NSRange range, const id *objects, size_t count)
{
    size_t total = count_of(self);
    LIST(tail);
    VECTOR(fresh);
    if (replaces_at_once(self) && range.length + count > FEW && total - NSMaxRange(range) > FEW) {
        /* The end is where changes are cheap, so what follows the range is taken off meanwhile. */
        for (size_t i = 0; i < count; i++) {
            NSUInteger index = SEND(NSUInteger, self, "indexOfObject:", objects[i]);
            if (index == NSNotFound || index < NSMaxRange(range))
                vector_append(&fresh, sizeof(id), &objects[i], 1);
        }
        for (size_t i = NSMaxRange(range); i < total; i++)
            list_add(&tail, SEND(id, self, "objectAtIndex:", i));
        vector_append(&fresh, sizeof(id), list_objects(tail), vector_count(tail));
        range.length = total - range.location;
        objects = list_objects(fresh);
        count = vector_count(fresh);
    }
    for (size_t i = NSMaxRange(range); i > range.location; i--)
        remove_at(self, i - 1);
    size_t following = total - NSMaxRange(range);
    for (size_t i = 0; i < count; i++)
        insert_at(self, objects[i], count_of(self) - following);
}

void sequence_replace(id self, SEL cmd, NSRange range, const id *objects, size_t count)
{
    if (is_exactly(self, OBJCRT_CLASS(__NSArrayM))) {
        mutable_array_replace(self, cmd, range, objects, count);
        return;
    }
    require_range(self, cmd, range, count_of(self));
    if (is_ordered_set(self)) {
        LIST(kept); /* some may be members that are about to be removed */
        list_add_all(&kept, objects, count);
        replace_in_ordered_set(self, range, objects, count);
        return;
    }
    for (size_t i = range.length; i > count; i--)
        remove_at(self, range.location + i - 1);
    for (size_t i = 0; i < count; i++) {
        if (i < range.length)
            SEND(void, self, "replaceObjectAtIndex:withObject:", range.location + i, objects[i]);
        else
            insert_at(self, objects[i], range.location + i);
    }
}

static void mutable_add(id self, SEL cmd, id object)
{
    insert_at(self, object, count_of(self));
}

static void mutable_set_at(id self, SEL cmd, id object, NSUInteger index)
{
    if (index == count_of(self))
        insert_at(self, object, index);
    else
        SEND(void, self, "replaceObjectAtIndex:withObject:", index, object);
}

static void mutable_add_array(id self, SEL cmd, id other)
{
    ITEMS_OF(items, other, ARRAY);
    sequence_replace(self, cmd, NSMakeRange(count_of(self), 0), items.at, items.count);
}

static void mutable_remove_range(id self, SEL cmd, NSRange range)
{
    sequence_replace(self, cmd, range, NULL, 0);
}

static void mutable_remove_all(id self, SEL cmd)
{
    mutable_remove_range(self, cmd, NSMakeRange(0, count_of(self)));
}

/* Puts `objects` (unless null) at the indexes, in place of what is there if `removes`. */
static void edit_one_by_one(id self, SEL cmd, const struct vector *ranges, const id *objects,
                            bool removes)
{
    for (size_t i = vector_count(ranges); removes && i > 0; i--)
        mutable_remove_range(self, cmd, range_in_vector(ranges, i - 1));
    for (size_t i = 0; objects && i < vector_count(ranges); i++) {
        NSRange range = range_in_vector(ranges, i);
        NSUInteger index = MIN(range.location, count_of(self)); /* duplicates leave it short */
        sequence_replace(self, cmd, NSMakeRange(index, 0), objects, range.length);
        objects += range.length;
    }
}

static void edit(id self, SEL cmd, const struct vector *ranges, const id *objects, bool removes)
{
    size_t count = vector_count(ranges);
    if (count <= (is_ordered_set(self) ? FEW : 0) || !replaces_at_once(self)) {
        edit_one_by_one(self, cmd, ranges, objects, removes);
        return;
    }
    /* The whole span is replaced in one step, so the time is linear and an error changes nothing.
     */
    LIST(edited);
    NSUInteger start = range_in_vector(ranges, 0).location, next_old = start, next_index = start;
    for (size_t i = 0; i < count; i++) {
        NSRange range = range_in_vector(ranges, i);
        for (; next_index < range.location; next_index++)
            list_add(&edited, SEND(id, self, "objectAtIndex:", next_old++));
        if (objects) {
            list_add_all(&edited, objects, range.length);
            objects += range.length;
        }
        next_old += removes ? range.length : 0;
        next_index += range.length;
    }
    sequence_replace(self, cmd, NSMakeRange(start, next_old - start), list_objects(edited),
                     vector_count(edited));
}

static void put_at(id self, SEL cmd, id indexes, id objects, bool removes)
{
    ITEMS_OF(items, objects, ARRAY);
    RANGES_OF(ranges, indexes, count_of(self) + (removes ? 0 : items.count));
    size_t wanted = 0;
    for (size_t i = 0; i < vector_count(ranges); i++)
        wanted += range_in_vector(ranges, i).length;
    if (items.count != wanted)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "count of array (%zu) differs from count of index set (%zu)", items.count, wanted);
    edit(self, cmd, ranges, items.at, removes);
}

static void mutable_insert_at(id self, SEL cmd, id objects, id indexes)
{
    put_at(self, cmd, indexes, objects, false);
}

static void mutable_replace_at(id self, SEL cmd, id indexes, id objects)
{
    put_at(self, cmd, indexes, objects, true);
}

static void mutable_remove_at(id self, SEL cmd, id indexes)
{
    RANGES_OF(ranges, indexes, count_of(self));
    edit(self, cmd, ranges, NULL, true);
}

void sequence_remove_matches(id self, SEL cmd, NSRange range, bool (*matches)(id wanted, id member),
                             id wanted)
{
    VECTOR(doomed);
    struct watch watch = watch_start(self);
    OBJCRT_ITEMS(items, self);
    if (range.location == NSNotFound && range.length == 0)
        range = NSMakeRange(0, items.count);
    require_range(self, cmd, range, items.count);
    for (size_t i = range.location; i < NSMaxRange(range); i++) {
        if (matches(wanted, items.at[i]))
            *(NSRange *)vector_extend(&doomed, sizeof(NSRange), 1) = NSMakeRange(i, 1);
    }
    watch_check(&watch);
    objcrt_items_close(&items);
    if (vector_count(doomed) > FEW) {
        edit(self, cmd, doomed, NULL, true);
        return;
    }
    for (size_t i = vector_count(doomed); i > 0; i--)
        remove_at(self, range_in_vector(doomed, i - 1).location);
}

bool set_has_member(id set, id member)
{
    return SEND(BOOL, set, "containsObject:", member);
}

static void mutable_remove_array(id self, SEL cmd, id other)
{
    ITEMS_OF(items, other, ARRAY);
    if (is_ordered_set(self) && items.count <= FEW) {
        for (size_t i = 0; i < items.count; i++)
            SEND(void, self, "removeObject:", items.at[i]);
        return;
    }
    OBJCRT_OWNED id set = objcrt_set_new(items.at, items.count);
    sequence_remove_matches(self, cmd, WHOLE_SEQUENCE, set_has_member, set);
}

/* clang-format off */
#define MUTABLE_SEQUENCE_METHODS OBJCRT_METHODS( \
    METHOD("addObject:", "v@:@", mutable_add), \
    METHOD("addObjectsFromArray:", "v@:@", mutable_add_array), \
    METHOD("setObject:atIndex:", "v@:@Q", mutable_set_at), \
    METHOD("setObject:atIndexedSubscript:", "v@:@Q", mutable_set_at), \
    METHOD("insertObjects:atIndexes:", "v@:@@", mutable_insert_at), \
    METHOD("replaceObjectsAtIndexes:withObjects:", "v@:@@", mutable_replace_at), \
    METHOD("removeObjectsAtIndexes:", "v@:@", mutable_remove_at), \
    METHOD("removeObjectsInRange:", "v@:" RANGE_TYPE, mutable_remove_range), \
    METHOD("removeObjectsInArray:", "v@:@", mutable_remove_array), \
    METHOD("removeAllObjects", "v@:", mutable_remove_all))
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSMutableArray, NSExtendedMutableArray, .methods = MUTABLE_SEQUENCE_METHODS);
OBJCRT_DEFINE_CATEGORY(NSMutableOrderedSet, NSExtendedMutableOrderedSet, .methods = MUTABLE_SEQUENCE_METHODS);
