#include "vet.h"

#include "type.h"
#include <Block_private.h>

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
    if (!object_is_block(block))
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

static void vet_types(const objcrt_signature *caller, const objcrt_signature *callee,
                      void *const *arguments, const char *name)
{
    if (!can_call(caller, callee))
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation of type '%s' cannot call %s, whose type is '%s'",
                     caller->types, name, callee->types);
    for (uint32_t i = 1; i < callee->argument_count; i++) {
        const objcrt_type *type = callee->arguments[i].type;
        if (type_is_object(type) && !object_fits(*(id *)arguments[i], type))
            objcrt_raise(NSInvalidArgumentException,
                         "an NSInvocation cannot call %s, as argument %u is not of type '%s'", name,
                         i, type->encoding);
    }
}

void vet_block_call(const objcrt_signature *caller, void *const *arguments)
{
    const objcrt_signature *callee = signature_of_block(*(id *)arguments[0]);
    if (callee != NULL)
        vet_types(caller, callee, arguments, "a block");
}

static void refuse_indirect(SEL selector)
{
    objcrt_raise(NSInvalidArgumentException,
                 "an NSInvocation that the host has seen cannot send %s; send it directly",
                 sel_getName(selector));
}

/* Only the host can tell whether it has a reference to give up. */
static bool gives_up_object(SEL selector)
{
    return selector == OBJCRT_SEL("release") || selector == OBJCRT_SEL("autorelease") ||
           selector == OBJCRT_SEL("dealloc") || selector == OBJCRT_SEL(".cxx_destruct");
}

/* These take whatever the method leaves in a register for an object. */
static bool performs_unchecked(SEL selector)
{
    return selector == OBJCRT_SEL("performSelector:") ||
           selector == OBJCRT_SEL("performSelector:withObject:") ||
           selector == OBJCRT_SEL("performSelector:withObject:withObject:");
}

/* A method that is given a selector may send it, unless it only asks about it. */
static void vet_selector_arguments(const objcrt_signature *callee, void *const *arguments)
{
    const char *name = sel_getName(*(SEL *)arguments[1]);
    if (strstr(name, "ToSelector:") != NULL || strstr(name, "ForSelector:") != NULL)
        return;
    for (uint32_t i = 2; i < callee->argument_count; i++) {
        if (callee->arguments[i].type->kind == OBJCRT_KIND_SELECTOR &&
            gives_up_object(*(SEL *)arguments[i]))
            refuse_indirect(*(SEL *)arguments[i]);
    }
}

static void refuse_if_variadic(const objcrt_callee *callee, SEL selector)
{
    if (callee->is_variadic)
        objcrt_raise(NSInvalidArgumentException, "%s is variadic, so it must be sent directly",
                     sel_getName(selector));
}

void vet_send(const objcrt_signature *caller, const objcrt_callee *callee, void *const *arguments)
{
    SEL selector = *(SEL *)arguments[1];
    if (gives_up_object(selector) || performs_unchecked(selector))
        refuse_indirect(selector);
    refuse_if_variadic(callee, selector);
    if (callee->signature == NULL)
        return;
    vet_types(caller, callee->signature, arguments, sel_getName(selector));
    vet_selector_arguments(callee->signature, arguments);
    if (callee->family != OBJCRT_RESULT_LENT && caller->result.size == 0)
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation of type '%s' cannot call %s, whose result it would leak",
                     caller->types, sel_getName(selector));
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

void vet_perform(const objcrt_callee *callee, id receiver, SEL selector, id argument)
{
    const objcrt_signature *signature = callee->signature;
    refuse_if_variadic(callee, selector);
    if (signature != NULL &&
        (signature->argument_count > 3 || !can_ignore_result(signature) ||
         (signature->argument_count == 3 && !can_receive(signature->arguments[2].type, argument))))
        objcrt_raise(NSInvalidArgumentException,
                     "-[%s %s] cannot be performed with one object: its signature is \"%s\"",
                     object_getClassName(receiver), sel_getName(selector), signature->types);
}

static intptr_t send_with_object(id receiver, SEL selector, id argument)
{
    return OBJCRT_SEND_AS(intptr_t(*)(id, SEL, id, id))(receiver, selector, argument, nil);
}

intptr_t perform_selector(id receiver, SEL selector, id argument)
{
    if (!is_hosted() || receiver == nil)
        return send_with_object(receiver, selector, argument);
    require_stack("performing a selector");
    objcrt_callee callee = callee_of_message(&receiver, selector);
    vet_perform(&callee, receiver, selector, argument);
    callee_prepare(&callee, receiver);
    intptr_t result = send_with_object(receiver, selector, argument);
    callee_finish(&callee, (void *[]){&receiver, &selector, &argument});
    if (callee.family == OBJCRT_RESULT_LENT)
        return result;
    objc_release((id)result);
    return 0;
}
