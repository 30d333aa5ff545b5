/* work.c: the admission and running of the work on queues. */
#include "queue.h"

#include <Block.h>

/* Lives on the stack of a thread in dispatch_sync. */
struct sync_request {
    struct work work;
    enum { SYNC_WAITING, SYNC_ADMITTED, SYNC_ON_MAIN, SYNC_DONE } state;
    struct signal signal;
    const struct queue_frame *frames;
    objcrt_caught caught;
};

_Thread_local const struct queue_frame *current_frame;
struct signal main_signal;

static void refresh_locked(dispatch_queue_t queue)
{
    if (queue->generation == fork_generation)
        return;
    queue->generation = fork_generation;
    queue->running = queue->unfinished = 0;
    queue->barrier_is_running = false;
    queue->waiting.first = queue->admitted = NULL;
}

/* Admission. */

static bool can_admit_locked(dispatch_queue_t queue, const struct work *work)
{
    return queue->suspensions == 0 && !queue->barrier_is_running &&
           (!work->is_barrier || queue->running == 0);
}

static void admit_locked(dispatch_queue_t queue)
{
    while (queue->waiting.first != NULL && can_admit_locked(queue, queue->waiting.first)) {
        struct work *work = work_list_take(&queue->waiting);
        queue->running++;
        queue->barrier_is_running = work->is_barrier;
        if (queue == &main_queue) {
            queue->admitted = work;
            signal_wake_locked(&main_signal, 1);
        } else if (work->waiter != NULL) {
            work->waiter->state = SYNC_ADMITTED;
            signal_wake_locked(&work->waiter->signal, 1);
        } else {
            workers_add_locked(work);
        }
    }
}

void work_submit_locked(struct work *work)
{
    refresh_locked(work->queue);
    work->generation = fork_generation;
    work->is_barrier = !work->queue->is_concurrent || (work->is_barrier && !work->queue->is_global);
    work->queue->unfinished++;
    work_list_append(&work->queue->waiting, work);
    admit_locked(work->queue);
}

static void retire_locked(const struct work *work)
{
    if (work->generation != fork_generation)
        return;
    work->queue->running--;
    work->queue->unfinished--;
    work->queue->barrier_is_running = false;
    admit_locked(work->queue);
}

/* Running. */

static void restore_frame(const struct queue_frame **saved)
{
    current_frame = *saved;
}

static void call_on_queue(void *context)
{
    const struct work *work = context;
    __attribute__((unused)) OBJCRT_CLEANUP(restore_frame) const struct queue_frame *saved =
        current_frame;
    struct queue_frame frame = {work->queue,
                                work->waiter != NULL ? work->waiter->frames : current_frame};
    current_frame = &frame;
    work->function(work->context);
}

static void finish_async(struct work **finished)
{
    struct work work = **finished;
    free(*finished);
    /* What the block captured dies before the next work starts, or a group's waiter wakes. */
    if (work.owns_block)
        _Block_release(work.context);
    {
        SCHEDULER_GUARD;
        retire_locked(&work);
    }
    objc_release((id)work.queue);
    if (work.group != NULL) {
        dispatch_group_leave(work.group);
        objc_release((id)work.group);
    }
}

static void perform_for_waiter(struct sync_request *request)
{
    objcrt_try(call_on_queue, &request->work, &request->caught);
    SCHEDULER_GUARD;
    retire_locked(&request->work);
    request->state = SYNC_DONE;
    signal_wake_locked(&request->signal, 1);
}

void work_perform(void *context)
{
    struct sync_request *waiter = ((struct work *)context)->waiter;
    if (waiter != NULL) {
        perform_for_waiter(waiter);
        return;
    }
    OBJCRT_CLEANUP(finish_async) struct work *work = context;
    call_in_pool(call_on_queue, work);
}

size_t main_queue_backlog_locked(void)
{
    refresh_locked(&main_queue);
    return main_queue.admitted != NULL ? main_queue.unfinished : 0;
}

struct work *main_queue_take_locked(void)
{
    refresh_locked(&main_queue);
    struct work *work = main_queue.admitted;
    main_queue.admitted = NULL;
    if (work != NULL && work->waiter != NULL)
        work->waiter->state = SYNC_ON_MAIN;
    return work;
}

struct work *work_create(dispatch_queue_t queue, void *context, dispatch_function_t function,
                         const char *caller)
{
    expect_queue(queue, caller);
    if (function == NULL)
        expect_block(context, caller);
    struct work *work = allocate(1, sizeof(*work));
    work->queue = (dispatch_queue_t)objc_retain((id)queue);
    work->owns_block = function == NULL;
    work->function = work->owns_block ? call_block : function;
    work->context = work->owns_block ? _Block_copy(context) : context;
    return work;
}

/* Synchronous work. */

bool queue_is_current(dispatch_queue_t queue)
{
    const struct queue_frame *frame = current_frame;
    while (frame != NULL && frame->queue != queue)
        frame = frame->outer;
    return frame != NULL;
}

static bool would_wait_on_self_locked(dispatch_queue_t queue, bool is_barrier)
{
    if (queue == &main_queue && pthread_main_np())
        return true;
    refresh_locked(queue);
    if (queue->is_global || queue->running == 0)
        return false;
    /* A concurrent queue can be re-entered, but not past a barrier: that waits for this thread. */
    bool meets_barrier = is_barrier || queue->barrier_is_running ||
                         (queue->waiting.first != NULL && queue->waiting.first->is_barrier);
    return meets_barrier && queue_is_current(queue);
}

static void withdraw_locked(struct work *work)
{
    dispatch_queue_t queue = work->queue;
    if (queue->admitted == work) {
        queue->admitted = NULL;
        retire_locked(work);
        return;
    }
    struct work_list rest = {0};
    for (struct work *other; (other = work_list_take(&queue->waiting)) != NULL;)
        if (other != work)
            work_list_append(&rest, other);
    queue->waiting = rest;
    queue->unfinished--;
    admit_locked(queue);
}

/* Takes the request out of the queue's hands, whether the work ran or the wait was interrupted. */
static void finish_sync(struct sync_request *request)
{
    {
        SCHEDULER_GUARD;
        if (request->state == SYNC_WAITING && request->work.generation == fork_generation)
            withdraw_locked(&request->work);
        else if (request->state == SYNC_ADMITTED)
            retire_locked(&request->work);
        while (request->state == SYNC_ON_MAIN) /* the work is using this thread's stack */
            signal_wait_locked(&request->signal,
                               (objcrt_wait){.what = "dispatch_sync", .resource = &main_queue},
                               DISPATCH_TIME_FOREVER);
    }
    objc_release(request->caught.object);
    objc_release((id)request->work.queue);
}

void queue_sync(dispatch_queue_t queue, bool is_barrier, void *context,
                dispatch_function_t function, const char *caller)
{
    expect_queue(queue, caller);
    OBJCRT_CLEANUP(finish_sync)
    struct sync_request request = {
        .work = {.function = function, .context = context, .is_barrier = is_barrier},
        .state = SYNC_DONE,
        .frames = current_frame,
    };
    request.work.queue = (dispatch_queue_t)objc_retain((id)queue);
    request.work.waiter = &request;

    bool is_deadlock;
    {
        SCHEDULER_GUARD;
        is_deadlock = would_wait_on_self_locked(queue, is_barrier);
        if (!is_deadlock) {
            request.state = SYNC_WAITING;
            work_submit_locked(&request.work);
        }
        while (request.state == SYNC_WAITING || request.state == SYNC_ON_MAIN)
            signal_wait_locked(&request.signal,
                               (objcrt_wait){.what = caller, .resource = queue, .may_throw = true},
                               DISPATCH_TIME_FOREVER);
    }
    if (is_deadlock)
        objcrt_fail(OBJCRT_FAULT_DEADLOCK, queue, NULL,
                    "deadlock: %s called on queue already owned by current thread (\"%s\")", caller,
                    dispatch_queue_get_label(queue));
    if (request.state == SYNC_ADMITTED)
        call_on_queue(&request.work);
    objcrt_caught caught = request.caught;
    request.caught.object = nil;
    rethrow_caught(&caught);
}

/* Suspension. */

static bool is_permanent(dispatch_queue_t queue)
{
    return queue == &main_queue || queue->is_global;
}

void dispatch_suspend(dispatch_queue_t queue)
{
    if (is_permanent(expect_queue(queue, __func__)))
        return;
    SCHEDULER_GUARD;
    queue->suspensions++;
}

void dispatch_resume(dispatch_queue_t queue)
{
    if (is_permanent(expect_queue(queue, __func__)))
        return;
    {
        SCHEDULER_GUARD;
        if (queue->suspensions > 0) {
            queue->suspensions--;
            refresh_locked(queue);
            admit_locked(queue);
            return;
        }
    }
    objcrt_complain(OBJCRT_FAULT_MISUSE, queue, NULL,
                    "Over-resume of an object: queue \"%s\" is not suspended",
                    dispatch_queue_get_label(queue));
}
