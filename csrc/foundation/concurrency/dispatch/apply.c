/* apply.c: dispatch_apply.
 *
 * The caller runs iterations itself, so it never depends on a helper starting. Its loop is open to
 * helpers meanwhile. A helper joins whichever loop is open when it starts, so those that came too
 * late for one loop serve the next. */
#include "queue.h"

#include "foundation/support/chained_table.h"

/* A thread claims this fraction of its share of what is left, so that few claims are needed and
 * the last ones are small. */
enum { CLAIMS_PER_SHARE = 8 };

/* Lives on the caller's stack. */
struct loop {
    struct link link; /* among the open loops, while it has vacancies; must come first */
    size_t iterations, threads;
    void (*function)(void *context, size_t index);
    void *context;
    const struct queue_frame *frames;
    objcrt_caught caught; /* written by the thread that sets has_thrown */
    size_t next;          /* atomic */
    bool has_thrown;      /* atomic */
    /* Under the lock: */
    size_t vacancies, helpers;
    struct condition helper_left;
};

static objcrt_lock loops_lock = OBJCRT_LOCK_INIT(LEAF);

static struct loops {
    uint32_t generation;
    struct link *open;
    size_t vacancies, helpers_on_their_way;
} loops;

static void iterate(void *argument)
{
    struct loop *loop = argument;
    void (*const function)(void *, size_t) = loop->function;
    void *const context = loop->context;
    const size_t iterations = loop->iterations, claims = loop->threads * CLAIMS_PER_SHARE;
    for (size_t index = 0; index < iterations;) {
        size_t left = iterations - index, end = index + 1 + (left > claims ? left / claims : 0);
        if (!__atomic_compare_exchange_n(&loop->next, &index, end, true, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED))
            continue;
#pragma GCC unroll 4
        for (; index < end; index++) {
            if (objcrt_unlikely(__atomic_load_n(&loop->has_thrown, __ATOMIC_RELAXED)))
                return;
            function(context, index);
        }
    }
}

static void take_part(struct loop *loop)
{
    objcrt_caught caught;
    if (objcrt_try(iterate, loop, &caught))
        return;
    if (__atomic_exchange_n(&loop->has_thrown, true, __ATOMIC_RELAXED))
        objc_release(caught.object);
    else
        loop->caught = caught;
}

static void fill_vacancies_locked(struct loop *loop, size_t count)
{
    loops.vacancies -= count;
    loop->vacancies -= count;
    if (count != 0 && loop->vacancies == 0)
        link_remove(&loop->link);
}

static void help(void *unused)
{
    struct loop *loop;
    {
        GUARD(&loops_lock);
        loops.helpers_on_their_way--;
        loop = (struct loop *)loops.open;
        if (loop == NULL)
            return;
        fill_vacancies_locked(loop, 1);
        loop->helpers++;
    }
    objcrt_happens_after(&loop->frames);
    const struct queue_frame *own_frames = current_frame;
    current_frame = loop->frames;
    take_part(loop);
    current_frame = own_frames;
    objcrt_happens_before(loop);

    GUARD(&loops_lock);
    if (--loop->helpers == 0)
        condition_broadcast(&loop->helper_left);
}

/* Returns how many more helpers are needed. */
static size_t open_loop(struct loop *loop)
{
    objcrt_happens_before(&loop->frames);
    GUARD(&loops_lock);
    if (loops.generation != fork_generation)
        loops = (struct loops){.generation = fork_generation};
    link_insert(&loops.open, &loop->link);
    loops.vacancies += loop->vacancies = loop->threads - 1;
    size_t needed = loops.vacancies - MIN(loops.vacancies, loops.helpers_on_their_way);
    loops.helpers_on_their_way += needed;
    return needed;
}

static void close_loop(struct loop *loop)
{
    objcrt_wait wait = {.what = "dispatch_apply", .resource = loop};
    GUARD(&loops_lock);
    fill_vacancies_locked(loop, loop->vacancies);
    while (loop->helpers != 0)
        condition_wait_locked(&loop->helper_left, &loops_lock, wait, DISPATCH_TIME_FOREVER);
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
    struct loop *loop = context;
    loop->frames = current_frame;
    loop->threads = MIN(width_of(current_frame->queue), loop->iterations);
    if (loop->threads == 1) {
        iterate(loop);
        return;
    }
    for (size_t needed = open_loop(loop); needed > 0; needed--)
        dispatch_async_f(default_queue(), NULL, help);
    uint32_t generation = fork_generation;
    take_part(loop);
    if (generation == fork_generation)
        close_loop(loop);
    rethrow_caught(&loop->caught);
}

void dispatch_apply_f(size_t iterations, dispatch_queue_t queue, void *context,
                      void (*function)(void *context, size_t index))
{
    struct loop loop; /* an initializer would clear it all, by a slow string instruction */
    loop.iterations = iterations;
    loop.function = function;
    loop.context = context;
    loop.caught = (objcrt_caught){0};
    loop.next = loop.helpers = 0;
    loop.has_thrown = false;
    loop.helper_left = (struct condition){0};
    if (iterations > 0)
        queue_sync(queue != DISPATCH_APPLY_AUTO ? queue : default_queue(), false, &loop, lead,
                   "dispatch_apply");
}

void dispatch_apply(size_t iterations, dispatch_queue_t queue, dispatch_apply_block_t block)
{
    block = checked_block(block, __func__);
    dispatch_apply_f(iterations, queue, block, BLOCK_FUNCTION(void (*)(void *, size_t), block));
}
