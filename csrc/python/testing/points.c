/* points.c: which probes end a step of an explore(), and the log of a run.
 *
 * For a schedule to replay, steps must not depend on what earlier runs left behind. So a send is
 * one step whether it hits or misses the cache, and the locks around caches and interned things,
 * which only a first use takes, end none. */
#include "python/control/thread.h"
#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/testing/crew.h"
#include "scheduler/takeover.h"

#include <dispatch/dispatch.h>
#include <objcrt/define.h>
#include <objcrt/fault.h>
#include <objcrt/instances.h>
#include <objcrt/lookup.h>
#include <objcrt/trace.h>

/* Work that the threads left on timers gets this many jumps of the clock, in case it never ends. */
enum { MOST_LATE_CLOCK_JUMPS = 100 };

/* The arguments after the format are as for Py_BuildValue. */
static void log_entry(struct player *self, const char *what, const char *format, ...)
{
    struct intrusion intrusion;
    if (!intrusion_begin(&intrusion))
        return;
    va_list values;
    va_start(values, format);
    PyObject *entry =
        Py_BuildValue("(IsINN)", self->index, what, self->run->record->current.length.steps,
                      Py_VaBuildValue(format, values), current_location());
    va_end(values);
    if (entry)
        PyList_Append(crew_of(self->run)->log, entry);
    Py_XDECREF(entry);
    intrusion_end(&intrusion);
}

/* Steps. */

static bool is_first_use_only(SEL selector)
{
    return selector == OBJCRT_SEL("resolveInstanceMethod:") ||
           selector == OBJCRT_SEL("resolveClassMethod:") || selector == OBJCRT_SEL("initialize");
}

static bool ends_step(const objcrt_event *event)
{
    if (is_send(event))
        return event->object && !is_first_use_only(event->selector);
    if (event->kind == OBJCRT_EVENT_LOCK || event->kind == OBJCRT_EVENT_UNLOCK)
        return event->detail == OBJCRT_RANK_USER || event->detail == OBJCRT_RANK_PROPERTY ||
               event->detail == OBJCRT_RANK_SIDE_TABLE;
    return event->kind == OBJCRT_EVENT_WILL_COUNT || event->kind == OBJCRT_EVENT_DEALLOC ||
           event->kind == OBJCRT_EVENT_CXX_DESTRUCT || event->kind == OBJCRT_EVENT_ISA_CHANGE ||
           event->kind == OBJCRT_EVENT_METHOD_CHANGE ||
           event->kind == OBJCRT_EVENT_KVO_WILL_CHANGE || event->kind == OBJCRT_EVENT_KVO_NOTIFY;
}

static void on_event(struct player *self, const objcrt_event *event)
{
    if (!ends_step(event) && !self->owes_step)
        return;
    self->owes_step = false;
    /* A send or count is past the place where a zombie would be noticed, so this must notice it. */
    bool was_live = (is_send(event) || event->kind == OBJCRT_EVENT_WILL_COUNT) &&
                    objcrt_instance_is_live(event->object);
    const char *class_name = was_live ? objcrt_class_name(event->cls) : NULL;
    uintptr_t site = (uintptr_t)event->selector + event->kind;
    thread_pass(self, (struct point){site, .is_step = true, .is_choice = true, .event = event});
    if (was_live && !objcrt_instance_is_live(event->object)) {
        const char *use = is_send(event)  ? sel_getName(event->selector)
                          : event->detail ? "retain"
                                          : "release";
        log_entry(self, "zombie", "(ssk)", class_name, use, event->object);
    }
}

/* The ends of turns. */

static void will_stop(struct player *self, const struct point *point)
{
    const objcrt_event *event = point->event;
    if (crew_of(self->run)->keeps_log && event)
        log_entry(self, "stopped", "(szzk)", objcrt_event_name(event->kind),
                  event->cls ? objcrt_class_name(event->cls) : NULL,
                  event->selector ? sel_getName(event->selector) : NULL, event->detail);
    else if (crew_of(self->run)->keeps_log)
        log_entry(self, "stopped", "(szzk)", "CALL", NULL, point->what, 0UL);
}

/* The index of the thread that it waits for; -2 for the host; else -1. */
static int holder_of(const struct player *waiter)
{
    const struct player *holder = thread_awaited(waiter);
    return holder                                                     ? (int)holder->index
           : waiter->wait.holder == crew_of(waiter->run)->host_number ? -2
                                                                      : -1;
}

static void will_wait(struct player *self)
{
    if (crew_of(self->run)->keeps_log)
        log_entry(self, "waits", "(ski)", self->wait.what, self->wait.resource, holder_of(self));
}

static void will_finish(struct player *self)
{
    if (crew_of(self->run)->keeps_log)
        log_entry(self, "finished", "()");
}

/* Waits that no thread of the run will end. */

static bool is_over(struct run *run)
{
    bool has_deadline = false;
    for (const struct player *each = run->threads; each < run->threads + run->thread_count;
         each++) {
        if (!each->is_finished && (each->index < crew_of(run)->size || thread_awaited(each)))
            return false;
        has_deadline |= !each->is_finished && each->deadline_ns >= 0;
    }
    return !has_deadline || run->clock_jumps > MOST_LATE_CLOCK_JUMPS;
}

/* Where the holder is unknown, a thread outside the run may yet end the wait. */
static struct player *when_stuck(struct run *run)
{
    struct player *hopeful = NULL, *stuck = NULL;
    for (struct player *each = run->threads + run->thread_count; each-- > run->threads;) {
        if (each->is_finished || (each->wait.is_idle && each->index >= crew_of(run)->size))
            continue;
        stuck = each;
        bool is_for_queue = strstr(each->wait.what, "_sync") && !run->waits_in_real_time &&
                            each->wait.resource != dispatch_get_main_queue();
        if (!thread_awaited(each) && !is_for_queue)
            hopeful = each;
    }
    if (stuck && !hopeful)
        stuck->is_deadlocked = true;
    return hopeful ? hopeful : stuck;
}

/* Ends the wait, so that the thread unwinds and gives its locks back. A thread that the run started
 * and that outlives it goes on as an ordinary one. */
static void give_up(struct player *self, const objcrt_wait *wait)
{
    bool was_deadlocked = self->is_deadlocked;
    self->is_deadlocked = false;
    if (was_deadlocked)
        log_entry(self, "deadlock", "()");
    if (was_deadlocked || self->index < crew_of(self->run)->size) {
        if (wait->may_throw && this_thread.guarded)
            objcrt_fail(OBJCRT_FAULT_DEADLOCK, NULL, NULL, "the wait for %s was given up",
                        wait->what);
        log_entry(self, "abandoned", "()");
    }
    thread_finish(self);
}

static void *release_gil(void)
{
    return python_is_attached() ? PyEval_SaveThread() : NULL;
}

static void take_gil(void *released)
{
    PyEval_RestoreThread(released);
}

void sleep_without_gil(const objcrt_wait *wait)
{
    void *released = release_gil();
    objcrt_wait_sleep(wait);
    if (released)
        take_gil(released);
}

static bool holds_tables(void)
{
    return load_relaxed(&tables_are_locked);
}

const struct client python_client = {
    .default_turn_steps = DEFAULT_TURN_STEPS,
    .sleep = sleep_without_gil,
    .on_event = on_event,
    .will_stop = will_stop,
    .will_wait = will_wait,
    .will_finish = will_finish,
    .when_stuck = when_stuck,
    .give_up = give_up,
    .is_over = is_over,
    .holds_own_lock = holds_tables,
    .before_switch = release_gil,
    .after_switch = take_gil,
};
