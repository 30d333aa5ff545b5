/* order.h: which of a run's events happen before which, by vector clocks.
 *
 * Locks, queues and atomics report their order through __tsan_acquire and __tsan_release. The same
 * calls keep a hash of each thread's past, which is equal in two runs that differ only in the order
 * of unrelated events. */
#ifndef EXPLORER_ORDER_H
#define EXPLORER_ORDER_H

#include "explorer/explorer.h"

enum { MOST_CALLS = 64 };

/* What the explorer keeps for a thread. */
struct past {
    uint32_t clock[MAX_THREADS]; /* the latest moment of each thread that it has heard of */
    uint64_t hash;
    uintptr_t site;                /* of its latest access or call */
    uintptr_t lowest_frame;        /* zero until it has used its stack */
    const void *last_read;         /* in the program, a send reads its selector last */
    uintptr_t ignored_lock[2];     /* the range of the collection that it is using */
    const void *collection_in_use; /* until the program runs again */
    const void *queues;            /* that it was on when it last gave up its turn */
    const void *thrown;            /* its latest exception */
    uintptr_t site_at_throw;
    struct stack thrown_from;
    uint32_t ignoring, depth, depth_at_throw, threads_known;
    bool is_after_race;
    uint8_t queue_number; /* of numbered_label; see queue_labels.h */
    const char *numbered_label;
    char queue[128]; /* that it last called the program from */
    uintptr_t callers[MOST_CALLS];
};

extern struct past pasts[MAX_THREADS];

static inline struct past *past_of(const struct player *thread)
{
    return &pasts[thread->index];
}

/* What a thread did before the first happens before what any does after a later second. */
void order_before(struct player *self, const void *address);
void order_after(struct player *self, const void *address);

/* Says that the result depends on when this happened, without ordering anything. */
void order_note_use(struct player *self, const void *resource, bool changes_it);

/* Whether another thread has used it too. Both threads' sites then become contended. */
bool order_is_contended(struct player *self, const void *resource, uintptr_t site);

void order_finish_thread(struct player *self);
void order_forget_all(const struct run *run);
uint64_t order_state(const struct run *run);

#endif
