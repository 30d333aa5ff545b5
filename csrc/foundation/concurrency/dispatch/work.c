#include "work.h"

_Thread_local size_t work_done __attribute__((tls_model("initial-exec")));

static void release_block(void **block)
{
    _Block_release(*block);
}

static void call_and_release(void *context)
{
    OBJCRT_CLEANUP(release_block) void *block = context;
    BLOCK_FUNCTION(dispatch_function_t, block)(block);
}

static void leave_group(const dispatch_group_t *group)
{
    if (*group != NULL)
        dispatch_group_leave(*group);
}

/* What the block captured or autoreleased dies before a group's waiter wakes. */

void work_run(const struct work *work)
{
    OBJCRT_CLEANUP(leave_group) dispatch_group_t group = work->group;
    objcrt_happens_after(work_identity(work));
    work_done++;
    void *pool = objc_autoreleasePoolPush();
    if (work->function != NULL)
        work->function(work->context);
    else
        call_and_release(work->context);
    objc_autoreleasePoolPop(pool);
}

void work_run_detached(const struct work *work)
{
    objcrt_happens_after(work_identity(work));
    work_done++;
    call_detached(work->function != NULL ? work->function : call_and_release, work->context);
    leave_group(&work->group);
}

void work_discard(const struct work *work)
{
    if (work->function == NULL)
        _Block_release(work->context);
    leave_group(&work->group);
}

/* Lists. */

static struct work_segment *segment_new(struct work_segment *next, uint32_t position)
{
    struct work_segment *segment = objcrt_malloc(sizeof *segment);
    segment->next = next;
    segment->start = segment->end = position;
    return segment;
}

void work_list_extend(struct work_list *list)
{
    struct work_segment **link = list->last != NULL ? &list->last->next : &list->first;
    list->last = *link = segment_new(NULL, 0);
}

struct work *work_list_add_first(struct work_list *list)
{
    if (list->count == 0)
        return work_list_add_last(list);
    if (list->first->start == 0)
        list->first = segment_new(list->first, SEGMENT_LENGTH);
    list->count++;
    return &list->first->items[--list->first->start];
}

bool work_list_withdraw(struct work_list *list, const void *context)
{
    size_t count = list->count;
    for (size_t i = 0; i < count; i++) {
        struct work work;
        work_list_take(list, &work);
        if (work.context != context)
            *work_list_add_last(list) = work;
    }
    return list->count != count;
}

void work_list_visit(const struct work_list *list, const char *role, objcrt_reference_visitor visit,
                     void *context)
{
    size_t index = 0;
    for (const struct work_segment *segment = list->first; segment != NULL; segment = segment->next)
        for (const struct work *work = segment->items + segment->start;
             work < segment->items + segment->end; work++)
            if (work->function == NULL && !work->is_waiter)
                visit(work->context, false, role, index++, context);
}
