/* concrete_arrays.c: the arrays that have storage, under Apple's names, which people swizzle. */
#include "array.h"

#include <objcrt/lookup.h>

static struct array empty = {OBJCRT_CLASS(__NSArray0), 0, NULL};

/* What @[] compiles to. */
OBJCRT_EXPORT const id __NSArray0__;
const id __NSArray0__ = (id)&empty;

static struct array *array_with_room(size_t count)
{
    Class cls = count == 1 ? OBJCRT_CLASS(__NSSingleObjectArrayI) : OBJCRT_CLASS(__NSArrayI);
    struct array *array = (void *)instance_new(cls, count * sizeof(id));
    array->objects = (id *)(array + 1);
    return array;
}

id objcrt_array_new(const id *objects, size_t count)
{
    if (count == 0)
        return (id)&empty;
    require_objects(nil, NULL, objects, count);
    struct array *array = array_with_room(count);
    OBJCRT_OWNED id result = (id)array;
    for (size_t i = 0; i < count; array->count = ++i)
        array->objects[i] = retain_member(objects[i]);
    return take(&result);
}

id array_new_adopting(const id *objects, size_t count)
{
    if (count == 0)
        return (id)&empty;
    struct array *array = array_with_room(count);
    memcpy(array->objects, objects, count * sizeof(id));
    array->count = count;
    return (id)array;
}

static NSUInteger fixed_count(id self, SEL cmd)
{
    return ((struct array *)self)->count;
}

static id fixed_member(id self, SEL cmd, NSUInteger index)
{
    const struct array *array = (const void *)self;
    if (index >= array->count)
        raise_bad_index(self, cmd, index, array->count);
    return array->objects[index];
}

static NSUInteger enumerate_whole(id self, SEL cmd, NSFastEnumerationState *state, id *objects,
                                  size_t count, unsigned long *mutations)
{
    require_pointer(self, cmd, state, "the state");
    if (state->state)
        return 0;
    state->state = 1;
    state->itemsPtr = objects;
    state->mutationsPtr = mutations;
    return count;
}

static NSUInteger fixed_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity)
{
    const struct array *array = (const void *)self;
    return enumerate_whole(self, cmd, state, array->objects, array->count, &no_mutations);
}

static void fixed_dealloc(id self, SEL cmd)
{
    struct array *array = (void *)self;
    size_t count = array->count;
    array->count = 0;
    for (size_t i = 0; i < count; i++)
        release_member(array->objects[i]);
    instance_finish(self);
}

static id placeholder_init(id self, SEL cmd)
{
    objc_release(self);
    return (id)&empty;
}

/* clang-format off */
#define FIXED_METHODS \
    METHOD("count", "Q@:", fixed_count, .leaf = true), \
    METHOD("objectAtIndex:", "@@:Q", fixed_member, .leaf = true), \
    METHOD("objectAtIndexedSubscript:", "@@:Q", fixed_member, .leaf = true), \
    FAST_ENUMERATION_METHOD(fixed_fast_enumerate)
/* clang-format on */

#define FILLED_METHODS                                                                             \
    OBJCRT_METHODS(FIXED_METHODS, METHOD("dealloc", "v@:", fixed_dealloc),                         \
                   COPY_METHOD(method_retained_self))

OBJCRT_DEFINE_CLASS(__NSArrayI, NSArray, sizeof(struct array), (.methods = FILLED_METHODS), ());
OBJCRT_DEFINE_CLASS(__NSSingleObjectArrayI, NSArray, sizeof(struct array), (.methods = FILLED_METHODS), ());

OBJCRT_DEFINE_CLASS(__NSArray0, NSArray, sizeof(struct array),
    (.methods = OBJCRT_METHODS(
         FIXED_METHODS,
         IMMORTAL_METHODS)),
    ());
OBJCRT_NONLAZY_CLASS(__NSArray0);

OBJCRT_DEFINE_CLASS(__NSPlaceholderArray, NSArray, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", placeholder_init))),
    ());

/* Mutable arrays. */

static NSUInteger mutable_count(id self, SEL cmd)
{
    struct mutable_array *array = (void *)self;
    GUARD(&array->lock);
    return vector_count(array->list);
}

static inline id member_at_locked(const struct mutable_array *array, size_t index, bool from_end)
{
    size_t count = vector_count(array->list);
    return index < count ? list_objects(array->list)[from_end ? count - 1 - index : index] : nil;
}

/* With no `cmd`, an index past the end gives nil. */
static id mutable_fetch(id self, SEL cmd, size_t index, bool from_end, bool retains)
{
    struct mutable_array *array = (void *)self;
    GUARD(&array->lock);
    id member = member_at_locked(array, index, from_end);
    if (!member && cmd)
        raise_bad_index(self, cmd, index, vector_count(array->list));
    return retains ? retain_member(member) : member;
}

/* As lend() does, but it spares compiled code the retain. */
static __attribute__((noinline)) id lend_under_guard(id self, SEL cmd, size_t index, bool from_end,
                                                     bool is_locked)
{
    if (is_locked)
        objcrt_object_lock_release(&((struct mutable_array *)self)->lock);
    if (!lends_through_pool(self))
        return mutable_fetch(self, cmd, index, from_end, false);
    return objc_autoreleaseReturnValue(mutable_fetch(self, cmd, index, from_end, true));
}

/* The rare cases are tail calls, since saving registers for them would double its cost. */
OBJCRT_INLINE id mutable_lend(id self, SEL cmd, size_t index, bool from_end)
{
    struct mutable_array *array = (void *)self;
    bool is_locked = !may_lend_through_pool() && objcrt_object_lock_try(&array->lock);
    id member = is_locked ? member_at_locked(array, index, from_end) : nil;
    if (objcrt_likely(member && objcrt_object_lock_try_release(&array->lock)))
        return member;
    return lend_under_guard(self, cmd, index, from_end, is_locked);
}

static id mutable_member(id self, SEL cmd, NSUInteger index)
{
    return mutable_lend(self, cmd, index, false);
}

static id mutable_first(id self, SEL cmd)
{
    return mutable_lend(self, NULL, 0, false);
}

static id mutable_last(id self, SEL cmd)
{
    return mutable_lend(self, NULL, 0, true);
}

id sequence_copy_member(id array, size_t index)
{
    if (is_exactly(array, OBJCRT_CLASS(__NSArrayM)))
        return mutable_fetch(array, NULL, index, false, true);
    return index < SEND(NSUInteger, array, "count")
               ? objc_retain(SEND(id, array, "objectAtIndex:", index))
               : nil;
}

size_t array_peek(id array, size_t start, id *members, size_t capacity)
{
    bool is_mutable = is_exactly(array, OBJCRT_CLASS(__NSArrayM));
    if (!is_mutable && !is_fixed_array(array))
        return 0;
    struct mutable_array *changing = (void *)array;
    GUARD(is_mutable ? &changing->lock : NULL);
    const id *all = is_mutable ? list_objects(changing->list) : ((struct array *)array)->objects;
    size_t count = is_mutable ? vector_count(changing->list) : ((struct array *)array)->count;
    size_t copied = start < count ? MIN(capacity, count - start) : 0;
    if (copied)
        memcpy(members, all + start, copied * sizeof(id));
    return copied;
}

/* Readies the list for a change. A list that readers still share goes to `old`, for the caller to
 * drop once it has unlocked. */
OBJCRT_INLINE void begin_change_locked(struct mutable_array *array, struct vector **old)
{
    if (objcrt_unlikely(vector_is_shared(array->list))) {
        list_add_all(old, list_objects(array->list), array->list->count);
        struct vector *copy = *old;
        *old = array->list;
        array->list = copy;
    }
    array_note_mutation_locked(array);
}

void mutable_array_replace(id self, SEL cmd, NSRange range, const id *objects, size_t count)
{
    struct mutable_array *array = (void *)self;
    LIST(added);
    LIST(old);
    LIST(removed);
    list_add_all(&added, objects, count);
    GUARD(&array->lock);
    require_range(self, cmd, range, vector_count(array->list));
    require_length(vector_count(array->list) - range.length + count);
    if (range.length == vector_count(array->list)) {
        removed = array->list;
        array->list = added;
        added = NULL;
        array_note_mutation_locked(array);
        return;
    }
    begin_change_locked(array, &old);
    VECTOR(leaving);
    vector_append(&leaving, sizeof(id), list_objects(array->list) + range.location, range.length);
    memcpy(vector_splice(&array->list, sizeof(id), range, count), list_objects(added),
           count * sizeof(id));
    vector_drop(&added);
    removed = leaving;
    leaving = NULL;
}

typedef enum { INSERT, REPLACE, REMOVE } change;

/* Changes one member, counting from the end if asked, where there may then be nothing to remove. */
OBJCRT_INLINE void mutable_change(id self, SEL cmd, change kind, size_t index, bool at_end,
                                  id object)
{
    struct mutable_array *array = (void *)self;
    if (kind != REMOVE)
        require_pointer(self, cmd, object, "object");
    OBJCRT_OWNED id added = retain_member(object);
    OBJCRT_OWNED id removed = nil;
    LIST(old);
    GUARD(&array->lock);
    size_t count = vector_count(array->list), leaving = kind != INSERT;
    if (at_end && leaving > count)
        return;
    index = at_end ? count - leaving : index;
    if (index >= count + 1 - leaving)
        raise_bad_index(self, cmd, index, count);
    begin_change_locked(array, &old);
    id member = leaving ? list_objects(array->list)[index] : nil;
    if (kind == REMOVE && at_end && count > array->list->capacity / 8) {
        array->list->count--;
        removed = member;
        return;
    }
    id *place = kind == REPLACE      ? list_objects(array->list) + index
                : at_end && !leaving ? vector_extend(&array->list, sizeof(id), 1)
                                     : vector_splice(&array->list, sizeof(id),
                                                     NSMakeRange(index, leaving), kind == INSERT);
    if (kind != REMOVE)
        *place = take(&added);
    removed = member;
}

static void mutable_insert(id self, SEL cmd, id object, NSUInteger index)
{
    mutable_change(self, cmd, INSERT, index, false, object);
}

/* Apple's -addObject: sends -insertObject:atIndex:, which people swizzle in order to catch both.
 * This is the last epoch, plus one, at which nobody had. */
static uint64_t epoch_with_own_insert;

static __attribute__((noinline)) void add_by_inserting(id self, id object, uint64_t epoch)
{
    if (keeps_built_in_method(OBJCRT_CLASS(__NSArrayM), OBJCRT_SEL("insertObject:atIndex:"))) {
        __atomic_store_n(&epoch_with_own_insert, epoch, __ATOMIC_RELAXED);
        mutable_change(self, OBJCRT_SEL("insertObject:atIndex:"), INSERT, 0, true, object);
    } else {
        SEND(void, self, "insertObject:atIndex:", object, mutable_count(self, NULL));
    }
}

static void mutable_add(id self, SEL cmd, id object)
{
    uint64_t epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE) + 1;
    if (objcrt_likely(object && epoch == __atomic_load_n(&epoch_with_own_insert, __ATOMIC_RELAXED)))
        mutable_change(self, cmd, INSERT, 0, true, object);
    else
        add_by_inserting(self, object, epoch);
}

static void mutable_replace(id self, SEL cmd, NSUInteger index, id object)
{
    mutable_change(self, cmd, REPLACE, index, false, object);
}

static void mutable_remove(id self, SEL cmd, NSUInteger index)
{
    mutable_change(self, cmd, REMOVE, index, false, nil);
}

static void mutable_remove_last(id self, SEL cmd)
{
    mutable_change(self, cmd, REMOVE, 0, true, nil);
}

static inline void exchange_locked(struct mutable_array *array, size_t first, size_t second)
{
    id *objects = list_objects(array->list), member = objects[first];
    objects[first] = objects[second];
    objects[second] = member;
}

static __attribute__((noinline)) void exchange_under_guard(id self, SEL cmd, NSUInteger first,
                                                           NSUInteger second, bool is_locked)
{
    struct mutable_array *array = (void *)self;
    LIST(old);
    OBJCRT_CLEANUP(guard_leave)
    objcrt_lock *guard = is_locked ? &array->lock : guard_enter(&array->lock);
    if (MAX(first, second) >= vector_count(array->list))
        raise_bad_index(self, cmd, MAX(first, second), vector_count(array->list));
    begin_change_locked(array, &old);
    exchange_locked(array, first, second);
}

static void mutable_exchange(id self, SEL cmd, NSUInteger first, NSUInteger second)
{
    struct mutable_array *array = (void *)self;
    bool is_locked = objcrt_object_lock_try(&array->lock);
    if (objcrt_unlikely(!is_locked || MAX(first, second) >= vector_count(array->list) ||
                        vector_is_shared(array->list))) {
        exchange_under_guard(self, cmd, first, second, is_locked);
        return;
    }
    array_note_mutation_locked(array);
    exchange_locked(array, first, second);
    guard_leave(&(objcrt_lock *){&array->lock});
}

static void mutable_remove_all(id self, SEL cmd)
{
    struct mutable_array *array = (void *)self;
    LIST(removed);
    GUARD(&array->lock);
    removed = array->list;
    array->list = NULL;
    array_note_mutation_locked(array);
}

static NSUInteger mutable_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state,
                                         id *buffer, NSUInteger capacity)
{
    struct mutable_array *array = (void *)self;
    GUARD(&array->lock);
    return enumerate_whole(self, cmd, state, list_objects(array->list), vector_count(array->list),
                           &array->mutations);
}

static void mutable_dealloc(id self, SEL cmd)
{
    list_drop(&((struct mutable_array *)self)->list);
    instance_finish(self);
}

OBJCRT_DEFINE_CLASS(__NSArrayM, NSMutableArray, sizeof(struct mutable_array),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", mutable_count, .leaf = true),
         METHOD("objectAtIndex:", "@@:Q", mutable_member),
         METHOD("objectAtIndexedSubscript:", "@@:Q", mutable_member),
         METHOD("firstObject", "@@:", mutable_first),
         METHOD("lastObject", "@@:", mutable_last),
         METHOD("insertObject:atIndex:", "v@:@Q", mutable_insert),
         METHOD("addObject:", "v@:@", mutable_add),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", mutable_replace),
         METHOD("removeObjectAtIndex:", "v@:Q", mutable_remove),
         METHOD("exchangeObjectAtIndex:withObjectAtIndex:", "v@:QQ", mutable_exchange),
         METHOD("removeLastObject", "v@:", mutable_remove_last),
         METHOD("removeAllObjects", "v@:", mutable_remove_all),
         METHOD("dealloc", "v@:", mutable_dealloc),
         FAST_ENUMERATION_METHOD(mutable_fast_enumerate))),
    ());
