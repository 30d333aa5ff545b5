/* diffing.c: finding and applying the differences between arrays, or between ordered sets.
 *
 * It is Myers's algorithm in linear space: a shortest script is split where searches from both ends
 * meet. The time is the sum of the lengths times the number of changes. */
#include "difference.h"

#include "table_classes.h"

#define EQUIVALENCE_TEST "@?<c@?@@>"

struct comparison {
    const id *old, *new;
    id test;
    bool *is_removed, *is_inserted;
    long *reach[2]; /* how far each search has gone in the old members, by diagonal */
};

/* Half-open ranges of the old members and the new. */
struct area {
    long old_start, old_end, new_start, new_end;
};

static bool are_alike(const struct comparison *of, long old, long new)
{
    if (!of->test)
        return objcrt_equal(of->old[old], of->new[new]);
    return OBJCRT_CAST(BOOL(*)(id, id, id),
                       block_function(nil, NULL, of->test))(of->test, of->old[old], of->new[new]);
}

/* Finds a point on a shortest path, counted from the area's start. Neither range is empty, and
 * their first members differ, as do their last. */
static void find_middle(const struct comparison *of, struct area area, long *old, long *new)
{
    long width = area.old_end - area.old_start, height = area.new_end - area.new_start;
    of->reach[0][1] = of->reach[1][1] = 0;
    for (long cost = 0;; cost++) {
        for (int is_back = 0; is_back < 2; is_back++) {
            long *reach = of->reach[is_back];
            long first = -(cost - 2 * MAX(0, cost - height)),
                 last = cost - 2 * MAX(0, cost - width);
            for (long k = first; k <= last; k += 2) {
                bool goes_down = k == -cost || (k != cost && reach[k - 1] < reach[k + 1]);
                long x = goes_down ? reach[k + 1] : reach[k - 1] + 1, y = x - k;
                while (x < width && y < height &&
                       are_alike(of, is_back ? area.old_end - 1 - x : area.old_start + x,
                                 is_back ? area.new_end - 1 - y : area.new_start + y)) {
                    x++;
                    y++;
                }
                reach[k] = x;
                long mirrored = width - height - k;
                if (((width + height) % 2 == 0) == is_back && labs(mirrored) <= cost - !is_back &&
                    x + of->reach[!is_back][mirrored] >= width) {
                    *old = is_back ? width - x : x;
                    *new = is_back ? height - y : y;
                    return;
                }
            }
        }
    }
}

static void compare_area(const struct comparison *of, struct area area)
{
    require_stack("a difference");
    while (area.old_start < area.old_end && area.new_start < area.new_end &&
           are_alike(of, area.old_start, area.new_start)) {
        area.old_start++;
        area.new_start++;
    }
    while (area.old_start < area.old_end && area.new_start < area.new_end &&
           are_alike(of, area.old_end - 1, area.new_end - 1)) {
        area.old_end--;
        area.new_end--;
    }
    long width = area.old_end - area.old_start, height = area.new_end - area.new_start;
    long old = 0, new = 0;
    if (width && height)
        find_middle(of, area, &old, &new);
    /* A test that contradicts itself may give a point that divides nothing. */
    if (old < 0 || new < 0 || old > width || new > height || old + new == 0 ||
        old + new == width + height) {
        memset(of->is_removed + area.old_start, true, (size_t)width);
        memset(of->is_inserted + area.new_start, true, (size_t)height);
        return;
    }
    old += area.old_start;
    new += area.new_start;
    compare_area(of, (struct area){area.old_start, old, area.new_start, new});
    compare_area(of, (struct area){old, area.old_end, new, area.new_end});
}

/* From each changed member to its index, or to NSNull if an equal one changed too. */
static id indexes_by_member(const objcrt_items *items, const bool *has_changed)
{
    id indexes = objc_autorelease(dictionary_new_unfilled(0, true));
    for (size_t i = 0; i < items->count; i++) {
        if (!has_changed[i])
            continue;
        OBJCRT_OWNED id index = table_contains(TABLE(indexes), items->at[i])
                                    ? objcrt_null()
                                    : objcrt_number_new_integer((long long)i);
        table_put(TABLE(indexes), items->at[i], index);
    }
    return indexes;
}

/* A member that was removed once and inserted once has moved. */
static NSUInteger other_end_of_move(id member, id here, id there)
{
    id start = SEND(id, here, "objectForKey:", member),
       end = SEND(id, there, "objectForKey:", member);
    return end && end != objcrt_null() && start != objcrt_null()
               ? SEND(NSUInteger, end, "unsignedIntegerValue")
               : NSNotFound;
}

static id difference_testing(id self, SEL cmd, id other, NSUInteger options, id test)
{
    bool infers_moves = options & NSOrderedCollectionDifferenceCalculationInferMoves;
    if (test && infers_moves)
        raise_in(self, cmd, NSInvalidArgumentException, "moves cannot be inferred with a test");
    require_family(self, cmd, other, objcrt_family_of(self));
    OBJCRT_ITEMS(old, other);
    OBJCRT_ITEMS(new, self);
    size_t total = old.count + new.count, diagonals = 2 * total + 3;
    FREED bool *flags = allocate(total, sizeof(bool));
    FREED long *reach = allocate(2 * diagonals, sizeof(long));
    struct comparison of = {old.at,
                            new.at,
                            test,
                            flags,
                            flags + old.count,
                            {reach + total + 1, reach + diagonals + total + 1}};
    compare_area(&of, (struct area){0, (long)old.count, 0, (long)new.count});

    id moved[] = {
        [NSCollectionChangeInsert] = infers_moves ? indexes_by_member(&new, of.is_inserted) : nil,
        [NSCollectionChangeRemove] = infers_moves ? indexes_by_member(&old, of.is_removed) : nil};
    LIST(changes);
    for (size_t i = 0; i < total; i++) {
        if (!flags[i])
            continue;
        NSCollectionChangeType type =
            i < old.count ? NSCollectionChangeRemove : NSCollectionChangeInsert;
        size_t index = i < old.count ? i : i - old.count;
        id member = (i < old.count ? old.at : new.at)[index];
        /* Each option that omits objects is one shifted by the type. */
        list_add(&changes, change_make(options >> type & 1 ? nil : member, type, index,
                                       other_end_of_move(member, moved[type], moved[!type])));
    }
    return difference_make(changes);
}

static id difference_with_options(id self, SEL cmd, id other, NSUInteger options)
{
    return difference_testing(self, cmd, other, options, nil);
}

static id difference_from(id self, SEL cmd, id other)
{
    return difference_testing(self, cmd, other, 0, nil);
}

/* Nil if the difference does not fit. An insertion with no object may be the end of a move. */
static id array_by_applying(id self, SEL cmd, id difference)
{
    expect_instance(difference, OBJCRT_CLASS(NSOrderedCollectionDifference), sel_getName(cmd));
    OBJCRT_ITEMS(changes, difference_changes(difference));
    OBJCRT_ITEMS(old, self);
    FREED bool *is_removed = allocate(old.count, sizeof(bool));
    LIST(result);
    size_t next = 0;
    for (size_t i = 0; i <= changes.count; i++) {
        const struct change *change = i < changes.count ? (const void *)changes.at[i] : NULL;
        if (change && change->type == NSCollectionChangeRemove) {
            if (change->index >= old.count)
                return nil;
            is_removed[change->index] = true;
            continue;
        }
        for (; next < old.count && (!change || vector_count(result) < change->index); next++) {
            if (!is_removed[next])
                list_add(&result, old.at[next]);
        }
        if (!change)
            break;
        id object = change->object
                        ?: change->associated < old.count ? old.at[change->associated]
                                                          : nil;
        if (!object || vector_count(result) != change->index)
            return nil;
        list_add(&result, object);
    }
    return array_from_list(result);
}

static id ordered_set_by_applying(id self, SEL cmd, id difference)
{
    id array = array_by_applying(self, cmd, difference);
    return array ? SEND(id, OBJCRT_CLASS(NSOrderedSet), "orderedSetWithArray:", array) : nil;
}

static void apply(id self, SEL cmd, id difference)
{
    id array = array_by_applying(self, cmd, difference);
    if (!array)
        raise_in(self, cmd, NSInvalidArgumentException, "the difference does not fit");
    OBJCRT_ITEMS(items, array);
    sequence_replace(self, cmd, NSMakeRange(0, count_of(self)), items.at, items.count);
}

/* clang-format off */
#define DEFINE_DIFFING(Name, applying_name, applying) \
    OBJCRT_DEFINE_CATEGORY(NS##Name, NSDiffing, .methods = OBJCRT_METHODS( \
        METHOD("differenceFrom" #Name ":", "@@:@", difference_from), \
        METHOD("differenceFrom" #Name ":withOptions:", "@@:@Q", difference_with_options), \
        METHOD("differenceFrom" #Name ":withOptions:usingEquivalenceTest:", "@@:@Q" EQUIVALENCE_TEST, difference_testing), \
        METHOD(applying_name, "@@:@", applying))); \
    OBJCRT_DEFINE_CATEGORY(NSMutable##Name, NSDiffing, .methods = OBJCRT_METHODS( \
        METHOD("applyDifference:", "v@:@", apply)))
/* clang-format on */

DEFINE_DIFFING(Array, "arrayByApplyingDifference:", array_by_applying);
DEFINE_DIFFING(OrderedSet, "orderedSetByApplyingDifference:", ordered_set_by_applying);
