/* concrete_ordered_sets.c: the ordered sets that have storage.
 *
 * A table owns the members, and a vector beside it gives their order; the table's lock guards both.
 * Each entry's value is where its member was last seen. A change in the middle leaves the others
 * stale, by one place at most, so a search from there costs no more than the changes did. */
#include "ordered_set.h"

struct member {
    id object;
    uint64_t hash; /* so that removing it sends no message, and works though it has changed */
};

struct ordered_set {
    Class isa;
    struct table table;
    struct vector *order;
    size_t origin; /* added to an index, so that a change at the front leaves nothing stale */
};

#define ORDERED(object) ((struct ordered_set *)(object))

static struct member *members_of(const struct ordered_set *set)
{
    return vector_elements(set->order);
}

static void require_index_locked(id self, SEL cmd, size_t index, size_t spare)
{
    if (index >= vector_count(ORDERED(self)->order) + spare)
        raise_bad_index(self, cmd, index, vector_count(ORDERED(self)->order));
}

static struct entry *entry_at_locked(struct ordered_set *set, size_t index)
{
    return table_entry_locked(&set->table, members_of(set)[index].object,
                              members_of(set)[index].hash);
}

static size_t index_of_entry_locked(struct ordered_set *set, struct entry *entry)
{
    size_t count = set->order->count, hint = (size_t)entry->value - set->origin;
    if (hint < count && members_of(set)[hint].object == entry->key)
        return hint;
    hint = (intptr_t)hint < 0 ? 0 : MIN(hint, count - 1);
    for (size_t step = 0;; step++) {
        size_t index = step % 2 ? hint + step / 2 + 1 : hint - step / 2;
        if (index < count && members_of(set)[index].object == entry->key) {
            entry->value = (id)(index + set->origin);
            return index;
        }
    }
}

/* Takes over the reference at *object. Its place in the order must be filled next. */
static struct member enter_locked(struct ordered_set *set, id *object, uint64_t hash, size_t index)
{
    if (!set->table.entries)
        set->table.values = (struct column){.holding = HELD_OPAQUELY, .is_raw = true};
    struct entry *entry = table_insert_locked(&set->table, hash, object);
    entry->value = (id)(index + set->origin);
    return (struct member){entry->key, hash};
}

static void insert(id self, SEL cmd, id object, NSUInteger index, bool at_end)
{
    require_pointer(self, cmd, object, "object");
    struct ordered_set *set = ORDERED(self);
    OBJCRT_OWNED id added = objc_retain(object);
    uint64_t hash = table_hash(&set->table, object);
    LOCK_TABLE(&set->table);
    bool is_member = table_find_locked(&set->table, &guard, object, hash);
    size_t count = vector_count(set->order);
    index = at_end ? count : index;
    require_index_locked(self, cmd, index, 1);
    if (is_member)
        return;
    set->origin -= index < count - index;
    struct member member = enter_locked(set, &added, hash, index);
    *(struct member *)(index == count ? vector_extend(&set->order, sizeof member, 1)
                                      : vector_splice(&set->order, sizeof member,
                                                      NSMakeRange(index, 0), 1)) = member;
}

static id remove_locked(struct ordered_set *set, struct entry *entry, size_t index)
{
    set->origin += index < set->order->count - 1 - index;
    vector_splice(&set->order, sizeof(struct member), NSMakeRange(index, 1), 0);
    return table_remove_locked(&set->table, entry);
}

id objcrt_ordered_set_new(const id *objects, size_t count)
{
    require_objects(nil, NULL, objects, count);
    OBJCRT_OWNED id set = instance_new(OBJCRT_CLASS(__NSOrderedSetI), 0);
    TABLE(set)->is_frozen = true;
    for (size_t i = 0; i < count; i++)
        insert(set, NULL, objects[i], 0, true);
    return take(&set);
}

void ordered_set_list(id self, struct vector **list)
{
    LOCK_TABLE(TABLE(self));
    for (size_t i = 0; i < vector_count(ORDERED(self)->order); i++)
        list_add(list, members_of(ORDERED(self))[i].object);
}

static id copy_member(id self, SEL cmd, NSUInteger index)
{
    LOCK_TABLE(TABLE(self));
    require_index_locked(self, cmd, index, 0);
    return objc_retain(members_of(ORDERED(self))[index].object);
}

static id concrete_member(id self, SEL cmd, NSUInteger index)
{
    id member = copy_member(self, cmd, index);
    return lend(self, member);
}

static NSUInteger concrete_index(id self, SEL cmd, id object)
{
    if (!object)
        return NSNotFound;
    uint64_t hash = table_hash(TABLE(self), object);
    LOCK_TABLE(TABLE(self));
    struct entry *entry = table_find_locked(TABLE(self), &guard, object, hash);
    return entry ? index_of_entry_locked(ORDERED(self), entry) : NSNotFound;
}

static NSUInteger concrete_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state,
                                          id *buffer, NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    require_pointer(self, cmd, buffer, "the buffer");
    LOCK_TABLE(TABLE(self));
    state->itemsPtr = buffer;
    state->mutationsPtr = &TABLE(self)->mutations;
    NSUInteger filled = 0;
    while (filled < capacity && state->state < vector_count(ORDERED(self)->order))
        buffer[filled++] = members_of(ORDERED(self))[state->state++].object;
    return filled;
}

static void concrete_dealloc(id self, SEL cmd)
{
    vector_drop(&ORDERED(self)->order);
    table_method_dealloc(self, cmd);
}

static void mutable_insert(id self, SEL cmd, id object, NSUInteger index)
{
    insert(self, cmd, object, index, false);
}

static void mutable_add(id self, SEL cmd, id object)
{
    insert(self, cmd, object, 0, true);
}

static void mutable_remove_at(id self, SEL cmd, NSUInteger index)
{
    OBJCRT_OWNED id removed = nil;
    LOCK_TABLE(TABLE(self));
    require_index_locked(self, cmd, index, 0);
    removed = remove_locked(ORDERED(self), entry_at_locked(ORDERED(self), index), index);
}

static void mutable_remove(id self, SEL cmd, id object)
{
    OBJCRT_OWNED id removed = nil;
    uint64_t hash = table_hash(TABLE(self), object);
    LOCK_TABLE(TABLE(self));
    struct entry *entry = table_find_locked(TABLE(self), &guard, object, hash);
    if (entry)
        removed = remove_locked(ORDERED(self), entry, index_of_entry_locked(ORDERED(self), entry));
}

/* Nothing changes if an equal object is at another index. */
static void mutable_replace(id self, SEL cmd, NSUInteger index, id object)
{
    require_pointer(self, cmd, object, "object");
    struct ordered_set *set = ORDERED(self);
    OBJCRT_OWNED id added = objc_retain(object);
    OBJCRT_OWNED id removed = nil;
    uint64_t hash = table_hash(&set->table, object);
    LOCK_TABLE(&set->table);
    const struct entry *equal = table_find_locked(&set->table, &guard, object, hash);
    require_index_locked(self, cmd, index, 0);
    struct entry *old = entry_at_locked(set, index);
    if (equal && equal != old)
        return;
    removed = table_remove_locked(&set->table, old);
    members_of(set)[index] = enter_locked(set, &added, hash, index);
}

static void mutable_exchange(id self, SEL cmd, NSUInteger first, NSUInteger second)
{
    struct ordered_set *set = ORDERED(self);
    LOCK_TABLE(&set->table);
    require_index_locked(self, cmd, MAX(first, second), 0);
    struct member member = members_of(set)[first];
    members_of(set)[first] = members_of(set)[second];
    members_of(set)[second] = member;
    entry_at_locked(set, first)->value = (id)(first + set->origin);
    entry_at_locked(set, second)->value = (id)(second + set->origin);
    table_note_mutation_locked(&set->table);
}

/* clang-format off */
#define CONCRETE_METHODS \
    METHOD("count", "Q@:", table_method_count), \
    METHOD("objectAtIndex:", "@@:Q", concrete_member), \
    METHOD("indexOfObject:", "Q@:@", concrete_index, .borrows = ARG(2)), \
    METHOD("containsObject:", "c@:@", set_contains, .borrows = ARG(2)), \
    METHOD("dealloc", "v@:", concrete_dealloc), \
    FAST_ENUMERATION_METHOD(concrete_fast_enumerate)
/* clang-format on */

OBJCRT_DEFINE_CLASS(__NSOrderedSetI, NSOrderedSet, sizeof(struct ordered_set),
    (.methods = OBJCRT_METHODS(CONCRETE_METHODS, COPY_METHOD(method_retained_self))),
    ());

OBJCRT_DEFINE_CLASS(__NSOrderedSetM, NSMutableOrderedSet, sizeof(struct ordered_set),
    (.methods = OBJCRT_METHODS(
         CONCRETE_METHODS,
         METHOD("insertObject:atIndex:", "v@:@Q", mutable_insert),
         METHOD("addObject:", "v@:@", mutable_add),
         METHOD("removeObjectAtIndex:", "v@:Q", mutable_remove_at),
         METHOD("removeObject:", "v@:@", mutable_remove, .borrows = ARG(2)),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", mutable_replace),
         METHOD("exchangeObjectAtIndex:withObjectAtIndex:", "v@:QQ", mutable_exchange))),
    ());
