/* group.c: dispatch groups.
 *
 * Entering and leaving take no lock, unless the last member leaves while a thread or a notification
 * waits for that. A group that is released while it has members ends its dealloc when the last one
 * leaves. */
#include "queue.h"

#include "foundation/concurrency/holdings.h"

OBJCRT_DECLARE_CLASS(OS_dispatch_group);

/* The state: the number of members, and a flag. */
static const uint32_t IS_WATCHED = 1u << 31, MEMBERS = (1u << 31) - 1;

struct dispatch_group_s {
    struct dispatch_object object;
    uint32_t state, generation; /* atomic */
    objcrt_lock lock;
    size_t abandoned; /* members from before a fork, of which some may still leave */
    uint64_t times_emptied;
    struct work_list notifications; /* each with a reference to its queue */
    struct condition emptied;
    bool is_released;
};

OBJCRT_INLINE dispatch_group_t expect_group(dispatch_group_t group, const char *caller)
{
    return expect_dispatch(group, OBJCRT_CLASS(OS_dispatch_group), caller);
}

static bool replace_state(dispatch_group_t group, uint32_t *seen, uint32_t state)
{
    return __atomic_compare_exchange_n(&group->state, seen, state, true, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

static uint32_t current_state_locked(dispatch_group_t group)
{
    if (group->generation != fork_generation) {
        group->abandoned += __atomic_exchange_n(&group->state, 0, __ATOMIC_RELAXED) & MEMBERS;
        group->notifications = (struct work_list){0};
        __atomic_store_n(&group->generation, fork_generation, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&group->state, __ATOMIC_ACQUIRE);
}

dispatch_group_t dispatch_group_create(void)
{
    dispatch_group_t group = (dispatch_group_t)instance_new(OBJCRT_CLASS(OS_dispatch_group), 0);
    group->lock = (objcrt_lock)OBJCRT_LOCK_INIT(FOUNDATION);
    return group;
}

__attribute__((noinline)) static void enter_slow(dispatch_group_t group)
{
    if (__atomic_load_n(&expect_group(group, "dispatch_group_enter")->generation,
                        __ATOMIC_ACQUIRE) != fork_generation) {
        GUARD(&group->lock);
        current_state_locked(group);
    }
    __atomic_fetch_add(&group->state, 1, __ATOMIC_RELAXED);
}

/* ThreadSanitizer learns of the order from the lock. */
OBJCRT_INLINE bool has_fast_path(dispatch_group_t group)
{
    return has_class(group, OBJCRT_CLASS(OS_dispatch_group)) && !objcrt_has_thread_sanitizer() &&
           objcrt_likely(__atomic_load_n(&group->generation, __ATOMIC_ACQUIRE) == fork_generation);
}

void dispatch_group_enter(dispatch_group_t group)
{
    if (objcrt_likely(has_fast_path(group)))
        __atomic_fetch_add(&group->state, 1, __ATOMIC_RELAXED);
    else
        enter_slow(group);
}

static void submit_notification(const struct work *work)
{
    queue_submit(work);
    objc_release((id)work->queue);
}

/* What is left to do once a group has emptied. It may have been freed by then, unless released. */
struct emptying {
    struct work_list notifications;
    const uint32_t *sleepers;
    bool is_released;
};

/* Returns false if the group had no member. */
static bool take_member(dispatch_group_t group, struct emptying *emptying)
{
    GUARD(&group->lock);
    uint32_t state = current_state_locked(group);
    while (state & MEMBERS && !replace_state(group, &state, (state & MEMBERS) == 1 ? 0 : state - 1))
        continue;
    if (!(state & MEMBERS) && group->abandoned == 0)
        return false;
    group->abandoned -= !(state & MEMBERS);
    if ((state & MEMBERS) == 1) {
        group->times_emptied++;
        *emptying = (struct emptying){group->notifications, condition_advance(&group->emptied),
                                      group->is_released && group->abandoned == 0};
        group->notifications = (struct work_list){0};
    }
    return true;
}

__attribute__((noinline)) static void leave_under_lock(dispatch_group_t group)
{
    struct emptying emptying = {0};
    if (!take_member(expect_group(group, "dispatch_group_leave"), &emptying))
        objcrt_complain(OBJCRT_FAULT_MISUSE, group, NULL,
                        "Unbalanced call to dispatch_group_leave()");
    wake_all(emptying.sleepers);
    for (struct work work; emptying.notifications.count != 0;) {
        work_list_take(&emptying.notifications, &work);
        submit_notification(&work);
    }
    free(emptying.notifications.first);
    if (emptying.is_released)
        dispatch_object_finish(&group->object);
}

void dispatch_group_leave(dispatch_group_t group)
{
    /* The first try guesses at the state, since loading it would cost as much. */
    for (uint32_t state = 1; objcrt_likely(has_fast_path(group));) {
        if (objcrt_likely(replace_state(group, &state, state - 1)))
            return;
        if (!(state & MEMBERS) || state == (IS_WATCHED | 1))
            break;
    }
    leave_under_lock(group);
}

void group_leave_several(dispatch_group_t group, size_t count)
{
    uint32_t state = __atomic_load_n(&group->state, __ATOMIC_RELAXED);
    while (count > 1 && has_fast_path(group) && (state & MEMBERS) >= count)
        if (replace_state(group, &state, state - (uint32_t)(count - 1)))
            count = 1;
    for (; count > 0; count--)
        dispatch_group_leave(group);
}

/* Returns false if the group is empty. Otherwise its last member will take the lock to leave. */
static bool watch_locked(dispatch_group_t group)
{
    uint32_t state = current_state_locked(group);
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
            *work_list_add_last(&group->notifications) = work;
            return;
        }
    }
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
    work_list_visit(&group->notifications, "notification", visit, context);
    return true;
}

bool group_awaits_members(id object)
{
    if (!is_instance_of(object, OBJCRT_CLASS(OS_dispatch_group)))
        return false;
    dispatch_group_t group = (dispatch_group_t)object;
    GUARD(&group->lock);
    return group->is_released && current_state_locked(group) & MEMBERS;
}

static void group_dealloc(dispatch_group_t self, SEL cmd)
{
    {
        GUARD(&self->lock);
        self->is_released = watch_locked(self) || self->abandoned != 0;
        if (self->is_released)
            return;
    }
    dispatch_object_finish(&self->object);
}

OBJCRT_DEFINE_CLASS(OS_dispatch_group, OS_dispatch_object, sizeof(struct dispatch_group_s),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", group_dealloc))),
    ());
