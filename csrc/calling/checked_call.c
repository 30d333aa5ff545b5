#include "checked_call.h"

#include "allocation.h"
#include "hosted.h"
#include "type.h"
#include <Block_private.h>
#include <objcrt/define.h>
#include <stdarg.h>
#include <stdio.h>

struct calling_hooks calling_hooks;

void refuse_call(const char *format, ...)
{
    char reason[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    calling_hooks.refuse(reason);
    __builtin_unreachable();
}

/* The callee may ignore trailing arguments, and the caller a result in a register. */
static bool can_call(const objcrt_signature *caller, const objcrt_signature *callee)
{
    bool fits = callee->argument_count <= caller->argument_count &&
                (type_can_stand_for(callee->result.type, caller->result.type) ||
                 (caller->result.size == 0 && callee->result.size <= sizeof(id)));
    for (uint32_t i = 1; fits && i < callee->argument_count; i++)
        fits = type_can_stand_for(caller->arguments[i].type, callee->arguments[i].type);
    return fits;
}

static const objcrt_signature *signature_of_block(id block)
{
    return objcrt_signature_get(_Block_signature(block), NULL);
}

static bool block_fits(id block, const objcrt_type *type)
{
    if (!objcrt_class_descends_from(object_getClass(block), objc_lookUpClass("NSBlock")))
        return false;
    const objcrt_signature *caller = objcrt_signature_get(type->block_types, NULL);
    const objcrt_signature *callee = signature_of_block(block);
    return caller == NULL || callee == NULL || can_call(caller, callee);
}

bool object_fits(id object, const objcrt_type *type)
{
    if (object == nil || type->kind == OBJCRT_KIND_OBJECT)
        return true;
    return type->kind == OBJCRT_KIND_CLASS ? object_isClass(object) : block_fits(object, type);
}

static void check_types(const objcrt_signature *caller, const objcrt_signature *callee,
                        void *const *arguments, const char *name)
{
    if (!can_call(caller, callee))
        refuse_call("an NSInvocation of type '%s' cannot call %s, whose type is '%s'",
                    caller->types, name, callee->types);
    for (uint32_t i = 1; i < callee->argument_count; i++) {
        const objcrt_type *type = callee->arguments[i].type;
        if (type_is_object(type) && !object_fits(*(id *)arguments[i], type))
            refuse_call("an NSInvocation cannot call %s, as argument %u is not of type '%s'", name,
                        i, type->encoding);
    }
}

void checked_block_call(const objcrt_signature *signature, void *result, void *const *arguments)
{
    struct Block_layout *block = *(struct Block_layout **)arguments[0];
    const objcrt_signature *callee = signature_of_block((id)block);
    if (callee != NULL)
        check_types(signature, callee, arguments, "a block");
    objcrt_signature_call(signature, OBJCRT_CAST(IMP, block->invoke), result, arguments);
}

static id ask(id receiver, SEL question, SEL selector)
{
    return class_implements(object_getClass(receiver), question)
               ? OBJCRT_SEND_AS(id(*)(id, SEL, SEL))(receiver, question, selector)
               : nil;
}

/* Follows a message as forwarding will, and leaves in *receiver the object that has the method or a
 * signature for it. Send the message to that one: the others may not answer alike twice. */
static objcrt_callee callee_of_message(id *receiver, SEL selector)
{
    enum { MAX_HOPS = 1000 };
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        Class cls = object_getClass(*receiver);
        if (class_implements(cls, selector))
            return objcrt_callee_in_class(cls, selector);
        id next = ask(*receiver, OBJCRT_SEL("forwardingTargetForSelector:"), selector);
        if (next == nil || next == *receiver) {
            id signature = ask(*receiver, OBJCRT_SEL("methodSignatureForSelector:"), selector);
            return signature != nil ? calling_hooks.callee_of_signature(signature, cls, selector)
                                    : (objcrt_callee){.facts.result = OBJCRT_RESULT_LENT};
        }
        *receiver = next;
    }
    refuse_call("%s is forwarded more than %d times", sel_getName(selector), MAX_HOPS);
}

static bool is_named_to_give_up(SEL selector)
{
    return objcrt_role_gives_up_receiver(objcrt_family_role(selector, false));
}

static void refuse_indirect(SEL selector)
{
    refuse_call("a call by name cannot send %s; send it directly", sel_getName(selector));
}

static void check_not_variadic(const objcrt_callee *callee, SEL selector)
{
    if (callee->facts.variadic != OBJCRT_NOT_VARIADIC)
        refuse_call("%s is variadic, so it must be sent directly", sel_getName(selector));
}

static void check_selector_arguments(const objcrt_callee *callee, void *const *arguments)
{
    const objcrt_signature *signature = callee->signature;
    for (uint32_t i = 2; i < signature->argument_count && i < OBJCRT_CONTRACT_ARGUMENTS; i++) {
        if (signature->arguments[i].type->kind == OBJCRT_KIND_SELECTOR &&
            !(callee->facts.borrows & OBJCRT_ARG(i)) && is_named_to_give_up(*(SEL *)arguments[i]))
            refuse_indirect(*(SEL *)arguments[i]);
    }
}

static size_t size_needed(objcrt_buffer buffer, const objcrt_type *type, void *const *arguments)
{
    if (!objcrt_buffer_is_encoded(buffer))
        return objcrt_buffer_counted_size(buffer, type, arguments);
    const objcrt_type *value = objcrt_type_get(objcrt_buffer_encoding(buffer, arguments), NULL);
    return value != NULL ? value->size : SIZE_MAX;
}

/* The length, the selector or the target may have changed since the buffer was given. */
static void check_buffer(const objcrt_callee *callee, objcrt_buffer buffer, void *const *arguments,
                         const size_t *sizes)
{
    unsigned index = buffer.argument;
    if (buffer.measure == OBJCRT_MEASURE_NONE)
        return;
    const void *pointer = *(void **)arguments[index];
    size_t given = pointer == NULL ? 0 : sizes != NULL ? sizes[index] : SIZE_MAX;
    if (given == SIZE_MAX && is_hosted())
        given = calling_host->lent_size(pointer);
    if (given == SIZE_MAX || (pointer == NULL && callee->facts.nullable & OBJCRT_ARG(index)))
        return;
    const char *name = sel_getName(*(SEL *)arguments[1]);
    if (pointer != NULL && callee->facts.adopts & OBJCRT_ARG(index))
        refuse_call("an NSInvocation cannot call %s, which would take over argument %u", name,
                    index);
    size_t needed = size_needed(buffer, callee->signature->arguments[index].type, arguments);
    if (needed > given)
        refuse_call("an NSInvocation cannot call %s, which would use %zu bytes of argument %u; it "
                    "has %zu",
                    name, needed, index, given);
}

static void check_send(const objcrt_signature *caller, const objcrt_callee *callee,
                       void *const *arguments, const size_t *sizes)
{
    SEL selector = *(SEL *)arguments[1];
    /* Only the host can tell whether it has a reference to give up. */
    if (is_named_to_give_up(selector) || objcrt_role_gives_up_receiver(callee->facts.role) ||
        callee->facts.role == OBJCRT_ROLE_PERFORM)
        refuse_indirect(selector);
    check_not_variadic(callee, selector);
    if (callee->signature == NULL)
        return;
    check_types(caller, callee->signature, arguments, sel_getName(selector));
    check_buffer(callee, callee->facts.buffer, arguments, sizes);
    check_buffer(callee, callee->facts.second_buffer, arguments, sizes);
    if (callee->origin == OBJCRT_ORIGIN_BUILT_IN)
        check_selector_arguments(callee, arguments);
    if (callee->facts.result != OBJCRT_RESULT_LENT && caller->result.size == 0)
        refuse_call("an NSInvocation of type '%s' cannot call %s, whose result it would leak",
                    caller->types, sel_getName(selector));
}

static bool result_is_owned(const objcrt_callee *callee)
{
    return callee->signature != NULL && callee->facts.result != OBJCRT_RESULT_LENT;
}

bool checked_send(const objcrt_signature *signature, void *result, void *const *arguments,
                  const size_t *sizes)
{
    objcrt_callee callee = callee_of_message(arguments[0], *(SEL *)arguments[1]);
    check_send(signature, &callee, arguments, sizes);
    objcrt_callee_call(&callee, signature, objcrt_signature_messenger(signature), result,
                       arguments);
    return result_is_owned(&callee);
}

static bool can_receive(const objcrt_type *type, id argument)
{
    if (type_is_object(type))
        return object_fits(argument, type);
    /* Old idioms: nil for zero, any object for YES, and in compiled code an integer cast to id. */
    return objcrt_type_is_integer(type) &&
           (argument == nil || type->size == sizeof(BOOL) || !is_hosted());
}

/* A result may be ignored unless it is written to memory or left on the x87 stack. */
static bool can_ignore_result(const objcrt_signature *signature)
{
    return signature->result.size <= 2 * sizeof(id) &&
           objcrt_signature_messenger(signature) == OBJCRT_CAST(IMP, objc_msgSend);
}

static void check_perform(const objcrt_callee *callee, id receiver, SEL selector, id argument)
{
    const objcrt_signature *signature = callee->signature;
    check_not_variadic(callee, selector);
    /* Compiled code may perform "release" itself. The host sees that name coming, but no other. */
    if (is_hosted() && objcrt_role_gives_up_receiver(callee->facts.role) &&
        !is_named_to_give_up(selector))
        refuse_indirect(selector);
    if (signature != NULL &&
        (signature->argument_count > 3 || !can_ignore_result(signature) ||
         (signature->argument_count == 3 && !can_receive(signature->arguments[2].type, argument))))
        refuse_call("-[%s %s] cannot be performed with one object: its signature is \"%s\"",
                    object_getClassName(receiver), sel_getName(selector), signature->types);
}

void require_performable(id receiver, SEL selector, id argument)
{
    objcrt_callee callee = objcrt_callee_in_class(object_getClass(receiver), selector);
    check_perform(&callee, receiver, selector, argument);
}

static const objcrt_signature *signature_of_perform(void)
{
    static const objcrt_signature *known;
    const objcrt_signature *signature = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
    if (objcrt_unlikely(signature == NULL)) {
        signature = objcrt_signature_get("q@:@@", NULL);
        __atomic_store_n(&known, signature, __ATOMIC_RELEASE);
    }
    return signature;
}

intptr_t perform_selector(id receiver, SEL selector, id argument)
{
    if (!is_hosted() || receiver == nil)
        return OBJCRT_SEND_AS(intptr_t(*)(id, SEL, id, id))(receiver, selector, argument, nil);
    calling_hooks.require_stack("performing a selector");
    objcrt_callee callee = callee_of_message(&receiver, selector);
    check_perform(&callee, receiver, selector, argument);
    intptr_t result = 0;
    objcrt_callee_call(&callee, signature_of_perform(), OBJCRT_CAST(IMP, objc_msgSend), &result,
                       (void *[]){&receiver, &selector, &argument, &(id){nil}});
    if (!result_is_owned(&callee))
        return result;
    objc_release((id)result);
    return 0;
}

void perform_selector_on_each(const id *receivers, size_t count, SEL selector, id argument)
{
    for (size_t i = 0; is_hosted() && i < count; i++)
        require_performable(receivers[i], selector, argument);
    for (size_t i = 0; i < count; i++)
        perform_selector(receivers[i], selector, argument);
}
