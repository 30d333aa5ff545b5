#include "runtime/threads/sync.h"

#include "runtime/debug/options.h"
#include <objc/objc-sync.h>

/* Idle records that a stripe keeps bound, so that objects in steady use need no rebinding. */
enum { IDLE_RECORDS_KEPT = 8 };

struct sync_stripe sync_stripes[STRIPE_COUNT] = STRIPES(SYNC_TABLE);

static void unbind_idle_records_locked(struct sync_stripe *stripe)
{
    objcrt_table busy = {0};
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &stripe->records) {
        struct sync_record *record = entry->value;
        if (load_acquire(&record->pins) || !lock_try_as(&record->lock, thread_number())) {
            objcrt_map_set(&busy, entry->key, record);
            continue;
        }
        store_relaxed(&record->object, NULL);
        lock_release(&record->lock);
        record->next_free = stripe->free_records;
        stripe->free_records = record;
    }
    objcrt_table_destroy(&stripe->records);
    stripe->records = busy;
    stripe->sweep_at = busy.count * 2 + IDLE_RECORDS_KEPT;
}

static struct sync_record *pin_record(const void *object)
{
    struct sync_stripe *stripe = &sync_stripes[stripe_index(object)];
    HOLD(&stripe->lock);
    struct sync_record *record = objcrt_map_get(&stripe->records, object);
    if (record == NULL) {
        if (stripe->records.count >= stripe->sweep_at)
            unbind_idle_records_locked(stripe);
        record = stripe->free_records;
        if (record)
            stripe->free_records = record->next_free;
        else
            record = checked_calloc(sizeof *record);
        store_relaxed(&record->object, object);
        objcrt_map_set(&stripe->records, object, record);
    }
    __atomic_fetch_add(&record->pins, 1, __ATOMIC_RELAXED);
    return record;
}

static void unpin_record(struct sync_record **record)
{
    __atomic_fetch_sub(&(*record)->pins, 1, __ATOMIC_RELEASE);
}

NOINLINE static bool enter_through_table(id object, bool may_wait)
{
    if (object == nil) {
        if (options.DEBUG_NIL_SYNC)
            REPORT(DEBUG_NIL_SYNC, "NIL SYNC DEBUG: @synchronized(nil) locks nothing");
        return true;
    }
    struct sync_record *record OBJCRT_CLEANUP(unpin_record) = pin_record(object);
    this_thread.last_sync = record;
    if (lock_is_mine(&record->lock))
        record->reentries++;
    else if (may_wait)
        lock_acquire(&record->lock);
    else
        return objcrt_lock_try(&record->lock);
    return true;
}

NOINLINE static int enter_slow(id object, struct sync_record *taken_in_error)
{
    if (taken_in_error)
        lock_release(&taken_in_error->lock);
    enter_through_table(object, true);
    return OBJC_SYNC_SUCCESS;
}

int objc_sync_enter(id object)
{
    struct sync_record *record = this_thread.last_sync;
    if (unlikely(!record || !object || load_relaxed(&record->object) != object ||
                 !lock_try_fast(&record->lock)))
        return enter_slow(object, NULL);
    if (unlikely(load_relaxed(&record->object) != object))
        return enter_slow(object, record);
    return OBJC_SYNC_SUCCESS;
}

BOOL objc_sync_try_enter(id object)
{
    return enter_through_table(object, false);
}

ALWAYS_INLINE bool is_held_for(const struct sync_record *record, id object)
{
    return record && load_relaxed(&record->lock.owner) == this_thread.number &&
           load_relaxed(&record->object) == object;
}

ALWAYS_INLINE int leave(struct sync_record *record)
{
    if (unlikely(record->reentries))
        record->reentries--;
    else
        lock_release(&record->lock);
    return OBJC_SYNC_SUCCESS;
}

NOINLINE static int exit_through_table(id object)
{
    if (object == nil)
        return OBJC_SYNC_SUCCESS;
    struct sync_stripe *stripe = &sync_stripes[stripe_index(object)];
    lock_acquire(&stripe->lock);
    struct sync_record *record = objcrt_map_get(&stripe->records, object);
    lock_release(&stripe->lock);
    if (is_held_for(record, object))
        return leave(record);
    if (options.DEBUG_SYNC_ERRORS)
        REPORT(DEBUG_SYNC_ERRORS, "objc_sync_exit(%p) returned error %d", (void *)object,
               OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    return OBJC_SYNC_NOT_OWNING_THREAD_ERROR;
}

int objc_sync_exit(id object)
{
    struct sync_record *record = this_thread.last_sync;
    return likely(is_held_for(record, object)) ? leave(record) : exit_through_table(object);
}

static void recover_record(struct sync_record *record)
{
    lock_recover_from_fork(&record->lock);
    record->pins = 0;
    if (record->lock.owner == 0)
        record->reentries = 0;
}

void sync_recover_from_fork(void)
{
    for (struct sync_stripe *stripe = sync_stripes; stripe < sync_stripes + STRIPE_COUNT;
         stripe++) {
        OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &stripe->records)
            recover_record(entry->value);
        for (struct sync_record *record = stripe->free_records; record; record = record->next_free)
            recover_record(record);
    }
}
