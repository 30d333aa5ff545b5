/* operation.c: NSOperation. */
#include "operation.h"

#include <Block.h>
#include <objcrt/contract.h>
#include <objcrt/thread_sanitizer.h>

OBJCRT_DECLARE_CLASS(_NSOperationWatcher);

#define IS_CANCELLED OBJCRT_STRING("isCancelled")
#define IS_EXECUTING OBJCRT_STRING("isExecuting")
#define IS_FINISHED OBJCRT_STRING("isFinished")
#define IS_READY OBJCRT_STRING("isReady")

/* NSOperationQueuePriorityVeryHigh, and the step from one priority to the next. */
enum { HIGHEST_PRIORITY = 8, PRIORITY_STEP = 4 };

objcrt_lock operations_lock = OBJCRT_LOCK_INIT(FOUNDATION);

/* State. */

static own_state state_of(struct operation *operation)
{
    return __atomic_load_n(&operation->state, __ATOMIC_ACQUIRE);
}

static void set_state(struct operation *operation, own_state state)
{
    GUARD(&operations_lock);
    __atomic_store_n(&operation->state, state, __ATOMIC_RELEASE);
}

static BOOL operation_is_executing(struct operation *self, SEL cmd)
{
    if (state_of(self) != OPERATION_EXECUTING)
        return NO;
    objcrt_happens_after(&operations_lock);
    return YES;
}

static BOOL operation_is_finished(struct operation *self, SEL cmd)
{
    if (state_of(self) != OPERATION_DONE)
        return NO;
    objcrt_happens_after(&operations_lock);
    return YES;
}

static BOOL operation_is_cancelled(struct operation *self, SEL cmd)
{
    if (!__atomic_load_n(&self->is_cancelled, __ATOMIC_ACQUIRE))
        return NO;
    objcrt_happens_after(&self->is_cancelled);
    return YES;
}

static BOOL operation_is_ready(struct operation *self, SEL cmd)
{
    GUARD(&operations_lock);
    return self->unfinished_dependencies == 0 || operation_is_cancelled(self, cmd);
}

static void operation_cancel(struct operation *self, SEL cmd)
{
    if (operation_is_cancelled(self, cmd) || SEND(BOOL, self, "isFinished"))
        return;
    {
        CHANGING_KEYS(self, IS_CANCELLED, operation_is_ready(self, cmd) ? nil : IS_READY);
        objcrt_happens_before(&self->is_cancelled);
        __atomic_store_n(&self->is_cancelled, true, __ATOMIC_RELEASE);
    }
    operation_reconsider(self);
}

/* Finishing. */

static void run_completion_block(void *context)
{
    OBJCRT_OWNED id operation = context;
    OBJCRT_OWNED id block = _Block_copy(SEND(void *, operation, "completionBlock"));
    /* The block usually holds its operation, so the operation lets go of it. */
    objc_setProperty_atomic(operation, NULL, nil, offsetof(struct operation, completion_block));
    if (block != nil)
        call_block(block);
}

static void settle(struct operation **finished)
{
    struct operation *operation = *finished;
    operation_leave_queue(operation);
    {
        GUARD(&operations_lock);
        operation->is_settled = true;
        condition_broadcast(&operation->settled);
    }
    _objc_rootRelease((id)operation);
}

void operation_note_finished(struct operation *operation)
{
    {
        GUARD(&operations_lock);
        if (operation->has_finished || _objc_rootIsDeallocating((id)operation))
            return;
        operation->has_finished = true;
    }
    OBJCRT_CLEANUP(settle) struct operation *finished = (void *)_objc_rootRetain((id)operation);
    if (__atomic_load_n(&finished->completion_block, __ATOMIC_RELAXED) != nil)
        dispatch_async_f(dispatch_get_global_queue(0, 0), objc_retain((id)finished),
                         run_completion_block);
    operation_release_dependents(finished);
}

static void note_if_finished(struct operation *operation)
{
    if (SEND(BOOL, operation, "isFinished"))
        operation_note_finished(operation);
}

void operation_wait_until_settled(struct operation *operation)
{
    objcrt_wait wait = {.what = "an operation", .resource = operation, .may_throw = true};
    GUARD(&operations_lock);
    while (!operation->is_settled)
        condition_wait_locked(&operation->settled, &operations_lock, wait, DISPATCH_TIME_FOREVER);
}

static void operation_wait(struct operation *self, SEL cmd)
{
    if (!SEND(BOOL, self, "isFinished"))
        operation_wait_until_settled(self);
}

/* Running. */

static void send_main(void *operation)
{
    SEND(void, operation, "main");
}

static void finish(struct operation *operation)
{
    {
        bool was_executing = state_of(operation) == OPERATION_EXECUTING;
        CHANGING_KEYS(operation, IS_FINISHED, was_executing ? IS_EXECUTING : nil);
        set_state(operation, OPERATION_DONE);
    }
    note_if_finished(operation);
}

static void run_main(void *operation)
{
    if (SEND(BOOL, operation, "isCancelled"))
        return;
    {
        CHANGING_KEYS(operation, IS_EXECUTING, nil);
        set_state(operation, OPERATION_EXECUTING);
    }
    call_in_pool(send_main, operation);
}

static void operation_start(struct operation *self, SEL cmd)
{
    if (state_of(self) == OPERATION_NEW && !SEND(BOOL, self, "isReady"))
        raise_in((id)self, cmd, NSInvalidArgumentException, "receiver is not yet ready to execute");
    own_state seen = OPERATION_NEW;
    if (!__atomic_compare_exchange_n(&self->state, &seen, OPERATION_STARTING, false,
                                     __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
        if (seen == OPERATION_DONE)
            return;
        raise_in((id)self, cmd, NSInvalidArgumentException, "receiver is already executing");
    }
    OBJCRT_OWNED id kept = objc_retain((id)self);
    objcrt_caught caught = {0};
    objcrt_try(run_main, self, &caught);
    finish(self); /* even if -main threw, so that its queue and its dependents go on */
    rethrow_caught(&caught);
}

/* Watching subclasses. */

static bool overrides(id operation, SEL getter)
{
    return class_getMethodImplementation(object_getClass(operation), getter) !=
           objcrt_built_in_imp(OBJCRT_CLASS(NSOperation), getter);
}

static void watch(id operation, id key, void (*react)(struct operation *))
{
    SEND(void, operation, "addObserver:forKeyPath:options:context:",
         SEND(id, OBJCRT_CLASS(_NSOperationWatcher), "self"), key, (NSUInteger)0, (void *)react);
}

static void watcher_observe(Class cls, SEL cmd, id key, id object, id change, void *context)
{
    if (context == (void *)note_if_finished)
        note_if_finished(expect_operation(object, cmd));
    else
        operation_reconsider(expect_operation(object, cmd));
}

/* Subclasses announce their changes under either name of a key. */
id operation_init(struct operation *self, SEL cmd)
{
    OBJCRT_OWNED id consumed = (id)self;
    if (__atomic_exchange_n(&self->is_watched, true, __ATOMIC_RELAXED))
        return take(&consumed);
    self->thread_priority = 0.5;
    if (overrides(consumed, OBJCRT_SEL("isFinished"))) {
        watch(consumed, IS_FINISHED, note_if_finished);
        watch(consumed, OBJCRT_STRING("finished"), note_if_finished);
    }
    if (overrides(consumed, OBJCRT_SEL("isReady"))) {
        watch(consumed, IS_READY, operation_reconsider);
        watch(consumed, OBJCRT_STRING("ready"), operation_reconsider);
    }
    return take(&consumed);
}

DEFINE_AFFECTING_KEY(affecting_cancelled, "isCancelled")
DEFINE_AFFECTING_KEY(affecting_executing, "isExecuting")
DEFINE_AFFECTING_KEY(affecting_finished, "isFinished")
DEFINE_AFFECTING_KEY(affecting_ready, "isReady")

/* Properties. */

static BOOL operation_is_concurrent(id self, SEL cmd)
{
    return NO;
}

static id operation_name(id self, SEL cmd)
{
    return objc_getProperty(self, cmd, offsetof(struct operation, name), YES);
}

static void operation_set_name(id self, SEL cmd, id name)
{
    objc_setProperty_atomic_copy(self, cmd, name, offsetof(struct operation, name));
}

static id operation_completion_block(id self, SEL cmd)
{
    return objc_getProperty(self, cmd, offsetof(struct operation, completion_block), YES);
}

static void operation_set_completion_block(id self, SEL cmd, id block)
{
    objc_setProperty_atomic_copy(self, cmd, block, offsetof(struct operation, completion_block));
}

static NSInteger operation_priority(struct operation *self, SEL cmd)
{
    return __atomic_load_n(&self->priority, __ATOMIC_RELAXED);
}

/* A value that is no priority moves toward the normal one until it is. */
static void operation_set_priority(struct operation *self, SEL cmd, NSInteger priority)
{
    priority = MAX(-HIGHEST_PRIORITY, MIN(priority, HIGHEST_PRIORITY));
    __atomic_store_n(&self->priority, priority - priority % PRIORITY_STEP, __ATOMIC_RELAXED);
    operation_reconsider(self);
}

static NSQualityOfService operation_quality(struct operation *self, SEL cmd)
{
    GUARD(&operations_lock);
    return self->quality != 0 ? self->quality : NSQualityOfServiceDefault;
}

static void operation_set_quality(struct operation *self, SEL cmd, NSQualityOfService quality)
{
    GUARD(&operations_lock);
    self->quality = quality;
}

static double operation_thread_priority(struct operation *self, SEL cmd)
{
    GUARD(&operations_lock);
    return self->thread_priority;
}

static void operation_set_thread_priority(struct operation *self, SEL cmd, double priority)
{
    GUARD(&operations_lock);
    self->thread_priority = priority > 0 ? MIN(priority, 1.0) : 0;
}

bool operation_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSOperation)))
        return false;
    struct operation *operation = (struct operation *)object;
    visit_one(__atomic_load_n(&operation->name, __ATOMIC_RELAXED), "name", visit, context);
    visit_one(__atomic_load_n(&operation->completion_block, __ATOMIC_RELAXED), "completionBlock",
              visit, context);
    GUARD(&operations_lock);
    dependencies_visit_locked(operation, visit, context);
    blocks_visit_locked(object, visit, context);
    invocation_visit_locked(object, visit, context);
    return true;
}

void operation_finish_dealloc(struct operation *self)
{
    operation_drop_dependencies(self);
    objc_release(self->name);
    objc_release(self->completion_block);
    instance_finish((id)self);
}

OBJCRT_DEFINE_CLASS(_NSOperationWatcher, NSObject, sizeof(Class),
    (),
    (.methods = OBJCRT_METHODS(
         METHOD("observeValueForKeyPath:ofObject:change:context:", "v@:@@@^v", watcher_observe, .opaque = ARG(5)))));

OBJCRT_DEFINE_CLASS(NSOperation, NSObject, sizeof(struct operation),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", operation_init),
         METHOD("start", "v@:", operation_start),
         METHOD("main", "v@:", method_nothing, .leaf = true),
         METHOD("cancel", "v@:", operation_cancel),
         METHOD("waitUntilFinished", "v@:", operation_wait),
         METHOD("isCancelled", "c@:", operation_is_cancelled, .leaf = true),
         METHOD("isExecuting", "c@:", operation_is_executing, .leaf = true),
         METHOD("isFinished", "c@:", operation_is_finished, .leaf = true),
         METHOD("isReady", "c@:", operation_is_ready),
         METHOD("isConcurrent", "c@:", operation_is_concurrent, .leaf = true),
         METHOD("isAsynchronous", "c@:", operation_is_concurrent, .leaf = true),
         METHOD("name", "@@:", operation_name),
         METHOD("setName:", "v@:@", operation_set_name),
         METHOD("completionBlock", "@?<v@?>@:", operation_completion_block),
         METHOD("setCompletionBlock:", "v@:@?<v@?>", operation_set_completion_block),
         METHOD("queuePriority", "q@:", operation_priority, .leaf = true),
         METHOD("setQueuePriority:", "v@:q", operation_set_priority),
         METHOD("qualityOfService", "q@:", operation_quality),
         METHOD("setQualityOfService:", "v@:q", operation_set_quality),
         METHOD("threadPriority", "d@:", operation_thread_priority),
         METHOD("setThreadPriority:", "v@:d", operation_set_thread_priority),
         METHOD("dealloc", "v@:", operation_finish_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"cancelled", "Tc,R,GisCancelled"},
         {"executing", "Tc,R,GisExecuting"},
         {"finished", "Tc,R,GisFinished"},
         {"ready", "Tc,R,GisReady"},
         {"concurrent", "Tc,R,GisConcurrent"},
         {"asynchronous", "Tc,R,GisAsynchronous"},
         {"name", "T@\"NSString\",C"},
         {"completionBlock", "T@?,C"},
         {"dependencies", "T@\"NSArray\",R,C"},
         {"queuePriority", "Tq"},
         {"qualityOfService", "Tq"},
         {"threadPriority", "Td"})),
    (.methods = OBJCRT_METHODS(
         METHOD("keyPathsForValuesAffectingCancelled", "@@:", affecting_cancelled),
         METHOD("keyPathsForValuesAffectingExecuting", "@@:", affecting_executing),
         METHOD("keyPathsForValuesAffectingFinished", "@@:", affecting_finished),
         METHOD("keyPathsForValuesAffectingReady", "@@:", affecting_ready))));
