/* forwarding.c: the last step of forwarding, which turns a message into an NSInvocation. */
#include "convention.h"
#include "invocation.h"
#include "type.h"
#include <objcrt/lookup.h>
#include <objcrt/probes.h>

struct forwarded {
    id invocation;
    void *const *arguments;
    void *result; /* null unless forwardInvocation: returned */
};

static void finish_forwarding(struct forwarded *forwarded)
{
    invocation_finish(forwarded->invocation, forwarded->arguments, forwarded->result);
}

void objcrt_forward_invocation(const objcrt_signature *signature, void *result,
                               void *const *arguments)
{
    id receiver = *(id *)arguments[0];
    OBJCRT_CLEANUP(finish_forwarding)
    struct forwarded forwarded = {invocation_new(signature, arguments), arguments, NULL};
    OBJCRT_PROBE(FORWARD_INVOCATION, receiver, object_getClass(receiver), *(SEL *)arguments[1],
                 forwarded.invocation);
    SEND(void, receiver, "forwardInvocation:", forwarded.invocation);
    forwarded.result = result;
}

static void forward_call(void *signature, void *result, void *const *arguments)
{
    objcrt_forward_invocation(signature, result, arguments);
}

static IMP forwarding_function(const objcrt_signature *signature)
{
    objcrt_closure **slot = &signature_private(signature)->forwarding;
    objcrt_closure *shared = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (objcrt_likely(shared != NULL))
        return shared->function;
    objcrt_closure *fresh = closure_require(signature, forward_call, (void *)signature);
    if (__atomic_compare_exchange_n(slot, &shared, fresh, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return fresh->function;
    objcrt_closure_destroy(fresh);
    return shared->function;
}

static IMP forward_hook(id receiver, SEL selector, bool stret)
{
    Class cls = object_getClass(receiver);
    if (!class_implements(cls, OBJCRT_SEL("methodSignatureForSelector:")))
        return NULL;
    require_stack("forwarding");
    id method_signature = SEND(id, receiver, "methodSignatureForSelector:", selector);
    OBJCRT_PROBE(FORWARD_SIGNATURE, receiver, cls, selector, method_signature);
    if (method_signature == nil || !class_implements(cls, OBJCRT_SEL("forwardInvocation:")))
        return NULL;

    const objcrt_signature *signature = objcrt_method_signature_parsed(method_signature);
    if (objcrt_unlikely(!signature_is_for_message(signature) ||
                        !type_is_object(signature->arguments[0].type)))
        objcrt_raise(NSInvalidArgumentException,
                     "%s gave the signature '%s' for '%s', but a message's arguments start with "
                     "'@:'",
                     class_getName(cls), signature->types, sel_getName(selector));
    if (objcrt_unlikely(signature->is_stret != stret))
        objcrt_raise(NSInvalidArgumentException,
                     "method signature and compiler disagree on struct-return-edness of '%s': %s "
                     "gave the signature '%s'",
                     sel_getName(selector), class_getName(cls), signature->types);
    return forwarding_function(signature);
}

__attribute__((constructor)) static void install_forward_hook(void)
{
    objcrt_set_forward_hook(forward_hook);
}

static id object_signature(id self, SEL cmd, SEL selector)
{
    return method_signature_in_class(object_getClass(self), selector);
}

static id class_instance_signature(Class self, SEL cmd, SEL selector)
{
    return method_signature_in_class(self, selector);
}

static void object_forward_invocation(id self, SEL cmd, id invocation)
{
    if (!objcrt_is_invocation(invocation))
        raise_in(self, cmd, NSInvalidArgumentException, "needs an NSInvocation, not %s",
                 object_getClassName(invocation));
    SEL selector = SEND(SEL, invocation, "selector");
    SEND(void, self, "doesNotRecognizeSelector:", selector);
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSForwarding,
    .methods = OBJCRT_METHODS(
        METHOD("methodSignatureForSelector:", "@@::", object_signature, .borrows = ARG(2)),
        METHOD("forwardInvocation:", "v@:@", object_forward_invocation)),
    .class_methods = OBJCRT_METHODS(
        METHOD("methodSignatureForSelector:", "@@::", object_signature, .borrows = ARG(2)),
        METHOD("instanceMethodSignatureForSelector:", "@@::", class_instance_signature, .borrows = ARG(2)),
        METHOD("forwardInvocation:", "v@:@", object_forward_invocation)));
