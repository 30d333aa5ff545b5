/* clock.h: the thread that puts work on queues when its time comes.
 *
 * clock_lock guards the timers, and all the changing state of sources. A queue's lock may be taken
 * under it. Nothing is released under it. */
#ifndef FOUNDATION_DISPATCH_CLOCK_H
#define FOUNDATION_DISPATCH_CLOCK_H

#include "foundation/concurrency/deadline_heap.h"
#include "queue.h"

extern objcrt_lock clock_lock;

struct clock_timer {
    struct heap_entry entry; /* must come first */
    /* Called once the timer has left the clock. It returns an object to release, or nil. */
    id (*fire_locked)(struct clock_timer *timer);
    bool repeats; /* if not, it is pending work */
};

/* The caller sets the deadline, and does not remove a timer that it added before a fork. */
void clock_add_locked(struct clock_timer *timer);
void clock_remove_locked(struct clock_timer *timer);

#endif
