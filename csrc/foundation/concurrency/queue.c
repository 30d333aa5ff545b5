/* queue.c: queues as objects, with their labels and specifics. */
#include "queue.h"

OBJCRT_DECLARE_CLASS(OS_dispatch_queue_global);
OBJCRT_DECLARE_CLASS(OS_dispatch_queue_main);

struct specific {
    struct specific *next;
    const void *key;
    void *context;
    dispatch_function_t destructor;
};

struct dispatch_queue_s main_queue = {.isa = OBJCRT_CLASS(OS_dispatch_queue_main),
                                      .label = "com.apple.main-thread"};

#define GLOBAL_QUEUE(name)                                                                         \
    {                                                                                              \
        .isa = OBJCRT_CLASS(OS_dispatch_queue_global), .label = "com.apple.root." name "-qos",     \
        .is_concurrent = true, .is_global = true                                                   \
    }

enum { DEFAULT, BACKGROUND, UTILITY, USER_INITIATED, USER_INTERACTIVE };

static struct dispatch_queue_s global_queues[] = {
    [DEFAULT] = GLOBAL_QUEUE("default"),
    [BACKGROUND] = GLOBAL_QUEUE("background"),
    [UTILITY] = GLOBAL_QUEUE("utility"),
    [USER_INITIATED] = GLOBAL_QUEUE("user-initiated"),
    [USER_INTERACTIVE] = GLOBAL_QUEUE("user-interactive"),
};

dispatch_queue_t dispatch_get_main_queue(void)
{
    return &main_queue;
}

dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags)
{
    if (flags != 0)
        return NULL;
    switch (identifier) {
    case DISPATCH_QUEUE_PRIORITY_DEFAULT:
    case QOS_CLASS_DEFAULT:
        return &global_queues[DEFAULT];
    case DISPATCH_QUEUE_PRIORITY_BACKGROUND:
    case QOS_CLASS_BACKGROUND:
        return &global_queues[BACKGROUND];
    case DISPATCH_QUEUE_PRIORITY_LOW:
    case QOS_CLASS_UTILITY:
        return &global_queues[UTILITY];
    case DISPATCH_QUEUE_PRIORITY_HIGH:
    case QOS_CLASS_USER_INITIATED:
        return &global_queues[USER_INITIATED];
    case QOS_CLASS_USER_INTERACTIVE:
        return &global_queues[USER_INTERACTIVE];
    default:
        return NULL;
    }
}

dispatch_queue_t dispatch_queue_create(const char *label, dispatch_queue_attr_t attributes)
{
    dispatch_queue_t queue = (dispatch_queue_t)instance_new(OBJCRT_CLASS(OS_dispatch_queue), 0);
    queue->label = label != NULL ? strdup(label) : NULL;
    queue->is_concurrent = attributes != DISPATCH_QUEUE_SERIAL;
    return queue;
}

static dispatch_queue_t current_queue(void)
{
    if (current_frame != NULL)
        return current_frame->queue;
    return pthread_main_np() ? &main_queue : &global_queues[DEFAULT];
}

const char *dispatch_queue_get_label(dispatch_queue_t queue)
{
    queue = queue != NULL ? expect_queue(queue, __func__) : current_queue();
    return queue->label != NULL ? queue->label : "";
}

/* Specifics. */

static struct specific **find_specific_locked(dispatch_queue_t queue, const void *key)
{
    struct specific **link = &queue->specifics;
    while (*link != NULL && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

static void destroy_specific(struct specific *specific)
{
    if (specific->destructor != NULL)
        specific->destructor(specific->context);
    free(specific);
}

void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key, void *context,
                                 dispatch_function_t destructor)
{
    expect_queue(queue, __func__);
    struct specific *added = context != NULL ? allocate(1, sizeof(*added)) : NULL;
    struct specific *replaced;
    {
        SCHEDULER_GUARD;
        struct specific **link = find_specific_locked(queue, key);
        replaced = *link;
        if (replaced != NULL)
            *link = replaced->next;
        if (added != NULL) {
            *added = (struct specific){queue->specifics, key, context, destructor};
            queue->specifics = added;
        }
    }
    if (replaced != NULL)
        destroy_specific(replaced);
}

void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key)
{
    expect_queue(queue, __func__);
    SCHEDULER_GUARD;
    const struct specific *specific = *find_specific_locked(queue, key);
    return specific != NULL ? specific->context : NULL;
}

void *dispatch_get_specific(const void *key)
{
    return dispatch_queue_get_specific(current_queue(), key);
}

/* Classes. */

void dispatch_retain(dispatch_object_t object)
{
    objc_retain(object);
}

void dispatch_release(dispatch_object_t object)
{
    objc_release(object);
}

static void queue_dealloc(dispatch_queue_t self, SEL cmd)
{
    for (struct specific *specific; (specific = self->specifics) != NULL;) {
        self->specifics = specific->next;
        destroy_specific(specific);
    }
    free(self->label);
    instance_finish((id)self);
}

static id queue_description(dispatch_queue_t self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format("<%s: %s>", object_getClassName((id)self),
                                                     dispatch_queue_get_label(self)));
}

OBJCRT_DEFINE_CLASS(OS_dispatch_object, NSObject, sizeof(Class), (), ());

OBJCRT_DEFINE_CLASS(OS_dispatch_queue, OS_dispatch_object, sizeof(struct dispatch_queue_s),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", queue_dealloc),
         METHOD("description", "@@:", queue_description))),
    ());

OBJCRT_DEFINE_CLASS(OS_dispatch_queue_global, OS_dispatch_queue, sizeof(struct dispatch_queue_s),
    (.methods = OBJCRT_METHODS(
         IMMORTAL_METHODS)),
    ());
OBJCRT_NONLAZY_CLASS(OS_dispatch_queue_global);

OBJCRT_DEFINE_CLASS(OS_dispatch_queue_main, OS_dispatch_queue, sizeof(struct dispatch_queue_s),
    (.methods = OBJCRT_METHODS(
         IMMORTAL_METHODS)),
    ());
OBJCRT_NONLAZY_CLASS(OS_dispatch_queue_main);
