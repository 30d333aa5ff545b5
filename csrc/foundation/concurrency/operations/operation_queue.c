/* operation_queue.c: NSOperationQueue.
 *
 * A queue lists its unfinished operations in the order in which they came. Those that may start are
 * also in a heap, by priority. To launch one is to dispatch its -start; it keeps its place among
 * the running until it is finished. A queue with operations holds a reference to itself. */
#include "operation.h"

#include "calling/hosted.h"
#include "foundation/collections/list.h"
#include "foundation/concurrency/dispatch/queue.h"
#include "foundation/concurrency/pending_work.h"
#include "foundation/concurrency/unregistered.h"
#include "progress.h"
#include <objcrt/scheduling.h>

#define OPERATIONS OBJCRT_STRING("operations")
#define OPERATION_COUNT OBJCRT_STRING("operationCount")

enum { NO_LIMIT = -1 }; /* NSOperationQueueDefaultMaxConcurrentOperationCount */

struct operation_queue {
    Class isa;
    id name, progress; /* an atomic property, and one that is made on demand */
    dispatch_queue_t underlying;
    struct operation *first, *last, *first_barrier;
    struct deadline_heap startable;
    size_t count, running; /* barriers are not counted in the first */
    uint64_t arrivals;
    NSInteger limit;
    NSQualityOfService quality; /* zero for the default */
    uint32_t generation;
    bool has_limit, is_suspended, is_main;
    struct condition emptied;
};

static _Thread_local struct operation_queue *current_queue;

static void refresh_locked(struct operation_queue *queue)
{
    if (queue->generation == fork_generation)
        return;
    queue->generation = fork_generation;
    queue->first = queue->last = queue->first_barrier = NULL;
    queue->count = queue->running = queue->startable.count = 0;
}

static struct operation_queue *queue_of_locked(const struct operation *operation)
{
    return operation->enrolment.generation == fork_generation ? operation->enrolment.queue : NULL;
}

/* Launching. */

static bool may_start_locked(const struct operation_queue *queue, const struct operation *operation)
{
    const struct operation *barrier = queue->first_barrier;
    if (!operation->enrolment.is_ready || operation->enrolment.is_launched)
        return false;
    if (operation == barrier)
        return operation == queue->first;
    return barrier == NULL || operation->enrolment.entry.arrival < barrier->enrolment.entry.arrival;
}

static void leave_heap_locked(struct operation_queue *queue, struct enrolment *enrolment)
{
    if (enrolment->is_in_heap)
        heap_remove(&queue->startable, &enrolment->entry);
    enrolment->is_in_heap = false;
}

static void offer_locked(struct operation_queue *queue, struct operation *operation)
{
    if (!operation->enrolment.is_in_heap && may_start_locked(queue, operation)) {
        operation->enrolment.is_in_heap = true;
        heap_add(&queue->startable, &operation->enrolment.entry);
    }
}

static dispatch_queue_t target_locked(const struct operation_queue *queue,
                                      const struct operation *operation)
{
    if (queue->underlying != NULL)
        return queue->underlying;
    dispatch_queue_t global =
        dispatch_get_global_queue(operation->quality > 0 ? operation->quality : queue->quality, 0);
    return global != NULL ? global : default_queue();
}

static void run_launched(void *operation);

static void launch_locked(struct operation_queue *queue)
{
    while (!queue->is_suspended && queue->startable.count != 0 &&
           (!queue->has_limit || queue->running < (size_t)queue->limit)) {
        struct operation *operation =
            OWNER_OF(heap_first(&queue->startable), struct operation, enrolment.entry);
        leave_heap_locked(queue, &operation->enrolment);
        operation->enrolment.is_launched = true;
        queue->running++;
        pending_work_begin();
        dispatch_async_f(target_locked(queue, operation), _objc_rootRetain((id)operation),
                         run_launched);
    }
}

static void give_up_place_locked(struct operation_queue *queue, struct enrolment *enrolment)
{
    bool was_launched = enrolment->is_launched;
    enrolment->is_launched = false;
    queue->running -= was_launched;
    launch_locked(queue);
    if (was_launched)
        pending_work_end();
}

void operation_reconsider(struct operation *operation)
{
    struct enrolment *enrolment = &operation->enrolment;
    if (!__atomic_load_n(&enrolment->was_added, __ATOMIC_SEQ_CST))
        return;
    uint32_t asking = __atomic_add_fetch(&enrolment->askings, 1, __ATOMIC_ACQ_REL);
    bool is_ready = SEND(BOOL, operation, "isReady");
    NSInteger priority = SEND(NSInteger, operation, "queuePriority");

    GUARD(&operations_lock);
    struct operation_queue *queue = queue_of_locked(operation);
    /* A thread that asked later has the newer answer. */
    if (queue == NULL || asking != __atomic_load_n(&enrolment->askings, __ATOMIC_RELAXED))
        return;
    leave_heap_locked(queue, enrolment);
    enrolment->is_ready = is_ready;
    enrolment->entry.deadline = (uint64_t)INT64_MAX - (uint64_t)priority;
    offer_locked(queue, operation);
    launch_locked(queue);
}

/* Running. */

static void put_back(struct operation *operation)
{
    {
        GUARD(&operations_lock);
        struct operation_queue *queue = queue_of_locked(operation);
        operation->enrolment.is_ready = false;
        if (queue != NULL)
            give_up_place_locked(queue, &operation->enrolment);
    }
    operation_reconsider(operation);
}

/* Since its launch it may have gained a dependency, or been started by someone else. */
static void start_if_still_ready(void *operation)
{
    if (SEND(BOOL, operation, "isFinished"))
        operation_note_finished(operation);
    else if (!SEND(BOOL, operation, "isReady"))
        put_back(operation);
    else if (!SEND(BOOL, operation, "isExecuting"))
        SEND(void, operation, "start");
}

static void run_launched(void *context)
{
    OBJCRT_OWNED id operation = context;
    OBJCRT_OWNED id queue = nil;
    {
        GUARD(&operations_lock);
        queue = objc_retain((id)queue_of_locked(context));
    }
    if (queue == nil)
        return;
    struct operation_queue *outer = current_queue;
    current_queue = (struct operation_queue *)queue;
    objcrt_caught caught;
    bool has_returned = objcrt_try(start_if_still_ready, operation, &caught);
    current_queue = outer;
    if (!has_returned) {
        operation_note_finished(context); /* or the queue would wait for it for ever */
        rethrow_caught(&caught);
    }
}

/* Leaving. */

/* Offers what came after a barrier, up to and including the next. */
static void lift_barrier_locked(struct operation_queue *queue, struct operation *after)
{
    struct operation *next = after;
    while (next != NULL && !next->enrolment.is_barrier)
        next = next->enrolment.later;
    queue->first_barrier = next;
    for (; after != next; after = after->enrolment.later)
        offer_locked(queue, after);
}

/* Returns whether that has left the queue empty. */
static bool remove_operation(struct operation_queue *queue, struct operation *operation)
{
    GUARD(&operations_lock);
    struct enrolment *enrolment = &operation->enrolment;
    *(enrolment->earlier ? &enrolment->earlier->enrolment.later : &queue->first) = enrolment->later;
    *(enrolment->later ? &enrolment->later->enrolment.earlier : &queue->last) = enrolment->earlier;
    enrolment->queue = NULL;
    queue->count -= !enrolment->is_barrier;
    leave_heap_locked(queue, enrolment);
    if (operation == queue->first_barrier)
        lift_barrier_locked(queue, enrolment->later);
    if (queue->first_barrier != NULL)
        offer_locked(queue, queue->first_barrier);
    give_up_place_locked(queue, enrolment);
    if (queue->first == NULL)
        condition_broadcast(&queue->emptied);
    return queue->first == NULL;
}

void operation_leave_queue(struct operation *finished)
{
    OBJCRT_OWNED id owned = nil;
    {
        GUARD(&operations_lock);
        owned = objc_retain((id)queue_of_locked(finished));
    }
    if (owned == nil)
        return;
    struct operation_queue *queue = (struct operation_queue *)owned;
    id progress = __atomic_load_n(&queue->progress, __ATOMIC_ACQUIRE);
    if (progress != nil && !finished->enrolment.is_barrier)
        progress_count_one(progress);
    CHANGING_KEYS(queue, OPERATIONS, OPERATION_COUNT);
    if (remove_operation(queue, finished))
        _objc_rootRelease(owned);
    _objc_rootRelease((id)finished);
}

/* Adding. */

static void require_addable(id self, SEL cmd, id operation)
{
    expect_operation(operation, cmd);
    require_keepable(operation);
    if (SEND(BOOL, operation, "isFinished"))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "operation is finished and cannot be enqueued");
    if (SEND(BOOL, operation, "isExecuting"))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "operation is executing and cannot be enqueued");
}

/* Marks all of the operations as added, or none. */
static bool claim(struct operation *const *operations, size_t count)
{
    GUARD(&operations_lock);
    size_t claimed = 0;
    while (claimed < count &&
           !__atomic_exchange_n(&operations[claimed]->enrolment.was_added, true, __ATOMIC_SEQ_CST))
        claimed++;
    for (size_t i = 0; claimed < count && i < claimed; i++)
        __atomic_store_n(&operations[i]->enrolment.was_added, false, __ATOMIC_RELAXED);
    return claimed == count;
}

static void append_locked(struct operation_queue *queue, struct operation *operation)
{
    struct enrolment *enrolment = &operation->enrolment;
    if (operation->has_finished) /* another thread has just run it */
        return;
    if (queue->first == NULL)
        _objc_rootRetain((id)queue);
    _objc_rootRetain((id)operation);
    enrolment->queue = queue;
    enrolment->generation = fork_generation;
    enrolment->entry.arrival = queue->arrivals++;
    enrolment->earlier = queue->last;
    *(queue->last != NULL ? &queue->last->enrolment.later : &queue->first) = operation;
    queue->last = operation;
    queue->count += !enrolment->is_barrier;
    if (enrolment->is_barrier && queue->first_barrier == NULL)
        queue->first_barrier = operation;
}

static void add_operations(struct operation_queue *self, SEL cmd, const id *objects, size_t count)
{
    struct operation *const *operations = (struct operation *const *)objects;
    require_keepable((id)self);
    for (size_t i = 0; i < count; i++)
        require_addable((id)self, cmd, objects[i]);
    if (!claim(operations, count))
        raise_in((id)self, cmd, NSInvalidArgumentException,
                 "operation is already enqueued on a queue");
    {
        CHANGING_KEYS(self, OPERATIONS, OPERATION_COUNT);
        GUARD(&operations_lock);
        refresh_locked(self);
        for (size_t i = 0; i < count; i++)
            append_locked(self, operations[i]);
    }
    for (size_t i = 0; i < count; i++)
        operation_reconsider(operations[i]);
}

static void queue_add(struct operation_queue *self, SEL cmd, id operation)
{
    if (operation != nil)
        add_operations(self, cmd, &operation, 1);
}

static void queue_add_many(id self, SEL cmd, id array, BOOL waits)
{
    ITEMS_OF(operations, array, ARRAY);
    add_operations((struct operation_queue *)self, cmd, operations.at, operations.count);
    for (size_t i = 0; waits && i < operations.count; i++)
        operation_wait_until_settled((struct operation *)operations.at[i]);
}

static id block_operation_new(SEL cmd, void *block)
{
    expect_block(block, sel_getName(cmd));
    OBJCRT_OWNED id operation = objc_alloc_init(OBJCRT_CLASS(NSBlockOperation));
    SEND(void, operation, "addExecutionBlock:", block);
    return take(&operation);
}

static void queue_add_block(id self, SEL cmd, void *block)
{
    OBJCRT_OWNED id operation = block_operation_new(cmd, block);
    SEND(void, self, "addOperation:", operation);
}

static void queue_add_barrier(struct operation_queue *self, SEL cmd, void *block)
{
    OBJCRT_OWNED id operation = block_operation_new(cmd, block);
    ((struct operation *)operation)->enrolment.is_barrier = true;
    add_operations(self, cmd, &operation, 1);
}

/* The operations as a whole. */

static void list_operations(struct operation_queue *queue, bool with_barriers, struct vector **list)
{
    GUARD(&operations_lock);
    refresh_locked(queue);
    for (struct operation *each = queue->first; each != NULL; each = each->enrolment.later)
        if (with_barriers || !each->enrolment.is_barrier)
            list_adopt(list, _objc_rootRetain((id)each));
}

static id queue_operations(struct operation_queue *self, SEL cmd)
{
    LIST(operations);
    list_operations(self, false, &operations);
    return array_from_list(operations);
}

static NSUInteger queue_count(struct operation_queue *self, SEL cmd)
{
    GUARD(&operations_lock);
    refresh_locked(self);
    return self->count;
}

/* Newest first, so that cancelling one does not let another start that is yet to be cancelled. */
static void queue_cancel_all(struct operation_queue *self, SEL cmd)
{
    LIST(operations);
    list_operations(self, true, &operations);
    for (size_t i = vector_count(operations); i-- > 0;)
        SEND(void, list_objects(operations)[i], "cancel");
}

static void queue_wait(struct operation_queue *self, SEL cmd)
{
    objcrt_wait wait = {.what = "an operation queue", .resource = self, .may_throw = true};
    GUARD(&operations_lock);
    refresh_locked(self);
    while (self->first != NULL)
        condition_wait_locked(&self->emptied, &operations_lock, wait, DISPATCH_TIME_FOREVER);
}

/* Properties. */

static NSInteger queue_limit(struct operation_queue *self, SEL cmd)
{
    GUARD(&operations_lock);
    return self->has_limit ? self->limit : NO_LIMIT;
}

static void queue_set_limit(struct operation_queue *self, SEL cmd, NSInteger limit)
{
    if (limit < NO_LIMIT)
        raise_in((id)self, cmd, NSInvalidArgumentException, "count (%ld) cannot be negative",
                 limit);
    if (self->is_main)
        return;
    GUARD(&operations_lock);
    refresh_locked(self);
    self->has_limit = limit != NO_LIMIT;
    self->limit = limit;
    launch_locked(self);
}

static BOOL queue_is_suspended(struct operation_queue *self, SEL cmd)
{
    GUARD(&operations_lock);
    return self->is_suspended;
}

static void queue_set_suspended(struct operation_queue *self, SEL cmd, BOOL is_suspended)
{
    GUARD(&operations_lock);
    refresh_locked(self);
    self->is_suspended = is_suspended;
    launch_locked(self);
}

DEFINE_AFFECTING_KEY(affecting_is_suspended, "suspended")

static id queue_name(id self, SEL cmd)
{
    id name = objc_getProperty(self, cmd, offsetof(struct operation_queue, name), YES);
    if (name != nil)
        return name;
    if (((struct operation_queue *)self)->is_main)
        return OBJCRT_STRING("NSOperationQueue Main Queue");
    return objc_autorelease(objcrt_string_new_format("NSOperationQueue %p", self));
}

id objcrt_operation_queue_name(id object)
{
    struct operation_queue *queue = object ? (struct operation_queue *)object : current_queue;
    return queue ? __atomic_load_n(&queue->name, __ATOMIC_ACQUIRE) : nil;
}

static void queue_set_name(id self, SEL cmd, id name)
{
    objc_setProperty_atomic_copy(self, cmd, name, offsetof(struct operation_queue, name));
}

static NSQualityOfService queue_quality(struct operation_queue *self, SEL cmd)
{
    GUARD(&operations_lock);
    return self->quality != 0 ? self->quality : NSQualityOfServiceDefault;
}

static void queue_set_quality(struct operation_queue *self, SEL cmd, NSQualityOfService quality)
{
    GUARD(&operations_lock);
    if (!self->is_main)
        self->quality = quality;
}

static id queue_underlying(struct operation_queue *self, SEL cmd)
{
    id underlying;
    {
        GUARD(&operations_lock);
        underlying = objc_retain((id)self->underlying);
    }
    return objc_autorelease(underlying);
}

static void queue_set_underlying(struct operation_queue *self, SEL cmd, dispatch_queue_t queue)
{
    if (self->is_main)
        return;
    OBJCRT_OWNED id unused =
        queue != NULL ? objc_retain((id)expect_queue(queue, sel_getName(cmd))) : nil;
    {
        GUARD(&operations_lock);
        refresh_locked(self);
        if (self->first == NULL) {
            unused = (id)self->underlying; /* NOLINT(clang-analyzer-deadcode.DeadStores) */
            self->underlying = queue;
            return;
        }
    }
    raise_in((id)self, cmd, NSInvalidArgumentException,
             "operation queue must be empty in order to change underlying dispatch queue");
}

static id queue_progress(struct operation_queue *self, SEL cmd)
{
    if (__atomic_load_n(&self->progress, __ATOMIC_ACQUIRE) == nil) {
        id progress = SEND(id, OBJCRT_CLASS(NSProgress), "discreteProgressWithTotalUnitCount:", 0L);
        if (__sync_bool_compare_and_swap(&self->progress, nil, progress))
            objc_retain(progress);
    }
    return __atomic_load_n(&self->progress, __ATOMIC_ACQUIRE);
}

/* The main and current queues. */

static void create_main(void *slot)
{
    struct operation_queue *queue = (void *)create_unregistered(OBJCRT_CLASS(NSOperationQueue));
    queue->underlying = &main_queue;
    queue->quality = NSQualityOfServiceUserInteractive;
    queue->is_main = queue->has_limit = true;
    queue->limit = 1;
    *(struct operation_queue **)slot = queue;
}

static id queue_main(Class cls, SEL cmd)
{
    static dispatch_once_t once;
    static id queue;
    dispatch_once_f(&once, &queue, create_main);
    return queue;
}

static id queue_current(Class cls, SEL cmd)
{
    if (current_queue != NULL)
        return (id)current_queue;
    return pthread_main_np() ? queue_main(cls, cmd) : nil;
}

bool operation_queue_is_current(id queue)
{
    return queue == (id)current_queue || (pthread_main_np() && queue == queue_main(Nil, NULL));
}

/* Operations that can run are about to leave, so they are shown only while it is suspended. */
bool operation_queue_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSOperationQueue)))
        return false;
    struct operation_queue *queue = (struct operation_queue *)object;
    visit_one(__atomic_load_n(&queue->name, __ATOMIC_RELAXED), "name", visit, context);
    visit_one(__atomic_load_n(&queue->progress, __ATOMIC_RELAXED), "progress", visit, context);
    GUARD(&operations_lock);
    visit_one((id)queue->underlying, "underlyingQueue", visit, context);
    size_t index = 0;
    for (struct operation *each = queue->first; queue->is_suspended && each != NULL;
         each = each->enrolment.later)
        visit((id)each, false, "operation", index++, context);
    return true;
}

static void queue_dealloc(struct operation_queue *self, SEL cmd)
{
    free(self->startable.entries);
    objc_release((id)self->underlying);
    objc_release(self->progress);
    objc_release(self->name);
    instance_finish((id)self);
}

OBJCRT_DEFINE_CLASS(NSOperationQueue, NSObject, sizeof(struct operation_queue),
    (.methods = OBJCRT_METHODS(
         METHOD("addOperation:", "v@:@", queue_add),
         METHOD("addOperations:waitUntilFinished:", "v@:@c", queue_add_many),
         METHOD("addOperationWithBlock:", "v@:@?<v@?>", queue_add_block),
         METHOD("addBarrierBlock:", "v@:@?<v@?>", queue_add_barrier),
         METHOD("operations", "@@:", queue_operations),
         METHOD("operationCount", "Q@:", queue_count),
         METHOD("cancelAllOperations", "v@:", queue_cancel_all),
         METHOD("waitUntilAllOperationsAreFinished", "v@:", queue_wait),
         METHOD("maxConcurrentOperationCount", "q@:", queue_limit),
         METHOD("setMaxConcurrentOperationCount:", "v@:q", queue_set_limit),
         METHOD("isSuspended", "c@:", queue_is_suspended),
         METHOD("setSuspended:", "v@:c", queue_set_suspended),
         METHOD("name", "@@:", queue_name),
         METHOD("setName:", "v@:@", queue_set_name),
         METHOD("qualityOfService", "q@:", queue_quality),
         METHOD("setQualityOfService:", "v@:q", queue_set_quality),
         METHOD("underlyingQueue", "@@:", queue_underlying),
         METHOD("setUnderlyingQueue:", "v@:@", queue_set_underlying),
         METHOD("progress", "@@:", queue_progress),
         METHOD("dealloc", "v@:", queue_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"operations", "T@\"NSArray\",R,C"},
         {"operationCount", "TQ,R"},
         {"maxConcurrentOperationCount", "Tq"},
         {"suspended", "Tc,GisSuspended"},
         {"name", "T@\"NSString\",C"},
         {"qualityOfService", "Tq"},
         {"underlyingQueue", "T@,&"},
         {"progress", "T@\"NSProgress\",R,&"})),
    (.methods = OBJCRT_METHODS(
         METHOD("mainQueue", "@@:", queue_main),
         METHOD("currentQueue", "@@:", queue_current),
         METHOD("keyPathsForValuesAffectingIsSuspended", "@@:", affecting_is_suspended)),
     .properties = OBJCRT_PROPERTIES(
         {"mainQueue", "T@\"NSOperationQueue\",R,&"},
         {"currentQueue", "T@\"NSOperationQueue\",R,&"})));
