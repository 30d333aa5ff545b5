/* difference.c: NSOrderedCollectionChange and NSOrderedCollectionDifference. */
#include "difference.h"

#include "foundation/support/fields.h"
#include "index_set.h"

#define CHANGE(object) ((struct change *)(object))
#define DIFFERENCE(object) ((struct difference *)(object))

/* Changes. */

static id change_init(id self, SEL cmd, id object, NSCollectionChangeType type, NSUInteger index,
                      NSUInteger associated)
{
    CONSUME_SELF;
    if (type != NSCollectionChangeInsert && type != NSCollectionChangeRemove)
        raise_in(self, cmd, NSInvalidArgumentException, "%ld is not a type of change", type);
    struct change *change = (void *)claim_for_init(&consumed, &CHANGE(self)->is_set);
    change->object = objc_retain(object);
    change->type = type;
    change->index = index;
    change->associated = associated;
    return (id)change;
}

static id change_init_unpaired(id self, SEL cmd, id object, NSCollectionChangeType type,
                               NSUInteger index)
{
    return change_init(self, cmd, object, type, index, NSNotFound);
}

static id change_with(id cls, SEL cmd, id object, NSCollectionChangeType type, NSUInteger index,
                      NSUInteger associated)
{
    return objc_autorelease(
        change_init(objc_alloc((Class)cls), cmd, object, type, index, associated));
}

DEFINE_FACTORY(change_unpaired, "initWithObject:type:index:")

id change_make(id object, NSCollectionChangeType type, NSUInteger index, NSUInteger associated)
{
    return change_with((id)OBJCRT_CLASS(NSOrderedCollectionChange), NULL, object, type, index,
                       associated);
}

static id change_object(id self, SEL cmd)
{
    return CHANGE(self)->object;
}

static NSCollectionChangeType change_type(id self, SEL cmd)
{
    return CHANGE(self)->type;
}

static NSUInteger change_index(id self, SEL cmd)
{
    return CHANGE(self)->index;
}

static NSUInteger change_associated(id self, SEL cmd)
{
    return CHANGE(self)->associated;
}

static BOOL change_is_equal(id self, SEL cmd, id other)
{
    require_stack("a change");
    return is_instance_of(other, OBJCRT_CLASS(NSOrderedCollectionChange)) &&
           CHANGE(self)->type == CHANGE(other)->type &&
           CHANGE(self)->index == CHANGE(other)->index &&
           CHANGE(self)->associated == CHANGE(other)->associated &&
           objcrt_equal(CHANGE(self)->object, CHANGE(other)->object);
}

DEFINE_FIELDS(change, NSOrderedCollectionChange, FIELD(change, object))

OBJCRT_DEFINE_CLASS(NSOrderedCollectionChange, NSObject, sizeof(struct change),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithObject:type:index:", "@@:@qQ", change_init_unpaired),
         METHOD("initWithObject:type:index:associatedIndex:", "@@:@qQQ", change_init),
         METHOD("object", "@@:", change_object, .leaf = true),
         METHOD("changeType", "q@:", change_type, .leaf = true),
         METHOD("index", "Q@:", change_index, .leaf = true),
         METHOD("associatedIndex", "Q@:", change_associated, .leaf = true),
         METHOD("isEqual:", "c@:@", change_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", change_index, .leaf = true),
         METHOD("dealloc", "v@:", change_dealloc)),
     .properties = OBJCRT_PROPERTIES({"object", "T@,R"}, {"changeType", "Tq,R"}, {"index", "TQ,R"}, {"associatedIndex", "TQ,R"})),
    (.methods = OBJCRT_METHODS(
         METHOD("changeWithObject:type:index:", "@@:@qQ", change_unpaired),
         METHOD("changeWithObject:type:index:associatedIndex:", "@@:@qQQ", change_with))));

/* Differences. */

/* Removals from the last to the first, and then insertions from the first to the last. */
static NSInteger compare_changes(id a, id b, void *context)
{
    if (CHANGE(a)->type != CHANGE(b)->type)
        return CHANGE(b)->type - CHANGE(a)->type;
    NSInteger order = (CHANGE(a)->index > CHANGE(b)->index) - (CHANGE(a)->index < CHANGE(b)->index);
    return CHANGE(a)->type == NSCollectionChangeInsert ? order : -order;
}

static int compare_stored_changes(const void *a, const void *b)
{
    return (int)compare_changes(*(const id *)a, *(const id *)b, NULL);
}

static bool has_partner(const objcrt_items *sorted, const struct change *change)
{
    struct change wanted = {.type = !change->type, .index = change->associated}, *key = &wanted;
    const id *found = bsearch(&key, sorted->at, sorted->count, sizeof(id), compare_stored_changes);
    return found && CHANGE(*found)->associated == change->index;
}

static id difference_init(id self, SEL cmd, id changes)
{
    CONSUME_SELF;
    ITEMS_OF(given, changes, ARRAY);
    OBJCRT_OWNED id fixed = objcrt_array_new(given.at, given.count);
    for (size_t i = 0; i < given.count; i++)
        expect_instance(given.at[i], OBJCRT_CLASS(NSOrderedCollectionChange), "A difference");
    OBJCRT_OWNED id ordered = array_new_sorted_by_function(fixed, cmd, compare_changes, NULL);
    OBJCRT_ITEMS(sorted, ordered);
    for (size_t i = 0; i < sorted.count; i++) {
        const struct change *change = CHANGE(sorted.at[i]);
        if (i > 0 && compare_changes(sorted.at[i - 1], sorted.at[i], NULL) == NSOrderedSame)
            raise_in(self, cmd, NSInvalidArgumentException, "index %lu has two changes of one type",
                     change->index);
        if (change->associated != NSNotFound && !has_partner(&sorted, change))
            raise_in(self, cmd, NSInvalidArgumentException,
                     "the change at index %lu is associated with none that returns to it",
                     change->index);
    }
    struct difference *made = (void *)claim_for_init(&consumed, &DIFFERENCE(self)->is_set);
    made->changes = take(&ordered);
    return (id)made;
}

id difference_make(const struct vector *changes)
{
    return objc_autorelease(difference_init(objc_alloc(OBJCRT_CLASS(NSOrderedCollectionDifference)),
                                            NULL, array_from_list(changes)));
}

static void list_changes(struct vector **changes, id self, SEL cmd, NSCollectionChangeType type,
                         id indexes, id objects)
{
    RANGES_OF(ranges, indexes, NSNotFound);
    ITEMS_OF(items, objects, ARRAY);
    require_length(count_of(indexes));
    if (objects && items.count != count_of(indexes))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "count of objects (%zu) differs from count of indexes (%lu)", items.count,
                 count_of(indexes));
    for (size_t i = 0, next = 0; i < vector_count(ranges); i++) {
        NSRange range = range_in_vector(ranges, i);
        for (NSUInteger index = range.location; index < NSMaxRange(range); index++, next++)
            list_add(changes, change_make(next < items.count ? items.at[next] : nil, type, index,
                                          NSNotFound));
    }
}

static id difference_init_adding(id self, SEL cmd, id insert_at, id inserted, id remove_at,
                                 id removed, id more)
{
    CONSUME_SELF;
    ITEMS_OF(others, more, ARRAY);
    LIST(changes);
    list_changes(&changes, self, cmd, NSCollectionChangeInsert, insert_at, inserted);
    list_changes(&changes, self, cmd, NSCollectionChangeRemove, remove_at, removed);
    list_add_all(&changes, others.at, others.count);
    return difference_init(take(&consumed), cmd, array_from_list(changes));
}

static id difference_init_with_indexes(id self, SEL cmd, id insert_at, id inserted, id remove_at,
                                       id removed)
{
    return difference_init_adding(self, cmd, insert_at, inserted, remove_at, removed, nil);
}

id difference_changes(id self)
{
    return DIFFERENCE(self)->changes ?: objcrt_array_new(NULL, 0);
}

/* In the order of their indexes. */
static id changes_of_type(id self, NSCollectionChangeType type)
{
    OBJCRT_ITEMS(all, difference_changes(self));
    LIST(found);
    for (size_t i = 0; i < all.count; i++) {
        id change = all.at[type == NSCollectionChangeInsert ? i : all.count - 1 - i];
        if (CHANGE(change)->type == type)
            list_add(&found, change);
    }
    return array_from_list(found);
}

static id difference_insertions(id self, SEL cmd)
{
    return changes_of_type(self, NSCollectionChangeInsert);
}

static id difference_removals(id self, SEL cmd)
{
    return changes_of_type(self, NSCollectionChangeRemove);
}

static NSUInteger difference_hash(id self, SEL cmd)
{
    return count_of(difference_changes(self));
}

static BOOL difference_has_changes(id self, SEL cmd)
{
    return difference_hash(self, cmd) != 0;
}

static id difference_transformed(id self, SEL cmd, id block)
{
    id (*transform)(id, id) = OBJCRT_CAST(__typeof__(transform), block_function(self, cmd, block));
    OBJCRT_ITEMS(all, difference_changes(self));
    LIST(changes);
    for (size_t i = 0; i < all.count; i++)
        list_add(&changes, transform(block, all.at[i]));
    return difference_make(changes);
}

static id difference_inverse(id self, SEL cmd)
{
    OBJCRT_ITEMS(all, difference_changes(self));
    LIST(changes);
    for (size_t i = 0; i < all.count; i++) {
        const struct change *change = CHANGE(all.at[i]);
        list_add(&changes,
                 change_make(change->object, !change->type, change->index, change->associated));
    }
    return difference_make(changes);
}

static BOOL difference_is_equal(id self, SEL cmd, id other)
{
    return is_instance_of(other, OBJCRT_CLASS(NSOrderedCollectionDifference)) &&
           objcrt_equal(difference_changes(self), difference_changes(other));
}

static NSUInteger difference_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity)
{
    return SEND(NSUInteger, difference_changes(self),
                "countByEnumeratingWithState:objects:count:", state, buffer, capacity);
}

DEFINE_FIELDS(difference, NSOrderedCollectionDifference, FIELD(difference, changes))

OBJCRT_DEFINE_CLASS(NSOrderedCollectionDifference, NSObject, sizeof(struct difference),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithChanges:", "@@:@", difference_init),
         METHOD("initWithInsertIndexes:insertedObjects:removeIndexes:removedObjects:", "@@:@@@@", difference_init_with_indexes),
         METHOD("initWithInsertIndexes:insertedObjects:removeIndexes:removedObjects:additionalChanges:", "@@:@@@@@", difference_init_adding),
         METHOD("insertions", "@@:", difference_insertions),
         METHOD("removals", "@@:", difference_removals),
         METHOD("hasChanges", "c@:", difference_has_changes),
         METHOD("differenceByTransformingChangesWithBlock:", "@@:@?<@@?@>", difference_transformed),
         METHOD("inverseDifference", "@@:", difference_inverse),
         METHOD("isEqual:", "c@:@", difference_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", difference_hash),
         METHOD("dealloc", "v@:", difference_dealloc),
         FAST_ENUMERATION_METHOD(difference_enumerate)),
     .properties = OBJCRT_PROPERTIES({"insertions", "T@\"NSArray\",R"}, {"removals", "T@\"NSArray\",R"}, {"hasChanges", "Tc,R"}),
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSFastEnumeration))),
    ());
