/* work.h: a piece of work for a queue, and lists of them.
 *
 * Work is a small value, which is copied from list to list, so that it needs no memory of its own.
 */
#ifndef FOUNDATION_DISPATCH_WORK_H
#define FOUNDATION_DISPATCH_WORK_H

#include "object.h"

struct work {
    dispatch_function_t function; /* null if the context is a block, which the work owns */
    void *context;
    dispatch_queue_t queue; /* not owned */
    dispatch_group_t group; /* null, or one to leave when the work is done */
    uint32_t generation;    /* of the queue, when it let the work start */
    bool is_barrier;
    bool is_waiter; /* it stands for a thread in dispatch_sync, whose request is the context */
};

/* Checks its arguments. A null function means that the context is a block, which is copied. */
struct work work_make(dispatch_queue_t queue, void *context, dispatch_function_t function,
                      const char *caller);

/* What ThreadSanitizer orders the start of the work by. */
static inline const void *work_identity(const struct work *work)
{
    return work->function != NULL ? (const void *)work->function : work->context;
}

/* Each uses the work up. Running gives it an autorelease pool, and lets exceptions pass. */
void work_run(struct work *work);
void work_discard(struct work *work);

/* A ring buffer. The caller does the locking, and all zeros is an empty one. */
struct work_list {
    struct work *items;
    size_t start, count, capacity; /* the capacity is zero or a power of two */
};

static inline struct work *work_list_at(const struct work_list *list, size_t index)
{
    return &list->items[(list->start + index) & (list->capacity - 1)];
}

void work_list_append(struct work_list *list, const struct work *work);
void work_list_prepend(struct work_list *list, const struct work *work);

/* Takes the first; there must be one. */
struct work work_list_take(struct work_list *list);

/* Removes the work with this context. Returns whether there was any. */
bool work_list_withdraw(struct work_list *list, const void *context);

/* block.c: whether dispatch_block_create made the block, as a barrier. */
bool block_is_barrier(const void *block);

#endif
