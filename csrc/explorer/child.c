/* child.c: one run of the program: the scheduler's client, and the ways in which a run ends. */
#include "explorer/explorer.h"

#include "explorer/collections.h"
#include "explorer/objects.h"
#include "explorer/order.h"
#include "explorer/shadow.h"
#include "explorer/waits.h"
#include "scheduler/policy.h"
#include <CoreFoundation/CoreFoundation.h>
#include <dispatch/dispatch.h>
#include <objc/objc-exception.h>
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <objcrt/instances.h>
#include <objcrt/scheduling.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A program whose main thread has nothing left to do but fire timers ends after this many. */
enum { MOST_IDLE_CLOCK_JUMPS = 1000 };

enum { LONGEST_NAME = 256 };

static const int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGXCPU};

static struct run run;

void (*child_will_deadlock)(void), (*child_will_end)(void);
bool is_unwatched;
static void (*on_unwatched_thread)(void);

void child_end(const char *ending)
{
    scheduler_pauses++;
    if (child_will_end)
        child_will_end();
    shared->ending = run.has_too_many_threads ? "too many threads" : ending;
    _exit(EXIT_SUCCESS);
}

static bool get_name(id name, char *text, size_t size)
{
    UNSCHEDULED;
    return name &&
           CFStringGetCString((CFStringRef)name, text, (CFIndex)size, kCFStringEncodingUTF8);
}

void get_current_queue_label(char *label, size_t size)
{
    const char *own = dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL);
    bool is_global = own && strncmp(own, "com.apple.root", 14) == 0;
    if (!is_global || !get_name(objcrt_operation_queue_name(nil), label, size))
        snprintf(label, size, "%s", own ? own : "");
}

void tell_thread(const struct player *thread)
{
    char label[LONGEST_NAME];
    get_current_queue_label(label, sizeof label);
    tell("%u", thread->index);
    tell("%s", past_of(thread)->depth ? label : past_of(thread)->queue);
}

static void tell_thread_name(void)
{
    char name[LONGEST_NAME];
    if (!get_name(objcrt_current_thread_name(), name, sizeof name))
        return;
    tell("named");
    tell("%s", name);
    tell_end();
}

/* Telling the turns. */

static void tell_turn(struct player *self, const char *how, const char *what, const char *detail)
{
    UNSCHEDULED;
    const struct player *holder = thread_awaited(self);
    tell_thread_name();
    tell("turn");
    tell_thread(self);
    tell("%s", how);
    tell("%s", what);
    tell("%s", detail);
    tell("%d", holder ? (int)holder->index : -1);
    tell_stack(current_stack());
    tell_end();
}

static void will_stop(struct player *self, const struct point *point)
{
    char what[256];
    waits_note_queues(self);
    if (!shared->tells_turns)
        return;
    if (point->event)
        describe_event(point->event, what, sizeof what);
    tell_turn(self, "stops", point->event ? what : point->what, "");
}

static void tell_wait(struct player *self)
{
    const objcrt_wait *wait = &self->wait;
    char label[LONGEST_NAME] = "";
    if (queue_awaited(self))
        snprintf(label, sizeof label, "%s",
                 dispatch_queue_get_label((dispatch_queue_t)wait->resource));
    else if (strcmp(wait->what, "an operation queue") == 0 &&
             !get_name(objcrt_operation_queue_name((id)wait->resource), label, sizeof label))
        label[0] = 0;
    tell_turn(self, wait->is_idle ? "idles" : "waits", wait->what, label);
}

static void will_wait(struct player *self)
{
    waits_note_queues(self);
    if (shared->tells_turns)
        tell_wait(self);
}

static void will_finish(struct player *self)
{
    UNSCHEDULED;
    if (shared->tells_turns && past_of(self)->site) /* it has run some of the program */
        tell_turn(self, "finishes", "", "");
    order_finish_thread(self);
}

/* Endings. */

static bool main_is_idle(void)
{
    return !run.threads[0].is_finished && run.threads[0].is_waiting && run.threads[0].wait.is_idle;
}

static void tell_main_backlog(void)
{
    UNSCHEDULED;
    tell("backlog");
    tell("%zu", objcrt_main_queue_backlog());
    tell_end();
}

static __attribute__((noreturn)) void end_in_deadlock(void)
{
    if (this_scheduled_thread)
        will_wait(this_scheduled_thread);
    if (shared->tells_turns && thread_is_blocked(run.threads))
        tell_main_backlog();
    for (const struct player *each = run.threads; each < run.threads + run.thread_count; each++) {
        const struct player *holder = each->is_finished ? NULL : thread_awaited(each);
        if (holder && shared->tells_turns) {
            tell("awaits");
            tell("%u", each->index);
            tell("%u", holder->index);
            tell_end();
        }
    }
    if (child_will_deadlock)
        child_will_deadlock();
    child_end("deadlock");
}

static bool is_over(struct run *unused)
{
    if (this_scheduled_thread)
        waits_note_queues(this_scheduled_thread);
    if (waits_form_a_cycle(&run))
        end_in_deadlock();
    bool have_all_finished = true;
    for (uint32_t i = 0; i < run.thread_count; i++)
        have_all_finished &= run.threads[i].is_finished;
    bool has_own_deadline = run.threads[0].deadline_ns >= 0 && !run.threads[0].wait.is_open_ended;
    if (have_all_finished ||
        (main_is_idle() && !has_own_deadline && run.clock_jumps >= MOST_IDLE_CLOCK_JUMPS))
        child_end(NULL);
    return false;
}

/* A worker that waits for work which will never come is no deadlock, but one that waits for a
 * lock or a queue is. */
static struct player *when_stuck(struct run *unused)
{
    bool is_deadlock = !main_is_idle();
    for (const struct player *each = run.threads; each < run.threads + run.thread_count; each++)
        is_deadlock |= !each->is_finished && (thread_awaited(each) || queue_awaited(each));
    if (is_deadlock)
        end_in_deadlock();
    if (this_scheduled_thread)
        will_wait(this_scheduled_thread);
    child_end(NULL);
}

static void on_exit_call(int status, void *unused)
{
    struct player *self = scheduled_thread();
    if (self)
        pass_choice(self, "exiting", 1);
    if (run.has_too_many_threads)
        child_end(NULL);
    /* The deadlock is told once the other threads have come to rest. */
    while (self && waits_form_a_cycle(&run))
        thread_wait(self, &(objcrt_wait){.what = "exit", .timeout_ns = -1, .is_idle = true});
    fflush(NULL);
    _exit(status);
}

/* Only the libraries' finalizers come after this one, and running them takes a tenth of a short
 * run.
 */
static int exit_status = -1;

static void note_status(int status, void *unused)
{
    exit_status = status & UINT8_MAX;
}

void child_note_start(void)
{
    static bool has_started;
    if (this_scheduled_thread && !has_started)
        on_exit(note_status, NULL);
    has_started = true;
}

__attribute__((destructor)) static void exit_early(void)
{
    if (exit_status >= 0)
        on_exit_call(exit_status, NULL);
}

/* A run may fail to end because a thread is blocked while timers go on. Only that thread can read
 * its stack, so each is signalled in turn. */
static const struct player *asked_thread;
static uint32_t answers;

static void ask_blocked_threads(const struct player *self)
{
    enum { MOST_SLEEPS = 20 };
    unsigned sleeps = 0;
    for (const struct player *each = run.threads; each < run.threads + run.thread_count; each++) {
        if (each == self || !thread_is_blocked(each) || sleeps == MOST_SLEEPS)
            continue;
        objcrt_wait wait = {.word = &answers, .value = answers, .timeout_ns = -1};
        __atomic_store_n(&asked_thread, each, __ATOMIC_RELEASE);
        pthread_kill(each->handle, SIGXCPU);
        while (objcrt_wait_sleep(&wait),
               __atomic_load_n(&answers, __ATOMIC_ACQUIRE) == wait.value && ++sleeps < MOST_SLEEPS)
            continue;
    }
}

/* A queue, a thread or a run loop catches an exception before it ends the program. */
static struct stack stack_at_abort(const struct past *past)
{
    struct stack stack = current_stack();
    bool follows_throw = past->thrown && (!stack.frames[0] || past->site == past->site_at_throw);
    return follows_throw ? past->thrown_from : stack;
}

static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    struct player *self = this_scheduled_thread;
    if (number == SIGXCPU && self && self == __atomic_load_n(&asked_thread, __ATOMIC_ACQUIRE)) {
        tell_wait(self);
        __atomic_fetch_add(&answers, 1, __ATOMIC_RELEASE);
        objcrt_wake(&answers, 1);
        return;
    }
    /* The signal for a timeout comes to any thread, and the one whose turn it is should answer.
     * That one is not yet, or no longer, a scheduled thread if it is starting or finishing. */
    uint32_t turn = run_turn(&run);
    if (number == SIGXCPU && turn < MAX_THREADS &&
        !pthread_equal(pthread_self(), run.threads[turn].handle)) {
        pthread_kill(run.threads[turn].handle, number);
        return;
    }
    scheduler_pauses++;
    tell_abandon(); /* describing a corrupt heap may be what crashed */
    if (number == SIGXCPU) {
        self = turn < MAX_THREADS ? &run.threads[turn] : self;
        ask_blocked_threads(self);
    }
    tell_thread_name();
    tell("signal");
    tell_thread(self ? self : run.threads);
    tell_stack(self && number == SIGABRT ? stack_at_abort(past_of(self)) : current_stack());
    tell_end();
    if (child_will_end)
        child_will_end();
    signal(number, SIG_DFL);
    raise(number);
}

/* A thread that has run out of stack needs another to say so. */
void child_note_thread(const struct player *self)
{
    static char stacks[MAX_THREADS][1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stacks[self->index], .ss_size = sizeof *stacks}, NULL);
}

static objc_exception_preprocessor outer_preprocessor;

static id note_throw(id exception)
{
    struct player *self = scheduled_thread();
    if (self) {
        UNSCHEDULED;
        struct past *past = past_of(self);
        /* Foundation throws it again, from further out, as it leaves each pool. */
        if (exception != past->thrown || past->depth >= past->depth_at_throw) {
            past->thrown_from = current_stack();
            past->depth_at_throw = past->depth;
        }
        past->thrown = exception;
        past->site_at_throw = past->site;
    }
    return outer_preprocessor ? outer_preprocessor(exception) : exception;
}

static void give_up(struct player *self, const objcrt_wait *wait)
{
    child_end("deadlock");
}

static const struct client client = {
    .default_turn_steps = DEFAULT_TURN_STEPS,
    .every_point_is_a_step = true,
    .sleep = objcrt_wait_sleep,
    .on_event = objects_on_event,
    .will_stop = will_stop,
    .will_wait = will_wait,
    .will_finish = will_finish,
    .when_stuck = when_stuck,
    .give_up = give_up,
    .is_over = is_over,
    .state = order_state,
};

/* A schedule must replay, so the program's random numbers are the same in each run. */

static uint64_t random_state;

static uint32_t scheduled_arc4random(void)
{
    return (uint32_t)random_next(&random_state);
}

static uint32_t scheduled_arc4random_uniform(uint32_t bound)
{
    return bound ? scheduled_arc4random() % bound : 0;
}

static void scheduled_arc4random_buf(void *buffer, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)buffer)[i] = (unsigned char)scheduled_arc4random();
}

static ssize_t scheduled_getrandom(void *buffer, size_t size, unsigned flags)
{
    scheduled_arc4random_buf(buffer, size);
    return (ssize_t)size;
}

void child_prepare(void)
{
    static const struct stand_in random_stand_ins[] = {STAND_IN(arc4random),
                                                       STAND_IN(arc4random_uniform),
                                                       STAND_IN(arc4random_buf),
                                                       STAND_IN(getrandom),
                                                       {0}};
    program_find();
    objcrt_track_instances();
    objcrt_set_zombies(true);
    objc_release(objc_alloc(objc_getClass("NSObject"))); /* so that no run sets up the registry */
    takeover_begin();
    takeover_new_images();
    rebind_imports(random_stand_ins);
    rebind_imports(object_stand_ins);
    rebind_imports(collection_stand_ins);
    rebind_imports(buffer_stand_ins);
    rebind_imports(pipe_stand_ins);
    outer_preprocessor = objc_setExceptionPreprocessor(note_throw);
    setvbuf(stdout, NULL, _IOLBF, 0);
    on_exit(on_exit_call, NULL);
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        sigaction(fatal_signals[i],
                  &(struct sigaction){.sa_sigaction = on_fatal_signal,
                                      .sa_flags = SA_SIGINFO | SA_ONSTACK},
                  NULL);
}

/* A process that the program forks has none of the run's threads, and runs freely. */
static void leave_run(void)
{
    this_scheduled_thread = NULL;
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        signal(fatal_signals[i], SIG_DFL);
}

void child_begin(const struct plan *plan)
{
    /* Every run has the same clock, since a program may seed its random numbers from it. */
    enum { START_SECONDS = 1000, WALL_CLOCK_SECONDS = 1767225600 /* the start of 2026 */ };
    run_prepare(&run, &client, plan, &shared->record);
    run.now_ns = START_SECONDS * (int64_t)NSEC_PER_SEC;
    run.wall_clock_offset_ns = (WALL_CLOCK_SECONDS - START_SECONDS) * (int64_t)NSEC_PER_SEC;
    struct player *main_thread = run_add_thread(&run);
    main_thread->handle = pthread_self();
    run_start(&run);
    thread_begin(main_thread);
    finish_at_thread_exit(main_thread);
    pthread_atfork(NULL, NULL, leave_run);
}

const struct run *child_run(void)
{
    return &run;
}

bool child_is_quiet(void)
{
    for (const struct player *each = run.threads + 1; each < run.threads + run.thread_count; each++)
        if (!each->is_finished &&
            (thread_can_run(each) || !each->wait.is_idle || each->deadline_ns >= 0))
            return false;
    return run.now_ns < INT64_MAX / 8;
}

bool child_start_over(const struct plan *plan)
{
    if (!child_is_quiet())
        return false;
    UNSCHEDULED;
    shadow_forget_all();
    order_forget_all(&run);
    run_change_plan(&run, plan);
    random_state = 0;
    return true;
}

void child_stop_watching(void (*on_thread)(void))
{
    takeover_end();
    on_unwatched_thread = on_thread;
    is_unwatched = true;
}

void child_expect_no_threads(void)
{
    if (run.thread_count > 1)
        on_unwatched_thread();
}
