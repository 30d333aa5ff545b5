/* inline_cache.c: letting the interpreter cache a method load.
 *
 * For `obj.method(...)`, CPython keeps the method in the instruction, guarded by the type's
 * version, and so skips both the lookup and the bound object. That halves the cost of a send. But
 * it does so only for types whose lookup is the generic one, and ours must ask the runtime about
 * missing names. So we fill in the instruction just as CPython would have. The type's version does
 * not change with the runtime, so what we put there checks on each call that a lookup would still
 * give the same method.
 *
 * This depends on the bytecode, which is frozen in each released version. On other versions, and
 * without the GIL, nothing is specialized and a send costs the lookup as well. */
#include <patchlevel.h>
#include <pyconfig.h>

#if PY_VERSION_HEX < 0x030F0000 && !defined(Py_DEBUG) && !defined(Py_GIL_DISABLED)
#define CAN_SPECIALIZE
#define Py_BUILD_CORE_MODULE
#endif

#include "python/attributes/inline_cache.h"

#include "python/attributes/attributes.h"
#include "python/attributes/members.h"
#include "python/calls/fast_path.h"
#include "python/calls/message.h"
#include "python/calls/site.h"
#include "python/classes/class.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/support/compat.h"

#include <objcrt/lookup.h>

#ifdef CAN_SPECIALIZE
#include <internal/pycore_code.h>
#include <internal/pycore_frame.h>
#include <opcode.h>

#if PY_VERSION_HEX >= 0x030E0000
#include <internal/pycore_interpframe.h>
#endif

#if PY_VERSION_HEX < 0x030C0000
enum { GENERAL = LOAD_METHOD_ADAPTIVE, SPECIAL = LOAD_METHOD_NO_DICT, PREFIX = EXTENDED_ARG_QUICK };
#define NAME_INDEX(argument) (argument)
#define COOL_DOWN() 53 /* the misses that CPython allows before it thinks again */
#else
enum { GENERAL = LOAD_ATTR, SPECIAL = LOAD_ATTR_METHOD_NO_DICT, PREFIX = EXTENDED_ARG };
#define NAME_INDEX(argument) ((argument)&1 ? (argument) >> 1 : -1) /* odd for a method */
#define COOL_DOWN() adaptive_counter_cooldown()
#endif

#if PY_VERSION_HEX < 0x030D0000
#define CURRENT_FRAME() PyThreadState_Get()->cframe->current_frame
#define INSTRUCTION_OF(frame) (frame)->prev_instr
#define CODE_OF(frame) (frame)->f_code
#else
#define CURRENT_FRAME() PyThreadState_Get()->current_frame
#define INSTRUCTION_OF(frame) (frame)->instr_ptr
#define CODE_OF(frame) _PyFrame_GetCode(frame)
#endif

typedef struct {
    PyObject ob_base;
    struct site site; /* good only if the message is too */
    size_t arity;
    struct message *message; /* what the name meant for this class, at this epoch */
    Class cls;
    uint64_t epoch;
    PyObject *name;
} CachedMethod;

static void cached_method_dealloc(CachedMethod *self)
{
    Py_DECREF(self->name);
    PyObject_Free(self);
}

static PyTypeObject CachedMethod_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._core.CachedMethod",
    .tp_basicsize = sizeof(CachedMethod),
    .tp_dealloc = (destructor)cached_method_dealloc,
};

/* Returns 1 if the name is still a method that the receiver's attributes do not hide. */
static int still_names_method(CachedMethod *cached, Proxy *proxy, Class cls)
{
    uint64_t epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
    struct member member;
    if (!cls)
        return 0;
    if (cached->cls != cls || cached->epoch != epoch) {
        if (member_find(Py_TYPE(proxy), cls, cached->name, &member) < 0)
            return -1;
        if (member.kind != MEMBER_METHOD) {
            PyType_Modified(Py_TYPE(proxy));
            return 0;
        }
        cached->message = member.message;
        cached->arity = member.message->arity;
        cached->cls = cls;
        cached->epoch = epoch;
        cached->site.cls = Nil;
    }
    const struct site *site = &known_site_for(cls, cached->message->selector)->site;
    if (site->epoch == epoch && site_is_good(site, cls, cached->message->selector) &&
        !site_is_current(&cached->site, cls))
        cached->site = *site;
    int is_hidden = proxy->attributes ? PyDict_Contains(proxy->attributes, cached->name) : 0;
    return is_hidden < 0 ? -1 : !is_hidden;
}

static NOINLINE PyObject *check_and_call(CachedMethod *cached, PyObject *const *args, size_t count,
                                         PyObject *names)
{
    if (PyErr_Occurred())
        return NULL; /* from comparing the names of the receiver's attributes */
    if (!count-- || !is_proxy(args[0]))
        return PyErr_Format(PyExc_TypeError, "a message needs a receiver");
    int is_method = still_names_method(cached, (Proxy *)args[0], proxy_class((Proxy *)args[0]));
    if (is_method > 0)
        return message_send(cached->message, args[0], Nil, args + 1, count, names);
    PyObject *callable = is_method < 0 ? NULL : PyObject_GetAttr(args[0], cached->name);
    PyObject *result = callable ? PyObject_Vectorcall(callable, args + 1, count, names) : NULL;
    Py_XDECREF(callable);
    return result;
}

static PyObject *call_cached(PyObject *self, PyObject *const *args, Py_ssize_t count,
                             PyObject *names)
{
    CachedMethod *cached = (CachedMethod *)self;
    if (objcrt_unlikely((size_t)count != cached->arity + 1 || names || !is_proxy(args[0])))
        return check_and_call(cached, args, (size_t)count, names);
    Proxy *proxy = (Proxy *)args[0];
    id object = proxy_enter(proxy);
    if (objcrt_unlikely(!object ||
                        (proxy->attributes && PyDict_Contains(proxy->attributes, cached->name)) ||
                        !site_is_current(&cached->site, class_of(object)))) {
        proxy_leave(proxy);
        return check_and_call(cached, args, (size_t)count, names);
    }
    PyObject *result = call_known(&cached->site, args[0], object, args + 1, (size_t)count - 1);
    proxy_leave(proxy);
    return result;
}

/* A builtin, as the interpreter calls those best. The type keeps it for the instructions. */
static PyObject *cached_method_for(ClassObject *class, PyObject *name)
{
    static PyMethodDef definition = {"send", BRIDGE_FUNCTION(call_cached),
                                     METH_FASTCALL | METH_KEYWORDS, NULL};
    if (!class->cached_methods &&
        (PyType_Ready(&CachedMethod_Type) < 0 || !(class->cached_methods = PyDict_New())))
        return NULL;
    PyObject *function = PyDict_GetItemWithError(class->cached_methods, name);
    if (function)
        return function;
    CachedMethod *method = (CachedMethod *)PyType_GenericAlloc(&CachedMethod_Type, 0);
    if (!method)
        return NULL;
    method->name = Py_NewRef(name);
    PyObject *fresh = PyCFunction_New(&definition, (PyObject *)method);
    function = fresh ? PyDict_SetDefault(class->cached_methods, name, fresh) : NULL;
    Py_XDECREF(fresh);
    Py_DECREF(method);
    return function;
}

void inline_cache_fill(ClassObject *class, PyObject *name)
{
    PyTypeObject *type = (PyTypeObject *)class;
    _PyInterpreterFrame *frame = CURRENT_FRAME();
    if (!frame || _PyFrame_IsIncomplete(frame))
        return;
    uint8_t *bytes = (uint8_t *)INSTRUCTION_OF(frame); /* an opcode, its argument, and the cache */
    if (bytes[0] != GENERAL || type->tp_getattro != proxy_getattro || !type->tp_version_tag)
        return;

    /* The instruction may be loading something else, whose getter has come here. */
    PyObject *names = CODE_OF(frame)->co_names;
    Py_ssize_t index = NAME_INDEX(bytes[1] | (bytes[-2] == PREFIX ? bytes[-1] << 8 : 0));
    if (index < 0 || index >= PyTuple_GET_SIZE(names) || PyTuple_GET_ITEM(names, index) != name)
        return;
    PyObject *function = cached_method_for(class, name);
    if (!function)
        PyErr_Clear();
    if (!function || bytes[0] != GENERAL || !type->tp_version_tag) /* a collection may have run */
        return;
    _PyLoadMethodCache *cache = (_PyLoadMethodCache *)(bytes + 2);
    cache->counter = COOL_DOWN();
    memcpy(cache->type_version, &type->tp_version_tag, sizeof cache->type_version);
    memcpy(cache->descr, (void *)&function, sizeof cache->descr);
    bytes[0] = SPECIAL;
}
#else
void inline_cache_fill(ClassObject *class, PyObject *name) {}
#endif
