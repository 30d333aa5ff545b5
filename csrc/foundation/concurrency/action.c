/* action.c: checking, holding and making a deferred call. */
#include "action.h"

#include <Block.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

static bool can_receive(const objcrt_type *type, id argument)
{
    switch (type->kind) {
    case OBJCRT_KIND_OBJECT:
    case OBJCRT_KIND_BOOL: /* an old idiom: nil for NO, and any object for YES */
    case OBJCRT_KIND_SIGNED:
    case OBJCRT_KIND_UNSIGNED:
        return true;
    case OBJCRT_KIND_CLASS:
        return argument == nil || object_isClass(argument);
    case OBJCRT_KIND_BLOCK:
        return is_instance_of(argument, objc_lookUpClass("NSBlock"));
    default:
        return false;
    }
}

void action_check(id target, SEL selector, id argument)
{
    if (target == nil || selector == NULL)
        objcrt_raise(NSInvalidArgumentException, "a deferred message needs a %s",
                     target == nil ? "target" : "selector");
    Method method = objcrt_find_method(object_getClass(target), selector, NULL);
    const char *types = method != NULL ? method_getTypeEncoding(method) : NULL;
    const objcrt_signature *signature = types != NULL ? objcrt_signature_get(types, NULL) : NULL;
    if (signature == NULL) /* it may yet be resolved or forwarded */
        return;
    if (signature->argument_count > 3 || signature->is_stret || signature->result.size > 16 ||
        signature->result.type->code == 'D' ||
        (signature->argument_count == 3 && !can_receive(signature->arguments[2].type, argument)))
        objcrt_raise(NSInvalidArgumentException,
                     "-[%s %s] cannot be performed with one object: its signature is \"%s\"",
                     object_getClassName(target), sel_getName(selector), types);
}

struct action action_with_selector(id target, SEL selector, id argument)
{
    action_check(target, selector, argument);
    return (struct action){objc_retain(target), selector, objc_retain(argument)};
}

struct action action_with_block(void *block)
{
    return (struct action){.target = _Block_copy(expect_block(block, "a deferred call"))};
}

void action_call(const struct action *action, id argument)
{
    void (*send)(id, SEL, id, id) = OBJCRT_SEND_AS(void (*)(id, SEL, id, id));
    if (action->selector != NULL)
        send(action->target, action->selector, argument, nil);
    else if (action->target != nil)
        BLOCK_FUNCTION(void (*)(id, id), action->target)(action->target, argument);
}

void action_release(struct action *action)
{
    struct action released = *action;
    *action = (struct action){0};
    objc_release(released.target);
    objc_release(released.argument);
}
