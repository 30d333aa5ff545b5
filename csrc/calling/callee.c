/* callee.c: describing a method from its contract, and calling it as that demands. */
#include "allocation.h"
#include "checked_call.h"
#include "hosted.h"
#include "memo.h"
#include "properties.h"
#include "type.h"
#include <objc/objc-sync.h>
#include <objcrt/define.h>

_Static_assert(sizeof(objcrt_callee) <= MEMO_VALUE_WORDS * sizeof(void *), "it is memoized");

static const objcrt_signature *with_declared_types(const objcrt_signature *own, const char *types)
{
    const objcrt_signature *declared = types != NULL ? objcrt_signature_get(types, NULL) : NULL;
    if (declared == NULL || own == NULL)
        return declared != NULL ? declared : own;
    return objcrt_signature_matches(declared, own) ? declared : own;
}

static bool returns_object(const objcrt_signature *signature)
{
    return type_is_object(signature->result.type);
}

static objcrt_callee callee_from_contract(const objcrt_contract *contract,
                                          const objcrt_signature *signature)
{
    objcrt_callee callee = {.signature = with_declared_types(signature, contract->types),
                            .unsupported = contract->unsupported,
                            .facts = contract->facts,
                            .origin = contract->origin,
                            .leads_to_host = contract->origin == OBJCRT_ORIGIN_HOST};
    objcrt_facts *facts = &callee.facts;
    if (signature != NULL && !returns_object(signature)) {
        facts->result = OBJCRT_RESULT_LENT;
        if (facts->role == OBJCRT_ROLE_ALLOC)
            facts->role = OBJCRT_ROLE_PLAIN;
    }
    if (facts->result == OBJCRT_RESULT_INITIALIZED)
        facts->consumes |= OBJCRT_ARG(0);
    return callee;
}

/* As the setters that key-value observing adds do. */
static bool overrides_host(Class cls, SEL selector)
{
    Class owner;
    for (Method method; cls != Nil && (method = objcrt_find_method(cls, selector, &owner)) != NULL;
         cls = owner->superclass) {
        if (objcrt_imp_origin(method_getImplementation(method)) == OBJCRT_ORIGIN_HOST)
            return true;
    }
    return false;
}

static void learn_from_property(objcrt_callee *callee, Class cls, SEL selector)
{
    const objcrt_signature *signature = callee->signature;
    bool is_setter = signature->argument_count == 3;
    if (!is_setter && (signature->argument_count != 2 || !returns_object(signature)))
        return;
    const objcrt_type *type = is_setter ? signature->arguments[2].type : signature->result.type;
    if (!type_is_object(type) && type->kind != OBJCRT_KIND_STRING)
        return;
    objc_property_t property = property_with_accessor(&cls, selector, is_setter);
    if (property == NULL)
        return;
    /* ARC synthesizes a getter called newName only if it has opted out of its family. One that is
     * written out may not have, and with no declaration it leaks, which is the safer mistake. */
    if (callee->origin == OBJCRT_ORIGIN_UNKNOWN && callee->facts.result == OBJCRT_RESULT_OWNED &&
        !callee->leads_to_host)
        callee->facts.result = OBJCRT_RESULT_LENT;
    Ivar ivar = property_ivar(cls, property);
    callee->is_setter = is_setter;
    callee->ivar_offset = (int32_t)ivar_getOffset(ivar);
    callee->copies_text = type->kind == OBJCRT_KIND_STRING && !callee->leads_to_host;
    callee->is_unretained =
        type_is_object(type) && ivar != NULL && property_is_unretained(cls, property, ivar);
}

objcrt_callee objcrt_callee_for(IMP imp, Class cls, SEL selector, const objcrt_signature *signature)
{
    objcrt_contract contract = objcrt_contract_for(imp, cls, selector);
    objcrt_callee callee = callee_from_contract(&contract, signature);
    if (!is_hosted() || signature == NULL || imp == NULL ||
        contract.origin == OBJCRT_ORIGIN_BUILT_IN || contract.origin == OBJCRT_ORIGIN_HOST)
        return callee;
    callee.leads_to_host = contract.owner == Nil && overrides_host(cls, selector);
    bool has_own_name = contract.owner != Nil && objcrt_class_descends_from(cls, contract.owner);
    Class owner = has_own_name ? contract.owner : cls;
    if (!has_own_name)
        objcrt_find_method(cls, selector, &owner);
    learn_from_property(&callee, owner, has_own_name ? contract.selector : selector);
    return callee;
}

static objcrt_callee describe_method(Class cls, SEL selector)
{
    Method method = objcrt_find_method(cls, selector, NULL);
    if (method == NULL)
        return (objcrt_callee){.facts.result = OBJCRT_RESULT_LENT};
    return objcrt_callee_for(method_getImplementation(method), cls, selector,
                             objcrt_signature_get(method_getTypeEncoding(method), NULL));
}

static objcrt_callee remember(enum memo_kind kind, Class cls, SEL selector, uint64_t epoch,
                              objcrt_callee callee)
{
    memo_store(kind, cls, selector, epoch, &callee, sizeof callee);
    return callee;
}

objcrt_callee objcrt_callee_in_class(Class cls, SEL selector)
{
    const objcrt_callee *known = memo_find(MEMO_CALLEE, cls, selector);
    if (objcrt_likely(known != NULL))
        return *known;
    uint64_t epoch = memo_epoch();
    return remember(MEMO_CALLEE, cls, selector, epoch, describe_method(cls, selector));
}

objcrt_callee objcrt_callee_declared(Class cls, SEL selector, const objcrt_signature *signature)
{
    const objcrt_callee *known = memo_find(MEMO_DECLARATION, cls, selector);
    if (objcrt_likely(known != NULL) &&
        (known->signature == signature || (strchr(known->signature->types, '<') != NULL &&
                                           objcrt_signature_matches(known->signature, signature))))
        return *known;
    uint64_t epoch = memo_epoch();
    return remember(MEMO_DECLARATION, cls, selector, epoch,
                    objcrt_callee_for(NULL, cls, selector, signature));
}

const char *objcrt_buffer_encoding(objcrt_buffer buffer, void *const *arguments)
{
    const char *encoding = buffer.measure == OBJCRT_MEASURE_ENCODING
                               ? *(const char **)arguments[buffer.from]
                               : OBJCRT_SEND(const char *, *(id *)arguments[0], "objCType");
    return encoding != NULL ? encoding : "";
}

size_t objcrt_buffer_counted_size(objcrt_buffer buffer, const objcrt_type *type,
                                  void *const *arguments)
{
    size_t count = buffer.from, size;
    if (buffer.measure == OBJCRT_MEASURE_LENGTH || buffer.measure == OBJCRT_MEASURE_RANGE)
        count = ((const size_t *)arguments[buffer.from])[buffer.measure == OBJCRT_MEASURE_RANGE];
    return __builtin_mul_overflow(count, objcrt_element_size(type), &size) ? SIZE_MAX : size;
}

static void *ivar_of(const objcrt_callee *callee, id receiver)
{
    return (char *)receiver + callee->ivar_offset;
}

static void note_unretained(const objcrt_callee *callee, void *const *arguments)
{
    id receiver = *(id *)arguments[0];
    if (callee->is_unretained && callee->is_setter)
        unretained_slot_note(receiver, ivar_of(callee, receiver), *(id *)arguments[2]);
}

void note_setter_call(Class cls, void *const *arguments)
{
    if (is_hosted()) {
        objcrt_callee callee = objcrt_callee_in_class(cls, *(SEL *)arguments[1]);
        note_unretained(&callee, arguments);
    }
}

struct stored_text {
    id owner;
    const void *key;
    id *ivar;
    char *copy;
    id turn; /* stores on two threads must leave the ivar and the host agreeing */
};

/* A setter that throws, or turns the value down, leaves the old copy in use. */
static void keep_stored_text(struct stored_text *stored)
{
    if (stored->ivar != NULL && calling_host->is_noted(stored->owner, stored->key, *stored->ivar))
        free(stored->copy);
    else
        calling_host->keep_text(stored->owner, stored->key, stored->copy);
    objc_sync_exit(stored->turn);
}

static void call_with_text_copy(const objcrt_callee *callee, const objcrt_signature *signature,
                                IMP function, void *result, void *const *arguments)
{
    id receiver = *(id *)arguments[0];
    const char *text = *(const char **)arguments[2];
    id *ivar = callee->ivar_offset != 0 ? ivar_of(callee, receiver) : NULL;
    id turn = ivar != NULL ? (id)ivar : receiver;
    objc_sync_enter(turn);
    OBJCRT_CLEANUP(keep_stored_text)
    struct stored_text stored = {receiver, ivar != NULL ? (void *)ivar : *(void **)arguments[1],
                                 ivar, text != NULL ? copy_of_text(text) : NULL, turn};
    char *given = stored.copy;
    objcrt_signature_call(signature, function, result,
                          (void *[]){arguments[0], arguments[1], (void *)&given});
}

static void each_consumed(const objcrt_callee *callee, const objcrt_signature *signature,
                          void *const *arguments, void (*count)(id))
{
    for (unsigned rest = callee->facts.consumes; rest != 0; rest &= rest - 1) {
        unsigned index = (unsigned)__builtin_ctz(rest);
        if (index < signature->argument_count && type_is_object(signature->arguments[index].type))
            count(*(id *)arguments[index]);
    }
}

void objcrt_callee_retain_consumed(const objcrt_callee *callee, const objcrt_signature *signature,
                                   void *const *arguments)
{
    each_consumed(callee, signature, arguments, OBJCRT_CAST(void (*)(id), objc_retain));
}

void objcrt_callee_release_consumed(const objcrt_callee *callee, const objcrt_signature *signature,
                                    void *const *arguments)
{
    each_consumed(callee, signature, arguments, objc_release);
}

void objcrt_callee_call(const objcrt_callee *callee, const objcrt_signature *signature,
                        IMP function, void *result, void *const *arguments)
{
    if (callee->unsupported != NULL)
        refuse_call("%s cannot be called by name: %s", sel_getName(*(SEL *)arguments[1]),
                    callee->unsupported);
    id receiver = *(id *)arguments[0];
    if (callee->is_unretained && !callee->is_setter)
        unretained_slot_load(receiver, ivar_of(callee, receiver));
    objcrt_callee_retain_consumed(callee, signature, arguments);
    if (callee->copies_text && signature->argument_count == 3)
        call_with_text_copy(callee, signature, function, result, arguments);
    else
        objcrt_signature_call(signature, function, result, arguments);
    note_unretained(callee, arguments);
}
