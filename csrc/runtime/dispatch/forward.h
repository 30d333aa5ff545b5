/* forward.h: what becomes of a message that no method takes.
 *
 * _objc_msgForward jumps to the forward handler. The default one saves the argument registers, asks
 * forward_choose where to go, restores them and jumps there. So a new target, or a closure that
 * builds an NSInvocation, gets the arguments just as they were passed. */
#ifndef RUNTIME_FORWARD_H
#define RUNTIME_FORWARD_H

#include "runtime/classes/class.h"

/* Called by assembly, with the place where the receiver's register is saved. */
IMP forward_choose(id *receiver, SEL selector, bool stret);

void forward_report_unrecognized(id receiver, SEL selector) __attribute__((noreturn));
void zombie_report_message(id zombie, SEL selector) __attribute__((noreturn));

#endif
