/* queue.h: dispatch queues and the work on them.
 *
 * Work waits on its queue until it is admitted: a barrier when nothing else runs there, any other
 * when no barrier does. On a serial queue all work is a barrier. Admitted work goes to the thread
 * that is waiting for it (dispatch_sync), to the main run loop, or to the pool of workers.
 *
 * Work holds a reference to its queue and its group. Everything is guarded by scheduler_lock. */
#ifndef FOUNDATION_QUEUE_H
#define FOUNDATION_QUEUE_H

#include "scheduler.h"

OBJCRT_DECLARE_CLASS(OS_dispatch_object);
OBJCRT_DECLARE_CLASS(OS_dispatch_queue);
OBJCRT_DECLARE_CLASS(OS_dispatch_group);
OBJCRT_DECLARE_CLASS(OS_dispatch_semaphore);

/* The queues that a thread is on, innermost first. It runs on into the frames of a thread that is
 * blocked on this one, since those queues cannot be had either. */
struct queue_frame {
    dispatch_queue_t queue;
    const struct queue_frame *outer;
};

extern _Thread_local const struct queue_frame *current_frame;

struct work {
    struct alarm alarm; /* while dispatch_after holds it back; must come first */
    struct work *next;
    dispatch_function_t function;
    void *context;
    dispatch_queue_t queue;
    dispatch_group_t group;      /* left when the work is done */
    struct sync_request *waiter; /* null unless a thread waits in dispatch_sync */
    uint32_t generation;
    bool is_barrier;
    bool owns_block; /* the context is a block to release */
};

struct work_list {
    struct work *first, *last;
};

static inline void work_list_append(struct work_list *list, struct work *work)
{
    work->next = NULL;
    *(list->first == NULL ? &list->first : &list->last->next) = work;
    list->last = work;
}

static inline struct work *work_list_take(struct work_list *list)
{
    struct work *work = list->first;
    if (work != NULL)
        list->first = work->next;
    return work;
}

struct dispatch_queue_s {
    Class isa;
    char *label;
    bool is_concurrent; /* so that a zeroed instance is a valid serial queue */
    bool is_global;
    bool barrier_is_running;
    uint32_t generation;
    size_t running, suspensions;
    size_t unfinished; /* waiting or running */
    struct work_list waiting;
    struct work *admitted; /* main queue only: what the run loop has yet to take */
    struct specific *specifics;
};

extern struct dispatch_queue_s main_queue;

static inline dispatch_queue_t expect_queue(dispatch_queue_t queue, const char *caller)
{
    return expect_instance(queue, OBJCRT_CLASS(OS_dispatch_queue), caller);
}

/* work.c */

/* Makes asynchronous work. A null function means that the context is a block, which is copied. */
struct work *work_create(dispatch_queue_t queue, void *context, dispatch_function_t function,
                         const char *caller);
void work_submit_locked(struct work *work);

/* Runs admitted work, lets its queue move on, and frees it. Exceptions pass. */
void work_perform(void *work);

/* Runs the function on the queue and waits for it. */
void queue_sync(dispatch_queue_t queue, bool is_barrier, void *context,
                dispatch_function_t function, const char *caller);

/* Whether the queue is among this thread's frames. */
bool queue_is_current(dispatch_queue_t queue);

/* The main queue's admitted work, for the main run loop; null if there is none. */
struct work *main_queue_take_locked(void);

/* How much it could take one after another: nothing while main queue work is running. */
size_t main_queue_backlog_locked(void);

/* What the main run loop sleeps on. */
extern struct signal main_signal;

/* workers.c */
void workers_add_locked(struct work *work);
void workers_add_later_locked(struct work *work);
size_t workers_parallelism(void);

#endif
