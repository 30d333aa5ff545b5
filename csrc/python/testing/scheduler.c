#include "python/testing/scheduler.h"

#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/testing/testing.h"

#include <objcrt/fault.h>
#include <objcrt/lock.h>
#include <objcrt/lookup.h>
#include <objcrt/probes.h>
#include <objcrt/trace.h>

/* Once the schedule is used up, turns last this many steps, so that a polling loop ends. */
enum { DEFAULT_TURN_STEPS = 1000, SECOND_NS = 1000 * 1000 * 1000 };

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

static uint32_t turn_of(const struct run *run)
{
    return __atomic_load_n(&run->turn, __ATOMIC_ACQUIRE);
}

/* Each thread sleeps on its own word, so that a switch wakes no other. */
static void sleep_on(uint32_t *word, uint32_t value)
{
    PyThreadState *released = python_is_attached() ? PyEval_SaveThread() : NULL;
    objcrt_wait_sleep(&(objcrt_wait){.word = word, .value = value, .timeout_ns = -1});
    if (released)
        PyEval_RestoreThread(released);
}

static void ring(uint32_t *bell)
{
    __atomic_fetch_add(bell, 1, __ATOMIC_RELEASE);
    objcrt_wake(bell, 1);
}

static void await_turn(struct player *player)
{
    for (;;) {
        uint32_t rings = __atomic_load_n(&player->bell, __ATOMIC_ACQUIRE);
        if (turn_of(player->run) == player->index || turn_of(player->run) == EVERYONE)
            return;
        sleep_on(&player->bell, rings);
    }
}

static void give_turn(struct run *run, uint32_t from, uint32_t to)
{
    run->steps_taken = 0;
    if (__atomic_compare_exchange_n(&run->turn, &from, to, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED))
        ring(to == ALL_FINISHED ? &run->host_bell : &run->players[to].bell);
}

void player_log(struct player *player, const char *what, const char *format, ...)
{
    struct intrusion intrusion;
    if (!intrusion_begin(&intrusion))
        return;
    va_list values;
    va_start(values, format);
    PyObject *entry = Py_BuildValue("(IskNN)", player->index, what, player->run->steps_taken,
                                    Py_VaBuildValue(format, values), python_location());
    va_end(values);
    if (entry)
        PyList_Append(player->run->log, entry);
    Py_XDECREF(entry);
    intrusion_end(&intrusion);
}

static bool can_run(const struct player *player)
{
    return !player->is_finished &&
           (!player->is_waiting || load_relaxed(player->wait.word) != player->wait.value);
}

/* The index of the player that has this thread number; the run's size for the host; else -1. */
static int index_of(const struct run *run, uint32_t number)
{
    for (uint32_t i = 0; i < run->size; i++)
        if (run->players[i].number == number)
            return (int)i;
    return number == run->host_number ? (int)run->size : -1;
}

/* With no player able to run, time passes: for the nearest deadline, or for some other thread. */
static struct player *choose_among_waiting(struct run *run)
{
    struct player *timed = NULL, *hopeful = NULL, *stuck = NULL;
    for (struct player *each = run->players + run->size; each-- > run->players;) {
        if (each->is_finished)
            continue;
        stuck = each;
        if (each->deadline_ns >= 0 && (!timed || each->deadline_ns <= timed->deadline_ns))
            timed = each;
        if (index_of(run, each->wait.holder) < 0)
            hopeful = each;
    }
    if (timed || hopeful)
        return timed ? timed : hopeful;
    if (stuck)
        stuck->is_deadlocked = true;
    return stuck;
}

/* Gives null if all have finished. Past the schedule's end, turns go round from `first`. */
static struct player *choose(struct run *run, uint32_t first)
{
    while (run->next_slice < run->schedule_length) {
        struct slice slice = run->schedule[run->next_slice++];
        run->steps_left = slice.steps;
        if (can_run(&run->players[slice.thread]))
            return &run->players[slice.thread];
    }
    run->steps_left = DEFAULT_TURN_STEPS;
    for (uint32_t i = 0; i < run->size; i++)
        if (can_run(&run->players[(first + i) % run->size]))
            return &run->players[(first + i) % run->size];
    return choose_among_waiting(run);
}

void player_end_step(struct player *player, const objcrt_event *event)
{
    struct run *run = player->run;
    if (turn_of(run) == EVERYONE)
        return;
    run->steps_taken++;
    if (--run->steps_left)
        return;
    struct player *next = choose(run, player->index + 1);
    if (next == player)
        return;
    player_log(player, "stopped", "(szzk)", objcrt_event_name(event->kind),
               event->cls ? objcrt_class_name(event->cls) : NULL,
               event->selector ? sel_getName(event->selector) : NULL, event->detail);
    give_turn(run, player->index, next->index);
    await_turn(player);
}

static void finish(struct player *player)
{
    struct run *run = player->run;
    this_player = NULL;
    player->is_finished = true;
    if (turn_of(run) == EVERYONE)
        return;
    struct player *next = choose(run, player->index + 1);
    give_turn(run, player->index, next ? next->index : ALL_FINISHED);
}

/* Ends a wait that nothing else will, so that the thread unwinds and gives its locks back. */
static void break_wait(struct player *player, const objcrt_wait *wait)
{
    if (wait->may_throw && this_thread.guarded)
        objcrt_fail(OBJCRT_FAULT_DEADLOCK, wait->resource, NULL, "the wait for %s was given up",
                    wait->what);
    player_log(player, "abandoned", "()");
    finish(player);
}

void player_wait(struct player *player, const objcrt_wait *wait, objcrt_wait_hook really_wait)
{
    struct run *run = player->run;
    if (turn_of(run) == EVERYONE) {
        break_wait(player, wait);
        return;
    }
    player->is_waiting = true;
    player->wait = *wait;
    player->deadline_ns = wait->timeout_ns < 0 ? -1 : now_ns() + wait->timeout_ns;
    struct player *next = choose(run, player->index + 1);
    bool is_repeat = next == player && run->steps_taken == 0 && player->logged_wait == wait->word;
    if (!is_repeat)
        player_log(player, "waits", "(ski)", wait->what, wait->resource,
                   index_of(run, wait->holder));
    player->logged_wait = wait->word;
    give_turn(run, player->index, next->index);
    await_turn(player);
    player->is_waiting = false;

    if (player->is_deadlocked) {
        player->is_deadlocked = false;
        player_log(player, "deadlock", "()");
        break_wait(player, wait);
    } else if (next == player && load_relaxed(wait->word) == wait->value) {
        really_wait(wait);
    }
}

/* The Python type. */

static bool read_schedule(struct run *run, PyObject *schedule)
{
    run->schedule_length = (size_t)PyTuple_GET_SIZE(schedule);
    run->schedule = PyMem_Calloc(run->schedule_length + 1, sizeof *run->schedule);
    if (!run->schedule)
        return PyErr_NoMemory();
    for (size_t i = 0; i < run->schedule_length; i++) {
        int thread, steps;
        if (!PyArg_Parse(PyTuple_GET_ITEM(schedule, i), "(ii):schedule", &thread, &steps))
            return false;
        if (thread < 0 || thread >= (int)run->size || steps < 1)
            return PyErr_Format(PyExc_ValueError,
                                "(%d, %d) is not a thread below %u and a positive number of steps",
                                thread, steps, run->size);
        run->schedule[i] = (struct slice){(uint32_t)thread, (uint32_t)steps};
    }
    return true;
}

static PyObject *run_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    int size;
    PyObject *schedule;
    if (!PyArg_ParseTuple(args, "iO!", &size, &PyTuple_Type, &schedule))
        return NULL;
    if (size < 1 || size > MAX_THREADS)
        return PyErr_Format(PyExc_ValueError, "a run has 1 to %d threads, not %d", MAX_THREADS,
                            size);
    struct run *run = (struct run *)type->tp_alloc(type, 0);
    if (!run)
        return NULL;
    run->turn = NOBODY_YET;
    run->size = (uint32_t)size;
    for (uint32_t i = 0; i < run->size; i++)
        run->players[i] = (struct player){.run = run, .index = i, .number = UINT32_MAX};
    if (!(run->log = PyList_New(0)) || !read_schedule(run, schedule))
        Py_CLEAR(run);
    return (PyObject *)run;
}

static void run_dealloc(struct run *run)
{
    PyMem_Free(run->schedule);
    Py_XDECREF(run->log);
    Py_TYPE(run)->tp_free(run);
}

static PyObject *run_play(struct run *run, PyObject *args)
{
    unsigned index;
    PyObject *function;
    if (!PyArg_ParseTuple(args, "IO", &index, &function))
        return NULL;
    if (index >= run->size || this_player)
        return PyErr_Format(PyExc_ValueError, "this thread cannot be player %u", index);
    struct player *player = &run->players[index];
    await_turn(player);
    player->number = objcrt_thread_number();
    this_player = player;
    PyObject *result = PyObject_CallNoArgs(function);
    if (this_player) {
        player_log(player, "finished", "()");
        finish(player);
    }
    return result;
}

static PyObject *run_conduct(struct run *run, PyObject *seconds)
{
    double limit_ns = PyFloat_AsDouble(seconds) * SECOND_NS;
    if (PyErr_Occurred())
        return NULL;
    bool is_listening = points_start();
    if (is_listening) {
        run->host_number = objcrt_thread_number();
        give_turn(run, NOBODY_YET, choose(run, 0)->index);
    } else {
        PyErr_Format(RuntimeFault, "too many tools are listening to the runtime");
    }
    for (int64_t start = now_ns(); is_listening && turn_of(run) != ALL_FINISHED &&
                                   (double)(now_ns() - start) < limit_ns && !PyErr_CheckSignals();)
        sleep_on(&run->host_bell, 0);

    /* What the players log from here on is not part of the run. */
    PyObject *log = PyErr_Occurred() ? NULL : PySequence_List(run->log);
    uint32_t last = __atomic_exchange_n(&run->turn, EVERYONE, __ATOMIC_ACQ_REL);
    for (uint32_t i = 0; i < run->size; i++)
        ring(&run->players[i].bell);
    if (is_listening)
        points_stop();
    return Py_BuildValue("(Ni)", log, last == ALL_FINISHED ? -1 : (int)last);
}

static PyTypeObject Run_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._testing.Run",
    .tp_basicsize = sizeof(struct run),
    .tp_new = run_new,
    .tp_dealloc = (destructor)run_dealloc,
    .tp_methods = (PyMethodDef[]){{"play", BRIDGE_FUNCTION(run_play), METH_VARARGS, NULL},
                                  {"conduct", BRIDGE_FUNCTION(run_conduct), METH_O, NULL},
                                  {0}},
};

static PyObject *pause_scheduling(PyObject *module, PyObject *is_paused)
{
    scheduler_pauses += is_paused == Py_True ? 1 : -1;
    Py_RETURN_NONE;
}

static PyObject *call_function(PyObject *module, PyObject *args)
{
    unsigned long function;
    PyObject *value = Py_None;
    struct keep keep = KEEP_INIT;
    id argument;
    bool returned = PyArg_ParseTuple(args, "k|O", &function, &value) &&
                    object_from_python(value, &argument, &keep) == 0 &&
                    guard_call((void (*)(void *))function, argument) == 0;
    keep_clear(&keep);
    return returned ? Py_NewRef(Py_None) : NULL;
}

int scheduler_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"pause_scheduling", pause_scheduling, METH_O, NULL},
                                      {"call_function", call_function, METH_VARARGS, NULL},
                                      {0}};
    return PyModule_AddType(module, &Run_Type) < 0 ? -1 : PyModule_AddFunctions(module, functions);
}
