/* dispatch.h: queues and what goes with them, after Grand Central Dispatch.
 *
 * Dispatch objects are Objective-C objects, so ARC manages them. Each function that takes a block
 * has an _f form that takes a context and a function instead. */
#include <dispatch/block.h>
#include <dispatch/data.h>
#include <dispatch/group.h>
#include <dispatch/object.h>
#include <dispatch/once.h>
#include <dispatch/queue.h>
#include <dispatch/semaphore.h>
#include <dispatch/source.h>
#include <dispatch/time.h>
