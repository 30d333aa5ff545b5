/* vet.h: checks of a call that a host's user may have put together. They raise where it would
 * crash.
 */
#ifndef FOUNDATION_VET_H
#define FOUNDATION_VET_H

#include <objcrt/signature.h>

void vet_block_call(const objcrt_signature *caller, id block);

/* For an initializer, it also takes the reference that the method will use up. */
void vet_send(const objcrt_signature *caller, id receiver, SEL selector);

#endif
