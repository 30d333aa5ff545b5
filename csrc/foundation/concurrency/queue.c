/* queue.c: queues as objects, and the admission and running of their work. */
#include "queue.h"

#include <Block.h>
#include <objc/objc-internal.h>
#include <stdlib.h>
#include <string.h>

OBJCRT_DECLARE_CLASS(OS_dispatch_queue_global);
OBJCRT_DECLARE_CLASS(OS_dispatch_queue_main);

struct specific {
    struct specific *next;
    const void *key;
    void *context;
    dispatch_function_t destructor;
};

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

static struct dispatch_queue_s main_queue = {.isa = OBJCRT_CLASS(OS_dispatch_queue_main),
                                             .label = "com.apple.main-thread"};

#define GLOBAL_QUEUE(name)                                                                         \
    {                                                                                              \
        .isa = OBJCRT_CLASS(OS_dispatch_queue_global), .label = "com.apple.root." name "-qos",     \
        .is_concurrent = true, .is_global = true                                                   \
    }

enum { DEFAULT, BACKGROUND, UTILITY, USER_INITIATED, USER_INTERACTIVE };

static struct dispatch_queue_s global_queues[] = {
    [DEFAULT] = GLOBAL_QUEUE("default"),
    [BACKGROUND] = GLOBAL_QUEUE("background"),
    [UTILITY] = GLOBAL_QUEUE("utility"),
    [USER_INITIATED] = GLOBAL_QUEUE("user-initiated"),
    [USER_INTERACTIVE] = GLOBAL_QUEUE("user-interactive"),
};

static dispatch_queue_t expect_queue(dispatch_queue_t queue, const char *caller)
{
    return scheduler_expect(queue, OBJCRT_CLASS(OS_dispatch_queue), caller);
}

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

/* Queues. */

dispatch_queue_t dispatch_get_main_queue(void)
{
    return &main_queue;
}

dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags)
{
    if (flags != 0)
        return NULL;
    switch (identifier) {
    case DISPATCH_QUEUE_PRIORITY_DEFAULT:
    case QOS_CLASS_DEFAULT:
        return &global_queues[DEFAULT];
    case DISPATCH_QUEUE_PRIORITY_BACKGROUND:
    case QOS_CLASS_BACKGROUND:
        return &global_queues[BACKGROUND];
    case DISPATCH_QUEUE_PRIORITY_LOW:
    case QOS_CLASS_UTILITY:
        return &global_queues[UTILITY];
    case DISPATCH_QUEUE_PRIORITY_HIGH:
    case QOS_CLASS_USER_INITIATED:
        return &global_queues[USER_INITIATED];
    case QOS_CLASS_USER_INTERACTIVE:
        return &global_queues[USER_INTERACTIVE];
    default:
        return NULL;
    }
}

dispatch_queue_t dispatch_queue_create(const char *label, dispatch_queue_attr_t attributes)
{
    dispatch_queue_t queue = (dispatch_queue_t)instance_new(OBJCRT_CLASS(OS_dispatch_queue), 0);
    queue->label = label != NULL ? strdup(label) : NULL;
    queue->is_concurrent = attributes != DISPATCH_QUEUE_SERIAL;
    return queue;
}

bool queue_is_serial(dispatch_queue_t queue)
{
    return !queue->is_concurrent;
}

static dispatch_queue_t current_queue(void)
{
    if (current_frame != NULL)
        return current_frame->queue;
    return pthread_main_np() ? &main_queue : &global_queues[DEFAULT];
}

const char *dispatch_queue_get_label(dispatch_queue_t queue)
{
    queue = queue != NULL ? expect_queue(queue, __func__) : current_queue();
    return queue->label != NULL ? queue->label : "";
}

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

/* Specifics. */

static struct specific **find_specific_locked(dispatch_queue_t queue, const void *key)
{
    struct specific **link = &queue->specifics;
    while (*link != NULL && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

static void destroy_specific(struct specific *specific)
{
    if (specific->destructor != NULL)
        specific->destructor(specific->context);
    free(specific);
}

void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key, void *context,
                                 dispatch_function_t destructor)
{
    expect_queue(queue, __func__);
    struct specific *added = context != NULL ? allocate(1, sizeof(*added)) : NULL;
    struct specific *replaced;
    {
        SCHEDULER_GUARD;
        struct specific **link = find_specific_locked(queue, key);
        replaced = *link;
        if (replaced != NULL)
            *link = replaced->next;
        if (added != NULL) {
            *added = (struct specific){queue->specifics, key, context, destructor};
            queue->specifics = added;
        }
    }
    if (replaced != NULL)
        destroy_specific(replaced);
}

void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key)
{
    expect_queue(queue, __func__);
    SCHEDULER_GUARD;
    const struct specific *specific = *find_specific_locked(queue, key);
    return specific != NULL ? specific->context : NULL;
}

void *dispatch_get_specific(const void *key)
{
    return dispatch_queue_get_specific(current_queue(), key);
}

/* Classes. */

void dispatch_retain(dispatch_object_t object)
{
    objc_retain(object);
}

void dispatch_release(dispatch_object_t object)
{
    objc_release(object);
}

static void queue_dealloc(dispatch_queue_t self, SEL cmd)
{
    for (struct specific *specific; (specific = self->specifics) != NULL;) {
        self->specifics = specific->next;
        destroy_specific(specific);
    }
    free(self->label);
    instance_finish((id)self);
}

static id queue_description(dispatch_queue_t self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format("<%s: %s>", object_getClassName((id)self),
                                                     dispatch_queue_get_label(self)));
}

OBJCRT_DEFINE_CLASS(OS_dispatch_object, NSObject, sizeof(Class), (), ());

OBJCRT_DEFINE_CLASS(OS_dispatch_queue, OS_dispatch_object, sizeof(struct dispatch_queue_s),
                    (.methods = OBJCRT_METHODS(METHOD("dealloc", "v@:", queue_dealloc),
                                               METHOD("description", "@@:", queue_description))),
                    ());

OBJCRT_DEFINE_CLASS(OS_dispatch_queue_global, OS_dispatch_queue, sizeof(struct dispatch_queue_s),
                    (.methods = OBJCRT_METHODS(IMMORTAL_METHODS)), ());
OBJCRT_NONLAZY_CLASS(OS_dispatch_queue_global);

OBJCRT_DEFINE_CLASS(OS_dispatch_queue_main, OS_dispatch_queue, sizeof(struct dispatch_queue_s),
                    (.methods = OBJCRT_METHODS(IMMORTAL_METHODS)), ());
OBJCRT_NONLAZY_CLASS(OS_dispatch_queue_main);
