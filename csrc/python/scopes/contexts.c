/* contexts.c: the `with` forms of @autoreleasepool and @synchronized. */
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"

#include <objc/objc-internal.h>
#include <objc/objc-sync.h>
#include <objcrt/host.h>
#include <objcrt/lock.h>

struct pool {
    PyObject ob_base;
    struct pool *outer; /* the thread's open pools form a list, which owns them */
    void *token;
    uint32_t thread; /* zero while the pool is not open */
    unsigned send_depth;
    size_t pool_depth;
};

static PyObject *pool_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    if (PyTuple_GET_SIZE(args) || has_keywords(keywords))
        return PyErr_Format(PyExc_TypeError, "autoreleasepool() takes no arguments");
    return type->tp_alloc(type, 0);
}

static PyObject *pool_enter(struct pool *pool, PyObject *unused)
{
    uint32_t closed = 0;
    if (!__atomic_compare_exchange_n(&pool->thread, &closed, objcrt_thread_number(), false,
                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return PyErr_Format(RuntimeFault, "this autorelease pool is already open");
    pool->token = objc_autoreleasePoolPush();
    pool->send_depth = this_thread.depth;
    pool->pool_depth = objcrt_pool_depth();
    pool->outer = this_thread.pool;
    this_thread.pool = (struct pool *)Py_NewRef(pool);
    return Py_NewRef(pool);
}

/* A release that throws ends the pop, and would leave the rest of the pool for ever. So it goes on,
 * unless the fault may be in the pool itself, and raises the first error. */
static int pop_whole(void *token, size_t depth)
{
    PyObject *first = NULL;
    for (bool goes_on = true; goes_on && guard_apply(objc_autoreleasePoolPop, token) < 0;) {
        goes_on = objcrt_pool_depth() >= depth && !PyErr_ExceptionMatches(RuntimeFault);
        first = first ? first : PyErr_GetRaisedException();
        PyErr_Clear();
    }
    PyErr_SetRaisedException(first);
    return first ? -1 : 0;
}

static PyObject *pool_exit(struct pool *pool, PyObject *const *args, Py_ssize_t count)
{
    static const char out_of_order[] = "Invalid or prematurely-freed autorelease pool: it is not "
                                       "open. Pools must be popped in order, innermost first";
    uint32_t thread = load_relaxed(&pool->thread);
    if (!thread)
        return PyErr_Format(RuntimeFault, out_of_order);
    if (thread != objcrt_thread_number())
        return PyErr_Format(RuntimeFault, "this autorelease pool belongs to another thread");
    if (this_thread.depth > pool->send_depth)
        return PyErr_Format(RuntimeFault, "a method cannot pop its caller's autorelease pool");

    /* As in Objective-C, popping a pool pops those inside it. */
    size_t depth = pool->pool_depth;
    void *token = objcrt_pool_depth() >= depth ? pool->token : NULL;
    for (bool done = false; !done;) {
        struct pool *top = this_thread.pool;
        done = top == pool;
        this_thread.pool = top->outer;
        __atomic_store_n(&top->thread, 0, __ATOMIC_RELEASE);
        Py_DECREF(top);
    }
    if (!token)
        return PyErr_Format(RuntimeFault, out_of_order);
    return pop_whole(token, depth) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyTypeObject Pool_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.autoreleasepool",
    .tp_doc = "autoreleasepool()\n--\n\n"
              "A context manager: what is autoreleased inside it is released on leaving.",
    .tp_basicsize = sizeof(struct pool),
    .tp_new = pool_new,
    .tp_methods = (PyMethodDef[]){{"__enter__", BRIDGE_FUNCTION(pool_enter), METH_NOARGS, NULL},
                                  {"__exit__", BRIDGE_FUNCTION(pool_exit), METH_FASTCALL, NULL},
                                  {0}},
};

struct synchronized {
    PyObject ob_base;
    PyObject *value;
    id object; /* the lock goes by this address, even if the object dies meanwhile */
};

static PyObject *synchronized_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *value;
    const void *address;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:synchronized", (char *[]){"obj", NULL},
                                     &value))
        return NULL;
    /* A converted value would be a new object each time, and so would exclude nobody. */
    int found = object_address(value, &address);
    if (found == 0)
        return PyErr_Format(PyExc_TypeError, "synchronized() needs an Objective-C object, not %s",
                            Py_TYPE(value)->tp_name);
    struct synchronized *self = found < 0 ? NULL : (struct synchronized *)type->tp_alloc(type, 0);
    if (self) {
        self->value = Py_NewRef(value);
        self->object = (id)address;
    }
    return (PyObject *)self;
}

static int synchronized_traverse(struct synchronized *self, visitproc visit, void *arg)
{
    Py_VISIT(self->value);
    return 0;
}

static void synchronized_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(((struct synchronized *)self)->value);
    Py_TYPE(self)->tp_free(self);
}

static void sync_enter(void *object)
{
    objc_sync_enter(object);
}

static PyObject *synchronized_enter(struct synchronized *self, PyObject *unused)
{
    struct keep keep = KEEP_INIT;
    id object;
    bool entered =
        receiver_hold(self->value, &object, &keep) == 0 && guard_call_leaf(sync_enter, object) == 0;
    keep_clear(&keep);
    return entered ? Py_NewRef(self->value) : NULL;
}

static PyObject *synchronized_exit(struct synchronized *self, PyObject *const *args,
                                   Py_ssize_t count)
{
    if (objc_sync_exit(self->object) != OBJC_SYNC_SUCCESS)
        return PyErr_Format(RuntimeFault, "this thread is not synchronized on %p", self->object);
    Py_RETURN_NONE;
}

static PyTypeObject Synchronized_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.synchronized",
    .tp_doc = "synchronized(obj)\n--\n\n"
              "A context manager that holds the object's recursive @synchronized lock.",
    .tp_basicsize = sizeof(struct synchronized),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_new = synchronized_new,
    .tp_traverse = (traverseproc)synchronized_traverse,
    .tp_dealloc = synchronized_dealloc,
    .tp_methods =
        (PyMethodDef[]){{"__enter__", BRIDGE_FUNCTION(synchronized_enter), METH_NOARGS, NULL},
                        {"__exit__", BRIDGE_FUNCTION(synchronized_exit), METH_FASTCALL, NULL},
                        {0}},
};

int contexts_init(PyObject *module)
{
    return PyModule_AddType(module, &Pool_Type) < 0 ? -1
                                                    : PyModule_AddType(module, &Synchronized_Type);
}
