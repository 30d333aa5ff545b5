/* trace.h: what recording events and printing them share. */
#ifndef RUNTIME_TRACE_H
#define RUNTIME_TRACE_H

#include <objcrt/trace.h>

/* For a listener. The record's names are borrowed, and good only until it returns. */
objcrt_trace_record trace_record_of(const objcrt_event *event);

static inline bool event_is_for_schedulers(const objcrt_event *event)
{
    return event->kind == OBJCRT_EVENT_LOCK || event->kind == OBJCRT_EVENT_UNLOCK ||
           event->kind == OBJCRT_EVENT_WILL_COUNT;
}

static inline bool event_begins_lookup(const objcrt_event *event)
{
    return event->kind == OBJCRT_EVENT_CACHE_HIT || event->kind == OBJCRT_EVENT_CACHE_MISS;
}

#endif
