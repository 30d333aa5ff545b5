/* invocation.h: what NSMethodSignature, NSInvocation, forwarding and key-value coding share. */
#ifndef FOUNDATION_INVOCATION_H
#define FOUNDATION_INVOCATION_H

#include "foundation/support/support.h"
#include <objcrt/fault.h>
#include <objcrt/host.h>
#include <objcrt/invocation.h>
#include <objcrt/lookup.h>

/* The one NSMethodSignature for a signature. It is immortal. */
id method_signature_for(const objcrt_signature *signature);

/* That of a class's method, or else of its protocols' declaration; nil if there is neither. */
id method_signature_in_class(Class cls, SEL selector);

/* An NSInvocation that holds a copy of a call's arguments. The caller owns it. */
id invocation_new(const objcrt_signature *signature, void *const *arguments);

/* Copies out the result of a forwarded call, and gives up the reference from invocation_new. */
void invocation_finish(id invocation, void *const *arguments, void *result);

static inline bool class_implements(Class cls, SEL selector)
{
    return objcrt_cached_imp(cls, selector) != NULL || class_respondsToSelector(cls, selector);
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
