/* vet.h: checks of a call that a user has put together. They raise where it would crash. */
#ifndef FOUNDATION_VET_H
#define FOUNDATION_VET_H

#include "callee.h"

/* Whether an object may be passed as a value of this object, class or block type. */
bool object_fits(id object, const objcrt_type *type);

/* For an invocation. `arguments` starts with the block, or with the receiver and the selector. */
void vet_block_call(const objcrt_signature *caller, void *const *arguments);
void vet_send(const objcrt_signature *caller, const objcrt_callee *callee, void *const *arguments);

/* For a message that has one object as its argument, or ignores it. */
void vet_perform(const objcrt_callee *callee, id receiver, SEL selector, id argument);

/* Sends such a message, and gives the integer that it returns, if any. Under a host it is vetted
 * first, and a result that would be the caller's to release is released. */
intptr_t perform_selector(id receiver, SEL selector, id argument);

#endif
