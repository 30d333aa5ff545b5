/* thread.c: NSThread.
 *
 * Any thread gets an object when it first asks, and holds a reference to it until it ends. */
#include "thread.h"

#include "holdings.h"
#include "notifications/notification.h"
#include "pending_work.h"
#include "run_loops/run_loop.h"
#include "unregistered.h"

#include <objc/objc-exception.h>
#include <objcrt/scheduling.h>
#include <pthread.h>

OBJCRT_DECLARE_CLASS(_NSThreadExit);

OBJCRT_DEFINE_STRING(NSWillBecomeMultiThreadedNotification,
                     "NSWillBecomeMultiThreadedNotification");
OBJCRT_DEFINE_STRING(NSDidBecomeSingleThreadedNotification,
                     "NSDidBecomeSingleThreadedNotification");
OBJCRT_DEFINE_STRING(NSThreadWillExitNotification, "NSThreadWillExitNotification");

static const double USUAL_PRIORITY = 0.5;

typedef enum { THREAD_NEW, THREAD_EXECUTING, THREAD_FINISHED } thread_state;

struct thread {
    Class isa;
    struct action action; /* changed only while the thread is new, or by the thread itself */
    id name;
    id dictionary, run_loop, notification_queue; /* made on demand, atomically */
    size_t stack_size;
    /* Under run_loop_lock: */
    thread_state state;
    uint32_t generation, number;
    double priority;
    bool has_priority;
    NSQualityOfService quality; /* zero for the default */
    bool is_cancelled;
};

static _Thread_local id current_thread;
static _Thread_local bool can_exit; /* the thread is inside the -main that -start led to */
static bool is_multithreaded;
static id main_thread;
static pthread_key_t exit_key;

/* Fills an empty slot, unless another thread has; it uses up the reference. */
static id install(id *slot, id object)
{
    id existing = __sync_val_compare_and_swap(slot, nil, object);
    if (existing == nil)
        return object;
    objc_release(object);
    return existing;
}

static id peek(id *slot)
{
    return __atomic_load_n(slot, __ATOMIC_ACQUIRE);
}

static void set_state_locked(struct thread *thread, thread_state state)
{
    static uint32_t numbered = 1; /* the main thread is number 1 */
    thread->state = state;
    thread->generation = fork_generation;
    if (thread->number == 0)
        thread->number = ++numbered;
}

/* Of the threads from before a fork, only the one that is now the main thread lives on. */
static thread_state state_locked(struct thread *thread)
{
    bool is_lost = thread->generation != fork_generation && (id)thread != peek(&main_thread);
    return thread->state == THREAD_EXECUTING && is_lost ? THREAD_FINISHED : thread->state;
}

static thread_state state_of(struct thread *thread)
{
    GUARD(&run_loop_lock);
    return state_locked(thread);
}

static void release_belongings(void *context)
{
    struct thread *thread = context;
    run_loop_close(thread_run_loop((id)thread));
    action_release(&thread->action);
}

static void announce_exit(void *thread)
{
    SEND(void, default_notification_center(),
         "postNotificationName:object:", NSThreadWillExitNotification, (id)thread);
}

static void finish_thread(void *context)
{
    struct thread *thread = context;
    call_detached(announce_exit, thread);
    call_detached(release_belongings, thread);
    {
        GUARD(&run_loop_lock);
        set_state_locked(thread, THREAD_FINISHED);
    }
    current_thread = nil;
    call_detached(dispatch_release, thread);
}

static void become_main_in_child(void)
{
    main_thread = current_thread;
}

__attribute__((constructor)) static void prepare_threads(void)
{
    pthread_key_create(&exit_key, finish_thread);
    pthread_atfork(NULL, NULL, become_main_in_child);
}

static id create_for_running_thread(uint32_t number)
{
    struct thread *thread = (struct thread *)create_unregistered(OBJCRT_CLASS(NSThread));
    thread->number = number;
    GUARD(&run_loop_lock);
    set_state_locked(thread, THREAD_EXECUTING);
    return (id)thread;
}

id thread_main(void)
{
    id thread = peek(&main_thread);
    return thread != nil ? thread : install(&main_thread, create_for_running_thread(1));
}

static void make_current(id owned)
{
    current_thread = owned;
    pthread_setspecific(exit_key, owned);
}

id thread_current(void)
{
    if (current_thread == nil)
        make_current(pthread_main_np() ? objc_retain(thread_main()) : create_for_running_thread(0));
    return current_thread;
}

CFRunLoopRef thread_run_loop(id object)
{
    struct thread *thread = (struct thread *)object;
    id loop = peek(&thread->run_loop);
    if (loop == nil)
        loop = install(&thread->run_loop, create_unregistered(OBJCRT_CLASS(NSRunLoop)));
    if (object != current_thread && state_of(thread) == THREAD_FINISHED)
        run_loop_close((CFRunLoopRef)loop);
    return (CFRunLoopRef)loop;
}

id thread_notification_queue(id object)
{
    struct thread *thread = (struct thread *)object;
    id queue = peek(&thread->notification_queue);
    if (queue != nil)
        return queue;
    return install(&thread->notification_queue,
                   create_unregistered(OBJCRT_CLASS(NSNotificationQueue)));
}

/* Starting and ending. */

static void send_main(void *thread)
{
    SEND(void, thread, "main");
}

static void send_main_until_exit(void *thread)
{
    objcrt_caught caught = {0};
    can_exit = true;
    objcrt_try(send_main, thread, &caught);
    can_exit = false;
    if (caught.object != (id)OBJCRT_CLASS(_NSThreadExit))
        rethrow_caught(&caught);
}

static void *run_thread(void *thread)
{
    make_current(thread);
    call_detached(send_main_until_exit, thread);
    pending_work_end();
    return NULL;
}

/* pthread_exit would tear through frames that cannot be left in that way, such as a host's. */
static void thread_exit(Class cls, SEL cmd)
{
    if (!can_exit)
        raise_in((id)cls, cmd, NSInternalInconsistencyException,
                 "only a thread that an NSThread started can exit");
    objc_exception_throw(SEND(id, OBJCRT_CLASS(_NSThreadExit), "self"));
}

static BOOL threads_were_started(Class cls, SEL cmd)
{
    return __atomic_load_n(&is_multithreaded, __ATOMIC_RELAXED);
}

static void thread_start(struct thread *self, SEL cmd)
{
    if (!__atomic_exchange_n(&is_multithreaded, true, __ATOMIC_RELAXED))
        SEND(void, default_notification_center(),
             "postNotificationName:object:", NSWillBecomeMultiThreadedNotification, (id)nil);
    bool is_new, is_cancelled;
    {
        GUARD(&run_loop_lock);
        is_new = self->state == THREAD_NEW;
        is_cancelled = self->is_cancelled;
        if (is_new)
            set_state_locked(self, is_cancelled ? THREAD_FINISHED : THREAD_EXECUTING);
    }
    if (!is_new)
        objcrt_raise(NSInvalidArgumentException,
                     "*** -[NSThread start]: attempt to start the thread again");
    if (is_cancelled) {
        release_belongings(self);
        return;
    }
    pending_work_begin();
    int error = start_thread(run_thread, objc_retain((id)self), self->stack_size);
    if (error == 0)
        return;
    pending_work_end();
    {
        GUARD(&run_loop_lock);
        self->state = THREAD_NEW;
    }
    objc_release((id)self);
    objcrt_raise(NSInternalInconsistencyException, "*** -[NSThread start]: %s", strerror(error));
}

static void thread_run_action(struct thread *self, SEL cmd)
{
    if ((id)self != current_thread && state_of(self) != THREAD_NEW)
        objcrt_raise(NSInvalidArgumentException,
                     "*** -[NSThread main]: the thread has been started, and sends this itself");
    /* The action may start this very thread, which releases the action when it ends. */
    OBJCRT_CLEANUP(action_release) struct action action = action_copy(&self->action);
    action_call(&action, action.argument);
}

static id init_with_action(id owned, struct action action)
{
    struct thread *self = (struct thread *)owned;
    if (self->action.target == nil && state_of(self) == THREAD_NEW)
        self->action = action;
    else
        action_release(&action);
    return objc_retain(owned);
}

static id thread_init_with_target(id self, SEL cmd, id target, SEL selector, id argument)
{
    OBJCRT_OWNED id owned = self;
    return init_with_action(owned, action_with_selector(target, selector, argument));
}

static id thread_init_with_block(id self, SEL cmd, void *block)
{
    OBJCRT_OWNED id owned = self;
    return init_with_action(owned, action_with_block(block));
}

static void detach(struct action action)
{
    OBJCRT_OWNED id thread = instance_new(OBJCRT_CLASS(NSThread), 0);
    ((struct thread *)thread)->action = action;
    SEND(void, thread, "start");
}

void thread_detach(id target, SEL selector, id argument)
{
    detach(action_with_selector(target, selector, argument));
}

static void thread_detach_selector(Class cls, SEL cmd, SEL selector, id target, id argument)
{
    thread_detach(target, selector, argument);
}

static void thread_detach_block(Class cls, SEL cmd, void *block)
{
    detach(action_with_block(block));
}

/* State. */

static BOOL thread_is_executing(struct thread *self, SEL cmd)
{
    return state_of(self) == THREAD_EXECUTING;
}

static BOOL thread_is_finished(struct thread *self, SEL cmd)
{
    return state_of(self) == THREAD_FINISHED;
}

static BOOL thread_is_cancelled(struct thread *self, SEL cmd)
{
    GUARD(&run_loop_lock);
    return self->is_cancelled;
}

static void thread_cancel(struct thread *self, SEL cmd)
{
    GUARD(&run_loop_lock);
    self->is_cancelled = true;
}

static BOOL thread_is_main(id self, SEL cmd)
{
    return self == peek(&main_thread);
}

static BOOL current_is_main(Class cls, SEL cmd)
{
    return pthread_main_np() != 0;
}

static id thread_name(id self, SEL cmd)
{
    id name = objc_getProperty(self, cmd, offsetof(struct thread, name), YES);
    return name == nil && thread_is_main(self, cmd) ? OBJCRT_STRING("main") : name;
}

id objcrt_current_thread_name(void)
{
    return current_thread ? peek(&((struct thread *)current_thread)->name) : nil;
}

static void thread_set_name(id self, SEL cmd, id name)
{
    objc_setProperty_atomic_copy(self, cmd, name, offsetof(struct thread, name));
}

static NSUInteger thread_stack_size(struct thread *self, SEL cmd)
{
    return self->stack_size;
}

static void thread_set_stack_size(struct thread *self, SEL cmd, NSUInteger size)
{
    /* Apple's default. A host's interpreter needs about that much merely to report an overflow. */
    const size_t smallest = (size_t)512 * 1024;
    self->stack_size = size != 0 && size < smallest ? smallest : size;
}

static double thread_priority(struct thread *self, SEL cmd)
{
    GUARD(&run_loop_lock);
    return self->has_priority ? self->priority : USUAL_PRIORITY;
}

static void thread_set_priority(struct thread *self, SEL cmd, double priority)
{
    GUARD(&run_loop_lock);
    self->priority = priority > 0 ? MIN(priority, 1.0) : 0;
    self->has_priority = true;
}

static NSQualityOfService thread_quality(struct thread *self, SEL cmd)
{
    GUARD(&run_loop_lock);
    if (self->quality != 0)
        return self->quality;
    return thread_is_main((id)self, cmd) ? NSQualityOfServiceUserInteractive
                                         : NSQualityOfServiceDefault;
}

static void thread_set_quality(struct thread *self, SEL cmd, NSQualityOfService quality)
{
    GUARD(&run_loop_lock);
    if (self->state == THREAD_NEW)
        self->quality = quality;
}

static id thread_dictionary(struct thread *self, SEL cmd)
{
    id dictionary = peek(&self->dictionary);
    if (dictionary != nil)
        return dictionary;
    return install(&self->dictionary, objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary)));
}

static id thread_description(struct thread *self, SEL cmd)
{
    uint32_t number;
    {
        GUARD(&run_loop_lock);
        number = self->number;
    }
    return objc_autorelease(objcrt_string_new_format("<%s: %p>{number = %u, name = %@}",
                                                     object_getClassName((id)self), self, number,
                                                     thread_name((id)self, cmd)));
}

bool thread_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSThread)))
        return false;
    struct thread *thread = (struct thread *)object;
    visit_one(peek(&thread->name), "name", visit, context);
    visit_one(peek(&thread->dictionary), "threadDictionary", visit, context);
    GUARD(&run_loop_lock);
    if (thread->state == THREAD_NEW) {
        visit_one(thread->action.target, "target", visit, context);
        visit_one(thread->action.argument, "argument", visit, context);
    }
    return true;
}

static void thread_dealloc(struct thread *self, SEL cmd)
{
    action_release(&self->action);
    objc_release(self->run_loop);
    objc_release(self->notification_queue);
    objc_release(self->dictionary);
    objc_release(self->name);
    instance_finish((id)self);
}

/* The current thread. */

static double current_priority(Class cls, SEL cmd)
{
    return thread_priority((struct thread *)thread_current(), cmd);
}

static BOOL set_current_priority(Class cls, SEL cmd, double priority)
{
    thread_set_priority((struct thread *)thread_current(), cmd, priority);
    return YES;
}

static void sleep_until(dispatch_time_t deadline)
{
    static const uint32_t unchanging;
    while (wait_until((objcrt_wait){.what = "sleep", .word = &unchanging, .may_throw = true},
                      deadline))
        continue;
}

static void thread_sleep_for(Class cls, SEL cmd, double seconds)
{
    sleep_until(time_after(seconds));
}

static void thread_sleep_until_date(Class cls, SEL cmd, id date)
{
    sleep_until(time_of_date(date));
}

OBJCRT_DEFINE_CLASS(NSThread, NSObject, sizeof(struct thread),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithTarget:selector:object:", "@@:@:@", thread_init_with_target),
         METHOD("initWithBlock:", "@@:@?<v@?>", thread_init_with_block),
         METHOD("start", "v@:", thread_start),
         METHOD("main", "v@:", thread_run_action),
         METHOD("cancel", "v@:", thread_cancel),
         METHOD("isCancelled", "c@:", thread_is_cancelled),
         METHOD("isExecuting", "c@:", thread_is_executing),
         METHOD("isFinished", "c@:", thread_is_finished),
         METHOD("isMainThread", "c@:", thread_is_main, .leaf = true),
         METHOD("name", "@@:", thread_name),
         METHOD("setName:", "v@:@", thread_set_name),
         METHOD("stackSize", "Q@:", thread_stack_size, .leaf = true),
         METHOD("setStackSize:", "v@:Q", thread_set_stack_size, .leaf = true),
         METHOD("threadPriority", "d@:", thread_priority),
         METHOD("setThreadPriority:", "v@:d", thread_set_priority),
         METHOD("qualityOfService", "q@:", thread_quality),
         METHOD("setQualityOfService:", "v@:q", thread_set_quality),
         METHOD("threadDictionary", "@@:", thread_dictionary),
         METHOD("description", "@@:", thread_description),
         METHOD("dealloc", "v@:", thread_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"cancelled", "Tc,R,GisCancelled"},
         {"executing", "Tc,R,GisExecuting"},
         {"finished", "Tc,R,GisFinished"},
         {"isMainThread", "Tc,R"},
         {"name", "T@\"NSString\",C"},
         {"stackSize", "TQ"},
         {"threadPriority", "Td"},
         {"qualityOfService", "Tq"},
         {"threadDictionary", "T@\"NSMutableDictionary\",R,&"})),
    (.methods = OBJCRT_METHODS(
         METHOD("currentThread", "@@:", thread_current),
         METHOD("mainThread", "@@:", thread_main),
         METHOD("isMainThread", "c@:", current_is_main, .leaf = true),
         METHOD("isMultiThreaded", "c@:", threads_were_started, .leaf = true),
         METHOD("threadPriority", "d@:", current_priority),
         METHOD("setThreadPriority:", "c@:d", set_current_priority),
         METHOD("exit", "v@:", thread_exit),
         METHOD("sleepForTimeInterval:", "v@:d", thread_sleep_for),
         METHOD("sleepUntilDate:", "v@:@", thread_sleep_until_date),
         METHOD("detachNewThreadWithBlock:", "v@:@?<v@?>", thread_detach_block),
         METHOD("detachNewThreadSelector:toTarget:withObject:", "v@::@@", thread_detach_selector)),
     .properties = OBJCRT_PROPERTIES(
         {"currentThread", "T@\"NSThread\",R,&"},
         {"mainThread", "T@\"NSThread\",R,&"},
         {"isMainThread", "Tc,R"})));

/* +exit throws this class, which no handler of NSException catches. */
OBJCRT_DEFINE_CLASS(_NSThreadExit, NSObject, sizeof(Class), (), ());
