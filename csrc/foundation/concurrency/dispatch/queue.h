/* queue.h: dispatch queues.
 *
 * Work waits on its queue until it is admitted: a barrier when nothing else runs there, any other
 * when no barrier does. On a serial queue all work is a barrier. A thread in dispatch_sync then
 * runs its own work. Other work goes to the queue's target, and so at last to the main run loop or
 * to the pool of workers. A concurrent queue hands on each piece; a serial one hands on one piece
 * that drains it. What is handed on holds a reference to the queue.
 *
 * Each queue has its own lock. While nothing waits, dispatch_sync does not need it: entering and
 * leaving are each one compare-and-swap on the state. The holder of the lock sets NEEDS_LOCK first,
 * which stops that. A queue's lock may be held while its target's is taken. No message is sent and
 * nothing is released under one.
 *
 * A target changes only while nothing runs on the queue, so running work reads it with no lock. */
#ifndef FOUNDATION_DISPATCH_QUEUE_H
#define FOUNDATION_DISPATCH_QUEUE_H

#include "foundation/concurrency/condition.h"
#include "work.h"

/* The state: how many pieces of work are running, two flags, and above them the fork generation. */
#define RUNNING_MASK ((UINT64_C(1) << 30) - 1)
#define BARRIER_RUNS (UINT64_C(1) << 30)
#define NEEDS_LOCK (UINT64_C(1) << 31)

struct dispatch_queue_s {
    struct dispatch_object object;
    uint64_t state; /* atomic */
    objcrt_lock lock;
    struct work_list waiting;
    struct suspension suspension;
    dispatch_queue_t next_target; /* owned; nothing is admitted until it has become the target */
    struct specific *specifics;
    bool is_draining;
    bool drain_must_stop; /* atomic: it has been suspended, or given a new target */

    /* These never change. A zeroed instance is a valid serial queue. */
    bool is_concurrent, is_global;
    uint8_t qos_class;
    int8_t relative_priority;
    const char *label;
};

/* queue.c */

enum { GLOBAL_QUEUE_COUNT = 5 };
extern struct dispatch_queue_s main_queue, global_queues[GLOBAL_QUEUE_COUNT];

static inline dispatch_queue_t default_queue(void)
{
    return &global_queues[0];
}

/* Whether this is the main queue or a global one. It may be any pointer. */
static inline bool queue_is_permanent(const void *object)
{
    return object == &main_queue ||
           (uintptr_t)object - (uintptr_t)global_queues < sizeof global_queues;
}

static inline dispatch_queue_t expect_queue(dispatch_queue_t queue, const char *caller)
{
    return queue_is_permanent(queue)
               ? queue
               : expect_dispatch(queue, OBJCRT_CLASS(OS_dispatch_queue), caller);
}

static inline dispatch_queue_t target_of(const struct dispatch_object *object)
{
    return object->target != NULL ? object->target : default_queue();
}

/* Checks its arguments. A null function means that the context is a block, which is copied. */
OBJCRT_INLINE struct work work_make(dispatch_queue_t queue, void *context,
                                    dispatch_function_t function, const char *caller)
{
    expect_queue(queue, caller);
    if (function != NULL)
        return (struct work){function, context, .queue = queue};
    void *block = checked_block(context, caller);
    return (struct work){NULL, objcrt_block_copy_for_queue(block), queue,
                         .is_barrier = block_is_barrier(block)};
}

bool qos_is_valid(qos_class_t qos_class, int relative_priority);

/* current_queue.c */

/* The queues that a thread is on, innermost first. It runs on into the frames of a thread that is
 * blocked on this one, since those queues cannot be had either. */
struct queue_frame {
    dispatch_queue_t queue;
    const struct queue_frame *outer;
};

extern _Thread_local const struct queue_frame *current_frame
    __attribute__((tls_model("initial-exec")));

static inline void queue_frame_leave(const struct queue_frame *frame)
{
    current_frame = frame->outer;
}

/* Makes the queue the current one, to the end of the scope. */
#define ON_QUEUE(queue)                                                                            \
    OBJCRT_CLEANUP(queue_frame_leave) struct queue_frame frame = {(queue), current_frame};         \
    current_frame = &frame

/* Whether the queue is among this thread's frames. */
bool queue_is_current(dispatch_queue_t queue);

/* admission.c */

/* Takes the work over. It may be called under other locks of Foundation's. */
void queue_submit(const struct work *work);

/* Runs the function on the queue and waits for it. */
void queue_sync(dispatch_queue_t queue, bool is_barrier, void *context,
                dispatch_function_t function, const char *caller);

void queue_fail_to_sync(dispatch_queue_t queue, const char *caller) __attribute__((noreturn, cold));

bool queue_change_suspension(dispatch_queue_t queue, suspension_change change);
void queue_set_target(dispatch_queue_t queue, dispatch_queue_t target);

/* Runs work that a concurrent queue has handed on. */
void queue_run_admitted(const struct work *work);

/* main_queue.c */

void main_queue_submit(const struct work *work);
void main_queue_sync(void *context, dispatch_function_t function, const char *caller);

/* For the main run loop, which sleeps on the condition. Running does nothing if there is no work,
 * and must not be done from within the main queue. */
extern struct condition main_queue_has_work;
void main_queue_run_one(void *unused);

/* workers.c: the pool. A drain always gets a thread soon, however busy the others are. */
void workers_add(const struct work *work);
void workers_add_drain(const struct work *work);
bool workers_are_busy(void);

/* scheduled_workers.c: what those calls lead to on a thread that a scheduler runs. */
void scheduled_workers_add(const struct work *work, bool is_drain);
bool scheduled_workers_are_busy(void);

#endif
