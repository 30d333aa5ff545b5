/* source.c: timer and data sources.
 *
 * A source has at most one delivery on its target queue at a time, which holds a reference to it
 * and decides only when it runs which handler is due. A timer leaves the clock when it fires, and
 * returns after its delivery, so a slow handler costs the clock nothing. */
#include "clock.h"

#include "foundation/concurrency/holdings.h"
#include "foundation/support/chained_table.h"
#include <Block.h>

typedef enum { EVENT, CANCELLATION, REGISTRATION, HANDLER_COUNT } handler_kind;

struct handler {
    dispatch_function_t function;
    void *block; /* owned */
};

struct dispatch_source_s {
    struct dispatch_object object;
    dispatch_source_type_t type;
    uintptr_t mask;
    /* Under clock_lock: */
    struct handler handlers[HANDLER_COUNT];
    struct suspension suspension;
    struct clock_timer timer;
    uint64_t interval;
    uintptr_t pending, data; /* for the next event, and of the current one */
    uint32_t generation;
    bool has_deadline, is_on_clock, is_submitted;
    bool is_cancelled, has_ended;
};

static dispatch_source_t expect_source(dispatch_source_t source, const char *caller)
{
    return expect_dispatch(source, OBJCRT_CLASS(OS_dispatch_source), caller);
}

static void release_handlers(struct handler (*handlers)[HANDLER_COUNT])
{
    for (handler_kind kind = 0; kind < HANDLER_COUNT; kind++)
        _Block_release((*handlers)[kind].block);
}

static void leave_clock_locked(dispatch_source_t source)
{
    if (source->is_on_clock)
        clock_remove_locked(&source->timer);
    source->is_on_clock = false;
}

static void refresh_locked(dispatch_source_t source)
{
    if (source->generation == fork_generation)
        return;
    source->generation = fork_generation;
    source->has_deadline = source->is_on_clock = source->is_submitted = false;
    source->pending = 0;
}

static bool awaits_registration_locked(dispatch_source_t source)
{
    const struct handler *handler = &source->handlers[REGISTRATION];
    return handler->function != NULL || handler->block != NULL;
}

static bool has_delivery_locked(dispatch_source_t source)
{
    if (is_suspended(&source->suspension) || source->has_ended)
        return false;
    return source->is_cancelled || source->pending != 0 || awaits_registration_locked(source);
}

static void deliver(void *context);

/* Brings the clock and the target queue into line with the source's state. */
static void update_locked(dispatch_source_t source)
{
    if (!source->has_deadline || source->is_cancelled || source->suspension.is_inactive) {
        leave_clock_locked(source);
    } else if (!source->is_on_clock && source->pending == 0) {
        source->is_on_clock = true;
        clock_add_locked(&source->timer);
    }
    if (!source->is_submitted && has_delivery_locked(source) && _objc_rootTryRetain((id)source)) {
        source->is_submitted = true;
        queue_submit(&(struct work){deliver, source, .queue = target_of(&source->object)});
    }
}

static dispatch_source_t begin_change(dispatch_source_t source)
{
    guard_enter(&clock_lock);
    refresh_locked(source);
    return source;
}

static void end_change(dispatch_source_t *source)
{
    update_locked(*source);
    objcrt_object_lock_release(&clock_lock);
}

#define CHANGING(source)                                                                           \
    OBJCRT_CLEANUP(end_change) dispatch_source_t changing = begin_change(source)

/* Delivery. */

static id timer_fire_locked(struct clock_timer *timer)
{
    dispatch_source_t source = OWNER_OF(timer, struct dispatch_source_s, timer);
    source->is_on_clock = false;
    source->pending = 1;
    update_locked(source);
    return nil;
}

/* A timer keeps to its original beat, and counts the beats that it has missed. */
static uintptr_t count_beats_locked(dispatch_source_t source)
{
    source->has_deadline = source->timer.repeats;
    if (!source->has_deadline)
        return 1;
    dispatch_time_t now = time_now();
    uint64_t late = now - source->timer.entry.deadline;
    source->timer.entry.deadline =
        dispatch_time(now, (int64_t)(source->interval - late % source->interval));
    return 1 + late / source->interval;
}

/* Copies out the handlers that the caller is to release, and says which of them it is to call. */
static handler_kind take_delivery(dispatch_source_t source, struct handler *taken)
{
    GUARD(&clock_lock);
    if (!has_delivery_locked(source))
        return EVENT;
    if (source->is_cancelled) {
        source->has_ended = true;
        memcpy(taken, source->handlers, sizeof source->handlers);
        memset(source->handlers, 0, sizeof source->handlers);
        return CANCELLATION;
    }
    if (awaits_registration_locked(source)) {
        taken[REGISTRATION] = source->handlers[REGISTRATION];
        source->handlers[REGISTRATION] = (struct handler){0};
        return REGISTRATION;
    }
    bool is_timer = source->type == DISPATCH_SOURCE_TYPE_TIMER;
    source->data = is_timer ? count_beats_locked(source) : source->pending;
    source->pending = 0;
    taken[EVENT] = source->handlers[EVENT];
    _Block_copy(taken[EVENT].block);
    return EVENT;
}

static void end_delivery(dispatch_source_t *source)
{
    {
        CHANGING(*source);
        (*source)->is_submitted = false;
    }
    _objc_rootRelease((id)*source);
}

static void deliver(void *context)
{
    OBJCRT_CLEANUP(end_delivery) dispatch_source_t source = context;
    OBJCRT_CLEANUP(release_handlers) struct handler taken[HANDLER_COUNT] = {0};
    const struct handler *handler = &taken[take_delivery(source, taken)];
    if (handler->block != NULL)
        call_block(handler->block);
    else if (handler->function != NULL)
        handler->function(dispatch_get_context(source));
}

/* Making and changing sources. */

dispatch_source_t dispatch_source_create(dispatch_source_type_t type, uintptr_t handle,
                                         uintptr_t mask, dispatch_queue_t queue)
{
    uintptr_t allowed_mask = type == DISPATCH_SOURCE_TYPE_TIMER ? DISPATCH_TIMER_STRICT : 0;
    if (type == NULL || (uintptr_t)type > (uintptr_t)DISPATCH_SOURCE_TYPE_TIMER || handle != 0 ||
        mask & ~allowed_mask)
        return NULL;
    if (queue != NULL)
        expect_queue(queue, __func__);
    dispatch_source_t source = (dispatch_source_t)instance_new(OBJCRT_CLASS(OS_dispatch_source), 0);
    source->object.target = (dispatch_queue_t)objc_retain((id)queue);
    source->type = type;
    source->mask = mask;
    source->suspension.is_inactive = true;
    source->timer.fire_locked = timer_fire_locked;
    return source;
}

bool source_change_suspension(dispatch_source_t source, suspension_change change)
{
    CHANGING(source);
    return suspension_apply(&source->suspension, change);
}

dispatch_queue_t source_exchange_target(dispatch_source_t source, dispatch_queue_t target)
{
    CHANGING(source);
    dispatch_queue_t old = source->object.target;
    source->object.target = target;
    return old;
}

static void set_handler(dispatch_source_t source, handler_kind kind, dispatch_function_t function,
                        void *block)
{
    expect_source(source, "setting a source's handler");
    OBJCRT_OWNED id unused = _Block_copy(block);
    CHANGING(source);
    if (source->has_ended)
        return;
    struct handler old = source->handlers[kind];
    source->handlers[kind] = (struct handler){function, unused};
    unused = old.block; /* NOLINT(clang-analyzer-deadcode.DeadStores): the cleanup reads it */
}

void dispatch_source_set_event_handler(dispatch_source_t source, dispatch_block_t handler)
{
    set_handler(source, EVENT, NULL, handler);
}

void dispatch_source_set_event_handler_f(dispatch_source_t source, dispatch_function_t handler)
{
    set_handler(source, EVENT, handler, NULL);
}

void dispatch_source_set_cancel_handler(dispatch_source_t source, dispatch_block_t handler)
{
    set_handler(source, CANCELLATION, NULL, handler);
}

void dispatch_source_set_cancel_handler_f(dispatch_source_t source, dispatch_function_t handler)
{
    set_handler(source, CANCELLATION, handler, NULL);
}

void dispatch_source_set_registration_handler(dispatch_source_t source, dispatch_block_t handler)
{
    set_handler(source, REGISTRATION, NULL, handler);
}

void dispatch_source_set_registration_handler_f(dispatch_source_t source,
                                                dispatch_function_t handler)
{
    set_handler(source, REGISTRATION, handler, NULL);
}

void dispatch_source_cancel(dispatch_source_t source)
{
    CHANGING(expect_source(source, __func__));
    source->is_cancelled = true;
}

void dispatch_source_merge_data(dispatch_source_t source, uintptr_t value)
{
    if (expect_source(source, __func__)->type == DISPATCH_SOURCE_TYPE_TIMER) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, source, NULL, "%s was given a timer", __func__);
        return;
    }
    CHANGING(source);
    if (source->type == DISPATCH_SOURCE_TYPE_DATA_ADD)
        source->pending += value;
    else if (source->type == DISPATCH_SOURCE_TYPE_DATA_OR)
        source->pending |= value;
    else
        source->pending = value;
}

void dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start, uint64_t interval,
                               uint64_t leeway)
{
    if (expect_source(source, __func__)->type != DISPATCH_SOURCE_TYPE_TIMER) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, source, NULL, "%s was not given a timer", __func__);
        return;
    }
    CHANGING(source);
    leave_clock_locked(source);
    source->pending = 0;
    source->timer.entry.deadline = dispatch_time(start, 0);
    source->has_deadline = source->timer.entry.deadline != DISPATCH_TIME_FOREVER;
    source->timer.repeats = interval < INT64_MAX;
    source->interval = interval != 0 ? interval : 1;
}

/* Reading them. */

intptr_t dispatch_source_testcancel(dispatch_source_t source)
{
    expect_source(source, __func__);
    GUARD(&clock_lock);
    return source->is_cancelled;
}

uintptr_t dispatch_source_get_data(dispatch_source_t source)
{
    expect_source(source, __func__);
    GUARD(&clock_lock);
    return source->data;
}

/* No type of source that there is has a handle. */
uintptr_t dispatch_source_get_handle(dispatch_source_t source)
{
    expect_source(source, __func__);
    return 0;
}

uintptr_t dispatch_source_get_mask(dispatch_source_t source)
{
    return expect_source(source, __func__)->mask;
}

bool source_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    static const char *const roles[] = {[EVENT] = "event handler",
                                        [CANCELLATION] = "cancel handler",
                                        [REGISTRATION] = "registration handler"};
    if (!is_instance_of(object, OBJCRT_CLASS(OS_dispatch_source)))
        return false;
    dispatch_source_t source = (dispatch_source_t)object;
    GUARD(&clock_lock);
    visit_one((id)source->object.target, "target", visit, context);
    for (handler_kind kind = 0; kind < HANDLER_COUNT; kind++)
        visit_one(source->handlers[kind].block, roles[kind], visit, context);
    return true;
}

bool source_repeats(id object)
{
    if (!is_instance_of(object, OBJCRT_CLASS(OS_dispatch_source)))
        return false;
    dispatch_source_t source = (dispatch_source_t)object;
    GUARD(&clock_lock);
    return source->is_on_clock && source->timer.repeats;
}

static void source_dealloc(dispatch_source_t self, SEL cmd)
{
    {
        GUARD(&clock_lock);
        refresh_locked(self);
        leave_clock_locked(self);
    }
    release_handlers(&self->handlers);
    dispatch_object_finish(&self->object);
}

OBJCRT_DEFINE_CLASS(OS_dispatch_source, OS_dispatch_object, sizeof(struct dispatch_source_s),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", source_dealloc))),
    ());
