/* run_loop.h: run loops, and the timers that stand for all the work that is scheduled on them.
 *
 * A delayed perform is a timer, a perform from another thread is one that is due at once, and a
 * port is one that is never due. A loop keeps its timers in one heap for each phase and set of
 * modes. It holds a reference to each timer whose `loop` points to it; such a timer is in its heap
 * unless it is being fired.
 *
 * run_loop_lock guards everything that changes, here and in threads. No message is sent and
 * nothing is released under it. */
#ifndef FOUNDATION_RUN_LOOP_H
#define FOUNDATION_RUN_LOOP_H

#include "foundation/concurrency/action.h"
#include "foundation/concurrency/condition.h"
#include "foundation/concurrency/deadline_heap.h"
#include "foundation/support/chained_table.h"

#include <CoreFoundation/CFRunLoop.h>

OBJCRT_DECLARE_CLASS(NSRunLoop);
OBJCRT_DECLARE_CLASS(NSTimer);
OBJCRT_DECLARE_CLASS(__NSCFRunLoopObserver);
OBJCRT_DECLARE_CLASS(__NSCFRunLoopSource);

extern objcrt_lock run_loop_lock;

/* A set of modes, one bit for each. COMMON_MODES stands for whichever a loop has made common. */
typedef uint64_t mode_set;

enum { DEFAULT_MODE = 1, COMMON_MODES = 2 };

/* modes.c */
mode_set mode_named(id name);
mode_set modes_named(id names); /* of an array */
id mode_name(mode_set mode);    /* of a single one; autoreleased */

/* When in a pass of the loop a timer fires. */
typedef enum {
    PHASE_PERFORMS, /* first, in order of arrival */
    PHASE_TIMERS,   /* after any sleep, by deadline */
    /* These two join the performs: at the start of a pass, and when the loop would sleep. Their
     * deadlines give only their order. */
    PHASE_NEXT_PASS,
    PHASE_IDLE,
} loop_phase;

/* Lives on the stack of a call that is running a loop. */
struct run_frame {
    CFRunLoopRef loop;
    struct run_frame *outer;
    mode_set mode;
    struct condition *wakeup;
    bool ends_with_pending_work, serves_main_queue, is_stopped, is_woken, is_asleep;
};

struct timer_heap {
    struct timer_heap *next;
    mode_set modes;
    loop_phase phase;
    struct deadline_heap timers;
};

struct __CFRunLoop {
    Class isa;
    struct timer_heap *heaps;
    struct chained_table by_target, by_key; /* the timers that have a key */
    uint64_t arrivals;
    struct link *attachments; /* of observers and sources */
    mode_set common_modes;    /* beyond the default mode */
    mode_set known_modes;     /* the same */
    struct run_frame *run;    /* the innermost call that is running the loop */
    struct condition wakeup;
    uint32_t generation;
    bool is_closed; /* its thread has ended */
};

static inline CFRunLoopRef expect_run_loop(CFRunLoopRef loop, const char *caller)
{
    return expect_instance(loop, OBJCRT_CLASS(NSRunLoop), caller);
}

/* The modes whose timers, observers and sources take part when the loop runs in these. */
static inline mode_set with_common_locked(CFRunLoopRef loop, mode_set modes)
{
    return modes & (loop->common_modes | DEFAULT_MODE) ? modes | COMMON_MODES : modes;
}

/* What is left of something's modes when it is removed from one. */
static inline mode_set without_mode_locked(CFRunLoopRef loop, mode_set modes, mode_set removed)
{
    mode_set common = loop->common_modes | DEFAULT_MODE;
    if (removed == COMMON_MODES)
        return modes & COMMON_MODES ? modes & ~(common | COMMON_MODES) : modes;
    if (modes & COMMON_MODES && removed & common)
        modes = (modes & ~(mode_set)COMMON_MODES) | common;
    return modes & ~removed;
}

typedef enum {
    TIMER_PLAIN,
    TIMER_THREAD_PERFORM, /* or a block; like an input source, it can end a run */
    /* These have a key, and can be found again. */
    TIMER_DELAYED_PERFORM,
    TIMER_ORDERED_PERFORM,
    TIMER_NOTIFICATION,
    TIMER_PORT,
} timer_kind;

struct timer {
    Class isa;
    struct heap_entry entry;
    struct chained by_target, by_key;
    uint64_t key;
    struct action action; /* released once the timer is invalid and has no users */
    size_t users;
    CFRunLoopRef loop;
    mode_set modes;
    CFAbsoluteTime fire_date;
    double interval; /* zero unless it repeats */
    double tolerance;
    CFIndex order;
    timer_kind kind;
    loop_phase phase;
    uint32_t generation;
    bool is_valid, is_in_heap, has_fired;
    struct condition ended;
};

/* timer.c. The caller owns a new timer, which takes over the action. The second makes an NSTimer,
 * which repeats if its interval is above zero. */
struct timer *timer_new(timer_kind kind, loop_phase phase, struct action action,
                        dispatch_time_t deadline);
struct timer *timer_new_with_date(struct action action, CFAbsoluteTime date, double interval);
void timer_invalidate(struct timer *timer);
void timer_set_date(struct timer *timer, CFAbsoluteTime date);

/* All zeros once the timer is invalid. */
struct action timer_copy_action(struct timer *timer);

/* Fires a timer that was taken out of the heap, and then reschedules or invalidates it. */
void timer_fire(void *timer);

static inline struct timer *expect_timer(const void *timer, const char *caller)
{
    return expect_instance(timer, OBJCRT_CLASS(NSTimer), caller);
}

/* scheduled_timers.c. A closed loop invalidates the timer instead. */
void run_loop_add(CFRunLoopRef loop, struct timer *timer, mode_set modes);
void run_loop_remove(CFRunLoopRef loop, struct timer *timer, mode_set mode);
void run_loop_close(CFRunLoopRef loop);

/* Moves a timer into or out of its loop's heap. Either may already be so. */
void run_loop_insert_locked(struct timer *timer);
void run_loop_extract_locked(struct timer *timer);

/* Takes a timer from its loop, if it has one; the caller then has the loop's reference. */
bool run_loop_detach_locked(struct timer *timer);

void run_loop_wake_locked(CFRunLoopRef loop);
struct timer *run_loop_earliest_locked(CFRunLoopRef loop, mode_set modes, loop_phase phase);

/* Makes all the timers of a phase into performs that are due. Returns whether there were any. */
bool run_loop_promote_locked(CFRunLoopRef loop, mode_set modes, loop_phase phase);

/* Whether the loop has a perform, or a timer that does not repeat, in the mode. */
bool run_loop_has_one_shot(CFRunLoopRef loop, mode_set mode);

/* Autoreleased arrays of the loop's timers of one kind and target: all, or those with a key. */
id run_loop_find(CFRunLoopRef loop, timer_kind kind, id target);
id run_loop_find_by_key(CFRunLoopRef loop, timer_kind kind, id target, uint64_t key);

/* run_loop.c. `was_empty` tells that the loop had nothing in this mode, and so did not run. */
CFRunLoopRunResult run_loop_run(CFRunLoopRef loop, mode_set mode, dispatch_time_t deadline,
                                bool returns_after_source, bool *was_empty);
id run_loop_current_mode(CFRunLoopRef loop);

/* observers_and_sources.c: observers, and sources of version 0. */
void run_loop_notify(CFRunLoopRef loop, mode_set mode, CFRunLoopActivity activity);
bool run_loop_perform_sources(CFRunLoopRef loop, mode_set mode, bool just_one);
bool run_loop_has_source_locked(CFRunLoopRef loop, mode_set modes);
void run_loop_detach_all(CFRunLoopRef loop);

/* callback.c: a C function and the context that it came with, as an object that owns the context's
 * info. The contexts of timers and observers are the first part of a source's. */
struct callback {
    Class isa;
    CFRunLoopSourceContext context;
    void (*function)(void);
};

id callback_new(void (*function)(void), const void *context, size_t context_size);

/* Copies out the context of a callback; that of anything else is all zeros. */
void callback_get_context(id callback, void *context, size_t context_size);

#endif
