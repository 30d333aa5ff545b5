/* notification_queue.c: NSNotificationQueue.
 *
 * A queued notification is a timer on the run loop of the thread that queued it, with the queue as
 * its target and the hash of its name as its key. */
#include "notification.h"

#include "foundation/concurrency/run_loops/run_loop.h"
#include "foundation/concurrency/thread.h"
#include "foundation/support/fields.h"

enum { POST_WHEN_IDLE = 1, POST_SOON, POST_NOW }; /* NSPostingStyle */
enum { ON_NAME = 1, ON_SENDER = 2 };              /* NSNotificationCoalescing */

struct notification_queue {
    Class isa;
    id center; /* nil for the default one; set once, atomically */
};

DEFINE_FIELDS(notification_queue, NSNotificationQueue, FIELD(notification_queue, center))

static id queue_init(struct notification_queue *self, SEL cmd, id center)
{
    if (!__sync_bool_compare_and_swap(&self->center, nil, objc_retain(center)))
        objc_release(center);
    return (id)self;
}

static id queue_default(Class cls, SEL cmd)
{
    return thread_notification_queue(thread_current());
}

static void queue_post(struct notification_queue *self, SEL cmd, id notification)
{
    id center = __atomic_load_n(&self->center, __ATOMIC_ACQUIRE);
    SEND(void, center != nil ? center : default_notification_center(),
         "postNotification:", notification);
}

static uint64_t key_of(id notification)
{
    return objcrt_hash(SEND(id, notification, "name"));
}

static bool is_alike(id first, id second, NSUInteger mask)
{
    return (!(mask & ON_NAME) || objcrt_equal(SEND(id, first, "name"), SEND(id, second, "name"))) &&
           (!(mask & ON_SENDER) || SEND(id, first, "object") == SEND(id, second, "object"));
}

/* Removes what is like the notification, except what will be posted as soon as `style` asks.
 * Returns whether there is any of that. */
static bool coalesce(id queue, id notification, NSUInteger mask, NSUInteger style)
{
    if (!(mask & (ON_NAME | ON_SENDER)))
        return false;
    CFRunLoopRef loop = CFRunLoopGetCurrent();
    OBJCRT_ITEMS(timers, mask & ON_NAME ? run_loop_find_by_key(loop, TIMER_NOTIFICATION, queue,
                                                               key_of(notification))
                                        : run_loop_find(loop, TIMER_NOTIFICATION, queue));
    bool is_covered = false;
    for (size_t i = 0; i < timers.count; i++) {
        struct timer *timer = (struct timer *)timers.at[i];
        OBJCRT_CLEANUP(action_release) struct action queued = timer_copy_action(timer);
        /* Only this thread fires the timer or changes its phase. */
        if (timer->has_fired || queued.argument == nil ||
            !is_alike(queued.argument, notification, mask))
            continue;
        if (style == POST_WHEN_IDLE || (style == POST_SOON && timer->phase != PHASE_IDLE))
            is_covered = true;
        else
            timer_invalidate(timer);
    }
    return is_covered;
}

static void queue_enqueue_in_modes(id self, SEL cmd, id notification, NSUInteger style,
                                   NSUInteger mask, id names)
{
    expect_instance(notification, OBJCRT_CLASS(NSNotification), sel_getName(cmd));
    if (style < POST_WHEN_IDLE || style > POST_NOW)
        raise_in(self, cmd, NSInvalidArgumentException, "%lu is not a posting style", style);
    mode_set modes = names != nil ? modes_named(names) : DEFAULT_MODE;
    if (coalesce(self, notification, mask, style))
        return;
    if (style == POST_NOW) {
        queue_post((struct notification_queue *)self, cmd, notification);
        return;
    }
    uint64_t key = key_of(notification);
    OBJCRT_OWNED id timer = (id)timer_new(
        TIMER_NOTIFICATION, style == POST_SOON ? PHASE_PERFORMS : PHASE_IDLE,
        action_with_selector(self, OBJCRT_SEL("_postQueuedNotification:"), notification), 0);
    ((struct timer *)timer)->key = key;
    run_loop_add(CFRunLoopGetCurrent(), (struct timer *)timer, modes);
}

static void queue_enqueue(id self, SEL cmd, id notification, NSUInteger style)
{
    SEND(void, self, "enqueueNotification:postingStyle:coalesceMask:forModes:", notification, style,
         (NSUInteger)(ON_NAME | ON_SENDER), (id)nil);
}

static void queue_dequeue(id self, SEL cmd, id notification, NSUInteger mask)
{
    coalesce(self, expect_instance(notification, OBJCRT_CLASS(NSNotification), sel_getName(cmd)),
             mask, POST_NOW);
}

OBJCRT_DEFINE_CLASS(NSNotificationQueue, NSObject, sizeof(struct notification_queue),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithNotificationCenter:", "@@:@", queue_init),
         METHOD("enqueueNotification:postingStyle:", "v@:@Q", queue_enqueue),
         METHOD("enqueueNotification:postingStyle:coalesceMask:forModes:", "v@:@QQ@", queue_enqueue_in_modes),
         METHOD("dequeueNotificationsMatching:coalesceMask:", "v@:@Q", queue_dequeue),
         METHOD("_postQueuedNotification:", "v@:@", queue_post),
         METHOD("dealloc", "v@:", notification_queue_dealloc))),
    (.methods = OBJCRT_METHODS(
         METHOD("defaultQueue", "@@:", queue_default)),
     .properties = OBJCRT_PROPERTIES({"defaultQueue", "T@\"NSNotificationQueue\",R,&"})));
