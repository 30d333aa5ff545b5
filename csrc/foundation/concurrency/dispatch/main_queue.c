/* main_queue.c: the main queue, whose work the main thread's run loop takes one piece at a time. */
#include "queue.h"

#include <objcrt/scheduling.h>

struct condition main_queue_has_work;

static struct work_list *waiting_locked(void)
{
    static uint32_t generation;
    if (generation != fork_generation) {
        generation = fork_generation;
        main_queue.waiting = (struct work_list){0};
    }
    return &main_queue.waiting;
}

void main_queue_submit(const struct work *work)
{
    {
        GUARD(&main_queue.lock);
        work_copy(work_list_add_last(waiting_locked()), work);
    }
    condition_broadcast(&main_queue_has_work);
}

size_t objcrt_main_queue_backlog(void)
{
    GUARD(&main_queue.lock);
    return waiting_locked()->count;
}

void main_queue_run_one(void *unused)
{
    struct work work;
    {
        GUARD(&main_queue.lock);
        if (waiting_locked()->count == 0)
            return;
        work_list_take(&main_queue.waiting, &work);
    }
    ON_QUEUE(&main_queue);
    work_run(&work);
}

/* Synchronous work, which the main thread does on behalf of the thread that waits. */

struct request {
    dispatch_function_t function;
    void *context;
    const struct queue_frame *frames;
    objcrt_caught caught;
    bool is_done;
    struct condition done;
};

static void serve(void *context)
{
    struct request *request = context;
    const struct queue_frame *own_frames = current_frame;
    struct queue_frame frame = {&main_queue, request->frames};
    current_frame = &frame;
    objcrt_try(request->function, request->context, &request->caught);
    current_frame = own_frames;

    GUARD(&main_queue.lock);
    request->is_done = true;
    condition_broadcast(&request->done);
}

static void wait_until_done_locked(struct request *request, const char *caller, bool may_throw)
{
    objcrt_wait wait = {.what = caller, .resource = &main_queue, .may_throw = may_throw};
    while (!request->is_done)
        condition_wait_locked(&request->done, &main_queue.lock, wait, DISPATCH_TIME_FOREVER);
}

/* If the wait was interrupted, work that has started is still using this thread's stack. */
static void end_request(struct request *request)
{
    {
        GUARD(&main_queue.lock);
        if (!request->is_done && !work_list_withdraw(waiting_locked(), request))
            wait_until_done_locked(request, "dispatch_sync", false);
    }
    objc_release(request->caught.object);
}

void main_queue_sync(void *context, dispatch_function_t function, const char *caller)
{
    if (pthread_main_np() || queue_is_current(&main_queue))
        queue_fail_to_sync(&main_queue, caller);
    OBJCRT_CLEANUP(end_request)
    struct request request = {.function = function, .context = context, .frames = current_frame};
    queue_submit(&(struct work){serve, &request, .queue = &main_queue});
    {
        GUARD(&main_queue.lock);
        wait_until_done_locked(&request, caller, true);
    }
    objcrt_caught caught = request.caught;
    request.caught.object = nil;
    rethrow_caught(&caught);
}
