/* scope.c: the base of pyobjrt.scope, to which pyobjrt/_scope.py adds the collecting of garbage. */
#include "python/classes/class.h"
#include "python/classes/disposal.h"
#include "python/control/callback.h"
#include "python/control/guard.h"
#include "python/objects/box.h"
#include "python/objects/numbers.h"
#include "python/objects/wrap.h"
#include "python/scopes/scope_pools.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"

#include <objc/objc-internal.h>
#include <objcrt/instances.h>
#include <objcrt/redefine.h>

enum scope_state { SCOPE_CLOSED, SCOPE_CHANGING, SCOPE_OPEN };

typedef struct {
    PyObject ob_base;
    PyObject *leaked;
    struct scope_pool *pool;
    size_t mark;
    unsigned outside_calls; /* that were in progress when it was entered */
    uint8_t state;
} Scope;

/* Under tables_lock. The first generation of objects is for what is made outside all scopes, and
 * each open scope has the next. The list does not own its scopes. */
enum { OUTSIDE_GENERATION = 1, MOST_SCOPES = OBJCRT_MAX_GENERATION - OUTSIDE_GENERATION };
static Scope *open_scopes[MOST_SCOPES];
static unsigned open_count, outside_calls;

static void choose_generation_locked(void)
{
    bool is_inside = open_count && open_scopes[open_count - 1]->outside_calls >= outside_calls;
    objcrt_set_generation(OUTSIDE_GENERATION + (is_inside ? open_count : 0));
}

/* It is `open_count` for a scope that is not open. */
static unsigned place_locked(const Scope *scope)
{
    unsigned place = 0;
    while (place < open_count && open_scopes[place] != scope)
        place++;
    return place;
}

static int begin_generation(Scope *scope)
{
    tables_lock();
    bool has_room = open_count < MOST_SCOPES;
    if (has_room) {
        scope->outside_calls = outside_calls;
        open_scopes[open_count++] = scope;
        choose_generation_locked();
    }
    tables_unlock();
    if (!has_room)
        PyErr_Format(RuntimeFault, "at most %d scopes can be open at once", MOST_SCOPES);
    return has_room ? 0 : -1;
}

static void end_generation(Scope *scope)
{
    tables_lock();
    unsigned place = place_locked(scope);
    for (unsigned i = place + 1; i < open_count; i++)
        open_scopes[i - 1] = open_scopes[i];
    open_count--;
    choose_generation_locked();
    objcrt_remove_generation(OUTSIDE_GENERATION + 1 + place);
    tables_unlock();
}

/* Visitors cannot use Python, so they gather addresses here first. */
struct gathered {
    void **items;
    size_t count;
    unsigned last_generation;
};

static bool gather(struct gathered *gathered, void *item)
{
    if (!(gathered->count & (gathered->count - 1))) {
        void **grown = realloc(gathered->items, (2 * gathered->count + 1) * sizeof *grown);
        if (!grown)
            return false;
        gathered->items = grown;
    }
    gathered->items[gathered->count++] = item;
    return true;
}

static void gather_object(id object, void *context)
{
    struct gathered *gathered = context;
    Class cls = object_getClass(object);
    if (cls != box_class && cls != enum_box_class &&
        objcrt_instance_generation(object) <= gathered->last_generation &&
        gather(gathered, object) && !_objc_rootTryRetain(object))
        gathered->count--;
}

static void gather_class(Class cls, void *context)
{
    gather(context, cls);
}

static PyObject *objects_of_generations(unsigned first, unsigned last)
{
    struct gathered gathered = {.last_generation = last};
    objcrt_each_instance(first, gather_object, &gathered);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; i < gathered.count; i++) {
        if (list)
            list_append_new(&list, object_wrap(gathered.items[i]));
        _objc_rootRelease(gathered.items[i]); /* the proxy has a reference by now */
    }
    free(gathered.items);
    return list;
}

static PyObject *live_objects(PyObject *module, PyObject *unused)
{
    return objects_of_generations(OUTSIDE_GENERATION, OBJCRT_MAX_GENERATION);
}

static PyObject *scope_survivors(Scope *self, PyObject *unused)
{
    tables_lock();
    unsigned generation = OUTSIDE_GENERATION + 1 + place_locked(self);
    tables_unlock();
    return objects_of_generations(generation, generation);
}

/* Undoes the scope's changes, and returns the classes that it defined, newest first. */
static PyObject *undo(Scope *self)
{
    struct gathered gathered = {0};
    objcrt_journal_classes(self->mark, gather_class, &gathered);
    objcrt_journal_rollback(self->mark);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < gathered.count; i++)
        list_append_new(&list, class_wrap(gathered.items[i]));
    free(gathered.items);
    return guard_finish(list);
}

static bool begin_change(Scope *self, uint8_t from)
{
    return __atomic_compare_exchange_n(&self->state, &from, SCOPE_CHANGING, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

static void end_change(Scope *self, uint8_t to)
{
    __atomic_store_n(&self->state, to, __ATOMIC_RELEASE);
}

/* Each asyncio task runs in a context of its own. Only its own thread changes this field. */
static const void *current_task(void)
{
    const PyThreadState *thread = PyGILState_GetThisThreadState();
    return thread ? thread->context : NULL;
}

static PyObject *scope_enter(Scope *self, PyObject *unused)
{
    if (!begin_change(self, SCOPE_CLOSED))
        return PyErr_Format(RuntimeFault, "this scope is already open");
    PyObject *context = PyContext_CopyCurrent(); /* a thread has no context until it is asked for */
    bool is_open = context && begin_generation(self) == 0;
    Py_XDECREF(context);
    if (is_open && !(self->pool = scope_pool_push())) {
        end_generation(self);
        is_open = false;
    }
    if (is_open)
        self->mark = objcrt_journal_mark();
    end_change(self, is_open ? SCOPE_OPEN : SCOPE_CLOSED);
    return is_open ? Py_NewRef(self) : NULL;
}

static void keep_first_error(PyObject **first)
{
    if (!*first)
        *first = PyErr_GetRaisedException();
    PyErr_Clear();
}

/* Every step is taken, whichever fails. */
static int leave(Scope *self, bool lists_survivors)
{
    PyObject *error = NULL, *may_have_survivors = NULL;
    if (scope_pool_leave(self->pool) == 0 && lists_survivors)
        may_have_survivors = PyObject_CallMethod((PyObject *)self, "_collect", NULL);
    keep_first_error(&error);
    PyObject *classes = undo(self);
    keep_first_error(&error);

    /* What was undone may have held objects too: a method's closure, for one. */
    PyObject *leaked = lists_survivors && may_have_survivors != Py_False
                           ? scope_survivors(self, NULL)
                           : PyList_New(0);
    if (leaked)
        PyObject_SetAttrString((PyObject *)self, "leaked", leaked);
    keep_first_error(&error);
    end_generation(self);
    end_change(self, SCOPE_CLOSED);
    if (classes)
        classes_dispose_when_unused(classes);
    keep_first_error(&error);
    Py_XDECREF(may_have_survivors);
    Py_XDECREF(leaked);
    Py_XDECREF(classes);
    PyErr_SetRaisedException(error);
    return error ? -1 : 0;
}

static PyObject *scope_exit(Scope *self, PyObject *const *args, Py_ssize_t count)
{
    if (!begin_change(self, SCOPE_OPEN))
        return PyErr_Format(RuntimeFault, "this scope is not open");
    return leave(self, true) < 0 ? NULL : Py_NewRef(Py_None);
}

/* Nothing else could end a scope that was dropped, as by Ctrl-C in ExitStack.enter_context. */
static void end_dropped(Scope *self)
{
    if (!begin_change(self, SCOPE_OPEN))
        return;
    PyObject *error = PyErr_GetRaisedException();
    if (load_relaxed(&python_is_exiting))
        end_generation(self);
    else if (leave(self, false) < 0)
        PyErr_WriteUnraisable(NULL);
    PyErr_SetRaisedException(error);
}

static PyObject *scope_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    if ((PyTuple_GET_SIZE(args) || has_keywords(keywords)) &&
        type->tp_init == PyBaseObject_Type.tp_init)
        return PyErr_Format(PyExc_TypeError, "scope() takes no arguments");
    Scope *self = (Scope *)type->tp_alloc(type, 0);
    if (self && !(self->leaked = PyList_New(0)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static int scope_traverse(Scope *self, visitproc visit, void *arg)
{
    Py_VISIT(self->leaked);
    return 0;
}

static void scope_dealloc(Scope *self)
{
    PyObject_GC_UnTrack(self);
    if (self->state == SCOPE_OPEN) /* a subclass's __del__ hid the finalizer */
        end_generation(self);
    Py_XDECREF(self->leaked);
    Py_TYPE(self)->tp_free(self);
}

static PyTypeObject Scope_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._core.Scope",
    .tp_basicsize = sizeof(Scope),
    .tp_flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = scope_new,
    .tp_traverse = (traverseproc)scope_traverse,
    .tp_finalize = (destructor)end_dropped,
    .tp_dealloc = (destructor)scope_dealloc,
    .tp_members = (PyMemberDef[]){{"leaked", T_OBJECT_EX, offsetof(Scope, leaked), 0, NULL}, {0}},
    .tp_methods =
        (PyMethodDef[]){{"__enter__", BRIDGE_FUNCTION(scope_enter), METH_NOARGS, NULL},
                        {"__exit__", BRIDGE_FUNCTION(scope_exit), METH_FASTCALL, NULL},
                        {"_survivors", BRIDGE_FUNCTION(scope_survivors), METH_NOARGS, NULL},
                        {0}},
};

static void count_outside_call(int change)
{
    tables_lock();
    outside_calls += change;
    choose_generation_locked();
    tables_unlock();
}

static PyObject *call_outside_scopes(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    if (!count)
        return PyErr_Format(PyExc_TypeError, "call_outside_scopes() needs a function");
    count_outside_call(1);
    objcrt_journal_pause();
    PyObject *result = PyObject_Vectorcall(args[0], args + 1, (size_t)count - 1, NULL);
    objcrt_journal_resume();
    count_outside_call(-1);
    return result;
}

int scope_init(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"live_objects", live_objects, METH_NOARGS, NULL},
        {"call_outside_scopes", BRIDGE_FUNCTION(call_outside_scopes), METH_FASTCALL, NULL},
        {0}};
    objcrt_journal_set_task_hook(current_task);
    if (scope_pools_init(module) < 0 || frame_variables_init(module) < 0 || disposal_init() < 0 ||
        PyModule_AddType(module, &Scope_Type) < 0)
        return -1;
    return PyModule_AddFunctions(module, functions);
}
