/* submit.c: the calls that put work on a queue. */
#include "queue.h"

#include <objc/objc-internal.h>
#include <stdlib.h>

static void submit(struct work *work, bool is_barrier)
{
    work->is_barrier = is_barrier;
    SCHEDULER_GUARD;
    work_submit_locked(work);
}

static void submit_after(struct work *work, dispatch_time_t when)
{
    work->alarm.deadline = when;
    SCHEDULER_GUARD;
    workers_add_later_locked(work);
}

void dispatch_async(dispatch_queue_t queue, dispatch_block_t block)
{
    submit(work_create(queue, block, NULL, __func__), false);
}

void dispatch_async_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    submit(work_create(queue, context, function, __func__), false);
}

void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block)
{
    submit(work_create(queue, block, NULL, __func__), true);
}

void dispatch_barrier_async_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    submit(work_create(queue, context, function, __func__), true);
}

void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block)
{
    if (when != DISPATCH_TIME_FOREVER)
        submit_after(work_create(queue, block, NULL, __func__), when);
}

void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context,
                      dispatch_function_t function)
{
    if (when != DISPATCH_TIME_FOREVER)
        submit_after(work_create(queue, context, function, __func__), when);
}

void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block)
{
    queue_sync(queue, false, expect_block(block, __func__), call_block, __func__);
}

void dispatch_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    queue_sync(queue, false, context, function, __func__);
}

void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block)
{
    queue_sync(queue, true, expect_block(block, __func__), call_block, __func__);
}

void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    queue_sync(queue, true, context, function, __func__);
}

/* dispatch_apply. The caller runs iterations itself, so it never depends on a helper starting. A
 * helper may start after the caller has returned, which is why the loop is on the heap. */

struct loop {
    size_t iterations;
    size_t next; /* atomic */
    void (*function)(void *context, size_t index);
    void *context;
    const struct queue_frame *frames;
    size_t references, helpers_at_work;
    struct signal signal;
    objcrt_caught caught; /* the first exception */
};

static void iterate(void *context)
{
    struct loop *loop = context;
    size_t index = __atomic_load_n(&loop->next, __ATOMIC_RELAXED);
    while (index < loop->iterations)
        if (__atomic_compare_exchange_n(&loop->next, &index, index + 1, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            loop->function(loop->context, index++);
}

static void take_part(struct loop *loop)
{
    objcrt_caught caught;
    if (objcrt_try(iterate, loop, &caught))
        return;
    __atomic_store_n(&loop->next, loop->iterations, __ATOMIC_RELAXED);
    {
        SCHEDULER_GUARD;
        if (loop->caught.object == nil && loop->caught.other == NULL) {
            loop->caught = caught;
            return;
        }
    }
    objc_release(caught.object);
}

static void leave_loop_locked(struct loop *loop)
{
    if (--loop->references == 0)
        free(loop);
}

static void help(void *context)
{
    struct loop *loop = context;
    {
        SCHEDULER_GUARD;
        loop->helpers_at_work++;
    }
    const struct queue_frame *own_frames = current_frame;
    current_frame = loop->frames;
    take_part(loop);
    current_frame = own_frames;

    SCHEDULER_GUARD;
    loop->helpers_at_work--;
    signal_wake_locked(&loop->signal, 1);
    leave_loop_locked(loop);
}

static void lead(void *context)
{
    struct loop *loop = allocate(1, sizeof(*loop));
    *loop = *(struct loop *)context;
    loop->frames = current_frame;
    size_t threads = current_frame->queue->is_concurrent ? workers_parallelism() : 1;
    threads = threads < loop->iterations ? threads : loop->iterations;
    loop->references = threads;
    for (size_t i = 1; i < threads; i++)
        dispatch_async_f(dispatch_get_global_queue(0, 0), loop, help);

    uint32_t generation = fork_generation;
    take_part(loop);
    objcrt_caught caught;
    {
        SCHEDULER_GUARD;
        while (loop->helpers_at_work > 0 && generation == fork_generation)
            signal_wait_locked(&loop->signal,
                               (objcrt_wait){.what = "dispatch_apply", .resource = loop},
                               DISPATCH_TIME_FOREVER);
        caught = loop->caught;
        leave_loop_locked(loop);
    }
    rethrow_caught(&caught);
}

void dispatch_apply_f(size_t iterations, dispatch_queue_t queue, void *context,
                      void (*function)(void *context, size_t index))
{
    struct loop loop = {.iterations = iterations, .function = function, .context = context};
    if (iterations > 0)
        queue_sync(queue != DISPATCH_APPLY_AUTO ? queue : dispatch_get_global_queue(0, 0), false,
                   &loop, lead, "dispatch_apply");
}

void dispatch_apply(size_t iterations, dispatch_queue_t queue, dispatch_apply_block_t block)
{
    expect_block(block, __func__);
    dispatch_apply_f(iterations, queue, block, BLOCK_FUNCTION(void (*)(void *, size_t), block));
}
