/* current_queue.c: which queues a thread is on, and the calls that ask. */
#include "queue.h"

#include <objcrt/scheduling.h>

_Thread_local const struct queue_frame *current_frame __attribute__((tls_model("initial-exec")));

dispatch_queue_t dispatch_get_current_queue(void)
{
    if (current_frame != NULL)
        return current_frame->queue;
    return pthread_main_np() ? &main_queue : default_queue();
}

bool queue_is_current(dispatch_queue_t queue)
{
    const struct queue_frame *frame = current_frame;
    while (frame != NULL && frame->queue != queue)
        frame = frame->outer;
    return frame != NULL;
}

const void *objcrt_current_queues(void)
{
    return current_frame;
}

bool objcrt_queues_keep_out(const void *queues, const void *queue)
{
    const struct queue_frame *frame = queues;
    while (frame != NULL && frame->queue != queue)
        frame = frame->outer;
    return frame != NULL && !frame->queue->is_concurrent && !frame->queue->is_global;
}

void *dispatch_get_specific(const void *key)
{
    void *context = NULL;
    for (dispatch_queue_t queue = dispatch_get_current_queue(); queue != NULL && context == NULL;
         queue = queue->object.target)
        context = dispatch_queue_get_specific(queue, key);
    return context;
}

qos_class_t qos_class_main(void)
{
    return main_queue.qos_class;
}

qos_class_t qos_class_self(void)
{
    dispatch_queue_t queue = dispatch_get_current_queue();
    while (queue->qos_class == QOS_CLASS_UNSPECIFIED)
        queue = target_of(&queue->object);
    return queue->qos_class;
}

/* Assertions. */

/* A global queue is the one target that may have no frame of its own. */
static bool is_on(dispatch_queue_t queue)
{
    for (const struct queue_frame *frame = current_frame; frame != NULL; frame = frame->outer)
        if (frame->queue == queue ||
            (!queue_is_permanent(frame->queue) && target_of(&frame->queue->object) == queue))
            return true;
    return queue == &main_queue && pthread_main_np();
}

static void expect(bool holds, const char *expectation, dispatch_queue_t queue)
{
    if (!holds)
        objcrt_complain(OBJCRT_FAULT_MISUSE, queue, NULL,
                        "Assertion failed: Block was %s on queue [%s]", expectation,
                        dispatch_queue_get_label(queue));
}

void dispatch_assert_queue(dispatch_queue_t queue)
{
    expect(is_on(expect_queue(queue, __func__)), "expected to execute", queue);
}

void dispatch_assert_queue_not(dispatch_queue_t queue)
{
    expect(!is_on(expect_queue(queue, __func__)), "not expected to execute", queue);
}

void dispatch_assert_queue_barrier(dispatch_queue_t queue)
{
    expect(is_on(expect_queue(queue, __func__)) &&
               (!queue->is_concurrent ||
                __atomic_load_n(&queue->state, __ATOMIC_RELAXED) & BARRIER_RUNS),
           "expected to act as a barrier", queue);
}
