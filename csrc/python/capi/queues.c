/* queues.c: dispatch, for pyobjrt.foundation.dispatch. */
#include "python/capi/capi.h"
#include "python/convert/block.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"

#include <dispatch/dispatch.h>

/* The block is the last argument. */
static int make_block(struct call *call, const char *types)
{
    size_t last = call->count - 1;
    PyObject *block = block_from_python(call->args[last], types);
    if (block == NULL || keep_add(&call->keep, KEPT_PYTHON, block) < 0)
        return -1;
    return object_from_python(block, &call->argv[last].object, &call->keep);
}

static int plain_block(struct call *call)
{
    return make_block(call, "v@?");
}

static int indexed_block(struct call *call)
{
    return make_block(call, "v@?Q");
}

#define SUBMIT(name, parameters, doc)                                                              \
    {                                                                                              \
        NATIVE(name), "void(" parameters ", callable block)", (doc), plain_block,                  \
            .runs_code = true                                                                      \
    }

const struct entry queue_entries[] = {
    {NATIVE(dispatch_get_main_queue), "id()", "The queue that the main thread's run loop serves."},
    {NATIVE(dispatch_get_global_queue), "id(long= identifier, word= flags)",
     "The concurrent queue for a priority, or None if there is no such priority."},
    {NATIVE(dispatch_queue_create), "owned(text?= label, word?= attributes)",
     "A new queue: serial, unless given DISPATCH_QUEUE_CONCURRENT."},
    {NATIVE(dispatch_queue_create_with_target),
     "owned(text? label, word? attributes, object? target)",
     "A new queue whose work is done on another."},
    {NATIVE(dispatch_queue_attr_make_initially_inactive), "word(word? attributes)",
     "The attributes of a queue that starts nothing until dispatch_activate."},
    {NATIVE(dispatch_queue_attr_make_with_qos_class),
     "word(word? attributes, unsigned qos_class, int relative_priority)",
     "The attributes of a queue with a quality of service."},
    {NATIVE(dispatch_set_target_queue), "void(object object, object? queue)",
     "Says on which queue the work of a queue or source is done.", .runs_code = true},
    {NATIVE(dispatch_assert_queue), "void(object queue)",
     "Raises RuntimeFault unless the caller is on the queue."},
    {NATIVE(dispatch_assert_queue_barrier), "void(object queue)",
     "Raises RuntimeFault unless the caller is alone on the queue."},
    {NATIVE(dispatch_assert_queue_not), "void(object queue)",
     "Raises RuntimeFault if the caller is on the queue."},
    {NATIVE(dispatch_queue_get_label), "text(object?= queue)",
     "The label of a queue, or of the current one."},
    {NATIVE(dispatch_activate), "void(object object)", "Lets an inactive queue or source start."},
    {NATIVE(dispatch_suspend), "void(object object)",
     "Stops a queue or source from starting more work."},
    {NATIVE(dispatch_resume), "void(object object)",
     "Undoes one dispatch_suspend, or else activates."},
    {NATIVE(dispatch_time), "word(word when, long delta)", "A time plus some nanoseconds."},

    SUBMIT(dispatch_async, "object queue", "Runs a block on a queue, later."),
    SUBMIT(dispatch_sync, "object queue",
           "Runs a block on a queue, and waits. Raises RuntimeFault if that would deadlock."),
    SUBMIT(dispatch_barrier_async, "object queue", "Runs a block on a queue, later and alone."),
    SUBMIT(dispatch_barrier_sync, "object queue", "Runs a block on a queue alone, and waits."),
    SUBMIT(dispatch_after, "word when, object queue", "Puts a block on a queue at a time."),
    SUBMIT(dispatch_group_async, "object group, object queue",
           "Runs a block on a queue, as a member of a group."),
    SUBMIT(dispatch_group_notify, "object group, object queue",
           "Puts a block on a queue once the group is empty."),
    {ADAPTED(dispatch_apply_, dispatch_apply),
     "void(word iterations, object? queue, callable block)",
     "Calls block(index) for each index, on several threads if the queue allows, and waits.",
     indexed_block, .runs_code = true},
    {ADAPTED(dispatch_once_, dispatch_once), "void(address predicate, callable block)",
     "Runs a block unless it has already run for the predicate.", plain_block, .runs_code = true},

    {NATIVE(dispatch_group_create), "owned()", "A new, empty group."},
    {NATIVE(dispatch_group_enter), "void(object group)", "Adds a member to a group."},
    {NATIVE(dispatch_group_leave), "void(object group)", "Undoes one dispatch_group_enter."},
    {NATIVE(dispatch_group_wait), "long(object group, word timeout)",
     "Waits until a group is empty. Gives 0, or 1 if the time came first."},
    {NATIVE(dispatch_semaphore_create), "owned(long value)",
     "A new semaphore; None if the value is negative."},
    {NATIVE(dispatch_semaphore_wait), "long(object semaphore, word timeout)",
     "Takes a permit, waiting if need be. Gives 0, or 1 if the time came first."},
    {NATIVE(dispatch_semaphore_signal), "long(object semaphore)",
     "Adds a permit. Gives 1 if a thread was waiting."},

    {NATIVE(dispatch_block_create), "owned(word flags, callable block)",
     "A block that can be cancelled and waited for; None if a flag is unknown.", plain_block},
    {NATIVE(dispatch_block_cancel), "void(object block)",
     "Makes such a block do nothing from now on."},
    {NATIVE(dispatch_block_testcancel), "long(object block)", "Gives 1 if the block is cancelled."},
    {NATIVE(dispatch_block_wait), "long(object block, word timeout)",
     "Waits for the end of the block's first run. Gives 0, or 1 if the time came first."},
    SUBMIT(dispatch_block_notify, "object awaited, object queue",
           "Puts a block on a queue at the end of another's first run."),

    {NATIVE(dispatch_source_create), "owned(word type, word handle, word mask, object? queue)",
     "A new, inactive source; None if the type, handle and mask do not go together."},
    SUBMIT(dispatch_source_set_event_handler, "object source",
           "Sets the block that handles events."),
    SUBMIT(dispatch_source_set_cancel_handler, "object source",
           "Sets the block that follows cancellation."),
    SUBMIT(dispatch_source_set_registration_handler, "object source",
           "Sets the block that follows activation."),
    {NATIVE(dispatch_source_set_timer),
     "void(object source, word start, word interval, word= leeway)",
     "Sets when a timer first fires, and the nanoseconds between its beats."},
    {NATIVE(dispatch_source_merge_data), "void(object source, word value)",
     "Merges a value into the next event."},
    {NATIVE(dispatch_source_get_data), "word(object source)",
     "The value of the current event, or a timer's beats since the last."},
    {NATIVE(dispatch_source_cancel), "void(object source)", "Ends a source's events."},
    {NATIVE(dispatch_source_testcancel), "long(object source)",
     "Gives 1 if the source is cancelled."},
    {NULL},
};
