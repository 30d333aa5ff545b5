#include "runtime/dispatch/forward.h"

#include "runtime/memory/isa.h"

void forward_default(void);
void *forward_handler = forward_default;

#ifdef __x86_64__
void forward_default_stret(void);
void *forward_handler_stret = forward_default_stret;
#endif

static objcrt_forward_hook forward_hook;

void objc_setForwardHandler(void *handler, void *handler_stret)
{
    store_release(&forward_handler, handler);
#ifdef __x86_64__
    store_release(&forward_handler_stret, handler_stret);
#endif
}

objcrt_forward_hook objcrt_set_forward_hook(objcrt_forward_hook hook)
{
    return exchange(&forward_hook, hook);
}

void forward_report_unrecognized(id receiver, SEL selector)
{
    objcrt_fail(OBJCRT_FAULT_UNRECOGNIZED_SELECTOR, receiver, selector,
                "%c[%s %s]: unrecognized selector sent to instance %p%s",
                object_isClass(receiver) ? '+' : '-', object_getClassName(receiver),
                sel_getName(selector), (void *)receiver,
                load_acquire(&forward_hook) ? "" : " (no message forward handler is installed)");
}

/* Sends a message about a selector, if the receiver has a method for it. */
static id ask(id receiver, SEL question, SEL selector)
{
    IMP imp = objcrt_lookup_imp(receiver, class_of(receiver), question);
    if (imp == NULL || imp == (IMP)_objc_msgForward)
        return nil;
    return OBJCRT_CAST(id(*)(id, SEL, SEL), imp)(receiver, question, selector);
}

static IMP send_function(bool stret)
{
#ifdef __x86_64__
    if (stret)
        return (IMP)objc_msgSend_stret;
#endif
    return (IMP)objc_msgSend;
}

IMP forward_choose(id *saved_receiver, SEL selector, bool stret)
{
    id receiver = *saved_receiver;
    if (receiver == nil)
        return send_function(stret);
    if (class_has_flag(class_of(receiver), RW_ZOMBIE))
        zombie_report_message(receiver, selector);
    OBJCRT_PROBE(FORWARD, receiver, class_of(receiver), selector, 0);

    id target = ask(receiver, OBJCRT_SEL("forwardingTargetForSelector:"), selector);
    OBJCRT_PROBE(FORWARD_TARGET, receiver, class_of(receiver), selector, target);
    if (target && target != receiver) {
        *saved_receiver = target;
        return send_function(stret);
    }

    objcrt_forward_hook hook = load_acquire(&forward_hook);
    IMP imp = hook ? hook(receiver, selector, stret) : NULL;
    if (imp)
        return imp;
    OBJCRT_PROBE(UNRECOGNIZED, receiver, class_of(receiver), selector, 0);
    ask(receiver, OBJCRT_SEL("doesNotRecognizeSelector:"), selector);
    /* There is no result to give, even if that method returned. */
    forward_report_unrecognized(receiver, selector);
}
