/* callee.h: what must be known of a method before Foundation calls it by a name from a user. */
#ifndef FOUNDATION_CALLEE_H
#define FOUNDATION_CALLEE_H

#include "foundation/support/hosted.h"
#include <objcrt/invocation.h>

/* The family of a message to an instance of the class. A class object has no initializers. */
objcrt_result_rule callee_family(Class cls, SEL selector, const objcrt_signature *signature);

/* Follows a message as forwarding will, and leaves in *receiver the object that has the method or a
 * signature for it. Send the message to that one: the others may not answer alike twice. */
objcrt_callee callee_of_message(id *receiver, SEL selector);

/* These go around the call. The first raises if a getter would return a dead object, and takes the
 * reference that an initializer uses up. `arguments` starts with the receiver and the selector. */
void callee_prepare(const objcrt_callee *callee, id receiver);
void callee_finish(const objcrt_callee *callee, void *const *arguments);

#endif
