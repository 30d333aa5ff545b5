/* run_loop.h: run loops, and the timers that stand for everything scheduled on them.
 *
 * A delayed perform is a timer, a perform from another thread is one that is due at once, and a
 * port is one that is never due. So a loop is just its timers, in one heap for each set of modes.
 * It holds a reference to each timer whose `loop` points to it; such a timer is in its heap unless
 * it is being fired.
 *
 * Everything that changes is guarded by scheduler_lock. */
#ifndef FOUNDATION_RUN_LOOP_H
#define FOUNDATION_RUN_LOOP_H

#include "action.h"
#include "foundation/support/chains.h"

#include <CoreFoundation/CFRunLoop.h>

OBJCRT_DECLARE_CLASS(NSRunLoop);
OBJCRT_DECLARE_CLASS(NSThread);
OBJCRT_DECLARE_CLASS(NSTimer);

/* A set of modes, one bit for each. */
typedef uint64_t mode_set;

enum { DEFAULT_MODE = 1 };

/* modes.c */
mode_set mode_named(id name);
id mode_name(mode_set mode); /* of a single one; autoreleased */

/* Lives on the stack of a call that is running a loop. */
struct run_frame {
    CFRunLoopRef loop;
    struct run_frame *outer;
    mode_set mode;
    struct signal *signal;
    bool serves_main_queue, is_stopped;
};

/* A loop's timers that have exactly these modes. */
struct agenda {
    struct agenda *next;
    mode_set modes;
    struct alarms timers;
};

struct __CFRunLoop {
    Class isa;
    struct agenda *agendas;
    struct chains by_target; /* the same timers */
    struct run_frame *run;   /* the innermost call that is running the loop */
    struct signal signal;
    uint32_t generation;
    bool is_closed; /* its thread has ended */
};

typedef enum { TIMER_PLAIN, TIMER_DELAYED_PERFORM, TIMER_THREAD_PERFORM, TIMER_PORT } timer_kind;

struct timer {
    Class isa;
    struct alarm alarm;
    struct chained by_target;
    struct action action; /* released once the timer is invalid and has no users */
    size_t users;
    CFRunLoopRef loop;
    mode_set modes;
    double interval; /* zero unless it repeats */
    timer_kind kind;
    uint32_t generation;
    bool is_valid, is_in_heap, has_fired;
    struct signal ended;
};

/* timer.c. The caller owns the new timer, which takes over the action. */
struct timer *timer_new(timer_kind kind, struct action action, dispatch_time_t deadline);
void timer_invalidate(struct timer *timer);

/* Fires a timer that was taken out of the heap, and then reschedules or invalidates it. */
void timer_fire(void *timer);

/* agenda.c. A closed loop invalidates the timer instead. */
void run_loop_add(CFRunLoopRef loop, struct timer *timer, mode_set modes);
void run_loop_close(CFRunLoopRef loop);

/* Moves a timer into or out of its loop's heap. Either may already be so. */
void run_loop_insert_locked(struct timer *timer);
void run_loop_extract_locked(struct timer *timer);

void run_loop_wake_locked(CFRunLoopRef loop);
struct timer *run_loop_earliest_locked(CFRunLoopRef loop, mode_set modes);

/* Takes the earliest timer out of the heap if it is due by the limit. The caller owns the result.
 */
struct timer *run_loop_take_due(CFRunLoopRef loop, mode_set modes, dispatch_time_t limit);

/* An autoreleased array of the loop's timers of one kind and target. */
id run_loop_find(CFRunLoopRef loop, timer_kind kind, id target);

/* thread.c */
id thread_current(void);
id thread_main(void);
CFRunLoopRef thread_run_loop(id thread);
void thread_detach(id target, SEL selector, id argument);

#endif
