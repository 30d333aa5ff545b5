/* action.c: checking, holding and making a deferred call. */
#include "action.h"

#include "calling/checked_call.h"
#include "calling/hosted.h"
#include <Block.h>

void action_check(id target, SEL selector, id argument)
{
    if (target == nil || selector == NULL)
        objcrt_raise(NSInvalidArgumentException, "a deferred message needs a %s",
                     target == nil ? "target" : "selector");
    require_performable(target, selector, argument);
}

struct action action_with_selector(id target, SEL selector, id argument)
{
    action_check(target, selector, argument);
    require_keepable(target);
    return (struct action){objc_retain(target), selector, objc_retain(argument)};
}

struct action action_with_block(void *block)
{
    return (struct action){.target = _Block_copy(expect_block(block, "a deferred call"))};
}

void action_call(const struct action *action, id argument)
{
    if (action->selector != NULL)
        perform_selector(action->target, action->selector, argument);
    else if (action->target != nil)
        BLOCK_FUNCTION(void (*)(id, id), action->target)(action->target, argument);
}

struct action action_copy(const struct action *action)
{
    return (struct action){objc_retain(action->target), action->selector,
                           objc_retain(action->argument)};
}

void action_release(struct action *action)
{
    struct action released = *action;
    *action = (struct action){0};
    objc_release(released.target);
    objc_release(released.argument);
}
