/* group.c: dispatch groups. */
#include "queue.h"

#include <limits.h>
#include <objc/objc-internal.h>

/* A group with members holds a reference to itself, so that its notifications are never lost. */
struct dispatch_group_s {
    Class isa;
    size_t members;
    size_t abandoned; /* members from before a fork, of which some may still leave */
    uint64_t times_emptied;
    uint32_t generation;
    struct work_list notifications;
    struct signal signal;
};

static dispatch_group_t expect_group(dispatch_group_t group, const char *caller)
{
    return expect_instance(group, OBJCRT_CLASS(OS_dispatch_group), caller);
}

static void refresh_locked(dispatch_group_t group)
{
    if (group->generation == fork_generation)
        return;
    group->generation = fork_generation;
    group->abandoned += group->members;
    group->members = 0;
    group->notifications.first = NULL;
}

dispatch_group_t dispatch_group_create(void)
{
    return (dispatch_group_t)instance_new(OBJCRT_CLASS(OS_dispatch_group), 0);
}

void dispatch_group_enter(dispatch_group_t group)
{
    expect_group(group, __func__);
    SCHEDULER_GUARD;
    refresh_locked(group);
    if (group->members++ == 0)
        _objc_rootRetain((id)group);
}

void dispatch_group_leave(dispatch_group_t group)
{
    expect_group(group, __func__);
    bool was_member;
    {
        SCHEDULER_GUARD;
        refresh_locked(group);
        was_member = group->members > 0;
        if (!was_member && group->abandoned > 0) {
            group->abandoned--;
            return;
        }
        if (was_member && --group->members > 0)
            return;
        group->times_emptied++;
        signal_wake_locked(&group->signal, INT_MAX);
        for (struct work *work; (work = work_list_take(&group->notifications)) != NULL;)
            work_submit_locked(work);
    }
    if (was_member)
        _objc_rootRelease((id)group);
    else
        objcrt_complain(OBJCRT_FAULT_MISUSE, group, NULL,
                        "Unbalanced call to dispatch_group_leave()");
}

intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout)
{
    objcrt_wait wait = {
        .what = __func__, .resource = expect_group(group, __func__), .may_throw = true};
    SCHEDULER_GUARD;
    refresh_locked(group);
    uint64_t times_emptied = group->times_emptied;
    while (group->members > 0 && group->times_emptied == times_emptied)
        if (!signal_wait_locked(&group->signal, wait, timeout))
            return 1;
    return 0;
}

void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                            dispatch_function_t function)
{
    expect_group(group, "dispatch_group_async");
    struct work *work = work_create(queue, context, function, "dispatch_group_async");
    work->group = (dispatch_group_t)objc_retain((id)group);
    dispatch_group_enter(group);
    SCHEDULER_GUARD;
    work_submit_locked(work);
}

void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                             dispatch_function_t function)
{
    expect_group(group, "dispatch_group_notify");
    struct work *work = work_create(queue, context, function, "dispatch_group_notify");
    SCHEDULER_GUARD;
    refresh_locked(group);
    if (group->members == 0)
        work_submit_locked(work);
    else
        work_list_append(&group->notifications, work);
}

void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_group_async_f(group, queue, block, NULL);
}

void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_group_notify_f(group, queue, block, NULL);
}

OBJCRT_DEFINE_CLASS(OS_dispatch_group, OS_dispatch_object, sizeof(struct dispatch_group_s), (), ());
