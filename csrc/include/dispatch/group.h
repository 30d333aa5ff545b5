/* dispatch/group.h: waiting for several pieces of work. A wait returns non-zero if it timed out. */
#ifndef OBJCRT_DISPATCH_GROUP_H
#define OBJCRT_DISPATCH_GROUP_H

#include <dispatch/time.h>

DISPATCH_DECL(dispatch_group);

OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_group_t dispatch_group_create(void);
OBJCRT_EXPORT void dispatch_group_enter(dispatch_group_t group);
OBJCRT_EXPORT void dispatch_group_leave(dispatch_group_t group);
OBJCRT_EXPORT intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout);
OBJCRT_EXPORT void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue,
                                        dispatch_block_t block);
OBJCRT_EXPORT void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue,
                                         dispatch_block_t block);
OBJCRT_EXPORT void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue,
                                          void *context, dispatch_function_t function);
OBJCRT_EXPORT void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue,
                                           void *context, dispatch_function_t function);

#endif
