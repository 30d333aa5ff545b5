#include "runtime/classes/initialize.h"

#include "runtime/classes/members.h"
#include "runtime/debug/options.h"
#include <limits.h>

#define INITIALIZER_DONE UINT32_MAX

struct observer {
    _objc_func_willInitializeClass function;
    void *context;
};

/* All guarded by runtime_lock. */
static VECTOR(struct observer) observers;
static objcrt_table awaited_by_thread; /* a map from thread number to class */

static uint32_t *initializer_of(Class cls)
{
    return &class_rw(cls->isa)->initializer;
}

static void mark_initialized_locked(Class cls)
{
    class_change_flags_locked(cls, RW_AWAITS_SUPERCLASS, 0);
    class_change_flags_locked(cls->isa, OBJCRT_RW_INITIALIZING, OBJCRT_RW_INITIALIZED);
    class_update_traits_locked(cls, OBJCRT_CLASS_INITIALIZED);
    class_update_traits_locked(cls->isa, OBJCRT_CLASS_INITIALIZED);
    store_release(initializer_of(cls), INITIALIZER_DONE);
    if (awaited_by_thread.count)
        objcrt_wake(initializer_of(cls), INT_MAX);
    for (Class sub = class_rw(cls)->objc4.first_subclass; sub;
         sub = class_rw(sub)->objc4.next_sibling)
        if (class_has_flag(sub, RW_AWAITS_SUPERCLASS))
            mark_initialized_locked(sub);
}

static void finish_locked(Class cls)
{
    if (cls->superclass && !class_is_initialized(cls->superclass))
        class_change_flags_locked(cls, 0, RW_AWAITS_SUPERCLASS);
    else
        mark_initialized_locked(cls);
}

static void finish(Class *cls)
{
    objcrt_journal_resume();
    HOLD(&runtime_lock);
    finish_locked(*cls);
}

static struct observer observer_at(size_t index)
{
    HOLD(&runtime_lock);
    return observers.items[index];
}

static void run(Class claimed, size_t observer_count, IMP imp)
{
    /* +initialize will not run again, so what it changes must outlast a rollback. And the class
     * counts as initialized even if it throws. */
    objcrt_journal_pause();
    Class cls OBJCRT_CLEANUP(finish) = claimed;
    for (size_t i = 0; i < observer_count; i++) {
        struct observer observer = observer_at(i);
        observer.function(observer.context, cls);
    }
    LOG_IF(PRINT_INITIALIZE_METHODS, "INITIALIZE: calling +[%s initialize]", class_name(cls));
    OBJCRT_PROBE(INITIALIZE, NULL, cls, OBJCRT_SEL("initialize"), 0);
    if (imp)
        OBJCRT_CAST(void (*)(Class, SEL), imp)(cls, OBJCRT_SEL("initialize"));
}

static const void *thread_key(uint32_t number)
{
    return (const void *)(uintptr_t)number;
}

/* Whether that thread is this one, or is waiting (through others) for this one. Either way this
 * thread goes on as if the class were its own, where objc4 would deadlock in the second case. */
static bool leads_to_this_thread_locked(uint32_t thread)
{
    for (size_t steps = 0; thread != thread_number(); steps++) {
        Class awaited = objcrt_map_get(&awaited_by_thread, thread_key(thread));
        if (awaited == Nil || steps > awaited_by_thread.count)
            return false;
        thread = *initializer_of(awaited);
    }
    return true;
}

static void stop_waiting(const uint32_t *number)
{
    HOLD(&runtime_lock);
    objcrt_map_remove(&awaited_by_thread, thread_key(*number));
}

static void wait_for(Class cls, uint32_t thread)
{
    uint32_t waiter OBJCRT_CLEANUP(stop_waiting) = thread_number();
    objcrt_wait_once(&(objcrt_wait){.what = "+initialize",
                                    .resource = cls,
                                    .word = initializer_of(cls),
                                    .value = thread,
                                    .holder = thread,
                                    .timeout_ns = -1,
                                    .may_throw = true});
}

/* The message tells people to set a breakpoint here. */
EXPORT NOINLINE void objc_initializeAfterForkError(Class cls)
{
    log_line("+[%s initialize] may have been in progress in another thread when fork() was called.",
             class_name(cls));
    objcrt_fail(OBJCRT_FAULT_MISUSE, cls, OBJCRT_SEL("initialize"),
                "+[%s initialize] may have been in progress in another thread when fork() was "
                "called. We cannot safely call it or ignore it in the fork() child process. "
                "Crashing instead. Set a breakpoint on objc_initializeAfterForkError to debug.",
                class_name(cls));
}

void class_initialize_slow(Class either_side)
{
    class_realize(either_side);
    Class cls = class_instance_side(either_side);
    if (cls->superclass)
        class_initialize(cls->superclass);

    while (!class_is_initialized(cls)) {
        lock_acquire(&runtime_lock);
        uint32_t thread = *initializer_of(cls);
        Class owner = Nil;
        Method method = class_find_method_locked(cls->isa, OBJCRT_SEL("initialize"), &owner);
        if (thread == 0) {
            store_relaxed(initializer_of(cls), thread_number());
            class_change_flags_locked(cls->isa, 0, OBJCRT_RW_INITIALIZING);
            size_t observer_count = observers.count;
            IMP imp = method ? method->imp : NULL;
            lock_release(&runtime_lock);
            run(cls, observer_count, imp);
            return;
        }
        bool is_lost = thread != INITIALIZER_DONE && thread_was_lost_in_fork(thread);
        /* A root class's +initialize is taken to be empty, and so safe to cut short. A duplicate
         * shares its metaclass, and so may find the work done. */
        bool is_done =
            thread == INITIALIZER_DONE ||
            (is_lost && (method == NULL || class_instance_side(owner)->superclass == Nil));
        bool may_go_on = is_done || leads_to_this_thread_locked(thread);
        if (is_done && !class_is_initialized(cls))
            finish_locked(cls);
        else if (!may_go_on && !is_lost)
            objcrt_map_set(&awaited_by_thread, thread_key(thread_number()), cls);
        lock_release(&runtime_lock);

        if (may_go_on)
            return;
        if (is_lost)
            objc_initializeAfterForkError(cls);
        wait_for(cls, thread);
    }
}

void initialize_recover_from_fork(void)
{
    objcrt_table_destroy(&awaited_by_thread);
}

void _objc_addWillInitializeClassFunc(_objc_func_willInitializeClass function, void *context)
{
    pointer_vector started OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    lock_acquire(&runtime_lock);
    vector_push(&observers, (struct observer){function, context});
    FOR_EACH_IN_SUBTREE (cls, Nil)
        if (!class_is_meta(cls) && *initializer_of(cls))
            vector_push(&started, cls);
    lock_release(&runtime_lock);
    for (size_t i = 0; i < started.count; i++)
        function(context, started.items[i]);
}
