/* trace.h: recording the probes' events in a buffer of fixed size.
 *
 * A trace keeps the first `limit` events that pass its filter, and counts the rest. Any number may
 * record at once; together they are one listener. Records hold addresses and copies of names, so
 * they outlast the objects and classes that they speak of. */
#ifndef OBJCRT_TRACE_H
#define OBJCRT_TRACE_H

#include <objcrt/probes.h>

typedef struct {
    objcrt_event event;
    const char *class_name; /* null if the event has no class */
    const char
        *detail_name; /* of the category, class or function that `detail` leads to; or null */
    uint32_t thread;
    bool is_meta;
} objcrt_trace_record;

/* Apart from `kinds`, a field that is zero lets everything through. */
typedef struct {
    uint64_t kinds; /* a bit for each objcrt_event_kind */
    const void *object;
    const char *class_name; /* that class, its subclasses and their metaclasses */
    SEL selector;
    uint32_t thread;
} objcrt_trace_filter;

typedef struct objcrt_trace objcrt_trace;

/* Gives null if there is no memory for the buffer, or no room for another listener. */
OBJCRT_EXPORT objcrt_trace *objcrt_trace_start(const objcrt_trace_filter *filter, size_t limit);

/* It may be called again. A fork stops every trace in the child. */
OBJCRT_EXPORT void objcrt_trace_stop(objcrt_trace *trace);
OBJCRT_EXPORT void objcrt_trace_free(objcrt_trace *trace);

/* The records so far. They never move or change, so they may be read while more are added. */
OBJCRT_EXPORT const objcrt_trace_record *objcrt_trace_records(objcrt_trace *trace, size_t *count,
                                                              uint64_t *dropped);

/* The kind's name in probes.h. */
OBJCRT_EXPORT const char *objcrt_event_name(objcrt_event_kind kind);

/* The name of the function that does the event's job in objc4. It is empty for a lock. */
OBJCRT_EXPORT const char *objcrt_trace_objc4_name(const objcrt_trace_record *record);

/* Puts an event into words, in a string that the caller frees. */
OBJCRT_EXPORT char *objcrt_trace_describe(const objcrt_trace_record *record);

#endif
