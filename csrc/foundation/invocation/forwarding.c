/* forwarding.c: the last step of forwarding, which turns a message into an NSInvocation. */
#include "calling/convention.h"
#include "calling/type.h"
#include "invocation.h"
#include <objcrt/lookup.h>
#include <objcrt/probes.h>

struct forwarded {
    id invocation, method_signature;
    void *const *arguments;
    void *result; /* null unless forwardInvocation: returned */
};

static void finish_forwarding(struct forwarded *forwarded)
{
    invocation_finish(forwarded->invocation, forwarded->method_signature, forwarded->arguments,
                      forwarded->result);
}

static bool forward_with_registers(void *method_signature, void *result, void *const *arguments,
                                   struct registers *registers)
{
    const objcrt_signature *signature = ((struct method_signature *)method_signature)->parsed;
    id receiver = *(id *)arguments[0];
    OBJCRT_CLEANUP(finish_forwarding)
    struct forwarded forwarded = {invocation_new(signature, arguments, registers), method_signature,
                                  arguments, NULL};
    OBJCRT_PROBE(FORWARD_INVOCATION, receiver, object_getClass(receiver),
                 signature_is_for_message(signature) ? *(SEL *)arguments[1] : NULL,
                 forwarded.invocation);
    SEND(void, receiver, "forwardInvocation:", forwarded.invocation);
    /* The arguments lie in the registers, and are needed to the end only by a guarded invocation,
     * which leaves the registers alone. */
    if (registers != NULL && invocation_returned_registers(forwarded.invocation, registers))
        return true;
    forwarded.result = result;
    return false;
}

static void forward_call(void *method_signature, void *result, void *const *arguments)
{
    forward_with_registers(method_signature, result, arguments, NULL);
}

void objcrt_forward_invocation(id method_signature, void *result, void *const *arguments)
{
    forward_call(method_signature, result, arguments);
}

static IMP forwarding_function(struct method_signature *method_signature)
{
    objcrt_closure **slot = &method_signature->forwarding;
    objcrt_closure *shared = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (objcrt_likely(shared != NULL))
        return shared->function;
    const objcrt_signature *signature = method_signature->parsed;
    require_callable(signature);
    objcrt_closure *fresh = closure_require(signature, forward_call, method_signature);
    if (!signature->is_stret)
        closure_set_register_handler(fresh, forward_with_registers);
    if (__atomic_compare_exchange_n(slot, &shared, fresh, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return fresh->function;
    objcrt_closure_destroy(fresh);
    return shared->function;
}

/* A block whose function is the forwarder has no selector, and its first argument stands there. */
static void check_signature(const objcrt_signature *signature, id receiver, SEL selector,
                            bool stret)
{
    bool has_receiver =
        signature->argument_count != 0 && type_is_object(signature->arguments[0].type);
    if (objcrt_likely(has_receiver && signature_is_for_message(signature) &&
                      signature->is_stret == stret))
        return;
    bool is_block = object_is_block(receiver);
    const char *name = is_block ? "a block's call" : sel_getName(selector);
    if (!has_receiver || !(is_block || signature_is_for_message(signature)))
        objcrt_raise(NSInvalidArgumentException,
                     "%s gave the signature '%s' for '%s', but a message's arguments start with "
                     "'@:'",
                     object_getClassName(receiver), signature->types, name);
    if (signature->is_stret != stret)
        objcrt_raise(NSInvalidArgumentException,
                     "method signature and compiler disagree on struct-return-edness of '%s': %s "
                     "gave the signature '%s'",
                     name, object_getClassName(receiver), signature->types);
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

    check_signature(objcrt_method_signature_parsed(method_signature), receiver, selector, stret);
    return forwarding_function((struct method_signature *)method_signature);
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
