/* callback.c: the C functions and contexts that Core Foundation's timers, observers and sources are
 * given. */
#include "foundation/concurrency/holdings.h"
#include "run_loop.h"

OBJCRT_DECLARE_CLASS(__NSCFCallback);

id callback_new(void (*function)(void), const void *context, size_t context_size)
{
    struct callback *callback = (struct callback *)instance_new(OBJCRT_CLASS(__NSCFCallback), 0);
    callback->function = function;
    if (context != NULL)
        memcpy(&callback->context, context, context_size);
    if (callback->context.retain != NULL)
        callback->context.info = (void *)callback->context.retain(callback->context.info);
    return (id)callback;
}

void callback_get_context(id callback, void *context, size_t context_size)
{
    if (is_instance_of(callback, OBJCRT_CLASS(__NSCFCallback)))
        memcpy(context, &((struct callback *)callback)->context, context_size);
    else
        memset(context, 0, context_size);
}

static void callback_timer_fired(struct callback *self, SEL cmd, CFRunLoopTimerRef timer)
{
    if (self->function != NULL)
        OBJCRT_CAST(CFRunLoopTimerCallBack, self->function)(timer, self->context.info);
}

/* Only a context that CFRetain keeps is known to be an object. */
bool callback_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(__NSCFCallback)))
        return false;
    const struct callback *callback = (struct callback *)object;
    if (callback->context.retain == CFRetain)
        visit_one(callback->context.info, "info", visit, context);
    return true;
}

static void callback_dealloc(struct callback *self, SEL cmd)
{
    if (self->context.release != NULL)
        self->context.release(self->context.info);
    instance_finish((id)self);
}

OBJCRT_DEFINE_CLASS(__NSCFCallback, NSObject, sizeof(struct callback),
    (.methods = OBJCRT_METHODS(
         METHOD("timerFired:", "v@:@", callback_timer_fired),
         METHOD("dealloc", "v@:", callback_dealloc))),
    ());
