#include "queue.h"

#include <Block.h>

enum {
    SMALLEST_CAPACITY = 4,
    LARGEST_IDLE_CAPACITY = 1024, /* an empty list keeps no more memory than this */
};

struct work work_make(dispatch_queue_t queue, void *context, dispatch_function_t function,
                      const char *caller)
{
    struct work work = {function, context, expect_queue(queue, caller), NULL, 0, false, false};
    if (function == NULL) {
        work.context = _Block_copy(expect_block(context, caller));
        work.is_barrier = block_is_barrier(context);
    }
    return work;
}

static void release_block(void **block)
{
    _Block_release(*block);
}

static void call_and_release(void *context)
{
    OBJCRT_CLEANUP(release_block) void *block = context;
    BLOCK_FUNCTION(dispatch_function_t, block)(block);
}

static void leave_group(dispatch_group_t *group)
{
    if (*group != NULL)
        dispatch_group_leave(*group);
}

void work_run(struct work *work)
{
    /* What the block captured or autoreleased dies before a group's waiter wakes. */
    OBJCRT_CLEANUP(leave_group) dispatch_group_t group = work->group;
    objcrt_happens_after(work_identity(work));
    call_in_pool(work->function != NULL ? work->function : call_and_release, work->context);
}

void work_discard(struct work *work)
{
    if (work->function == NULL)
        _Block_release(work->context);
    leave_group(&work->group);
}

/* Lists. */

static void make_room(struct work_list *list)
{
    if (objcrt_likely(list->count < list->capacity))
        return;
    size_t capacity = list->capacity != 0 ? 2 * list->capacity : SMALLEST_CAPACITY;
    struct work *items = objcrt_malloc(capacity * sizeof *items);
    for (size_t i = 0; i < list->count; i++)
        items[i] = *work_list_at(list, i);
    free(list->items);
    *list = (struct work_list){items, 0, list->count, capacity};
}

void work_list_append(struct work_list *list, const struct work *work)
{
    make_room(list);
    *work_list_at(list, list->count++) = *work;
}

void work_list_prepend(struct work_list *list, const struct work *work)
{
    make_room(list);
    list->start--;
    list->count++;
    *work_list_at(list, 0) = *work;
}

struct work work_list_take(struct work_list *list)
{
    struct work work = *work_list_at(list, 0);
    list->start++;
    if (--list->count == 0 && list->capacity > LARGEST_IDLE_CAPACITY) {
        free(list->items);
        *list = (struct work_list){0};
    }
    return work;
}

bool work_list_withdraw(struct work_list *list, const void *context)
{
    size_t index = 0;
    while (index < list->count && work_list_at(list, index)->context != context)
        index++;
    if (index == list->count)
        return false;
    for (list->count--; index < list->count; index++)
        *work_list_at(list, index) = *work_list_at(list, index + 1);
    return true;
}
