#include "scheduler/policy.h"

#include <objcrt/table.h>

uint64_t random_next(uint64_t *state)
{
    *state += 0x2545f4914f6cdd1d;
    return objcrt_hash_word(objcrt_hash_word(*state));
}

int64_t policy_first_priority(struct run *run)
{
    return (int64_t)(random_next(&run->random) >> 1);
}

/* The runnable thread that comes `skipped` places after the first one from `start` on. */
static struct player *runnable_after(struct run *run, const struct thread_set *runnable,
                                     uint32_t start, uint64_t skipped)
{
    for (uint32_t i = start % run->thread_count;; i = (i + 1) % run->thread_count)
        if (thread_set_has(runnable, i) && skipped-- == 0)
            return &run->threads[i];
}

static struct player *first_by_priority(struct run *run, const struct thread_set *runnable)
{
    struct player *first = NULL;
    for (uint32_t i = 0; i < run->thread_count; i++)
        if (thread_set_has(runnable, i) && (!first || run->threads[i].priority > first->priority))
            first = &run->threads[i];
    return first;
}

struct player *policy_after_turn(struct run *run, struct player *self,
                                 const struct thread_set *runnable, uint32_t count)
{
    if (run->plan.policy != PRIORITIES) {
        uint64_t skipped = run->plan.policy == RANDOM_WALK ? random_next(&run->random) % count : 0;
        return runnable_after(run, runnable, self ? self->index + 1 : 0, skipped);
    }
    if (self && thread_set_has(runnable, self->index)) /* it yields, or may be polling */
        self->priority = --run->lowest_priority;
    return first_by_priority(run, runnable);
}

static bool is_demoted(const struct run *run, uintptr_t site)
{
    const struct plan *plan = &run->plan;
    return run->choices == plan->demotions[0] || run->choices == plan->demotions[1] ||
           run->choices == plan->demotions[2] ||
           (site && (site == plan->delayed_sites[0] || site == plan->delayed_sites[1]));
}

struct player *policy_at_choice(struct run *run, struct player *self, uintptr_t site,
                                const struct thread_set *runnable, uint32_t count)
{
    if (run->plan.policy == RANDOM_WALK && random_next(&run->random) % run->plan.switch_odds == 0)
        return runnable_after(run, runnable, 0, random_next(&run->random) % count);
    if (run->plan.policy != PRIORITIES)
        return self;
    if (is_demoted(run, site))
        self->priority = --run->lowest_priority;
    return first_by_priority(run, runnable);
}
