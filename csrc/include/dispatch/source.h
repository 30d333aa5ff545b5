/* dispatch/source.h: timers, and values that are merged, each with a handler on a queue.
 *
 * A source starts inactive. Its handlers never overlap, and what comes meanwhile is merged into one
 * event. Nothing holds a source but its users, so releasing a timer stops it. There are no sources
 * for files, signals, processes, memory pressure or Mach ports. */
#ifndef OBJCRT_DISPATCH_SOURCE_H
#define OBJCRT_DISPATCH_SOURCE_H

#include <dispatch/time.h>

DISPATCH_DECL(dispatch_source);

typedef const struct dispatch_source_type_s *dispatch_source_type_t;

#define DISPATCH_SOURCE_TYPE_DATA_ADD ((dispatch_source_type_t)1)
#define DISPATCH_SOURCE_TYPE_DATA_OR ((dispatch_source_type_t)2)
#define DISPATCH_SOURCE_TYPE_DATA_REPLACE ((dispatch_source_type_t)3)
#define DISPATCH_SOURCE_TYPE_TIMER ((dispatch_source_type_t)4)

typedef unsigned long dispatch_source_timer_flags_t;
#define DISPATCH_TIMER_STRICT 0x1

/* Gives null if the type, handle and mask do not go together. */
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_source_t dispatch_source_create(
    dispatch_source_type_t type, uintptr_t handle, uintptr_t mask, dispatch_queue_t queue);
OBJCRT_EXPORT uintptr_t dispatch_source_get_handle(dispatch_source_t source);
OBJCRT_EXPORT uintptr_t dispatch_source_get_mask(dispatch_source_t source);

/* A function gets the source's context. All three are released once the source is cancelled. */
OBJCRT_EXPORT void dispatch_source_set_event_handler(dispatch_source_t source,
                                                     dispatch_block_t handler);
OBJCRT_EXPORT void dispatch_source_set_cancel_handler(dispatch_source_t source,
                                                      dispatch_block_t handler);
OBJCRT_EXPORT void dispatch_source_set_registration_handler(dispatch_source_t source,
                                                            dispatch_block_t handler);
OBJCRT_EXPORT void dispatch_source_set_event_handler_f(dispatch_source_t source,
                                                       dispatch_function_t handler);
OBJCRT_EXPORT void dispatch_source_set_cancel_handler_f(dispatch_source_t source,
                                                        dispatch_function_t handler);
OBJCRT_EXPORT void dispatch_source_set_registration_handler_f(dispatch_source_t source,
                                                              dispatch_function_t handler);

OBJCRT_EXPORT void dispatch_source_cancel(dispatch_source_t source);
OBJCRT_EXPORT intptr_t dispatch_source_testcancel(dispatch_source_t source);

/* In the event handler: the merged value, or how many times the timer has come due. */
OBJCRT_EXPORT uintptr_t dispatch_source_get_data(dispatch_source_t source);
OBJCRT_EXPORT void dispatch_source_merge_data(dispatch_source_t source, uintptr_t value);

/* An interval of DISPATCH_TIME_FOREVER fires once. The timer never uses its leeway. */
OBJCRT_EXPORT void dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start,
                                             uint64_t interval, uint64_t leeway);

#endif
