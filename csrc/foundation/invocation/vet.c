#include "vet.h"

#include "invocation.h"
#include "type.h"
#include <Block_private.h>

/* The callee may ignore trailing arguments, and the caller a result in a register. */
static void vet_types(const objcrt_signature *caller, const objcrt_signature *callee,
                      const char *name)
{
    bool fits = callee->argument_count <= caller->argument_count &&
                (type_can_stand_for(callee->result.type, caller->result.type) ||
                 (caller->result.size == 0 && callee->result.size <= sizeof(id)));
    for (uint32_t i = 1; fits && i < callee->argument_count; i++)
        fits = type_can_stand_for(caller->arguments[i].type, callee->arguments[i].type);
    if (!fits)
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation of type '%s' cannot call %s, whose type is '%s'",
                     caller->types, name, callee->types);
}

void vet_block_call(const objcrt_signature *caller, id block)
{
    const objcrt_signature *callee = objcrt_signature_get(_Block_signature(block), NULL);
    if (callee != NULL)
        vet_types(caller, callee, "a block");
}

/* Follows the message as forwarding will, to the object that has the method or a signature for it.
 */
static id find_signature(id *receiver, SEL selector)
{
    enum { MAX_HOPS = 1000 };
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        Class cls = object_getClass(*receiver);
        if (class_implements(cls, selector))
            return method_signature_in_class(cls, selector);
        id next = class_implements(cls, OBJCRT_SEL("forwardingTargetForSelector:"))
                      ? SEND(id, *receiver, "forwardingTargetForSelector:", selector)
                      : nil;
        if (next == nil || next == *receiver) {
            id last = take(receiver);
            return SEND(id, last, "methodSignatureForSelector:", selector);
        }
        *receiver = next;
    }
    objcrt_raise(NSInvalidArgumentException, "%s is forwarded more than %d times",
                 sel_getName(selector), MAX_HOPS);
}

void vet_send(const objcrt_signature *caller, id receiver, SEL selector)
{
    const char *name = sel_getName(selector);
    if (selector == OBJCRT_SEL("release") || selector == OBJCRT_SEL("autorelease") ||
        selector == OBJCRT_SEL("dealloc") || starts_with_word(name, "performSelector"))
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation that the host has seen cannot send %s; send it directly",
                     name);
    id found = find_signature(&receiver, selector);
    if (found == nil)
        return;
    const objcrt_signature *callee = objcrt_method_signature_parsed(found);
    vet_types(caller, callee, name);
    if (starts_with_word(name, "init") && callee->result.type->kind == OBJCRT_KIND_OBJECT)
        objc_retain(receiver);
}
