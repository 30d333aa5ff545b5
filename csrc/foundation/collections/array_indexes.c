/* array_indexes.c: the methods of arrays that take an index set. */
#include "array.h"

/* The range from the first index to the last, which must lie below `limit`. */
static NSRange checked_span(id self, SEL cmd, id indexes, NSUInteger limit)
{
    require_family(self, cmd, indexes, OBJCRT_FAMILY_INDEX_SET);
    NSUInteger first = SEND(NSUInteger, indexes, "firstIndex");
    NSUInteger last = SEND(NSUInteger, indexes, "lastIndex");
    if (first == NSNotFound)
        return NSMakeRange(0, 0);
    if (last >= limit)
        raise_bad_index(self, cmd, last, limit);
    return NSMakeRange(first, last + 1 - first);
}

static void append_member(id destination, id source, NSUInteger index)
{
    id member = SEND(id, source, "objectAtIndex:", index);
    SEND(void, destination, "addObject:", member);
}

static id array_objects_at(id self, SEL cmd, id indexes)
{
    checked_span(self, cmd, indexes, SEND(NSUInteger, self, "count"));
    OBJCRT_OWNED id found = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    for (NSUInteger index = SEND(NSUInteger, indexes, "firstIndex"); index != NSNotFound;
         index = SEND(NSUInteger, indexes, "indexGreaterThanIndex:", index))
        append_member(found, self, index);
    return objc_autorelease(SEND(id, found, "copy"));
}

static id array_indexes_passing(id self, SEL cmd, id test)
{
    array_test *passes = OBJCRT_CAST(array_test *, block_function(self, cmd, test));
    struct watch watch = watch_start(self);
    OBJCRT_OWNED id indexes = objc_alloc_init(OBJCRT_CLASS(NSMutableIndexSet));
    OBJCRT_ITEMS(members, self);
    BOOL stop = NO;
    for (NSUInteger i = 0; i < members.count && !stop; i++) {
        watch_check(&watch);
        if (passes(test, members.at[i], i, &stop))
            SEND(void, indexes, "addIndex:", i);
    }
    return objc_autorelease(SEND(id, indexes, "copy"));
}

/* Puts `objects` (unless nil) at the indexes, in place of what is there if `removes`. The whole
 * span is replaced in one step, so the time is linear and an error changes nothing. */
static void edit(id self, SEL cmd, id indexes, id objects, bool removes)
{
    NSUInteger added = SEND(NSUInteger, objects, "count");
    NSRange span =
        checked_span(self, cmd, indexes, SEND(NSUInteger, self, "count") + (removes ? 0 : added));
    if (objects != nil && added != SEND(NSUInteger, indexes, "count"))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "count of array (%lu) differs from count of index set (%lu)", added,
                 SEND(NSUInteger, indexes, "count"));

    OBJCRT_OWNED id edited = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    NSUInteger next_old = span.location, next_new = 0;
    for (NSUInteger index = span.location; index < NSMaxRange(span); index++) {
        if (!SEND(BOOL, indexes, "containsIndex:", index)) {
            append_member(edited, self, next_old++);
            continue;
        }
        if (objects != nil)
            append_member(edited, objects, next_new++);
        next_old += removes;
    }
    SEND(void, self, "replaceObjectsInRange:withObjectsFromArray:",
         NSMakeRange(span.location, next_old - span.location), edited);
}

static void array_insert_at(id self, SEL cmd, id objects, id indexes)
{
    require_family(self, cmd, objects, OBJCRT_FAMILY_ARRAY);
    edit(self, cmd, indexes, objects, false);
}

static void array_remove_at(id self, SEL cmd, id indexes)
{
    edit(self, cmd, indexes, nil, true);
}

static void array_replace_at(id self, SEL cmd, id indexes, id objects)
{
    require_family(self, cmd, objects, OBJCRT_FAMILY_ARRAY);
    edit(self, cmd, indexes, objects, true);
}

OBJCRT_DEFINE_CATEGORY(NSArray, NSIndexSet,
    .methods = OBJCRT_METHODS(
        METHOD("objectsAtIndexes:", "@@:@", array_objects_at),
        METHOD("indexesOfObjectsPassingTest:", "@@:@?<c@?@Q^c>", array_indexes_passing)));

OBJCRT_DEFINE_CATEGORY(NSMutableArray, NSIndexSet,
    .methods = OBJCRT_METHODS(
        METHOD("insertObjects:atIndexes:", "v@:@@", array_insert_at),
        METHOD("removeObjectsAtIndexes:", "v@:@", array_remove_at),
        METHOD("replaceObjectsAtIndexes:withObjects:", "v@:@@", array_replace_at)));
