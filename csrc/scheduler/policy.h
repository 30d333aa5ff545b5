/* policy.h: who runs next, once a plan's schedule is used up.
 *
 * ROUND_ROBIN never preempts. RANDOM_WALK switches at random. PRIORITIES runs the first in a random
 * order, and sends a thread to the back at a few choices, as PCT does (Burckhardt and others,
 * 2010), or at a few places in the program, which holds back any number of like threads at once. */
#ifndef SCHEDULER_POLICY_H
#define SCHEDULER_POLICY_H

#include "scheduler/run.h"

/* The next of a fixed sequence of random numbers. */
uint64_t random_next(uint64_t *state);

int64_t policy_first_priority(struct run *run);

/* `count` threads are runnable, and at least one. `self` is null before the first turn. */
struct player *policy_after_turn(struct run *run, struct player *self,
                                 const struct thread_set *runnable, uint32_t count);
struct player *policy_at_choice(struct run *run, struct player *self, uintptr_t site,
                                const struct thread_set *runnable, uint32_t count);

#endif
