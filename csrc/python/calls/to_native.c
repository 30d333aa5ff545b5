#include "python/calls/to_native.h"

#include "python/calls/argument_checks.h"
#include "python/calls/lent_buffers.h"
#include "python/calls/site.h"
#include "python/calls/variadic.h"
#include "python/classes/class.h"
#include "python/classes/remains.h"
#include "python/control/guard.h"
#include "python/convert/aggregates.h"
#include "python/convert/imp.h"
#include "python/convert/out_parameters.h"
#include "python/convert/pointers.h"
#include "python/convert/values.h"
#include "python/objects/keep.h"
#include "python/objects/proxy.h"
#include "python/objects/wrap.h"
#include "python/support/encodings.h"

#include <objc/objc-internal.h>
#include <objcrt/callee.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/host.h>
#include <objcrt/invocation.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

typedef uintptr_t word;

enum { SMALL_FRAME = 256 };

struct call {
    const struct site *site;
    word words[6]; /* the receiver, and if the site is_words all the arguments */
    word result;
    void *result_place;
    void **arguments;
    char *small_frame;
    struct lent_buffers *lent;
};

static inline void claim_result(struct call *call)
{
    const struct site *site = call->site;
    if (type_is_object(site->signature->result.type) &&
        site->callee.facts.result == OBJCRT_RESULT_LENT && !site->returns_receiver)
        call->result = (word)objcrt_claim_result((id)call->result);
}

static void run_with_words(void *context)
{
    struct call *call = context;
    const word *words = call->words;
    if (objcrt_unlikely(call->site->callee.facts.consumes))
        objc_retain((id)words[0]);
    call->result = OBJCRT_CAST(word(*)(word, word, word, word, word, word), call->site->imp)(
        words[0], words[1], words[2], words[3], words[4], words[5]);
    claim_result(call);
}

static void run_with_frame(void *context)
{
    struct call *call = context;
    const struct site *site = call->site;
    if (site->imp) {
        objcrt_callee_call(&site->callee, site->signature, site->imp, call->result_place,
                           call->arguments);
    } else {
        objcrt_callee_retain_consumed(&site->callee, site->signature, call->arguments);
        objcrt_forward_invocation(site->method_signature, call->result_place, call->arguments);
    }
    if (type_is_object(site->signature->result.type))
        call->result = *(word *)call->result_place;
    claim_result(call);
}

/* What methodForSelector: gives needs the signature and the class of the method it came from. */
static PyObject *imp_from_lookup(const struct call *call)
{
    objcrt_role role = call->site->callee.facts.role;
    Class cls = role == OBJCRT_ROLE_FIND_IMP            ? object_getClass((id)call->words[0])
                : role == OBJCRT_ROLE_FIND_INSTANCE_IMP ? (Class)call->words[0]
                                                        : Nil;
    SEL selector = (SEL)call->words[2];
    Method method = cls ? objcrt_find_method(cls, selector, &cls) : NULL;
    return method ? imp_wrap_from(cls, selector, (IMP)call->result, method_getTypeEncoding(method))
                  : imp_wrap((IMP)call->result, NULL);
}

static inline PyObject *convert_result(const struct call *call, PyObject *receiver)
{
    const objcrt_type *type = call->site->signature->result.type;
    if (type_is_object(type))
        return call->site->returns_receiver ? Py_NewRef(receiver)
                                            : object_wrap_retained((id)call->result);
    if (objcrt_unlikely(type_is_function_pointer(type)) && call->result)
        return imp_from_lookup(call);
    return call->result_place ? value_to_python(type, call->result_place)
                              : word_to_python(type, call->result);
}

static int fill_frame(struct call *call, size_t lead, struct keep *keep)
{
    const objcrt_signature *signature = call->site->signature;
    size_t frame_size = (signature->frame_size + 15) & ~(size_t)15;
    size_t size = frame_size + signature->argument_count * sizeof(void *);
    char *frame =
        size <= SMALL_FRAME ? memset(call->small_frame, 0, frame_size) : keep_allocate(keep, size);
    if (!frame)
        return -1;
    call->arguments = (void **)(frame + frame_size);
    call->result_place = frame + signature->result.offset;
    for (size_t i = 0; i < signature->argument_count; i++)
        call->arguments[i] =
            i < lead ? (void *)&call->words[i] : frame + signature->arguments[i].offset;
    return 0;
}

OBJCRT_INLINE int convert_argument(struct call *call, size_t index, PyObject *value,
                                   struct keep *keep)
{
    const struct site *site = call->site;
    const objcrt_type *type = site->signature->arguments[index].type;
    if (type->kind >= OBJCRT_KIND_OBJECT && !(type_is_object(type) && is_owning_proxy(value)) &&
        argument_check(site, (id)call->words[0], index, value) < 0)
        return -1;
    void *place = call->arguments ? call->arguments[index] : &call->words[index];
    int status = !call->arguments                  ? word_from_python(type, value, place, keep)
                 : type->kind != OBJCRT_KIND_ARRAY ? value_from_python(type, value, place, keep)
                 : value != Py_None                ? pointer_from_python(type, value, place, keep)
                                                   : 0;
    if (objcrt_unlikely(site->callee.facts.strong_out) && status == 0 &&
        index < OBJCRT_CONTRACT_ARGUMENTS && site->callee.facts.strong_out & OBJCRT_ARG(index)) {
        id *variable = *(id **)place;
        if (variable && site->callee.facts.out & OBJCRT_ARG(index))
            *variable = nil;
        return out_parameter_make_strong(value, variable);
    }
    return status;
}

static int convert_arguments(struct call *call, size_t lead, PyObject *const *args, size_t count,
                             struct keep *keep)
{
    const struct site *site = call->site;
    if (!site->is_words && fill_frame(call, lead, keep) < 0)
        return -1;
    for (size_t i = 0; i < count; i++)
        if (convert_argument(call, lead + i, args[i], keep) < 0) {
            error_in_argument(site, i + 1);
            return -1;
        }
    if (objcrt_likely(!site->takes_pointers))
        return 0;
    word *words = call->words;
    void *places[] = {words, words + 1, words + 2, words + 3, words + 4, words + 5};
    void *const *values = call->arguments ? call->arguments : places;
    if (pointers_check(site, args, values) < 0)
        return -1;
    return site->imp || (call->lent = lent_buffers_begin(site, args, values)) ? 0 : -1;
}

/* The root class's instance methods treat a class as any object, and may keep it: in an exception's
 * user info, an observance or a delayed perform. */
static void note_use_as_object(ClassObject *class, id object, SEL selector)
{
    Class owner;
    if (!class->may_be_stored && objcrt_find_method(object_getClass(object), selector, &owner) &&
        !class_isMetaClass(owner))
        class->may_be_stored = true;
}

PyObject *call_native(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                      size_t count)
{
    size_t lead = site->selector ? 2 : 1;
    if (objcrt_unlikely(site->is_variadic))
        return call_variadic(*site, receiver, object, args, count);
    if (objcrt_unlikely(lead + count + site->ends_with_nil != site->signature->argument_count))
        return error_argument_count(site, site->signature->argument_count - lead, count);

    if (objcrt_unlikely(site->callee.copies_text) && is_ctypes_value(args[0])) {
        struct site by_address = *site;
        by_address.callee.copies_text = false;
        return call_native(&by_address, receiver, object, args, count);
    }

    _Alignas(16) char small_frame[SMALL_FRAME];
    struct call call = {site, {(word)object, (word)site->selector}, .small_frame = small_frame};
    struct keep keep;
    keep.count = 0;
    PyObject *result = NULL;
    if (count && is_class(receiver) && site->callee.origin == OBJCRT_ORIGIN_BUILT_IN)
        note_use_as_object((ClassObject *)receiver, object, site->selector);
    bool finds_class = site->signature->result.type->kind == OBJCRT_KIND_CLASS;
    if (objcrt_unlikely(finds_class))
        class_lookup_open();
    if (((!count && site->is_words) || convert_arguments(&call, lead, args, count, &keep) == 0) &&
        guard_run(call.arguments ? run_with_frame : run_with_words, &call, site->is_leaf)) {
        result = convert_result(&call, receiver);
        if (count && result && keep_write_back(&keep) < 0)
            Py_CLEAR(result);
    }
    if (objcrt_unlikely(finds_class))
        class_lookup_close();
    if (objcrt_unlikely(call.lent))
        lent_buffers_end(call.lent);
    if (keep.count)
        keep_clear(&keep);
    return guard_finish(result);
}
