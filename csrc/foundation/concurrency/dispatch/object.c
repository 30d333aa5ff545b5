/* object.c: the calls that take any dispatch object. */
#include "queue.h"

static struct dispatch_object *expect_object(dispatch_object_t object, const char *caller)
{
    return expect_instance(object, OBJCRT_CLASS(OS_dispatch_object), caller);
}

static bool is_source(dispatch_object_t object)
{
    return is_instance_of(object, OBJCRT_CLASS(OS_dispatch_source));
}

void dispatch_retain(dispatch_object_t object)
{
    objc_retain(object);
}

void dispatch_release(dispatch_object_t object)
{
    objc_release(object);
}

void *dispatch_get_context(dispatch_object_t object)
{
    return __atomic_load_n(&expect_object(object, __func__)->context, __ATOMIC_RELAXED);
}

/* The main and global queues belong to everyone, so they ignore what would change them. */
void dispatch_set_context(dispatch_object_t object, void *context)
{
    if (!queue_is_permanent(object))
        __atomic_store_n(&expect_object(object, __func__)->context, context, __ATOMIC_RELAXED);
}

void dispatch_set_finalizer_f(dispatch_object_t object, dispatch_function_t finalizer)
{
    __atomic_store_n(&expect_object(object, __func__)->finalizer, finalizer, __ATOMIC_RELAXED);
}

void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t queue)
{
    struct dispatch_object *checked = expect_object(object, __func__);
    queue = queue != NULL ? expect_queue(queue, __func__) : default_queue();
    if (queue_is_permanent(object))
        return;
    if (is_instance_of(object, OBJCRT_CLASS(OS_dispatch_queue))) {
        queue_set_target(object, queue);
        return;
    }
    objc_retain((id)queue);
    objc_release(is_source(object)
                     ? (id)source_exchange_target(object, queue)
                     : (id)__atomic_exchange_n(&checked->target, queue, __ATOMIC_ACQ_REL));
}

bool suspension_apply(struct suspension *suspension, suspension_change change)
{
    if (change == SUSPEND)
        suspension->count++;
    else if (change == RESUME && suspension->count > 0)
        suspension->count--;
    else if (change == ACTIVATE || suspension->is_inactive)
        suspension->is_inactive = false;
    else
        return false;
    return true;
}

static void change_suspension(dispatch_object_t object, suspension_change change,
                              const char *caller)
{
    if (queue_is_permanent(object))
        return;
    if (is_source(object)) {
        if (!source_change_suspension(object, change))
            objcrt_complain(OBJCRT_FAULT_MISUSE, object, NULL,
                            "Over-resume of an object: the source is not suspended");
    } else if (!queue_change_suspension(expect_queue(object, caller), change)) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, object, NULL,
                        "Over-resume of an object: queue \"%s\" is not suspended",
                        dispatch_queue_get_label(object));
    }
}

void dispatch_activate(dispatch_object_t object)
{
    change_suspension(object, ACTIVATE, __func__);
}

void dispatch_suspend(dispatch_object_t object)
{
    change_suspension(object, SUSPEND, __func__);
}

void dispatch_resume(dispatch_object_t object)
{
    change_suspension(object, RESUME, __func__);
}

void dispatch_object_finish(struct dispatch_object *object)
{
    if (object->finalizer != NULL && object->context != NULL)
        dispatch_async_f(target_of(object), object->context, object->finalizer);
    objc_release((id)object->target);
    instance_finish((id)object);
}

OBJCRT_DEFINE_CLASS(OS_dispatch_object, NSObject, sizeof(struct dispatch_object),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", dispatch_object_finish))),
    ());
