/* invocation.h: what NSMethodSignature, NSInvocation, forwarding and key-value coding share. */
#ifndef FOUNDATION_INVOCATION_H
#define FOUNDATION_INVOCATION_H

#include "calling/checked_call.h"
#include "calling/convention.h"
#include "foundation/support/support.h"
#include <objcrt/fault.h>
#include <objcrt/host.h>
#include <objcrt/invocation.h>
#include <objcrt/lookup.h>

/* Instances are immortal. One that was taken from a method with something to declare has that
 * method's description too, so that a message keeps its contract while it is forwarded. */
struct method_signature {
    Class isa;
    const objcrt_signature *parsed; /* null in one that was merely allocated */
    const objcrt_callee *callee;
    objcrt_closure *forwarding; /* turns a call into forwardInvocation:, made on first use */
};

/* The one NSMethodSignature for a signature that has no description. */
id method_signature_for(const objcrt_signature *signature);

/* That of a class's method, or else of its protocols' declaration; nil if there is neither. */
id method_signature_in_class(Class cls, SEL selector);

/* An NSInvocation that holds a copy of a call's arguments, and of its registers if they are given.
 * The caller owns it. */
id invocation_new(const objcrt_signature *signature, void *const *arguments,
                  const struct registers *given);

/* For one that was given registers: whether its result is still as a method left it in them. */
bool invocation_returned_registers(id invocation, struct registers *returned);

/* Copies out the result of a forwarded call, and gives up the reference from invocation_new. */
void invocation_finish(id invocation, id method_signature, void *const *arguments, void *result);

static inline void require_callable(const objcrt_signature *signature)
{
    if (objcrt_unlikely(signature_private(signature)->obstacle != NULL))
        objcrt_raise(NSInvalidArgumentException,
                     "nothing can be called as '%s': one of its types %s", signature->types,
                     signature_private(signature)->obstacle);
}

static inline bool signature_is_for_message(const objcrt_signature *signature)
{
    return signature->argument_count >= 2 &&
           signature->arguments[1].type->kind == OBJCRT_KIND_SELECTOR;
}

static inline objcrt_closure *closure_require(const objcrt_signature *signature,
                                              objcrt_closure_handler handler, void *context)
{
    objcrt_closure *closure = objcrt_closure_create(signature, handler, context);
    if (closure == NULL)
        objcrt_fail(OBJCRT_FAULT_OUT_OF_MEMORY, NULL, NULL, "no executable memory for a closure");
    return closure;
}

#endif
