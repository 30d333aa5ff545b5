/* native.c: calling a native IMP or block with Python's values. */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <objcrt/invocation.h>

typedef uintptr_t word;

enum { SMALL_FRAME = 256 };

struct call {
    const struct site *site;
    word words[6]; /* the receiver, and if the site is_words all the arguments */
    word result;
    void *result_place;
    void **arguments;
    char *small_frame;
};

static inline void claim_result(struct call *call)
{
    if (type_is_object(call->site->signature->result.type) && call->site->family == FAMILY_NONE)
        call->result = (word)objcrt_claim_result((id)call->result);
}

static void run_with_words(void *context)
{
    struct call *call = context;
    const word *words = call->words;
    if (objcrt_unlikely(call->site->family == FAMILY_INIT))
        objc_retain((id)words[0]);
    call->result = OBJCRT_CAST(word(*)(word, word, word, word, word, word), call->site->imp)(
        words[0], words[1], words[2], words[3], words[4], words[5]);
    claim_result(call);
}

static void run_with_frame(void *context)
{
    struct call *call = context;
    const struct site *site = call->site;
    if (site->family == FAMILY_INIT)
        objc_retain((id)call->words[0]);
    if (!site->imp)
        objcrt_forward_invocation(site->signature, call->result_place, call->arguments);
    else
        objcrt_signature_call(site->signature, site->imp, call->result_place, call->arguments);
    if (type_is_object(site->signature->result.type))
        call->result = *(word *)call->result_place;
    claim_result(call);
}

/* What methodForSelector: gives needs the signature and the class of the method it came from. */
static PyObject *imp_from_lookup(const struct call *call)
{
    Class cls = call->site->selector == OBJCRT_SEL("methodForSelector:")
                    ? object_getClass((id)call->words[0])
                : call->site->selector == OBJCRT_SEL("instanceMethodForSelector:")
                    ? (Class)call->words[0]
                    : Nil;
    Class owner = Nil;
    Method method = cls ? objcrt_find_method(cls, (SEL)call->words[2], &owner) : NULL;
    PyObject *imp = imp_wrap((IMP)call->result, method ? method_getTypeEncoding(method) : NULL);
    if (imp && method && imp_restrict(imp, owner) < 0)
        Py_CLEAR(imp);
    return imp;
}

static inline PyObject *convert_result(const struct call *call, PyObject *receiver)
{
    const objcrt_type *type = call->site->signature->result.type;
    if (type_is_object(type))
        return call->site->family == FAMILY_RECEIVER ? Py_NewRef(receiver)
                                                     : object_wrap_retained((id)call->result);
    if (objcrt_unlikely(type->kind == OBJCRT_KIND_POINTER) && call->site->selector &&
        type->element->kind == OBJCRT_KIND_UNKNOWN && call->result)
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

/* Such a method is expected to keep the very pointer that it is given. */
static bool is_compiled_setter(const struct site *site)
{
    return !site->is_built_in && site->selector && site->signature->argument_count == 3 &&
           strncmp(sel_getName(site->selector), "set", 3) == 0;
}

static int convert_arguments(struct call *call, size_t lead, PyObject *const *args, size_t count,
                             struct keep *keep)
{
    const struct site *site = call->site;
    if (!site->is_words && fill_frame(call, lead, keep) < 0)
        return -1;
    for (size_t i = 0; i < count; i++) {
        const objcrt_type *type = site->signature->arguments[lead + i].type;
        int status = site->is_built_in && type->kind >= OBJCRT_KIND_OBJECT &&
                             !(type_is_object(type) && is_owning_proxy(args[i]))
                         ? argument_check(site, (id)call->words[0], type, args[i])
                         : 0;
        if (status == 0 && is_proxy(args[i]) && !is_owning_proxy(args[i]) &&
            is_compiled_setter(site) && site->role == ROLE_PLAIN)
            status = object_check_keepable(args[i]);
        if (status == 0 && !call->arguments)
            status = word_from_python(type, args[i], &call->words[lead + i], keep);
        else if (status == 0 && type->kind == OBJCRT_KIND_ARRAY && args[i] != Py_None)
            status = pointer_from_python(type, args[i], call->arguments[lead + i], keep);
        else if (status == 0 && type->kind != OBJCRT_KIND_ARRAY)
            status = value_from_python(type, args[i], call->arguments[lead + i], keep);
        if (status == 0 && type->kind == OBJCRT_KIND_STRING && is_compiled_setter(site) &&
            (PyUnicode_Check(args[i]) || PyBytes_Check(args[i]))) {
            const char **text =
                call->arguments ? call->arguments[lead] : (void *)&call->words[lead];
            *text = text_that_lasts(*text);
        }
        if (status < 0) {
            error_in_argument(site, i + 1);
            return -1;
        }
    }
    if (objcrt_likely(!site->takes_memory))
        return 0;
    void *words[] = {&call->words[2], &call->words[3], &call->words[4], &call->words[5]};
    return extents_check(site, (id)call->words[0], args, count,
                         call->arguments ? call->arguments + lead : words);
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

    _Alignas(16) char small_frame[SMALL_FRAME];
    struct call call = {site, {(word)object, (word)site->selector}, .small_frame = small_frame};
    struct keep keep;
    keep.count = 0;
    PyObject *result = NULL;
    bool is_counting = site->role != ROLE_PLAIN && site->role <= ROLE_DEALLOC;
    if (count && site->is_built_in && is_class(receiver))
        note_use_as_object((ClassObject *)receiver, object, site->selector);
    if ((count || !site->is_leaf) && !is_counting && is_proxy(receiver))
        keep_busy(&keep, (Proxy *)receiver); /* the first entry cannot fail */
    if (((!count && site->is_words) || convert_arguments(&call, lead, args, count, &keep) == 0) &&
        guard_run(call.arguments ? run_with_frame : run_with_words, &call, site->is_leaf)) {
        result = convert_result(&call, receiver);
        if (objcrt_unlikely(site->role == ROLE_UNRETAINED) && count && site->is_words)
            unretained_note(object, (char *)object + site->unretained_offset, (id)call.words[2]);
        if (count && result && keep_write_back(&keep) < 0)
            Py_CLEAR(result);
    }
    if (keep.count)
        keep_clear(&keep);
    return guard_finish(result);
}
