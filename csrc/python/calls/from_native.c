/* from_native.c: what happens when native code calls a closure.
 *
 * Overrides of the counting methods go through Python's own account of its retains. The reference
 * that a caller gives up with `release` is credited to it, for super().release() to spend, and the
 * one that a caller of `retain` expects is taken from it. So no override, however wrong, can free
 * an object that is in use. */
#include "python/calls/from_native.h"

#include "python/calls/site.h"
#include "python/calls/special.h"
#include "python/control/callback.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/convert/block.h"
#include "python/convert/ref.h"
#include "python/convert/storage.h"
#include "python/convert/values.h"
#include "python/objects/closure.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>
#include <objc/objc-sync.h>
#include <objc/objc-tagged.h>
#include <objcrt/abi.h>
#include <objcrt/callee.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/fault.h>
#include <objcrt/foundation.h>
#include <objcrt/host.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

struct entry {
    struct closure *closure;
    void *result;
    void *const *arguments;
    struct {
        Class cls;
        SEL selector; /* null for a block */
        const objcrt_signature *signature;
        objcrt_facts facts;
        uint8_t role;
        bool returns_receiver;
    } call; /* what the caller expects */
    id self;
    bool self_died;
};

static void blame_argument(const struct entry *entry, size_t index)
{
    error_in_argument(&(struct site){.cls = entry->call.cls,
                                     .selector = entry->call.selector,
                                     .signature = entry->call.signature},
                      index);
}

/* A pointer to one object is an out-parameter, whose old value may be anything. */
static bool is_out_object(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_POINTER && type_is_object(type->element) &&
           !(type->qualifiers & OBJCRT_QUALIFIER_CONST);
}

/* A BOOL * is one flag, such as an enumeration's `stop`. A Ref can be kept or iterated over safely.
 */
static bool is_flag(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_POINTER && !(type->qualifiers & OBJCRT_QUALIFIER_CONST) &&
           (type->element->code == 'c' || type->element->code == 'B');
}

static bool is_strong_out(const struct entry *entry, size_t index)
{
    return index < OBJCRT_CONTRACT_ARGUMENTS && entry->call.facts.strong_out & OBJCRT_ARG(index);
}

static bool replaces_old_object(const struct entry *entry, size_t index)
{
    return is_strong_out(entry, index) && !(entry->call.facts.out & OBJCRT_ARG(index));
}

static PyObject *argument_to_python(const struct entry *entry, size_t index)
{
    const objcrt_type *type = entry->call.signature->arguments[index].type;
    void *place = entry->arguments[index];
    if (is_out_object(type) && *(void **)place && replaces_old_object(entry, index))
        return PyObject_CallFunction((PyObject *)&Ref_Type, "N", object_wrap(**(id **)place));
    if (is_out_object(type) && *(void **)place)
        return PyObject_CallNoArgs((PyObject *)&Ref_Type);
    if (is_flag(type) && !entry->call.selector && *(void **)place)
        return PyObject_CallFunction((PyObject *)&Ref_Type, "N",
                                     value_to_python(type->element, *(void **)place));
    if (type->kind != OBJCRT_KIND_ARRAY)
        return value_to_python(type, place);
    PyObject *encoding = PyBytes_FromFormat("^%s", type->element->bare_encoding);
    if (!encoding)
        return NULL;
    PyObject *value = encoded_to_python(PyBytes_AS_STRING(encoding), place);
    Py_DECREF(encoding);
    return value;
}

/* Gives an object that the caller owns. A dying one cannot be owned, and is given as it is. */
static int owned_object(const objcrt_type *type, PyObject *value, id *object)
{
    if (is_proxy(value) && type->kind == OBJCRT_KIND_OBJECT &&
        proxy_is_ending_here((Proxy *)value)) {
        *object = (id)proxy_address((Proxy *)value); /* this very thread is deallocating it */
        return 0;
    }
    value = type->kind == OBJCRT_KIND_BLOCK && value != Py_None
                ? block_from_python(value, type->block_types)
                : Py_NewRef(value);
    int status = value && object_from_python_retained(value, object) == 0 ? 1 : -1;
    Py_XDECREF(value);
    return status;
}

/* Stores what the function left in a Ref that stood for a pointer. */
static int write_back(const struct entry *entry, size_t index, PyObject *ref)
{
    const objcrt_type *type = entry->call.signature->arguments[index].type;
    void *place = *(void **)entry->arguments[index];
    PyObject *value = ref_value(ref);
    if (!value)
        return 0;
    id object = nil;
    int owned = is_flag(type) ? value_from_python(type->element, value, place, NULL)
                              : owned_object(type->element, value, &object);
    Py_DECREF(value);
    if (owned < 0 || is_flag(type))
        return owned;
    id replaced = replaces_old_object(entry, index) ? *(id *)place : nil;
    *(id *)place = object;
    guard_release(replaced);
    return owned && !is_strong_out(entry, index) ? guard_apply(objc_autorelease, object) : 0;
}

/* Returns 1 if the result is an object that the caller now owns. */
static int store_result(struct entry *entry, PyObject *value)
{
    const objcrt_type *type = entry->call.signature->result.type;
    if (type->kind == OBJCRT_KIND_VOID || entry->call.returns_receiver)
        return 0;
    if (type_is_object(type))
        return owned_object(type, value, entry->result);
    struct keep keep = KEEP_INIT;
    int status = value_from_python(type, value, entry->result, &keep);
    if (status == 0 && keep.count && type->kind >= OBJCRT_KIND_STRING)
        status = keep_autorelease(&keep, value);
    keep_clear(&keep);
    return status;
}

static PyObject *wrap_self(const struct entry *entry)
{
    if (entry->call.role != OBJCRT_ROLE_PLAIN)
        return object_wrap_borrowed(entry->self);
    return entry->call.facts.consumes & OBJCRT_ARG(0) ? object_wrap_retained(entry->self)
                                                      : object_wrap(entry->self);
}

/* Returns as store_result does. */
static int call_function(struct entry *entry)
{
    const objcrt_signature *signature = entry->call.signature;
    size_t lead = entry->call.selector ? 2 : 1, count = 0, index = lead;
    PyObject *values[signature->argument_count];
    int status = 0;
    if (entry->call.selector) {
        values[count] = wrap_self(entry);
        status = values[count] ? count++, 0 : -1;
    }
    if (status == 0 && entry->closure->kind == CLOSURE_FUNCTION) {
        values[count] = selector_wrap(entry->call.selector);
        status = values[count] ? count++, 0 : -1;
    }
    size_t first = count;
    for (; status == 0 && index < signature->argument_count; index++) {
        values[count] = argument_to_python(entry, index);
        status = values[count] ? count++, 0 : -1;
        if (status < 0)
            blame_argument(entry, index - lead + 1);
    }

    PyObject *result = status < 0 || stack_check() < 0
                           ? NULL
                           : PyObject_Vectorcall(entry->closure->function, values, count, NULL);
    status = result ? 0 : -1;
    for (size_t i = first; status == 0 && i < count; i++) {
        const objcrt_type *type = signature->arguments[lead + i - first].type;
        if (type->kind == OBJCRT_KIND_POINTER && Py_IS_TYPE(values[i], &Ref_Type))
            status = write_back(entry, lead + i - first, values[i]);
    }
    if (status == 0)
        status = store_result(entry, result);
    if (status < 0 && result)
        blame_argument(entry, 0);
    Py_XDECREF(result);

    entry->self_died =
        first && is_proxy(values[0]) && proxy_status((Proxy *)values[0]) == PROXY_DEAD;
    while (count)
        Py_DECREF(values[--count]);
    return status;
}

static void send_super_dealloc(struct entry *entry, Class owner)
{
    if (!owner || !owner->superclass) {
        _objc_rootDealloc(entry->self);
        return;
    }
    IMP hidden = hidden_dealloc(owner);
    if (hidden) {
        OBJCRT_CAST(void (*)(id, SEL), hidden)(entry->self, OBJCRT_SEL("dealloc"));
        return;
    }
    struct objc_super super = {entry->self, owner->superclass};
    void (*volatile send)(struct objc_super *, SEL) =
        OBJCRT_CAST(void (*)(struct objc_super *, SEL), objc_msgSendSuper);
    send(&super, OBJCRT_SEL("dealloc"));
}

static void count_by_default(struct entry *entry)
{
    switch (entry->call.role) {
    case OBJCRT_ROLE_RELEASE:
        _objc_rootRelease(entry->self);
        break;
    case OBJCRT_ROLE_AUTORELEASE:
        _objc_rootAutorelease(entry->self);
        break;
    case OBJCRT_ROLE_RETAIN:
        _objc_rootRetain(entry->self);
        break;
    case OBJCRT_ROLE_TRY_RETAIN:
        *(BOOL *)entry->result = _objc_rootTryRetain(entry->self);
        break;
    default:
        break;
    }
}

/* An override that recurses without end would go on at every level, as its errors stop nobody. So
 * once one has overflowed, NSObject counts until the overrides in progress have returned. The error
 * waits here until then, when there is stack to report it with. */
static __thread PyObject *runaway;

static void call_override(struct entry *entry, bool is_outermost)
{
    if (call_function(entry) < 0) {
        if (PyErr_ExceptionMatches(PyExc_RecursionError))
            Py_XSETREF(runaway, PyErr_GetRaisedException());
        else
            PyErr_WriteUnraisable(entry->closure->function);
    }
    if (runaway && is_outermost) {
        PyObject *error = runaway;
        runaway = NULL;
        PyErr_SetRaisedException(error);
        PyErr_WriteUnraisable(entry->closure->function);
    }
}

/* Whoever counts references expects no exception, so those raised here are unraisable. */
static void run_counting(struct entry *entry)
{
    objcrt_role role = entry->call.role;
    bool is_counted = !_objc_isTaggedPointer(entry->self) && !object_isClass(entry->self);
    bool chains = entry->closure->kind == CLOSURE_DEALLOC && is_counted;
    if (entry->call.returns_receiver)
        *(id *)entry->result = entry->self;

    CALLBACK(callback);
    if ((role == OBJCRT_ROLE_DEALLOC || !runaway) && callback_enter(&callback)) {
        if (is_counted && (role == OBJCRT_ROLE_RELEASE || role == OBJCRT_ROLE_AUTORELEASE))
            state_add_retain(entry->self);
        struct activation activation = {this_thread.activation, entry->self, role, chains, false};
        this_thread.activation = &activation;
        call_override(entry, !activation.outer || activation.outer->role == OBJCRT_ROLE_DEALLOC);
        this_thread.activation = activation.outer;
        bool owes = role == OBJCRT_ROLE_RETAIN ||
                    (role == OBJCRT_ROLE_TRY_RETAIN && *(BOOL *)entry->result);
        if (is_counted && owes && !entry->self_died && !state_take_retain(entry->self))
            _objc_rootRetain(entry->self);
        callback_leave(&callback);
    } else {
        count_by_default(entry);
    }
    if (chains && !entry->self_died)
        send_super_dealloc(entry, entry->closure->owner->cls);
}

static void run_function(struct entry *entry)
{
    CALLBACK(callback);
    if (!callback_enter(&callback))
        return;
    int owned = call_function(entry);
    if (owned < 0)
        memset(entry->result, 0, entry->call.signature->result.size);
    callback_leave_or_throw(&callback);
    if (owned > 0 && entry->call.facts.result == OBJCRT_RESULT_LENT)
        objc_autoreleaseReturnValue(*(id *)entry->result);
}

static void leave_sync(id *object)
{
    objc_sync_exit(*object);
}

/* The associated object that holds a category's properties, made when the first is set. */
static id holder_of(id object, Class cls, bool make)
{
    id holder = objc_getAssociatedObject(object, cls);
    if (holder || !make)
        return holder;
    objc_sync_enter((id)cls);
    OBJCRT_CLEANUP(leave_sync) id lock = (id)cls;
    if (!objc_getAssociatedObject(object, cls)) {
        OBJCRT_OWNED id fresh = class_createInstance(cls, 0);
        objc_setAssociatedObject(object, cls, fresh, OBJC_ASSOCIATION_RETAIN);
    }
    return objc_getAssociatedObject(object, cls);
}

/* objc_duplicateClass makes a class with the same layout, and the same metaclass. */
static bool has_layout_of(id object, Class cls)
{
    return object_is_kind_of(object, cls) ||
           (cls && !object_isClass(object) &&
            objcrt_class_descends_from(object_getClass(object)->isa, cls->isa));
}

static void run_accessor(struct entry *entry)
{
    struct closure *closure = entry->closure;
    id object = entry->self;
    if (!has_layout_of(object, closure->owner->cls) ||
        (closure->holder ? !closure->holder->cls : object_isClass(object)))
        objcrt_fail(OBJCRT_FAULT_MISUSE, object, entry->call.selector,
                    "%s: an instance of %s does not have this accessor's ivar",
                    sel_getName(entry->call.selector), object_getClassName(object));
    if (closure->holder)
        object = holder_of(object, closure->holder->cls, closure->kind == CLOSURE_SETTER);
    if (closure->kind == CLOSURE_SETTER) {
        storage_store(&closure->storage, object, entry->self, entry->arguments[2]);
    } else if (object) {
        storage_load(&closure->storage, object, entry->result);
        if (entry->call.facts.result == OBJCRT_RESULT_OWNED)
            *(id *)entry->result = objcrt_claim_result(*(id *)entry->result);
    }
}

static void release_closure(struct closure **closure)
{
    closure_release(*closure);
}

/* The sender read this IMP just before its method was replaced, or kept it for longer than that. */
static void call_successor(const struct closure *closure, void *result, void *const *arguments)
{
    const objcrt_signature *signature = closure->native->signature;
    bool is_send = signature_is_for_method(signature);
    SEL selector = is_send ? *(SEL *)arguments[1] : NULL;
    Class cls = is_send ? object_getClass(*(id *)arguments[0]) : Nil;
    Method method = objcrt_find_method(
        objcrt_class_descends_from(cls, closure->home) ? closure->home : cls, selector, NULL);
    const objcrt_signature *next =
        method ? objcrt_signature_get(method_getTypeEncoding(method), NULL) : NULL;
    if (next != signature || method_getImplementation(method) == closure_imp(closure))
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, selector,
                    "%s: a Python IMP was called after the last method that held it had gone",
                    selector ? sel_getName(selector) : "block");
    objcrt_signature_call(signature, method_getImplementation(method), result, arguments);
}

/* The caller goes by the selector that it sent, which a swizzle may have changed. */
static void describe_send(struct entry *entry)
{
    SEL selector = *(SEL *)entry->arguments[1];
    entry->call.cls = object_getClass(entry->self);
    entry->call.selector = selector ? selector : OBJCRT_SEL("<null selector>");
    objcrt_callee callee =
        objcrt_callee_declared(entry->call.cls, entry->call.selector, entry->call.signature);
    if (objcrt_unlikely(callee.unsupported != NULL))
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, selector, "Python cannot implement %s: %s",
                    sel_getName(selector), callee.unsupported);
    entry->call.signature = callee.signature;
    entry->call.facts = callee.facts;
    objcrt_role role =
        entry->closure->kind == CLOSURE_DEALLOC ? OBJCRT_ROLE_DEALLOC : callee.facts.role;
    if (role_counts_references(role)) {
        entry->call.role = role == OBJCRT_ROLE_STRUCTOR ? OBJCRT_ROLE_DEALLOC : role;
        entry->call.returns_receiver = type_is_object(callee.signature->result.type);
    }
}

/* A function's `self` has taken over the reference to the receiver. */
static void release_consumed(const struct entry *entry)
{
    if (objcrt_likely(entry->call.facts.consumes <= OBJCRT_ARG(0)))
        return;
    objcrt_callee callee = {.facts.consumes = entry->call.facts.consumes & ~OBJCRT_ARG(0)};
    objcrt_callee_release_consumed(&callee, entry->call.signature, entry->arguments);
}

void closure_enter(void *context, void *result, void *const *arguments)
{
    if (!closure_retain(context)) {
        call_successor(context, result, arguments);
        return;
    }
    OBJCRT_CLEANUP(release_closure) struct closure *closure = context;
    OBJCRT_CLEANUP(release_consumed)
    struct entry entry = {
        closure,
        result,
        arguments,
        {.signature = closure->native->signature, .facts.result = OBJCRT_RESULT_LENT},
        *(id *)arguments[0],
        false};
    if (closure->kind != CLOSURE_BLOCK) {
        if (!entry.self)
            return;
        describe_send(&entry);
    }
    if (closure->kind >= CLOSURE_GETTER)
        run_accessor(&entry);
    else if (entry.call.role == OBJCRT_ROLE_PLAIN)
        run_function(&entry);
    else
        run_counting(&entry);
}
