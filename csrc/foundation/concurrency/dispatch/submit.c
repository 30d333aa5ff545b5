/* submit.c: the calls that put work on a queue now. */
#include "queue.h"

OBJCRT_INLINE void submit(dispatch_queue_t queue, bool is_barrier, void *context,
                          dispatch_function_t function, const char *caller)
{
    struct work work = work_make(queue, context, function, caller);
    work.is_barrier |= is_barrier;
    queue_submit(&work);
}

void dispatch_async(dispatch_queue_t queue, dispatch_block_t block)
{
    submit(queue, false, block, NULL, __func__);
}

void dispatch_async_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    submit(queue, false, context, function, __func__);
}

void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block)
{
    submit(queue, true, block, NULL, __func__);
}

void dispatch_barrier_async_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    submit(queue, true, context, function, __func__);
}

OBJCRT_INLINE dispatch_function_t function_of(void *block, const char *caller)
{
    return BLOCK_FUNCTION(dispatch_function_t, checked_block(block, caller));
}

void dispatch_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    queue_sync(queue, false, context, function, __func__);
}

void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block)
{
    queue_sync(queue, true, block, function_of(block, __func__), __func__);
}

void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    queue_sync(queue, true, context, function, __func__);
}

static void run_work(void *work)
{
    work_run(work);
}

static void sync_in_pool(dispatch_queue_t queue, bool is_barrier, void *context,
                         dispatch_function_t function)
{
    queue_sync(queue, is_barrier, &(struct work){function, context, .queue = queue}, run_work,
               "dispatch_async_and_wait");
}

void dispatch_async_and_wait(dispatch_queue_t queue, dispatch_block_t block)
{
    block = checked_block(block, __func__);
    sync_in_pool(queue, block_is_barrier(block), block, function_of(block, __func__));
}

void dispatch_async_and_wait_f(dispatch_queue_t queue, void *context, dispatch_function_t function)
{
    sync_in_pool(queue, false, context, function);
}

void dispatch_barrier_async_and_wait(dispatch_queue_t queue, dispatch_block_t block)
{
    sync_in_pool(queue, true, block, function_of(block, __func__));
}

void dispatch_barrier_async_and_wait_f(dispatch_queue_t queue, void *context,
                                       dispatch_function_t function)
{
    sync_in_pool(queue, true, context, function);
}

/* Apple exports this but keeps it out of its headers, so programs declare it for themselves. It
 * gives the mean nanoseconds of a call. */
OBJCRT_EXPORT uint64_t dispatch_benchmark(size_t count, dispatch_block_t block);

uint64_t dispatch_benchmark(size_t count, dispatch_block_t block)
{
    dispatch_function_t function = function_of(block, __func__);
    dispatch_time_t start = time_now();
    for (size_t i = 0; i < count; i++)
        function(block);
    return count != 0 ? (time_now() - start) / count : 0;
}
