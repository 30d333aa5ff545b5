/* queue.c: queues as objects, with their attributes, labels and specifics. */
#include "queue.h"

#include "foundation/concurrency/holdings.h"

OBJCRT_DECLARE_CLASS(OS_dispatch_queue_global);
OBJCRT_DECLARE_CLASS(OS_dispatch_queue_main);

/* The permanent queues. */

#define PERMANENT_QUEUE(Class, name, qos)                                                          \
    .object.isa = OBJCRT_CLASS(Class), .lock = OBJCRT_LOCK_INIT(FOUNDATION), .label = (name),      \
    .qos_class = (qos)

#define GLOBAL_QUEUE(name, qos)                                                                    \
    {                                                                                              \
        PERMANENT_QUEUE(OS_dispatch_queue_global, "com.apple.root." name "-qos", qos),             \
            .is_concurrent = true, .is_global = true                                               \
    }

struct dispatch_queue_s main_queue = {
    PERMANENT_QUEUE(OS_dispatch_queue_main, "com.apple.main-thread", QOS_CLASS_USER_INTERACTIVE)};

struct dispatch_queue_s global_queues[GLOBAL_QUEUE_COUNT] = {
    GLOBAL_QUEUE("default", QOS_CLASS_DEFAULT),
    GLOBAL_QUEUE("background", QOS_CLASS_BACKGROUND),
    GLOBAL_QUEUE("utility", QOS_CLASS_UTILITY),
    GLOBAL_QUEUE("user-initiated", QOS_CLASS_USER_INITIATED),
    GLOBAL_QUEUE("user-interactive", QOS_CLASS_USER_INTERACTIVE),
};

static dispatch_queue_t global_queue_for(intptr_t qos_class)
{
    for (size_t i = 0; i < GLOBAL_QUEUE_COUNT; i++)
        if (global_queues[i].qos_class == qos_class)
            return &global_queues[i];
    return NULL;
}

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
        return default_queue();
    case DISPATCH_QUEUE_PRIORITY_BACKGROUND:
        return global_queue_for(QOS_CLASS_BACKGROUND);
    case DISPATCH_QUEUE_PRIORITY_LOW:
        return global_queue_for(QOS_CLASS_UTILITY);
    case DISPATCH_QUEUE_PRIORITY_HIGH:
        return global_queue_for(QOS_CLASS_USER_INITIATED);
    default:
        return global_queue_for(identifier);
    }
}

/* Attributes are bits, and not the address of anything. */

enum { CONCURRENT = 1, INACTIVE = 2, QOS_SHIFT = 8, PRIORITY_SHIFT = 16 };

bool qos_is_valid(qos_class_t qos_class, int relative_priority)
{
    return (qos_class == QOS_CLASS_UNSPECIFIED || global_queue_for(qos_class) != NULL) &&
           relative_priority <= 0 && relative_priority >= QOS_MIN_RELATIVE_PRIORITY;
}

dispatch_queue_attr_t dispatch_queue_attr_make_initially_inactive(dispatch_queue_attr_t attributes)
{
    return (dispatch_queue_attr_t)((uintptr_t)attributes | INACTIVE);
}

dispatch_queue_attr_t
dispatch_queue_attr_make_with_autorelease_frequency(dispatch_queue_attr_t attributes,
                                                    dispatch_autorelease_frequency_t frequency)
{
    return attributes;
}

dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t attributes,
                                                              dispatch_qos_class_t qos_class,
                                                              int relative_priority)
{
    if (!qos_is_valid(qos_class, relative_priority))
        return NULL;
    return (dispatch_queue_attr_t)(((uintptr_t)attributes & (CONCURRENT | INACTIVE)) |
                                   (uintptr_t)qos_class << QOS_SHIFT |
                                   (uintptr_t)-relative_priority << PRIORITY_SHIFT);
}

/* Making queues. */

dispatch_queue_t dispatch_queue_create_with_target(const char *label,
                                                   dispatch_queue_attr_t attributes,
                                                   dispatch_queue_t target)
{
    if (target != NULL)
        expect_queue(target, __func__);
    size_t label_size = label != NULL ? strlen(label) + 1 : 0;
    dispatch_queue_t queue =
        (dispatch_queue_t)instance_new(OBJCRT_CLASS(OS_dispatch_queue), label_size);
    if (label != NULL)
        queue->label = memcpy(queue + 1, label, label_size);

    uintptr_t bits = (uintptr_t)attributes;
    queue->lock = (objcrt_lock)OBJCRT_LOCK_INIT(FOUNDATION);
    queue->is_concurrent = bits & CONCURRENT;
    queue->suspension.is_inactive = bits & INACTIVE;
    queue->state = (uint64_t)fork_generation << 32 | (bits & INACTIVE ? NEEDS_LOCK : 0);
    queue->qos_class = (uint8_t)(bits >> QOS_SHIFT);
    queue->relative_priority = (int8_t)(-(int)(uint8_t)(bits >> PRIORITY_SHIFT));
    if (target != NULL)
        queue->object.target = (dispatch_queue_t)objc_retain((id)target);
    else if (queue->qos_class != QOS_CLASS_UNSPECIFIED)
        queue->object.target = global_queue_for(queue->qos_class);
    return queue;
}

dispatch_queue_t dispatch_queue_create(const char *label, dispatch_queue_attr_t attributes)
{
    return dispatch_queue_create_with_target(label, attributes, NULL);
}

const char *dispatch_queue_get_label(dispatch_queue_t queue)
{
    queue = queue != NULL ? expect_queue(queue, __func__) : dispatch_get_current_queue();
    return queue->label != NULL ? queue->label : "";
}

dispatch_qos_class_t dispatch_queue_get_qos_class(dispatch_queue_t queue, int *relative_priority)
{
    expect_queue(queue, __func__);
    if (relative_priority != NULL)
        *relative_priority = (int)queue->relative_priority;
    return queue->qos_class;
}

/* Specifics. */

struct specific {
    struct specific *next;
    const void *key;
    void *context;
    dispatch_function_t destructor;
};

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
        GUARD(&queue->lock);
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
    GUARD(&queue->lock);
    const struct specific *specific = *find_specific_locked(queue, key);
    return specific != NULL ? specific->context : NULL;
}

/* Classes. */

/* Work that can run is about to let go of what it holds, so only work that cannot is shown. */
bool queue_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(OS_dispatch_queue)))
        return false;
    dispatch_queue_t queue = (dispatch_queue_t)object;
    GUARD(&queue->lock);
    visit_one((id)queue->object.target, "target", visit, context);
    if (is_suspended(&queue->suspension))
        work_list_visit(&queue->waiting, "block", visit, context);
    return true;
}

static void queue_dealloc(dispatch_queue_t self, SEL cmd)
{
    /* Only a suspended queue can die with work on it. */
    while (self->waiting.count != 0 && self->state >> 32 == fork_generation) {
        struct work work;
        work_list_take(&self->waiting, &work);
        work_discard(&work);
    }
    free(self->waiting.first);
    for (struct specific *specific; (specific = self->specifics) != NULL;) {
        self->specifics = specific->next;
        destroy_specific(specific);
    }
    objc_release((id)self->next_target);
    dispatch_object_finish(&self->object);
}

static id queue_description(dispatch_queue_t self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format("<%s: %s>", object_getClassName((id)self),
                                                     dispatch_queue_get_label(self)));
}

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
