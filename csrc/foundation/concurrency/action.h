/* action.h: a call to be made later, by a timer, a thread or a notification center. */
#ifndef FOUNDATION_ACTION_H
#define FOUNDATION_ACTION_H

#include "callout.h"

/* It owns its objects. With no selector, the target is a block. All zeros does nothing. */
struct action {
    id target;
    SEL selector;
    id argument;
};

/* Stands in a check for an argument that is yet to come, such as a notification. It is immortal. */
#define SOME_OBJECT objcrt_null()

/* These raise for what could not be called, and then take no reference. */
struct action action_with_selector(id target, SEL selector, id argument);
struct action action_with_block(void *block);
void action_check(id target, SEL selector, id argument);

/* Passes `argument`, which need not be the action's own, to the method or block. */
void action_call(const struct action *action, id argument);
struct action action_copy(const struct action *action);
void action_release(struct action *action);

#endif
