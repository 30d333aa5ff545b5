/* group.c: dispatch groups.
 *
 * Entering and leaving take no lock, unless the last member leaves while a thread or a notification
 * waits for that. A group with members holds a reference to itself. */
#include "queue.h"

#include "foundation/concurrency/holdings.h"

OBJCRT_DECLARE_CLASS(OS_dispatch_group);

/* The state: the number of members, a flag, and above them the fork generation. */
static const uint64_t IS_WATCHED = UINT64_C(1) << 31, MEMBERS = (UINT64_C(1) << 31) - 1;

struct dispatch_group_s {
    struct dispatch_object object;
    uint64_t state; /* atomic */
    objcrt_lock lock;
    size_t abandoned; /* members from before a fork, of which some may still leave */
    uint64_t times_emptied;
    struct work_list notifications; /* each with a reference to its queue */
    struct condition emptied;
};

OBJCRT_INLINE dispatch_group_t expect_group(dispatch_group_t group, const char *caller)
{
    return expect_dispatch(group, OBJCRT_CLASS(OS_dispatch_group), caller);
}

static bool replace_state(dispatch_group_t group, uint64_t *seen, uint64_t state)
{
    return __atomic_compare_exchange_n(&group->state, seen, state, true, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

static uint64_t current_state_locked(dispatch_group_t group)
{
    uint64_t state = __atomic_load_n(&group->state, __ATOMIC_ACQUIRE);
    if (state >> 32 == fork_generation)
        return state;
    group->abandoned += state & MEMBERS;
    group->notifications.count = 0;
    state = (uint64_t)fork_generation << 32;
    __atomic_store_n(&group->state, state, __ATOMIC_RELEASE);
    return state;
}

dispatch_group_t dispatch_group_create(void)
{
    dispatch_group_t group = (dispatch_group_t)instance_new(OBJCRT_CLASS(OS_dispatch_group), 0);
    group->lock = (objcrt_lock)OBJCRT_LOCK_INIT(FOUNDATION);
    return group;
}

void dispatch_group_enter(dispatch_group_t group)
{
    uint64_t state = __atomic_load_n(&expect_group(group, __func__)->state, __ATOMIC_RELAXED);
    if (objcrt_unlikely(state >> 32 != fork_generation)) {
        GUARD(&group->lock);
        state = current_state_locked(group);
    }
    /* The reference comes first, since another thread may leave as soon as there is a member. */
    bool has_retained = false;
    do {
        if (!(state & MEMBERS) && !has_retained)
            has_retained = _objc_rootRetain((id)group) != nil;
    } while (!replace_state(group, &state, state + 1));
    if (has_retained && state & MEMBERS)
        _objc_rootRelease((id)group);
}

static void submit_notification(const struct work *work)
{
    queue_submit(work);
    objc_release((id)work->queue);
}

__attribute__((noinline)) static void leave_under_lock(dispatch_group_t group)
{
    uint64_t state;
    struct work_list notifications = {0};
    {
        GUARD(&group->lock);
        state = current_state_locked(group);
        while (state & MEMBERS &&
               !replace_state(group, &state,
                              (state & MEMBERS) == 1 ? (state - 1) & ~IS_WATCHED : state - 1))
            continue;
        if ((state & MEMBERS) > 1)
            return;
        if (state & MEMBERS) {
            group->times_emptied++;
            notifications = group->notifications;
            group->notifications = (struct work_list){0};
        } else if (group->abandoned > 0) {
            group->abandoned--;
            return;
        }
    }
    if (!(state & MEMBERS)) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, group, NULL,
                        "Unbalanced call to dispatch_group_leave()");
        return;
    }
    condition_broadcast(&group->emptied);
    if (notifications.count != 0)
        objcrt_happens_after(group);
    for (size_t i = 0; i < notifications.count; i++)
        submit_notification(work_list_at(&notifications, i));
    free(notifications.items);
    _objc_rootRelease((id)group);
}

void dispatch_group_leave(dispatch_group_t group)
{
    uint64_t state = __atomic_load_n(&expect_group(group, __func__)->state, __ATOMIC_RELAXED);
    objcrt_happens_before(group);
    do {
        if (objcrt_unlikely(state >> 32 != fork_generation || !(state & MEMBERS) ||
                            (uint32_t)state == (IS_WATCHED | 1))) {
            leave_under_lock(group);
            return;
        }
    } while (!replace_state(group, &state, state - 1));
    if ((state & MEMBERS) == 1)
        _objc_rootRelease((id)group);
}

/* Returns false if the group is empty. Otherwise its last member will take the lock to leave. */
static bool watch_locked(dispatch_group_t group)
{
    uint64_t state = current_state_locked(group);
    while (state & MEMBERS && !replace_state(group, &state, state | IS_WATCHED))
        continue;
    return state & MEMBERS;
}

intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout)
{
    objcrt_wait wait = {
        .what = __func__, .resource = expect_group(group, __func__), .may_throw = true};
    GUARD(&group->lock);
    uint64_t times_emptied = group->times_emptied;
    while (group->times_emptied == times_emptied && watch_locked(group))
        if (!condition_wait_locked(&group->emptied, &group->lock, wait, timeout))
            return 1;
    objcrt_happens_after(group);
    return 0;
}

void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                            dispatch_function_t function)
{
    expect_group(group, "dispatch_group_async");
    struct work work = work_make(queue, context, function, "dispatch_group_async");
    work.group = group;
    dispatch_group_enter(group);
    queue_submit(&work);
}

void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                             dispatch_function_t function)
{
    expect_group(group, "dispatch_group_notify");
    struct work work = work_make(queue, context, function, "dispatch_group_notify");
    objc_retain((id)queue);
    {
        GUARD(&group->lock);
        if (watch_locked(group)) {
            work_list_append(&group->notifications, &work);
            return;
        }
    }
    objcrt_happens_after(group);
    submit_notification(&work);
}

void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_group_async_f(group, queue, block, NULL);
}

void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_group_notify_f(group, queue, block, NULL);
}

bool group_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(OS_dispatch_group)))
        return false;
    dispatch_group_t group = (dispatch_group_t)object;
    GUARD(&group->lock);
    for (size_t i = 0; i < group->notifications.count; i++) {
        const struct work *work = work_list_at(&group->notifications, i);
        if (work->function == NULL)
            visit(work->context, false, "notification", i, context);
    }
    return true;
}

OBJCRT_DEFINE_CLASS(OS_dispatch_group, OS_dispatch_object, sizeof(struct dispatch_group_s), (), ());
