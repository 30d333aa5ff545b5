/* observers_and_sources.c: CFRunLoopObserver, and CFRunLoopSource of version 0.
 *
 * Both are callouts that loops make in order. An attachment joins one to a loop, and holds a
 * reference to it. */
#include "run_loop.h"

#include "foundation/collections/list.h"
#include "foundation/concurrency/holdings.h"
#include <Block.h>

OBJCRT_DECLARE_CLASS(__NSCFRunLoopCallout);

/* The activity of a source that has been signalled. */
enum { SIGNALLED = 1u << 31 };

struct callout {
    Class isa;
    CFIndex order;
    bool is_source, is_block, repeats;
    /* Under run_loop_lock: */
    CFOptionFlags activities;
    id handler; /* a block or a callback; nil once it is invalid */
    struct link *attachments;
    uint64_t serial;
    bool is_firing;
};

struct attachment {
    struct link in_loop, in_callout;
    CFRunLoopRef loop;
    struct callout *callout;
    mode_set modes;
};

static struct callout *expect_observer(CFRunLoopObserverRef observer, const char *caller)
{
    return expect_instance(observer, OBJCRT_CLASS(__NSCFRunLoopObserver), caller);
}

static struct callout *expect_source(CFRunLoopSourceRef source, const char *caller)
{
    return expect_instance(source, OBJCRT_CLASS(__NSCFRunLoopSource), caller);
}

static id copy_handler(struct callout *callout)
{
    GUARD(&run_loop_lock);
    return objc_retain(callout->handler);
}

/* Attaching and detaching. */

static struct attachment *attachment_locked(struct callout *callout, CFRunLoopRef loop)
{
    for (struct link *link = callout->attachments; link != NULL; link = link->next)
        if (OWNER_OF(link, struct attachment, in_callout)->loop == loop)
            return OWNER_OF(link, struct attachment, in_callout);
    return NULL;
}

/* Tells a source of each mode that it has joined or left. */
static void tell_source(const struct callback *callback, CFRunLoopRef loop, mode_set modes,
                        bool has_joined)
{
    void (*function)(void *, CFRunLoopRef, CFRunLoopMode) =
        has_joined ? callback->context.schedule : callback->context.cancel;
    for (; function != NULL && modes != 0; modes &= modes - 1)
        function(callback->context.info, loop, (CFRunLoopMode)mode_name(modes & -modes));
}

static mode_set spelled_out_locked(CFRunLoopRef loop, mode_set modes)
{
    if (modes & COMMON_MODES)
        modes |= loop->common_modes | DEFAULT_MODE;
    return modes & ~(mode_set)COMMON_MODES;
}

static void attach(CFRunLoopRef loop, struct callout *callout, mode_set modes)
{
    static uint64_t serials;
    OBJCRT_OWNED id handler = copy_handler(callout);
    mode_set joined;
    {
        GUARD(&run_loop_lock);
        if (callout->handler == nil || loop->is_closed)
            return;
        struct attachment *attachment = attachment_locked(callout, loop);
        if (attachment == NULL) {
            attachment = zeroed_alloc(sizeof *attachment);
            attachment->loop = loop;
            attachment->callout = (struct callout *)_objc_rootRetain((id)callout);
            link_insert(&loop->attachments, &attachment->in_loop);
            link_insert(&callout->attachments, &attachment->in_callout);
            callout->serial = serials++;
        }
        joined = spelled_out_locked(loop, modes) & ~spelled_out_locked(loop, attachment->modes);
        attachment->modes |= modes;
        loop->known_modes |= modes;
    }
    if (callout->is_source)
        tell_source((struct callback *)handler, loop, joined, true);
}

/* Takes a callout out of a mode, or given zero out of all. */
static void detach(CFRunLoopRef loop, struct callout *callout, mode_set mode, id handler)
{
    OBJCRT_OWNED id released = nil;
    mode_set left;
    {
        GUARD(&run_loop_lock);
        struct attachment *attachment = attachment_locked(callout, loop);
        if (attachment == NULL)
            return;
        left = spelled_out_locked(loop, attachment->modes);
        attachment->modes = mode != 0 ? without_mode_locked(loop, attachment->modes, mode) : 0;
        left &= ~spelled_out_locked(loop, attachment->modes);
        if (attachment->modes == 0) {
            link_remove(&attachment->in_loop);
            link_remove(&attachment->in_callout);
            free(attachment);
            released = (id)callout; /* NOLINT(clang-analyzer-deadcode.DeadStores) */
            run_loop_wake_locked(loop);
        }
    }
    if (callout->is_source && handler != nil)
        tell_source((struct callback *)handler, loop, left, false);
}

static void remove_from_mode(CFRunLoopRef loop, struct callout *callout, mode_set mode)
{
    OBJCRT_OWNED id handler = copy_handler(callout);
    detach(loop, callout, mode, handler);
}

static void invalidate(struct callout *callout)
{
    OBJCRT_OWNED id kept = objc_retain((id)callout);
    OBJCRT_OWNED id handler = nil;
    for (;;) {
        CFRunLoopRef loop;
        {
            GUARD(&run_loop_lock);
            if (callout->handler != nil)
                handler = take(&callout->handler);
            if (callout->attachments == NULL)
                return;
            loop = OWNER_OF(callout->attachments, struct attachment, in_callout)->loop;
        }
        detach(loop, callout, 0, handler);
    }
}

void run_loop_detach_all(CFRunLoopRef loop)
{
    for (;;) {
        OBJCRT_OWNED id callout = nil;
        {
            GUARD(&run_loop_lock);
            if (loop->attachments == NULL)
                return;
            callout = _objc_rootRetain(
                (id)OWNER_OF(loop->attachments, struct attachment, in_loop)->callout);
        }
        remove_from_mode(loop, (struct callout *)callout, 0);
    }
}

static bool is_in_mode(CFRunLoopRef loop, struct callout *callout, mode_set mode)
{
    GUARD(&run_loop_lock);
    const struct attachment *attachment = attachment_locked(callout, loop);
    return attachment != NULL && attachment->modes & with_common_locked(loop, mode);
}

bool run_loop_has_source_locked(CFRunLoopRef loop, mode_set modes)
{
    for (struct link *link = loop->attachments; link != NULL; link = link->next) {
        const struct attachment *attachment = OWNER_OF(link, struct attachment, in_loop);
        if (attachment->callout->is_source && attachment->modes & modes)
            return true;
    }
    return false;
}

/* Firing. */

static int compare_orders(const void *a, const void *b)
{
    const struct callout *first = *(struct callout *const *)a,
                         *second = *(struct callout *const *)b;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    return (first->serial > second->serial) - (first->serial < second->serial);
}

static void gather(CFRunLoopRef loop, mode_set mode, CFOptionFlags activity, struct vector **found)
{
    GUARD(&run_loop_lock);
    for (struct link *link = loop->attachments; link != NULL; link = link->next) {
        const struct attachment *attachment = OWNER_OF(link, struct attachment, in_loop);
        if (attachment->callout->is_source == (activity == SIGNALLED) &&
            attachment->callout->activities & activity &&
            attachment->modes & with_common_locked(loop, mode))
            list_adopt(found, _objc_rootRetain((id)attachment->callout));
    }
    if (vector_count(*found) > 1)
        qsort(list_objects(*found), vector_count(*found), sizeof(id), compare_orders);
}

struct firing {
    struct callout *observer;
    CFRunLoopActivity activity;
};

static void end_firing(struct callout **fired)
{
    {
        GUARD(&run_loop_lock);
        (*fired)->is_firing = false;
    }
    if (!(*fired)->repeats)
        invalidate(*fired);
}

/* An observer is not told of a vector that its own handler makes. */
static void fire_observer(void *context)
{
    const struct firing *firing = context;
    OBJCRT_OWNED id handler = nil;
    {
        GUARD(&run_loop_lock);
        if (firing->observer->handler == nil || firing->observer->is_firing)
            return;
        firing->observer->is_firing = true;
        handler = objc_retain(firing->observer->handler);
    }
    OBJCRT_CLEANUP(end_firing) struct callout *observer = firing->observer;
    if (observer->is_block) {
        BLOCK_FUNCTION(void (*)(id, void *, CFRunLoopActivity), handler)
        (handler, observer, firing->activity);
        return;
    }
    const struct callback *callback = (struct callback *)handler;
    if (callback->function != NULL)
        OBJCRT_CAST(CFRunLoopObserverCallBack, callback->function)
    ((CFRunLoopObserverRef)observer, firing->activity, callback->context.info);
}

void run_loop_notify(CFRunLoopRef loop, mode_set mode, CFRunLoopActivity activity)
{
    LIST(observers);
    gather(loop, mode, activity, &observers);
    for (size_t i = 0; i < vector_count(observers); i++) {
        struct callout *observer = (struct callout *)list_objects(observers)[i];
        if (is_in_mode(loop, observer, mode))
            call_in_pool(fire_observer, &(struct firing){observer, activity});
    }
}

/* Gives the source's callback, if it is still signalled and valid. */
static id take_signal(struct callout *source)
{
    GUARD(&run_loop_lock);
    bool is_signalled = source->activities != 0;
    source->activities = 0;
    return is_signalled ? objc_retain(source->handler) : nil;
}

bool run_loop_perform_sources(CFRunLoopRef loop, mode_set mode, bool just_one)
{
    LIST(sources);
    gather(loop, mode, SIGNALLED, &sources);
    bool has_performed = false;
    for (size_t i = 0; i < vector_count(sources) && !(has_performed && just_one); i++) {
        OBJCRT_OWNED id handler = take_signal((struct callout *)list_objects(sources)[i]);
        const struct callback *callback = (struct callback *)handler;
        if (callback != NULL && callback->context.perform != NULL)
            call_in_pool(callback->context.perform, callback->context.info);
        has_performed |= callback != NULL;
    }
    return has_performed;
}

/* What the two have in common. */

static struct callout *callout_new(Class cls, CFIndex order, id handler)
{
    struct callout *callout = (struct callout *)instance_new(cls, 0);
    callout->order = order;
    callout->handler = handler;
    return callout;
}

static bool is_valid(struct callout *callout)
{
    GUARD(&run_loop_lock);
    return callout->handler != nil;
}

static void get_context(struct callout *callout, void *context, size_t size)
{
    OBJCRT_OWNED id handler = copy_handler(callout);
    callback_get_context(handler, context, size);
}

bool callout_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(__NSCFRunLoopCallout)))
        return false;
    GUARD(&run_loop_lock);
    visit_one(((struct callout *)object)->handler, "handler", visit, context);
    return true;
}

bool run_loop_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSRunLoop)))
        return false;
    GUARD(&run_loop_lock);
    for (struct link *link = ((CFRunLoopRef)object)->attachments; link != NULL; link = link->next) {
        struct callout *callout = OWNER_OF(link, struct attachment, in_loop)->callout;
        visit_one((id)callout, callout->is_source ? "source" : "observer", visit, context);
    }
    return true;
}

static void callout_dealloc(struct callout *self, SEL cmd)
{
    objc_release(self->handler);
    instance_finish((id)self);
}

OBJCRT_DEFINE_CLASS(__NSCFRunLoopCallout, NSObject, sizeof(struct callout),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", callout_dealloc))),
    ());
OBJCRT_DEFINE_CLASS(__NSCFRunLoopObserver, __NSCFRunLoopCallout, sizeof(struct callout), (), ());
OBJCRT_DEFINE_CLASS(__NSCFRunLoopSource, __NSCFRunLoopCallout, sizeof(struct callout), (), ());

/* CFRunLoopObserver. */

static CFRunLoopObserverRef observer_new(CFOptionFlags activities, bool repeats, CFIndex order,
                                         id handler)
{
    struct callout *observer = callout_new(OBJCRT_CLASS(__NSCFRunLoopObserver), order, handler);
    observer->activities = activities;
    observer->repeats = repeats;
    observer->is_block = object_is_block(handler);
    return (CFRunLoopObserverRef)observer;
}

CFRunLoopObserverRef CFRunLoopObserverCreate(CFAllocatorRef allocator, CFOptionFlags activities,
                                             Boolean repeats, CFIndex order,
                                             CFRunLoopObserverCallBack function,
                                             CFRunLoopObserverContext *context)
{
    return observer_new(
        activities, repeats, order,
        callback_new(OBJCRT_CAST(void (*)(void), function), context, sizeof *context));
}

CFRunLoopObserverRef CFRunLoopObserverCreateWithHandler(CFAllocatorRef allocator,
                                                        CFOptionFlags activities, Boolean repeats,
                                                        CFIndex order,
                                                        CFRunLoopObserverHandler block)
{
    return observer_new(activities, repeats, order, _Block_copy(expect_block(block, __func__)));
}

CFOptionFlags CFRunLoopObserverGetActivities(CFRunLoopObserverRef observer)
{
    return expect_observer(observer, __func__)->activities;
}

Boolean CFRunLoopObserverDoesRepeat(CFRunLoopObserverRef observer)
{
    return expect_observer(observer, __func__)->repeats;
}

CFIndex CFRunLoopObserverGetOrder(CFRunLoopObserverRef observer)
{
    return expect_observer(observer, __func__)->order;
}

void CFRunLoopObserverInvalidate(CFRunLoopObserverRef observer)
{
    invalidate(expect_observer(observer, __func__));
}

Boolean CFRunLoopObserverIsValid(CFRunLoopObserverRef observer)
{
    return is_valid(expect_observer(observer, __func__));
}

void CFRunLoopObserverGetContext(CFRunLoopObserverRef observer, CFRunLoopObserverContext *context)
{
    get_context(expect_observer(observer, __func__), context, sizeof *context);
}

void CFRunLoopAddObserver(CFRunLoopRef loop, CFRunLoopObserverRef observer, CFRunLoopMode mode)
{
    attach(expect_run_loop(loop, __func__), expect_observer(observer, __func__),
           mode_named((id)mode));
}

void CFRunLoopRemoveObserver(CFRunLoopRef loop, CFRunLoopObserverRef observer, CFRunLoopMode mode)
{
    remove_from_mode(expect_run_loop(loop, __func__), expect_observer(observer, __func__),
                     mode_named((id)mode));
}

Boolean CFRunLoopContainsObserver(CFRunLoopRef loop, CFRunLoopObserverRef observer,
                                  CFRunLoopMode mode)
{
    return is_in_mode(expect_run_loop(loop, __func__), expect_observer(observer, __func__),
                      mode_named((id)mode));
}

/* CFRunLoopSource. */

CFRunLoopSourceRef CFRunLoopSourceCreate(CFAllocatorRef allocator, CFIndex order,
                                         CFRunLoopSourceContext *context)
{
    if (context == NULL || context->version != 0)
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL,
                    "%s needs a context of version 0, since there are no ports", __func__);
    struct callout *source = callout_new(OBJCRT_CLASS(__NSCFRunLoopSource), order,
                                         callback_new(NULL, context, sizeof *context));
    source->is_source = true;
    return (CFRunLoopSourceRef)source;
}

void CFRunLoopSourceSignal(CFRunLoopSourceRef source)
{
    struct callout *checked = expect_source(source, __func__);
    GUARD(&run_loop_lock);
    checked->activities = SIGNALLED;
}

CFIndex CFRunLoopSourceGetOrder(CFRunLoopSourceRef source)
{
    return expect_source(source, __func__)->order;
}

void CFRunLoopSourceInvalidate(CFRunLoopSourceRef source)
{
    invalidate(expect_source(source, __func__));
}

Boolean CFRunLoopSourceIsValid(CFRunLoopSourceRef source)
{
    return is_valid(expect_source(source, __func__));
}

void CFRunLoopSourceGetContext(CFRunLoopSourceRef source, CFRunLoopSourceContext *context)
{
    get_context(expect_source(source, __func__), context, sizeof *context);
}

void CFRunLoopAddSource(CFRunLoopRef loop, CFRunLoopSourceRef source, CFRunLoopMode mode)
{
    attach(expect_run_loop(loop, __func__), expect_source(source, __func__), mode_named((id)mode));
}

void CFRunLoopRemoveSource(CFRunLoopRef loop, CFRunLoopSourceRef source, CFRunLoopMode mode)
{
    remove_from_mode(expect_run_loop(loop, __func__), expect_source(source, __func__),
                     mode_named((id)mode));
}

Boolean CFRunLoopContainsSource(CFRunLoopRef loop, CFRunLoopSourceRef source, CFRunLoopMode mode)
{
    return is_in_mode(expect_run_loop(loop, __func__), expect_source(source, __func__),
                      mode_named((id)mode));
}
