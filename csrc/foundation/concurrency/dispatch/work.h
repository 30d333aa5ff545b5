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
    bool is_barrier;
    bool is_waiter; /* it stands for a thread in dispatch_sync, whose request is the context */
};

/* For work that was just made: a plain copy's wide loads would stall on the narrow stores. */
OBJCRT_INLINE void work_copy(struct work *copy, const volatile struct work *work)
{
    *copy = (struct work){work->function, work->context,    work->queue,
                          work->group,    work->is_barrier, work->is_waiter};
}

/* What ThreadSanitizer orders the start of the work by. */
static inline const void *work_identity(const struct work *work)
{
    return work->function != NULL ? (const void *)work->function : work->context;
}

/* How many pieces this thread has run. */
extern _Thread_local size_t work_done __attribute__((tls_model("initial-exec")));

/* Each uses the work up. Running gives it an autorelease pool. The first lets an exception pass,
 * and then leaves that pool to an outer one; the second reports it as uncaught. */
void work_run(const struct work *work);
void work_run_detached(const struct work *work);
void work_discard(const struct work *work);

/* group.c */
void group_leave_several(dispatch_group_t group, size_t count);

/* Small enough that malloc treats it as it does the blocks, and does not stop to merge them. */
enum { SEGMENT_LENGTH = 24 };

struct work_segment {
    struct work_segment *next;
    uint32_t start, end;
    struct work items[SEGMENT_LENGTH];
};

/* The caller does the locking, and all zeros is an empty one. No segment is empty, except the one
 * that an empty list keeps; so `first` is all that there is to free. */
struct work_list {
    struct work_segment *first, *last;
    size_t count;
};

void work_list_extend(struct work_list *list);

/* Each gives the place for one more. */
struct work *work_list_add_first(struct work_list *list);

static inline struct work *work_list_add_last(struct work_list *list)
{
    if (objcrt_unlikely(list->last == NULL || list->last->end == SEGMENT_LENGTH))
        work_list_extend(list);
    list->count++;
    return &list->last->items[list->last->end++];
}

/* These two need a list that is not empty. */

static inline const struct work *work_list_first(const struct work_list *list)
{
    return &list->first->items[list->first->start];
}

static inline void work_list_take(struct work_list *list, struct work *work)
{
    struct work_segment *first = list->first;
    *work = first->items[first->start++];
    if (--list->count == 0) {
        first->start = first->end = 0;
    } else if (first->start == first->end && first != list->last) {
        list->first = first->next;
        free(first);
    }
}

/* Starts to fetch what the next few pieces will need, since another thread wrote it. */
static inline void work_list_prefetch(const struct work_list *list)
{
    enum { AHEAD = 4 };
    const struct work_segment *segment = list->first;
    uint32_t index = segment->start + AHEAD;
    if (index >= segment->end) {
        index -= segment->end;
        segment = segment->next;
    }
    if (segment != NULL && index < segment->end) {
        __builtin_prefetch(segment->items[index].context, 1);
        __builtin_prefetch((const void *)((uintptr_t)&segment->items[index] + 256));
    }
}

/* Shows the blocks that the work owns. */
void work_list_visit(const struct work_list *list, const char *role, objcrt_reference_visitor visit,
                     void *context);

/* Removes the work with this context. Returns whether there was any. */
bool work_list_withdraw(struct work_list *list, const void *context);

/* What dispatch_block_create makes is a real block, which is known by its function. */
struct cancellable {
    struct Block_layout layout;
    void *body;
    dispatch_group_t unfinished; /* has one member until the first run ends */
    bool is_barrier;
    bool is_cancelled, has_run; /* atomic */
};

void cancellable_invoke(struct cancellable *block);

/* expect_block, with no call in the common case. */
OBJCRT_INLINE void *checked_block(void *block, const char *caller)
{
    return objcrt_likely(block != NULL) ? block : expect_block(block, caller);
}

static inline bool block_is_cancellable(const void *block)
{
    return BLOCK_FUNCTION(void (*)(struct cancellable *), block) == cancellable_invoke;
}

static inline bool block_is_barrier(const void *block)
{
    return block_is_cancellable(block) && ((const struct cancellable *)block)->is_barrier;
}

#endif
