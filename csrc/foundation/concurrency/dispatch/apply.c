/* apply.c: dispatch_apply.
 *
 * The caller runs iterations itself, so it never depends on a helper starting. A helper may start
 * after the caller has returned, which is why the loop is on the heap. */
#include "queue.h"

/* A thread claims this fraction of its share of what is left, so that few claims are needed and
 * the last ones are small. */
enum { CLAIMS_PER_SHARE = 16 };

struct loop {
    size_t iterations, threads;
    void (*function)(void *context, size_t index);
    void *context;
    const struct queue_frame *frames;
    objcrt_caught caught; /* written by the thread that sets has_thrown */
    /* Atomic: */
    size_t next, references;
    uint32_t helpers_at_work; /* with LEADER_WAITS */
    bool has_thrown;
};

static const uint32_t LEADER_WAITS = 1u << 31;

static void iterate(void *context)
{
    struct loop *loop = context;
    size_t index = __atomic_load_n(&loop->next, __ATOMIC_ACQUIRE);
    while (index < loop->iterations) {
        size_t end = index + 1 + (loop->iterations - index) / (loop->threads * CLAIMS_PER_SHARE);
        if (!__atomic_compare_exchange_n(&loop->next, &index, end, true, __ATOMIC_ACQ_REL,
                                         __ATOMIC_ACQUIRE))
            continue;
        for (; index < end; index++) {
            if (__atomic_load_n(&loop->has_thrown, __ATOMIC_RELAXED))
                return;
            loop->function(loop->context, index);
        }
    }
}

static void take_part(struct loop *loop)
{
    objcrt_caught caught;
    bool has_returned = objcrt_try(iterate, loop, &caught);
    __atomic_exchange_n(&loop->next, loop->iterations, __ATOMIC_ACQ_REL);
    if (has_returned)
        return;
    if (__atomic_exchange_n(&loop->has_thrown, true, __ATOMIC_RELAXED))
        objc_release(caught.object);
    else
        loop->caught = caught;
}

static void leave_loop(struct loop *loop)
{
    if (__atomic_sub_fetch(&loop->references, 1, __ATOMIC_ACQ_REL) == 0)
        free(loop);
}

static void help(void *context)
{
    struct loop *loop = context;
    /* A helper is counted before it claims, so the leader sees each that has claimed. */
    __atomic_fetch_add(&loop->helpers_at_work, 1, __ATOMIC_RELAXED);
    const struct queue_frame *own_frames = current_frame;
    current_frame = loop->frames;
    take_part(loop);
    current_frame = own_frames;
    objcrt_happens_before(loop);
    if (__atomic_sub_fetch(&loop->helpers_at_work, 1, __ATOMIC_RELEASE) == LEADER_WAITS)
        objcrt_wake(&loop->helpers_at_work, 1);
    leave_loop(loop);
}

static void wait_for_helpers(struct loop *loop)
{
    objcrt_wait wait = {.what = "dispatch_apply", .resource = loop, .word = &loop->helpers_at_work};
    if (__atomic_load_n(wait.word, __ATOMIC_ACQUIRE) != 0)
        while ((wait.value = __atomic_or_fetch(&loop->helpers_at_work, LEADER_WAITS,
                                               __ATOMIC_ACQUIRE)) != LEADER_WAITS)
            wait_until(wait, DISPATCH_TIME_FOREVER);
    objcrt_happens_after(loop);
}

static size_t width_of(dispatch_queue_t queue)
{
    for (; queue != NULL; queue = queue->object.target)
        if (!queue->is_concurrent)
            return 1;
    return processor_count();
}

static void lead(void *context)
{
    struct loop *loop = allocate(1, sizeof(*loop));
    *loop = *(struct loop *)context;
    loop->frames = current_frame;
    size_t width = width_of(current_frame->queue);
    loop->references = loop->threads = width < loop->iterations ? width : loop->iterations;
    for (size_t i = 1; i < loop->threads; i++)
        dispatch_async_f(default_queue(), loop, help);

    uint32_t generation = fork_generation;
    take_part(loop);
    if (generation == fork_generation)
        wait_for_helpers(loop);
    objcrt_caught caught = loop->caught;
    leave_loop(loop);
    rethrow_caught(&caught);
}

void dispatch_apply_f(size_t iterations, dispatch_queue_t queue, void *context,
                      void (*function)(void *context, size_t index))
{
    struct loop loop = {.iterations = iterations, .function = function, .context = context};
    if (iterations > 0)
        queue_sync(queue != DISPATCH_APPLY_AUTO ? queue : default_queue(), false, &loop, lead,
                   "dispatch_apply");
}

void dispatch_apply(size_t iterations, dispatch_queue_t queue, dispatch_apply_block_t block)
{
    expect_block(block, __func__);
    dispatch_apply_f(iterations, queue, block, BLOCK_FUNCTION(void (*)(void *, size_t), block));
}
