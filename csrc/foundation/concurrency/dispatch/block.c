/* block.c: blocks that can be cancelled and waited for. */
#include "queue.h"

#include <Block.h>

enum { KNOWN_FLAGS = 2 * DISPATCH_BLOCK_ENFORCE_QOS_CLASS - 1 };

static void end_run(struct cancellable **block)
{
    if (!__atomic_exchange_n(&(*block)->has_run, true, __ATOMIC_RELAXED))
        dispatch_group_leave((*block)->unfinished);
}

void cancellable_invoke(struct cancellable *self)
{
    OBJCRT_CLEANUP(end_run) struct cancellable *block = self;
    if (!__atomic_load_n(&block->is_cancelled, __ATOMIC_RELAXED))
        call_block(block->body);
}

/* The one copy, from the stack, takes the captures over as they are. */
static void take_captures(void *copy, const void *original) {}

static void release_captures(const void *dying)
{
    struct cancellable *block = (struct cancellable *)dying;
    _Block_release(block->body);
    end_run(&block);
    objc_release((id)block->unfinished);
}

static struct {
    struct Block_descriptor_1 size;
    struct Block_descriptor_2 helpers;
    struct Block_descriptor_3 types;
} descriptor = {
    {0, sizeof(struct cancellable)},
    {take_captures, release_captures},
    {"v8@?0", (const char *)0x200 /* two strong captures */},
};

static struct cancellable *expect_cancellable(void *block, const char *caller)
{
    if (!object_is_block(block) || !block_is_cancellable(block))
        objcrt_fail(OBJCRT_FAULT_MISUSE, block, NULL,
                    "Invalid block object passed to %s(): dispatch_block_create did not make it",
                    caller);
    return block;
}

dispatch_block_t dispatch_block_create(dispatch_block_flags_t flags, dispatch_block_t block)
{
    if (flags & ~(dispatch_block_flags_t)KNOWN_FLAGS)
        return NULL;
    expect_block(block, __func__);
    struct cancellable on_stack = {
        .layout = {.isa = _NSConcreteStackBlock,
                   .flags =
                       BLOCK_HAS_COPY_DISPOSE | BLOCK_HAS_SIGNATURE | BLOCK_HAS_EXTENDED_LAYOUT,
                   .invoke = OBJCRT_CAST(void (*)(void *, ...), cancellable_invoke),
                   .descriptor = &descriptor.size},
        .body = _Block_copy(block),
        .unfinished = dispatch_group_create(),
        .is_barrier = flags & DISPATCH_BLOCK_BARRIER,
    };
    dispatch_group_enter(on_stack.unfinished);
    return _Block_copy(&on_stack);
}

dispatch_block_t dispatch_block_create_with_qos_class(dispatch_block_flags_t flags,
                                                      dispatch_qos_class_t qos_class,
                                                      int relative_priority, dispatch_block_t block)
{
    return qos_is_valid(qos_class, relative_priority) ? dispatch_block_create(flags, block) : NULL;
}

void dispatch_block_perform(dispatch_block_flags_t flags, dispatch_block_t block)
{
    call_block(expect_block(block, __func__));
}

void dispatch_block_cancel(dispatch_block_t block)
{
    __atomic_store_n(&expect_cancellable(block, __func__)->is_cancelled, true, __ATOMIC_RELAXED);
}

intptr_t dispatch_block_testcancel(dispatch_block_t block)
{
    return __atomic_load_n(&expect_cancellable(block, __func__)->is_cancelled, __ATOMIC_RELAXED);
}

intptr_t dispatch_block_wait(dispatch_block_t block, dispatch_time_t timeout)
{
    return dispatch_group_wait(expect_cancellable(block, __func__)->unfinished, timeout);
}

void dispatch_block_notify(dispatch_block_t block, dispatch_queue_t queue,
                           dispatch_block_t notification)
{
    dispatch_group_notify(expect_cancellable(block, __func__)->unfinished, queue, notification);
}
