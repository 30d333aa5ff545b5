#include "python/testing/crew.h"

#include "python/control/guard.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "scheduler/search.h"
#include "scheduler/takeover.h"

#include <objcrt/pending_work.h>
#include <sys/stat.h>

/* Most runs end within this, and the host then never competes for the GIL. */
enum { FIRST_WAIT_NS = 10 * 1000 * 1000 };

static PyObject *crew_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    int size;
    if (!PyArg_ParseTuple(args, "i", &size))
        return NULL;
    if (size < 1 || size > MAX_PLAYERS)
        return PyErr_Format(PyExc_ValueError, "a run has 1 to %d threads, not %d", MAX_PLAYERS,
                            size);
    struct crew *crew = (struct crew *)type->tp_alloc(type, 0);
    if (!crew)
        return NULL;
    crew->size = (uint32_t)size;
    crew->record = malloc(sizeof *crew->record);
    crew->is_dismissed = !crew->record || !takeover_begin();
    if (crew->is_dismissed) {
        bool has_memory = crew->record;
        Py_DECREF(crew);
        return has_memory
                   ? PyErr_Format(RuntimeFault, "too many tools are listening to the runtime")
                   : PyErr_NoMemory();
    }
    run_prepare(&crew->run, &python_client, &(struct plan){0}, crew->record);
    for (int i = 0; i < size; i++)
        run_add_thread(&crew->run)->is_finished = true;
    return (PyObject *)crew;
}

static bool has_stragglers(const struct crew *crew)
{
    for (uint32_t i = 0; i < crew->run.thread_count; i++)
        if (!load_relaxed(&crew->run.threads[i].is_finished))
            return true;
    return false;
}

static PyObject *crew_dismiss(struct crew *crew, PyObject *unused)
{
    if (crew->is_dismissed)
        Py_RETURN_NONE;
    /* Threads that the run started may point into the crew for as long as they live. */
    if (has_stragglers(crew))
        Py_INCREF(crew);
    crew->is_dismissed = true;
    takeover_end();
    run_let_go(&crew->run);
    Py_RETURN_NONE;
}

static void crew_dealloc(struct crew *crew)
{
    if (!crew->is_dismissed)
        takeover_end();
    free(crew->record);
    PyMem_Free(crew->schedule);
    Py_XDECREF(crew->log);
    Py_TYPE(crew)->tp_free(crew);
}

/* Between runs a player waits for its turn in the next, so that starting one wakes only the first.
 */
static PyObject *crew_serve(struct crew *crew, PyObject *args)
{
    unsigned index;
    PyObject *function;
    if (!PyArg_ParseTuple(args, "IO", &index, &function))
        return NULL;
    if (index >= crew->size || this_scheduled_thread)
        return PyErr_Format(PyExc_ValueError, "this thread cannot be player %u", index);
    struct player *self = &crew->run.threads[index];
    thread_begin(self);
    while (!self->is_finished) {
        PyObject *result = PyObject_CallNoArgs(function);
        bool goes_on = result && this_scheduled_thread && run_turn(&crew->run) != EVERYONE;
        Py_XDECREF(result);
        PyThreadState *released = PyEval_SaveThread();
        if (this_scheduled_thread)
            thread_finish(self);
        if (goes_on)
            thread_begin(self);
        PyEval_RestoreThread(released);
        if (!goes_on)
            return result ? Py_NewRef(Py_None) : NULL;
    }
    this_scheduled_thread = NULL; /* let go between two runs */
    Py_RETURN_NONE;
}

static bool read_schedule(struct crew *crew, PyObject *schedule, struct plan *plan)
{
    *plan = (struct plan){.turn_count = (uint32_t)PyTuple_GET_SIZE(schedule)};
    PyMem_Free(crew->schedule);
    plan->turns = crew->schedule = PyMem_Calloc(plan->turn_count + 1, sizeof *crew->schedule);
    if (!crew->schedule)
        return PyErr_NoMemory();
    for (size_t i = 0; i < plan->turn_count; i++) {
        struct turn *turn = &crew->schedule[i];
        if (!PyArg_Parse(PyTuple_GET_ITEM(schedule, i), "(III):schedule", &turn->thread,
                         &turn->length.steps, &turn->length.points))
            return false;
    }
    return true;
}

static PyTypeObject Search_Type;

struct search_object {
    PyObject ob_base;
    struct search *search;
};

static PyObject *crew_conduct(struct crew *crew, PyObject *args)
{
    PyObject *source;
    double seconds;
    if (!PyArg_ParseTuple(args, "Od", &source, &seconds))
        return NULL;
    if (crew->is_dismissed || has_stragglers(crew))
        return PyErr_Format(PyExc_ValueError, "the crew cannot run again");
    struct search *search =
        Py_IS_TYPE(source, &Search_Type) ? ((struct search_object *)source)->search : NULL;
    struct plan plan;
    if (search && !search_next(search, &plan))
        Py_RETURN_NONE;
    if (!search && !PyTuple_Check(source))
        return PyErr_Format(PyExc_TypeError, "a schedule must be a tuple");
    Py_XSETREF(crew->log, PyList_New(0));
    if (!crew->log || (!search && !read_schedule(crew, source, &plan)))
        return NULL;

    struct run *run = &crew->run;
    takeover_new_images();
    crew->keeps_log = !search;
    crew->host_number = objcrt_thread_number();
    run_prepare(run, &python_client, &plan, crew->record);
    run->waits_in_real_time = objcrt_has_pending_work();
    struct stat tasks; /* a link for each thread, and two more */
    if (stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink > crew->size + 3)
        run->real_waiters = crew->size;
    for (uint32_t i = 0; i < crew->size; i++)
        run_add_thread(run);
    PyThreadState *released = PyEval_SaveThread();
    run_start(run);
    objcrt_wait_sleep(&(objcrt_wait){.word = &run->end_bell, .timeout_ns = FIRST_WAIT_NS});
    PyEval_RestoreThread(released);
    for (double start = seconds_now();
         run_turn(run) != ALL_FINISHED && seconds_now() - start < seconds && !PyErr_CheckSignals();)
        sleep_without_gil(&(objcrt_wait){.word = &run->end_bell, .timeout_ns = -1});

    /* What the threads log from here on is not part of the run. */
    PyObject *log = PyErr_Occurred() ? NULL : PySequence_List(crew->log);
    bool is_spent = run_turn(run) != ALL_FINISHED || has_stragglers(crew);
    uint32_t last = is_spent ? run_let_go(run) : ALL_FINISHED;
    if (search && last == ALL_FINISHED)
        search_learn(search, crew->record);
    return Py_BuildValue("(NiN)", log, last == ALL_FINISHED ? -1 : (int)last,
                         PyBool_FromLong(is_spent));
}

static PyObject *crew_schedule(struct crew *crew, PyObject *unused)
{
    const struct record *record = crew->record;
    PyObject *schedule = PyList_New(0);
    for (uint32_t i = 0; schedule && crew->log && i <= record->turn_count; i++) {
        struct turn turn = i < record->turn_count ? record->turns[i] : record_last_turn(record);
        PyObject *item = Py_BuildValue(turn.length.points ? "(III)" : "(II)", turn.thread,
                                       turn.length.steps, turn.length.points);
        if (!item || PyList_Append(schedule, item) < 0)
            Py_CLEAR(schedule);
        Py_XDECREF(item);
    }
    return schedule;
}

static PyTypeObject Crew_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._testing.Crew",
    .tp_basicsize = sizeof(struct crew),
    .tp_new = crew_new,
    .tp_dealloc = (destructor)crew_dealloc,
    .tp_methods = (PyMethodDef[]){{"serve", BRIDGE_FUNCTION(crew_serve), METH_VARARGS, NULL},
                                  {"conduct", BRIDGE_FUNCTION(crew_conduct), METH_VARARGS, NULL},
                                  {"schedule", BRIDGE_FUNCTION(crew_schedule), METH_NOARGS, NULL},
                                  {"dismiss", BRIDGE_FUNCTION(crew_dismiss), METH_NOARGS, NULL},
                                  {0}},
};

/* A search outlives a crew that cannot run again. */

static PyObject *search_object_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    unsigned long long seed;
    struct search_object *self =
        PyArg_ParseTuple(args, "K", &seed) ? (struct search_object *)type->tp_alloc(type, 0) : NULL;
    if (self && !(self->search = search_new(seed, DEFAULT_TURN_STEPS))) {
        Py_DECREF(self);
        return PyErr_NoMemory();
    }
    return (PyObject *)self;
}

static void search_object_dealloc(struct search_object *self)
{
    search_free(self->search);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *preemptions_covered(struct search_object *self, PyObject *unused)
{
    return PyLong_FromLong(search_preemptions_covered(self->search));
}

static PyTypeObject Search_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._testing.Search",
    .tp_basicsize = sizeof(struct search_object),
    .tp_new = search_object_new,
    .tp_dealloc = (destructor)search_object_dealloc,
    .tp_methods =
        (PyMethodDef[]){
            {"preemptions_covered", BRIDGE_FUNCTION(preemptions_covered), METH_NOARGS, NULL}, {0}},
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
                                      {"stop_compiled_loop", stop_compiled_loop, METH_O, NULL},
                                      {0}};
    return PyModule_AddType(module, &Crew_Type) < 0 || PyModule_AddType(module, &Search_Type) < 0
               ? -1
               : PyModule_AddFunctions(module, functions);
}
