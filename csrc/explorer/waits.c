#include "explorer/waits.h"

#include "explorer/order.h"
#include <dispatch/dispatch.h>
#include <objcrt/scheduling.h>
#include <string.h>

void waits_note_queues(const struct player *self)
{
    past_of(self)->queues = objcrt_current_queues();
}

bool thread_is_blocked(const struct player *thread)
{
    return !thread->is_finished && !thread_can_run(thread) && thread->deadline_ns < 0 &&
           !thread->wait.is_idle;
}

const void *queue_awaited(const struct player *thread)
{
    const char *what = thread->wait.what;
    bool is_for_queue =
        strncmp(what, "dispatch_", 9) == 0 && (strstr(what, "_sync") || strstr(what, "_and_wait"));
    return is_for_queue ? thread->wait.resource : NULL;
}

/* Null unless both are blocked. */
static const struct player *blocker_of(const struct player *thread)
{
    if (!thread_is_blocked(thread))
        return NULL;
    const struct run *run = thread->run;
    const void *queue = queue_awaited(thread);
    if (queue == dispatch_get_main_queue())
        return thread_is_blocked(run->threads) ? run->threads : NULL;
    const struct player *holder = thread_awaited(thread);
    for (const struct player *each = run->threads;
         queue && !holder && each < run->threads + run->thread_count; each++)
        if (each != thread && thread_is_blocked(each) &&
            objcrt_queues_keep_out(past_of(each)->queues, queue))
            holder = each;
    return holder && thread_is_blocked(holder) ? holder : NULL;
}

bool waits_form_a_cycle(const struct run *run)
{
    for (uint32_t first = 0; first < run->thread_count; first++) {
        const struct player *each = &run->threads[first];
        for (uint32_t steps = 0; each && steps < run->thread_count; steps++)
            each = blocker_of(each);
        if (each)
            return true;
    }
    return false;
}
