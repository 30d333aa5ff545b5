#include "pointer_list.h"

/* Places on their way in or out, which are emptied at the end of the scope. */
struct transit {
    id self;
    struct vector *places;
};

static void transit_drop(struct transit *transit)
{
    const struct column *column = &POINTER_LIST(transit->self)->column;
    FREED struct vector *places = transit->places;
    for (size_t i = 0; i < vector_count(places); i++) {
        id place = list_objects(places)[i];
        if (place && column->holding == HELD_WEAKLY) {
            objc_destroyWeak((id *)place);
            free(place);
        } else {
            column_relinquish(column, transit->self, place);
        }
    }
}

#define TRANSIT(name) OBJCRT_CLEANUP(transit_drop) struct transit name = {self, NULL}

static void transit_acquire(struct transit *transit, id pointer)
{
    const struct column *column = &POINTER_LIST(transit->self)->column;
    id *place = vector_extend(&transit->places, sizeof(id), 1);
    *place = nil;
    if (pointer && column->holding == HELD_WEAKLY) {
        *place = allocate(1, sizeof(id));
        objc_storeWeak((id *)*place, pointer);
    } else {
        *place = column_acquire(column, transit->self, pointer);
    }
}

/* Null for a place that holds null for good. */
static id *cell_at_locked(struct pointer_list *list, size_t index)
{
    if (index >= vector_count(list->places))
        return NULL;
    id *place = &list_objects(list->places)[index];
    return list->column.holding == HELD_WEAKLY ? (id *)*place : place;
}

static void note_change_locked(struct pointer_list *list, size_t count)
{
    list->count = count;
    __atomic_store_n(&list->mutations, list->mutations + 1, __ATOMIC_RELAXED);
}

static void store_nulls_up_to_locked(struct pointer_list *list, size_t end)
{
    size_t stored = vector_count(list->places);
    if (end > stored)
        memset(vector_extend(&list->places, sizeof(id), end - stored), 0,
               (end - stored) * sizeof(id));
}

size_t pointer_list_count(id self, SEL cmd)
{
    GUARD(&POINTER_LIST(self)->lock);
    return POINTER_LIST(self)->count;
}

id pointer_list_copy(id self, SEL cmd, size_t index)
{
    struct pointer_list *list = POINTER_LIST(self);
    GUARD(&list->lock);
    if (index >= list->count)
        raise_bad_index(self, cmd, index, list->count);
    id *cell = cell_at_locked(list, index);
    return cell ? cell_copy(&list->column, cell) : nil;
}

static void append(struct pointer_list *list, id pointer)
{
    ACQUIRED(added, &list->column, (id)list, column_acquire(&list->column, (id)list, pointer));
    GUARD(&list->lock);
    store_nulls_up_to_locked(list, list->count);
    id *place = vector_extend(&list->places, sizeof(id), 1);
    *place = take(&added.pointer);
    note_change_locked(list, list->count + 1);
}

void pointer_list_replace(id self, SEL cmd, NSRange range, const id *pointers, size_t count)
{
    struct pointer_list *list = POINTER_LIST(self);
    if (range.location == NSNotFound && pointers && count == 1 &&
        list->column.holding != HELD_WEAKLY) {
        append(list, *pointers);
        return;
    }
    require_length(count);
    TRANSIT(arriving);
    TRANSIT(leaving);
    for (size_t i = 0; pointers && i < count; i++)
        transit_acquire(&arriving, pointers[i]);
    VECTOR(removed);
    GUARD(&list->lock);
    if (range.location == NSNotFound)
        range.location = list->count;
    if (range.length <= 1 && range.location >= list->count + 1 - range.length)
        raise_bad_index(self, cmd, range.location, list->count);
    require_range(self, cmd, range, list->count);
    size_t total = list->count - range.length + count;
    require_length(total);

    if (pointers)
        store_nulls_up_to_locked(list, range.location);
    size_t stored = vector_count(list->places), start = MIN(range.location, stored);
    NSRange present = NSMakeRange(start, MIN(NSMaxRange(range), stored) - start);
    size_t inserted = pointers || NSMaxRange(present) < stored ? count : 0;
    id *old = list_objects(list->places) + start;
    /* What it adopted and is given again stays, and must not be freed. */
    bool stays = pointers && count == 1 && present.length == 1 && *old == *pointers &&
                 column_adopts(&list->column);
    vector_append(&removed, sizeof(id), old, stays ? 0 : present.length);
    id *places = vector_splice(&list->places, sizeof(id), present, inserted);
    for (size_t i = 0; i < inserted; i++)
        places[i] = pointers ? list_objects(arriving.places)[i] : nil;
    vector_drop(&arriving.places);
    leaving.places = removed;
    removed = NULL;
    if (total != list->count)
        note_change_locked(list, total);
}

void pointer_list_exchange(id self, SEL cmd, size_t first, size_t second)
{
    struct pointer_list *list = POINTER_LIST(self);
    GUARD(&list->lock);
    if (MAX(first, second) >= list->count)
        raise_bad_index(self, cmd, MAX(first, second), list->count);
    store_nulls_up_to_locked(list, MAX(first, second) + 1);
    id *places = list_objects(list->places), place = places[first];
    places[first] = places[second];
    places[second] = place;
}

void pointer_list_sort(id self, SEL cmd, NSRange range, comparison *compare, void *context)
{
    struct pointer_list *list = POINTER_LIST(self);
    VECTOR(before);
    VECTOR(sorted);
    {
        GUARD(&list->lock);
        require_range(self, cmd, range, list->count);
        store_nulls_up_to_locked(list, NSMaxRange(range));
        vector_append(&before, sizeof(id), list_objects(list->places) + range.location,
                      range.length);
    }
    vector_append(&sorted, sizeof(id), list_objects(before), range.length);
    sort_pointers(list_objects(sorted), range.length, compare, context);
    GUARD(&list->lock);
    id *places = list_objects(list->places) + range.location;
    if (NSMaxRange(range) > vector_count(list->places) ||
        memcmp(places, list_objects(before), range.length * sizeof(id)) != 0)
        objc_enumerationMutation(self);
    memcpy(places, list_objects(sorted), range.length * sizeof(id));
}

void pointer_list_compact(id self, SEL cmd)
{
    struct pointer_list *list = POINTER_LIST(self);
    GUARD(&list->lock);
    id *places = list_objects(list->places);
    size_t kept = 0, stored = vector_count(list->places);
    for (size_t i = 0; i < stored; i++) {
        id *cell = cell_at_locked(list, i);
        if (cell && cell_peek(cell)) {
            places[kept++] = places[i];
        } else if (cell && list->column.holding == HELD_WEAKLY) {
            objc_destroyWeak(cell);
            free(cell);
        }
    }
    if (kept < stored)
        vector_splice(&list->places, sizeof(id), NSMakeRange(kept, stored - kept), 0);
    if (kept != list->count)
        note_change_locked(list, kept);
}

void pointer_list_dealloc(id self, SEL cmd)
{
    struct transit all = {self, POINTER_LIST(self)->places};
    POINTER_LIST(self)->places = NULL;
    transit_drop(&all);
    instance_finish(self);
}

/* One at a time, since a pointer may be replaced meanwhile. The pool keeps a weak one alive. */
NSUInteger pointer_list_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    require_pointer(self, cmd, buffer, "the buffer");
    struct pointer_list *list = POINTER_LIST(self);
    if (capacity == 0 || state->state >= pointer_list_count(self, cmd))
        return 0;
    state->mutationsPtr = &list->mutations;
    state->itemsPtr = buffer;
    CELL_COPY(pointer, &list->column, pointer_list_copy(self, cmd, state->state++));
    if (list->column.holding == HELD_WEAKLY)
        objc_autorelease(take(&pointer_owned));
    buffer[0] = pointer;
    return 1;
}

void pointer_list_visit(id self, objcrt_reference_visitor visit, void *context)
{
    struct pointer_list *list = POINTER_LIST(self);
    GUARD(&list->lock);
    for (size_t i = 0; list->column.holding != HELD_OPAQUELY && i < vector_count(list->places);
         i++) {
        id *cell = cell_at_locked(list, i);
        id target = cell ? cell_peek(cell) : nil;
        if (target)
            visit(target, list->column.holding == HELD_WEAKLY, "element", i, context);
    }
}
