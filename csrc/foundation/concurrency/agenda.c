/* agenda.c: the timers that a run loop holds, by deadline and by target. */
#include "run_loop.h"

#include "foundation/collections/list.h"

static void refresh_locked(CFRunLoopRef loop)
{
    if (loop->generation != fork_generation) {
        loop->generation = fork_generation;
        loop->agendas = NULL;
        loop->by_target = (struct chains){0};
    }
}

static struct alarms *heap_of_locked(const struct timer *timer)
{
    struct agenda **link = &timer->loop->agendas;
    while (*link != NULL && (*link)->modes != timer->modes)
        link = &(*link)->next;
    if (*link == NULL) {
        *link = zeroed_alloc(sizeof **link);
        (*link)->modes = timer->modes;
    }
    return &(*link)->timers;
}

void run_loop_wake_locked(CFRunLoopRef loop)
{
    if (loop->run != NULL)
        signal_wake_locked(loop->run->signal, 1);
}

void run_loop_insert_locked(struct timer *timer)
{
    if (timer->loop == NULL || timer->is_in_heap || timer->generation != fork_generation)
        return;
    refresh_locked(timer->loop);
    alarms_add(heap_of_locked(timer), &timer->alarm);
    chains_insert(&timer->loop->by_target, &timer->by_target,
                  hash_mix(0, (uintptr_t)timer->action.target));
    timer->is_in_heap = true;
    run_loop_wake_locked(timer->loop);
}

void run_loop_extract_locked(struct timer *timer)
{
    if (timer->is_in_heap && timer->generation == fork_generation) {
        alarms_remove(heap_of_locked(timer), &timer->alarm);
        chains_remove(&timer->loop->by_target, &timer->by_target);
        run_loop_wake_locked(timer->loop);
    }
    timer->is_in_heap = false;
}

static void add_modes_locked(struct timer *timer, mode_set modes)
{
    bool changes_heap = timer->is_in_heap && modes & ~timer->modes;
    if (changes_heap)
        run_loop_extract_locked(timer);
    timer->modes |= modes;
    if (changes_heap)
        run_loop_insert_locked(timer);
}

void run_loop_add(CFRunLoopRef loop, struct timer *timer, mode_set modes)
{
    {
        SCHEDULER_GUARD;
        if (!timer->is_valid || (timer->loop != NULL && timer->loop != loop))
            return; /* as on Apple, a timer belongs to the first loop that gets it */
        if (!loop->is_closed) {
            add_modes_locked(timer, modes);
            if (timer->loop == NULL) {
                _objc_rootRetain((id)timer);
                timer->loop = loop;
                timer->generation = fork_generation;
                run_loop_insert_locked(timer);
            }
            run_loop_wake_locked(loop);
            return;
        }
    }
    timer_invalidate(timer);
}

struct timer *run_loop_earliest_locked(CFRunLoopRef loop, mode_set modes)
{
    refresh_locked(loop);
    struct alarm *earliest = NULL;
    for (struct agenda *agenda = loop->agendas; agenda != NULL; agenda = agenda->next) {
        if (agenda->modes & modes && agenda->timers.count != 0 &&
            (earliest == NULL || alarm_is_before(agenda->timers.heap[0], earliest)))
            earliest = agenda->timers.heap[0];
    }
    return earliest != NULL ? OWNER_OF(earliest, struct timer, alarm) : NULL;
}

struct timer *run_loop_take_due(CFRunLoopRef loop, mode_set modes, dispatch_time_t limit)
{
    SCHEDULER_GUARD;
    struct timer *timer = run_loop_earliest_locked(loop, modes);
    if (timer == NULL || timer->alarm.deadline > limit)
        return NULL;
    run_loop_extract_locked(timer);
    return (struct timer *)_objc_rootRetain((id)timer);
}

void run_loop_close(CFRunLoopRef loop)
{
    {
        SCHEDULER_GUARD;
        loop->is_closed = true;
    }
    for (struct timer *timer;
         (timer = run_loop_take_due(loop, ~(mode_set)0, DISPATCH_TIME_FOREVER));) {
        timer_invalidate(timer);
        _objc_rootRelease((id)timer);
    }
}

id run_loop_find(CFRunLoopRef loop, timer_kind kind, id target)
{
    LIST(found);
    {
        SCHEDULER_GUARD;
        refresh_locked(loop);
        for (struct link *link = chains_first(&loop->by_target, hash_mix(0, (uintptr_t)target));
             link != NULL; link = link->next) {
            struct timer *timer = OWNER_OF(link, struct timer, by_target);
            if (timer->kind == kind && timer->action.target == target)
                list_adopt(&found, _objc_rootRetain((id)timer));
        }
    }
    return array_from_list(found);
}
