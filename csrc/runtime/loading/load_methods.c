#include "runtime/loading/load_methods.h"

#include "runtime/classes/members.h"
#include "runtime/debug/options.h"

struct load_call {
    Class cls;
    const char *category;
    IMP imp;
};

struct load_queue {
    VECTOR(struct load_call) calls;
    size_t next;
};

objcrt_lock load_lock = OBJCRT_LOCK_INIT(LOAD);

static struct load_queue class_queue, category_queue;
static uint32_t calling_thread;

static void schedule(struct load_queue *queue, Class cls, const char *category,
                     struct objcrt_list *class_methods)
{
    method_list_prepare(class_methods, cls->isa);
    Method method = method_list_search(class_methods, OBJCRT_SEL("load"));
    if (method)
        vector_push(&queue->calls, (struct load_call){cls, category, method->imp});
}

void load_schedule_class_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    if (cls == Nil || class_has_flag(cls, OBJCRT_RW_LOADED))
        return;
    load_schedule_class_locked(cls->superclass);
    class_change_flags_locked(cls, 0, OBJCRT_RW_LOADED);
    schedule(&class_queue, cls, NULL, class_ro(cls->isa)->methods);
}

void load_schedule_category_locked(const struct objc_category *category, Class cls)
{
    lock_assert_held(&runtime_lock);
    schedule(&category_queue, cls, category->name, category->class_methods);
}

static bool take_next(struct load_queue *queue, struct load_call *call)
{
    if (queue->next == queue->calls.count)
        return false;
    *call = queue->calls.items[queue->next++];
    return true;
}

/* If a +load throws, the rest are given up with it. */
static void end_calls(void **pool)
{
    vector_clear(&class_queue.calls);
    vector_clear(&category_queue.calls);
    class_queue.next = category_queue.next = 0;
    calling_thread = 0;
    objc_autoreleasePoolPop(*pool);
}

void load_call_scheduled_locked(void)
{
    lock_assert_held(&load_lock);
    if (calling_thread == thread_number() ||
        class_queue.calls.count + category_queue.calls.count == 0)
        return;
    calling_thread = thread_number();
    void *pool OBJCRT_CLEANUP(end_calls) = objc_autoreleasePoolPush();
    struct load_call call;
    while (take_next(&class_queue, &call) || take_next(&category_queue, &call)) {
        if (call.category)
            LOG_IF(PRINT_LOAD_METHODS, "LOAD: +[%s(%s) load]", class_name(call.cls), call.category);
        else
            LOG_IF(PRINT_LOAD_METHODS, "LOAD: +[%s load]", class_name(call.cls));
        OBJCRT_PROBE(LOAD, NULL, call.cls, OBJCRT_SEL("load"), sel_registerName(call.category));
        OBJCRT_CAST(void (*)(Class, SEL), call.imp)(call.cls, OBJCRT_SEL("load"));
    }
}
