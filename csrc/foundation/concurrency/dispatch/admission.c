/* admission.c: which of a queue's work may start, and handing it on. */
#include "queue.h"

/* A drain takes this much work each time that it takes the lock. */
enum { BATCH = 32 };

/* Guards every queue's target and next_target against a search for cycles. */
static objcrt_lock targets_lock = OBJCRT_LOCK_INIT(LEAF);

/* Lives on the stack of a thread in dispatch_sync. */
struct sync_request {
    uint32_t generation;
    bool is_admitted;
    struct condition admitted;
};

static uint64_t state_of(dispatch_queue_t queue)
{
    return __atomic_load_n(&queue->state, __ATOMIC_RELAXED);
}

static void set_state_locked(dispatch_queue_t queue, uint64_t state)
{
    __atomic_store_n(&queue->state, state, __ATOMIC_RELEASE);
}

/* What one piece of running work adds to the state. */
static uint64_t share_of(bool is_barrier)
{
    return is_barrier * BARRIER_RUNS + 1;
}

/* For ThreadSanitizer: all work follows earlier barriers, and a barrier follows all other work. */

OBJCRT_INLINE void note_start(dispatch_queue_t queue, bool is_barrier)
{
    objcrt_happens_after(&queue->state);
    if (is_barrier)
        objcrt_happens_after(&queue->waiting);
}

OBJCRT_INLINE void note_end(dispatch_queue_t queue, bool is_barrier)
{
    objcrt_happens_before(is_barrier ? (void *)&queue->state : (void *)&queue->waiting);
}

/* Handing work on. */

static void drain(void *context);

static void hand_on_drain(dispatch_queue_t queue)
{
    struct work work = {drain, _objc_rootRetain((id)queue), .queue = target_of(&queue->object)};
    if (work.queue->is_global)
        workers_add_drain(&work);
    else
        queue_submit(&work);
}

static void run_boxed(void *box)
{
    struct work work = *(struct work *)box;
    free(box);
    queue_run_admitted(&work);
}

static void hand_on_work(const struct work *work)
{
    dispatch_queue_t target = target_of(&work->queue->object);
    _objc_rootRetain((id)work->queue);
    if (target->is_global) {
        workers_add(work);
        return;
    }
    struct work *box = objcrt_malloc(sizeof *box);
    *box = *work;
    queue_submit(&(struct work){run_boxed, box, .queue = target});
}

/* Admission. */

static void adopt_next_target_locked(dispatch_queue_t queue)
{
    dispatch_queue_t old = target_of(&queue->object);
    {
        GUARD(&targets_lock);
        queue->object.target = queue->next_target;
        queue->next_target = NULL;
    }
    if (!queue_is_permanent(old)) /* this may be its last reference */
        workers_add(&(struct work){dispatch_release, old, .queue = default_queue()});
}

static bool is_held_back_locked(dispatch_queue_t queue)
{
    return is_suspended(&queue->suspension) || queue->next_target != NULL;
}

/* Returns true if the caller is to hand on a drain. */
static bool admit_locked(dispatch_queue_t queue)
{
    uint64_t state = state_of(queue);
    if (queue->next_target != NULL && !(state & RUNNING_MASK))
        adopt_next_target_locked(queue);
    bool is_held_back = is_held_back_locked(queue), starts_drain = false;
    __atomic_store_n(&queue->drain_must_stop, is_held_back, __ATOMIC_RELAXED);
    while (!is_held_back && queue->waiting.count != 0 && !(state & BARRIER_RUNS)) {
        const struct work *first = work_list_first(&queue->waiting);
        if (first->is_barrier && state & RUNNING_MASK)
            break;
        state += share_of(first->is_barrier);
        set_state_locked(queue, state);
        if (!queue->is_concurrent && !first->is_waiter) {
            starts_drain = queue->is_draining = true;
            break;
        }
        struct work work;
        work_list_take(&queue->waiting, &work);
        if (work.is_waiter) {
            struct sync_request *request = work.context;
            request->is_admitted = true;
            condition_broadcast(&request->admitted);
        } else {
            hand_on_work(&work);
        }
    }
    if (!is_held_back && queue->waiting.count == 0 && !queue->is_draining)
        set_state_locked(queue, state & ~NEEDS_LOCK);
    return starts_drain;
}

static void stop_fast_paths_locked(dispatch_queue_t queue)
{
    uint64_t state = state_of(queue);
    if (objcrt_unlikely(state >> 32 != fork_generation)) {
        queue->waiting = (struct work_list){0};
        queue->is_draining = false;
        set_state_locked(queue, (uint64_t)fork_generation << 32 | NEEDS_LOCK);
    } else if (!(state & NEEDS_LOCK)) {
        __atomic_fetch_or(&queue->state, NEEDS_LOCK, __ATOMIC_ACQ_REL);
    }
}

OBJCRT_INLINE dispatch_queue_t begin_change(dispatch_queue_t queue)
{
    guard_enter(&queue->lock);
    stop_fast_paths_locked(queue);
    return queue;
}

OBJCRT_INLINE void end_change(dispatch_queue_t *changed)
{
    dispatch_queue_t queue = *changed;
    /* Nothing else can start during a drain, which looks for more work by itself. */
    bool starts_drain = (!queue->is_draining || is_held_back_locked(queue)) && admit_locked(queue);
    objcrt_object_lock_release(&queue->lock);
    /* A worker that woke with the lock still held would only have to sleep again. */
    if (starts_drain)
        hand_on_drain(queue);
}

/* Holds the queue's lock to the end of the scope, and then admits whatever can be. */
#define CHANGING(queue) OBJCRT_CLEANUP(end_change) dispatch_queue_t changing = begin_change(queue)

void queue_submit(const struct work *work)
{
    dispatch_queue_t queue = work->queue;
    objcrt_happens_before(work_identity(work));
    if (queue->is_global) {
        workers_add(work);
    } else if (queue == &main_queue) {
        main_queue_submit(work);
    } else {
        CHANGING(queue);
        struct work *added = work_list_add_last(&queue->waiting);
        work_copy(added, work);
        added->is_barrier = work->is_barrier || !queue->is_concurrent;
    }
}

/* Work that was admitted before a fork has no share in the child's state. */
__attribute__((noinline)) static void retire_slow(dispatch_queue_t queue, bool is_barrier,
                                                  uint32_t generation)
{
    CHANGING(queue);
    if (generation == fork_generation)
        set_state_locked(queue, state_of(queue) - share_of(is_barrier));
}

OBJCRT_INLINE void retire(dispatch_queue_t queue, bool is_barrier, uint32_t generation)
{
    note_end(queue, is_barrier);
    uint64_t state = (uint64_t)generation << 32 | share_of(is_barrier);
    while (objcrt_unlikely(!__atomic_compare_exchange_n(&queue->state, &state,
                                                        state - share_of(is_barrier), true,
                                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))) {
        if (state & NEEDS_LOCK || state >> 32 != generation) {
            retire_slow(queue, is_barrier, generation);
            return;
        }
    }
}

/* Running a concurrent queue's work. */

/* A share in a queue's state. */
struct admission {
    dispatch_queue_t queue;
    uint32_t generation;
    bool is_barrier;
};

OBJCRT_INLINE void end_admission(const struct admission *admission)
{
    retire(admission->queue, admission->is_barrier, admission->generation);
}

/* Work does not outlive a fork, so it was admitted in this generation. */
void queue_run_admitted(const struct work *work)
{
    OBJCRT_OWNED id owned = (id)work->queue;
    OBJCRT_CLEANUP(end_admission)
    struct admission admission = {work->queue, fork_generation, work->is_barrier};
    ON_QUEUE(work->queue);
    note_start(work->queue, work->is_barrier);
    work_run(work);
}

/* Draining a serial queue. */

struct drain {
    dispatch_queue_t queue;
    uint32_t generation;
    bool has_ended;
    size_t next, count;
    struct work batch[BATCH];
};

/* Puts back what is left of the batch. Then it takes another, or else ends the drain. */
static void refill(struct drain *drain, bool may_go_on)
{
    dispatch_queue_t queue = drain->queue;
    note_end(queue, true);
    CHANGING(queue);
    drain->has_ended = drain->generation != fork_generation;
    if (drain->has_ended)
        return;
    while (drain->count > drain->next)
        *work_list_add_first(&queue->waiting) = drain->batch[--drain->count];
    drain->next = drain->count = 0;
    may_go_on = may_go_on && !is_held_back_locked(queue);
    __atomic_store_n(&queue->drain_must_stop, false, __ATOMIC_RELAXED);
    while (may_go_on && drain->count < BATCH && queue->waiting.count != 0 &&
           !work_list_first(&queue->waiting)->is_waiter) {
        work_list_take(&queue->waiting, &drain->batch[drain->count]);
        __builtin_prefetch(drain->batch[drain->count++].context, 1); /* another thread wrote it */
    }
    if (drain->count == 0) {
        drain->has_ended = true;
        queue->is_draining = false;
        set_state_locked(queue, state_of(queue) - share_of(true));
    }
}

static void end_drain(struct drain *drain)
{
    if (!drain->has_ended)
        refill(drain, false);
    _objc_rootRelease((id)drain->queue);
}

static void drain(void *context)
{
    OBJCRT_CLEANUP(end_drain) struct drain drain;
    dispatch_queue_t queue = drain.queue = context;
    drain.generation = fork_generation;
    drain.has_ended = false;
    drain.next = drain.count = 0;
    ON_QUEUE(queue);
    note_start(queue, true);
    /* A target that is not global has other work too, which gets its turn after each batch. */
    bool keeps_thread = target_of(&queue->object)->is_global;
    for (refill(&drain, true); !drain.has_ended; refill(&drain, keeps_thread)) {
        while (drain.next < drain.count && drain.generation == fork_generation &&
               !__atomic_load_n(&queue->drain_must_stop, __ATOMIC_RELAXED))
            work_run(&drain.batch[drain.next++]);
    }
}

/* Synchronous work. */

void queue_fail_to_sync(dispatch_queue_t queue, const char *caller)
{
    objcrt_fail(OBJCRT_FAULT_DEADLOCK, queue, NULL,
                "deadlock: %s called on queue already owned by current thread (\"%s\")", caller,
                dispatch_queue_get_label(queue));
}

/* A concurrent queue can be re-entered, but not past a barrier: that waits for this thread. */
static bool would_wait_on_self_locked(dispatch_queue_t queue, bool is_barrier)
{
    bool meets_barrier =
        is_barrier || state_of(queue) & BARRIER_RUNS || queue->next_target != NULL ||
        (queue->waiting.count != 0 && work_list_first(&queue->waiting)->is_barrier);
    return meets_barrier && state_of(queue) & RUNNING_MASK && queue_is_current(queue);
}

/* Takes back a request whose wait was interrupted, even if it has been admitted since. */
static void withdraw(struct work **interrupted)
{
    const struct work *work = *interrupted;
    if (work == NULL)
        return;
    CHANGING(work->queue);
    if (!work_list_withdraw(&work->queue->waiting, work->context) &&
        ((struct sync_request *)work->context)->generation == fork_generation)
        set_state_locked(work->queue, state_of(work->queue) - share_of(work->is_barrier));
}

__attribute__((noinline)) static void wait_for_admission(dispatch_queue_t queue, bool is_barrier,
                                                         const char *caller)
{
    struct sync_request request = {.generation = fork_generation};
    struct work work = {NULL, &request, queue, NULL, is_barrier, true};
    bool is_deadlock;
    {
        CHANGING(queue);
        is_deadlock = would_wait_on_self_locked(queue, is_barrier);
        if (!is_deadlock)
            *work_list_add_last(&queue->waiting) = work;
    }
    if (is_deadlock)
        queue_fail_to_sync(queue, caller);

    OBJCRT_CLEANUP(withdraw) struct work *unadmitted = &work;
    objcrt_wait wait = {.what = caller, .resource = queue, .may_throw = true};
    GUARD(&queue->lock);
    while (!request.is_admitted)
        condition_wait_locked(&request.admitted, &queue->lock, wait, DISPATCH_TIME_FOREVER);
    unadmitted = NULL; /* NOLINT(clang-analyzer-deadcode.DeadStores): the cleanup reads it */
}

OBJCRT_INLINE bool try_to_enter(dispatch_queue_t queue, bool is_barrier)
{
    const uint64_t idle = (uint64_t)fork_generation << 32;
    for (uint64_t state = idle; objcrt_unlikely(
             !__atomic_compare_exchange_n(&queue->state, &state, state + share_of(is_barrier),
                                          false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED));)
        if (is_barrier || (state & ~RUNNING_MASK) != idle)
            return false;
    return true;
}

struct sync_call {
    dispatch_queue_t queue;
    dispatch_function_t function;
    void *context;
};

static void call_on_queue(void *context)
{
    const struct sync_call *call = context;
    ON_QUEUE(call->queue);
    call->function(call->context);
}

__attribute__((noinline)) static void sync_on_target(struct sync_call call, const char *caller)
{
    require_stack("a chain of target queues");
    queue_sync(call.queue->object.target, false, &call, call_on_queue, caller);
}

OBJCRT_INLINE void sync_on_own_queue(dispatch_queue_t queue, bool is_barrier, void *context,
                                     dispatch_function_t function, const char *caller)
{
    is_barrier |= !queue->is_concurrent;
    if (objcrt_unlikely(!try_to_enter(queue, is_barrier)))
        wait_for_admission(queue, is_barrier, caller);
    OBJCRT_CLEANUP(end_admission) struct admission admission = {queue, fork_generation, is_barrier};
    note_start(queue, is_barrier);

    dispatch_queue_t target = queue->object.target;
    if (objcrt_likely(target == NULL || target->is_global)) {
        ON_QUEUE(queue);
        function(context);
    } else {
        sync_on_target((struct sync_call){queue, function, context}, caller);
    }
}

void queue_sync(dispatch_queue_t queue, bool is_barrier, void *context,
                dispatch_function_t function, const char *caller)
{
    if (queue == &main_queue)
        main_queue_sync(context, function, caller);
    else if (queue_is_permanent(queue))
        call_on_queue(&(struct sync_call){queue, function, context});
    else
        sync_on_own_queue(expect_queue(queue, caller), is_barrier, context, function, caller);
}

__attribute__((noinline)) static void sync_any_block(dispatch_queue_t queue, void *block)
{
    const char *caller = "dispatch_sync";
    block = checked_block(block, caller);
    queue_sync(queue, block_is_barrier(block), block, BLOCK_FUNCTION(dispatch_function_t, block),
               caller);
}

/* It is here, and not in submit.c, so that its usual case makes no call but the block's. */
void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block)
{
    if (!has_class(queue, OBJCRT_CLASS(OS_dispatch_queue)) || objcrt_unlikely(block == NULL) ||
        objcrt_unlikely(block_is_cancellable(block)) || objcrt_has_thread_sanitizer())
        sync_any_block(queue, block);
    else
        sync_on_own_queue(queue, false, block, BLOCK_FUNCTION(dispatch_function_t, block),
                          __func__);
}

/* Suspension and targets. */

bool queue_change_suspension(dispatch_queue_t queue, suspension_change change)
{
    CHANGING(queue);
    return suspension_apply(&queue->suspension, change);
}

static bool leads_to_locked(dispatch_queue_t from, dispatch_queue_t to)
{
    for (; from != NULL; from = from->object.target)
        if (from == to || leads_to_locked(from->next_target, to))
            return true;
    return false;
}

void queue_set_target(dispatch_queue_t queue, dispatch_queue_t target)
{
    OBJCRT_OWNED id unused = objc_retain((id)target);
    {
        CHANGING(queue);
        GUARD(&targets_lock);
        if (!leads_to_locked(target, queue)) {
            unused = (id)queue->next_target;
            queue->next_target = target;
            return;
        }
    }
    objcrt_complain(OBJCRT_FAULT_MISUSE, queue, NULL,
                    "dispatch_set_target_queue would make queue \"%s\" its own target",
                    dispatch_queue_get_label(queue));
}
