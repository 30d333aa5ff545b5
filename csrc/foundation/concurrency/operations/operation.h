/* operation.h: operations, and the queues that start them.
 *
 * A subclass may keep its own state, so an operation is always asked whether it is ready or
 * finished, with no lock held. It is asked again whenever the answer may have changed: the base
 * class says when, and a subclass that overrides either getter is observed by KVO.
 *
 * operations_lock guards all the changing state of both classes. Work may be dispatched under it,
 * but no message is sent and nothing is released. */
#ifndef FOUNDATION_OPERATION_H
#define FOUNDATION_OPERATION_H

#include "foundation/concurrency/callout.h"
#include "foundation/concurrency/condition.h"
#include "foundation/concurrency/deadline_heap.h"
#include "foundation/concurrency/holdings.h"
#include "foundation/support/chained_table.h"
#include "key_change.h"

OBJCRT_DECLARE_CLASS(NSOperation);
OBJCRT_DECLARE_CLASS(NSBlockOperation);
OBJCRT_DECLARE_CLASS(NSOperationQueue);

extern objcrt_lock operations_lock;

/* An operation's place in its queue, which holds a reference to it. */
struct enrolment {
    struct operation_queue *queue; /* null before it is added, and once it has finished */
    struct operation *earlier, *later;
    struct heap_entry entry; /* the deadline ranks its priority, and the arrival is its number */
    uint32_t generation;
    uint32_t askings; /* atomic: how often it has been asked whether it is ready */
    bool was_added, is_ready, is_in_heap, is_launched, is_barrier;
};

typedef enum { OPERATION_NEW, OPERATION_STARTING, OPERATION_EXECUTING, OPERATION_DONE } own_state;

struct operation {
    Class isa;
    id name, completion_block; /* atomic properties */
    struct link *dependencies, *dependents;
    size_t unfinished_dependencies;
    NSInteger priority;
    NSQualityOfService quality; /* zero for the default */
    double thread_priority;
    own_state state; /* what the base class's getters report */
    bool is_cancelled, is_watched;
    /* The first is set when it is seen to be finished, the second once all has followed from that.
     */
    bool has_finished, is_settled;
    struct condition settled;
    struct enrolment enrolment;
};

static inline struct operation *expect_operation(id operation, SEL cmd)
{
    return expect_instance(operation, OBJCRT_CLASS(NSOperation), sel_getName(cmd));
}

/* operation.c */
id operation_init(struct operation *self, SEL cmd);
void operation_finish_dealloc(struct operation *self);
void operation_note_finished(struct operation *operation);
void operation_wait_until_settled(struct operation *operation);

/* dependencies.c */
void operation_release_dependents(struct operation *finished);
void operation_drop_dependencies(struct operation *dying);
void dependencies_visit_locked(struct operation *operation, objcrt_reference_visitor visit,
                               void *context);

/* operation_queue.c. Both do nothing for an operation that is in no queue. */
void operation_reconsider(struct operation *operation);
void operation_leave_queue(struct operation *finished);

/* Whether this thread is running one of the queue's operations, or is the main queue's. */
bool operation_queue_is_current(id queue);

/* block_operation.c, invocation_operation.c. Each does nothing for another kind of operation. */
void blocks_visit_locked(id operation, objcrt_reference_visitor visit, void *context);
void invocation_visit_locked(id operation, objcrt_reference_visitor visit, void *context);

#endif
