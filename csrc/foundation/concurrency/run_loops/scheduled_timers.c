/* scheduled_timers.c: the timers that a run loop holds, by deadline, by target and by key. */
#include "run_loop.h"

#include "foundation/collections/list.h"

objcrt_lock run_loop_lock = OBJCRT_LOCK_INIT(FOUNDATION);

static void refresh_locked(CFRunLoopRef loop)
{
    if (loop->generation != fork_generation) {
        loop->generation = fork_generation;
        loop->heaps = NULL;
        loop->by_target = loop->by_key = (struct chained_table){0};
    }
}

static struct deadline_heap *heap_of_locked(const struct timer *timer)
{
    struct timer_heap **link = &timer->loop->heaps;
    while (*link != NULL && ((*link)->modes != timer->modes || (*link)->phase != timer->phase))
        link = &(*link)->next;
    if (*link == NULL) {
        *link = zeroed_alloc(sizeof **link);
        (*link)->modes = timer->modes;
        (*link)->phase = timer->phase;
    }
    return &(*link)->timers;
}

void run_loop_wake_locked(CFRunLoopRef loop)
{
    if (loop->run != NULL)
        condition_broadcast(loop->run->wakeup);
}

void run_loop_insert_locked(struct timer *timer)
{
    if (timer->loop == NULL || timer->is_in_heap || timer->generation != fork_generation)
        return;
    timer->entry.arrival = timer->loop->arrivals++;
    heap_add(heap_of_locked(timer), &timer->entry);
    timer->is_in_heap = true;
    run_loop_wake_locked(timer->loop);
}

void run_loop_extract_locked(struct timer *timer)
{
    if (timer->is_in_heap && timer->generation == fork_generation) {
        heap_remove(heap_of_locked(timer), &timer->entry);
        run_loop_wake_locked(timer->loop);
    }
    timer->is_in_heap = false;
}

static void set_modes_locked(struct timer *timer, mode_set modes)
{
    bool changes_heap = timer->is_in_heap && modes != timer->modes;
    if (changes_heap)
        run_loop_extract_locked(timer);
    timer->modes = modes;
    if (changes_heap)
        run_loop_insert_locked(timer);
}

static bool has_key(const struct timer *timer)
{
    return timer->kind >= TIMER_DELAYED_PERFORM;
}

static uint64_t hash_of(id target, uint64_t key)
{
    return hash_mix(hash_mix(0, (uintptr_t)target), key);
}

static void attach_locked(CFRunLoopRef loop, struct timer *timer, mode_set modes)
{
    refresh_locked(loop);
    _objc_rootRetain((id)timer);
    timer->loop = loop;
    timer->modes = modes;
    timer->generation = fork_generation;
    if (has_key(timer)) {
        chained_table_insert(&loop->by_target, &timer->by_target, hash_of(timer->action.target, 0));
        chained_table_insert(&loop->by_key, &timer->by_key,
                             hash_of(timer->action.target, timer->key));
    }
    run_loop_insert_locked(timer);
}

bool run_loop_detach_locked(struct timer *timer)
{
    if (timer->loop == NULL)
        return false;
    run_loop_extract_locked(timer);
    if (has_key(timer) && timer->generation == fork_generation) {
        chained_table_remove(&timer->loop->by_target, &timer->by_target);
        chained_table_remove(&timer->loop->by_key, &timer->by_key);
    }
    timer->loop = NULL;
    timer->modes = 0;
    return true;
}

void run_loop_add(CFRunLoopRef loop, struct timer *timer, mode_set modes)
{
    {
        GUARD(&run_loop_lock);
        if (!timer->is_valid || (timer->loop != NULL && timer->loop != loop))
            return; /* as on Apple, a timer belongs to the first loop that gets it */
        if (!loop->is_closed && modes != 0) {
            loop->known_modes |= modes;
            if (timer->loop == NULL)
                attach_locked(loop, timer, modes);
            else
                set_modes_locked(timer, timer->modes | modes);
            return;
        }
    }
    timer_invalidate(timer);
}

void run_loop_remove(CFRunLoopRef loop, struct timer *timer, mode_set mode)
{
    {
        GUARD(&run_loop_lock);
        if (timer->loop != loop)
            return;
        mode_set left = without_mode_locked(loop, timer->modes, mode);
        if (left != 0) {
            set_modes_locked(timer, left);
            return;
        }
        run_loop_detach_locked(timer);
    }
    _objc_rootRelease((id)timer);
}

struct timer *run_loop_earliest_locked(CFRunLoopRef loop, mode_set modes, loop_phase phase)
{
    refresh_locked(loop);
    struct heap_entry *earliest = NULL;
    for (struct timer_heap *heap = loop->heaps; heap != NULL; heap = heap->next) {
        struct heap_entry *first = heap_first(&heap->timers);
        if (first != NULL && heap->phase == phase && heap->modes & modes &&
            (earliest == NULL || heap_entry_is_before(first, earliest)))
            earliest = first;
    }
    return earliest != NULL ? OWNER_OF(earliest, struct timer, entry) : NULL;
}

bool run_loop_promote_locked(CFRunLoopRef loop, mode_set modes, loop_phase phase)
{
    bool had_any = false;
    for (struct timer *timer; (timer = run_loop_earliest_locked(loop, modes, phase)) != NULL;) {
        run_loop_extract_locked(timer);
        timer->phase = PHASE_PERFORMS;
        timer->entry.deadline = 0;
        run_loop_insert_locked(timer);
        had_any = true;
    }
    return had_any;
}

bool run_loop_has_one_shot(CFRunLoopRef loop, mode_set mode)
{
    GUARD(&run_loop_lock);
    refresh_locked(loop);
    for (const struct timer_heap *heap = loop->heaps; heap != NULL; heap = heap->next) {
        for (size_t i = 0; heap->modes & with_common_locked(loop, mode) && i < heap->timers.count;
             i++) {
            const struct timer *timer = OWNER_OF(heap->timers.entries[i], struct timer, entry);
            if (timer->interval == 0 && timer->kind != TIMER_PORT)
                return true;
        }
    }
    return false;
}

/* The caller owns the result. */
static struct timer *any_timer_of_closed(CFRunLoopRef loop)
{
    GUARD(&run_loop_lock);
    loop->is_closed = true;
    refresh_locked(loop);
    for (struct timer_heap *heap = loop->heaps; heap != NULL; heap = heap->next)
        if (heap->timers.count != 0)
            return (struct timer *)_objc_rootRetain(
                (id)OWNER_OF(heap_first(&heap->timers), struct timer, entry));
    return NULL;
}

void run_loop_close(CFRunLoopRef loop)
{
    for (struct timer *timer; (timer = any_timer_of_closed(loop)) != NULL;) {
        timer_invalidate(timer);
        _objc_rootRelease((id)timer);
    }
    run_loop_detach_all(loop);
}

static id find(CFRunLoopRef loop, const struct chained_table *index, size_t offset, uint64_t hash,
               timer_kind kind, id target)
{
    LIST(found);
    {
        GUARD(&run_loop_lock);
        refresh_locked(loop);
        for (struct link *link = chained_table_first(index, hash); link != NULL;
             link = link->next) {
            struct timer *timer = (struct timer *)((char *)link - offset);
            if (((struct chained *)link)->hash == hash && timer->kind == kind &&
                timer->action.target == target)
                list_adopt(&found, _objc_rootRetain((id)timer));
        }
    }
    return array_from_list(found);
}

id run_loop_find(CFRunLoopRef loop, timer_kind kind, id target)
{
    return find(loop, &loop->by_target, offsetof(struct timer, by_target), hash_of(target, 0), kind,
                target);
}

id run_loop_find_by_key(CFRunLoopRef loop, timer_kind kind, id target, uint64_t key)
{
    return find(loop, &loop->by_key, offsetof(struct timer, by_key), hash_of(target, key), kind,
                target);
}
