/* dispatch/block.h: blocks that can be cancelled and waited for.
 *
 * Of the flags, only DISPATCH_BLOCK_BARRIER changes what happens, since all threads are equal. */
#ifndef OBJCRT_DISPATCH_BLOCK_H
#define OBJCRT_DISPATCH_BLOCK_H

#include <dispatch/queue.h>

typedef unsigned long dispatch_block_flags_t;
enum {
    DISPATCH_BLOCK_BARRIER = 0x1,
    DISPATCH_BLOCK_DETACHED = 0x2,
    DISPATCH_BLOCK_ASSIGN_CURRENT = 0x4,
    DISPATCH_BLOCK_NO_QOS_CLASS = 0x8,
    DISPATCH_BLOCK_INHERIT_QOS_CLASS = 0x10,
    DISPATCH_BLOCK_ENFORCE_QOS_CLASS = 0x20,
};

/* These give null for a flag, class or priority that does not exist. */
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_block_t
dispatch_block_create(dispatch_block_flags_t flags, dispatch_block_t block);
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_block_t
dispatch_block_create_with_qos_class(dispatch_block_flags_t flags, dispatch_qos_class_t qos_class,
                                     int relative_priority, dispatch_block_t block);
OBJCRT_EXPORT void dispatch_block_perform(dispatch_block_flags_t flags,
                                          DISPATCH_NOESCAPE dispatch_block_t block);

/* For a block made by those. Once cancelled it does nothing when called, and that counts as its
 * run. Waiting and notifying are for the end of its first run. */
OBJCRT_EXPORT void dispatch_block_cancel(dispatch_block_t block);
OBJCRT_EXPORT intptr_t dispatch_block_testcancel(dispatch_block_t block);
OBJCRT_EXPORT intptr_t dispatch_block_wait(dispatch_block_t block, dispatch_time_t timeout);
OBJCRT_EXPORT void dispatch_block_notify(dispatch_block_t block, dispatch_queue_t queue,
                                         dispatch_block_t notification);

#endif
