/* callout.h: running users' code, with its pool and its exceptions. */
#ifndef FOUNDATION_CALLOUT_H
#define FOUNDATION_CALLOUT_H

#include "scheduler.h"

#include <Block_private.h>
#include <objcrt/fault.h>

#define BLOCK_FUNCTION(type, block) OBJCRT_CAST(type, ((struct Block_layout *)(block))->invoke)

/* Calls a block that takes nothing; it fits dispatch_function_t. */
void call_block(void *block);

/* Calls the function in a pool of its own. Exceptions pass. */
void call_in_pool(dispatch_function_t function, void *context);

/* The same, for the bottom of a thread's stack: an exception is reported as uncaught. */
void call_detached(dispatch_function_t function, void *context);

/* Throws what objcrt_try caught, perhaps on another thread, if anything, and consumes it. */
void rethrow_caught(const objcrt_caught *caught);

#endif
