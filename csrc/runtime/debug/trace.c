#include "runtime/debug/trace.h"

#include "runtime/dispatch/cache.h"
#include "runtime/memory/isa.h"
#include "runtime/support/name_table.h"
#include <pthread.h>

_Static_assert(OBJCRT_EVENT_COUNT <= 64, "a filter has a bit for each kind");

struct objcrt_trace {
    objcrt_trace *next;
    objcrt_trace_filter filter;
    objcrt_table names; /* from a name to the trace's own copy of it */
    size_t count, limit;
    uint64_t dropped;
    objcrt_trace_record records[];
};

/* Guards the list and the traces in it. The runtime's own locks would report themselves to the
 * listener, so this is not one of them. It comes after all of those. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static objcrt_trace *recording;

/* Held to start or stop, so that the listener is installed exactly while there are traces. */
static objcrt_lock switch_lock = OBJCRT_LOCK_INIT(HOST);

/* The runtime's fork handlers cause events, at a time when the mutex may have no owner left. */
static __thread bool is_forking;

static const char *detail_name(const objcrt_event *event)
{
    if (event->detail == 0)
        return NULL;
    switch (event->kind) {
    case OBJCRT_EVENT_LOAD:
    case OBJCRT_EVENT_CATEGORY_ATTACH:
        return sel_getName((SEL)event->detail);
    case OBJCRT_EVENT_ISA_CHANGE:
    case OBJCRT_EVENT_KVO_SUBCLASS:
        return class_name((Class)event->detail);
    case OBJCRT_EVENT_FORWARD_TARGET:
    case OBJCRT_EVENT_KVO_NOTIFY:
        return objcrt_class_name(class_of((id)event->detail));
    case OBJCRT_EVENT_CACHE_HIT:
    case OBJCRT_EVENT_CACHE_FILL:
        return event->detail == (uintptr_t)forward_from_cache ? "_objc_msgForward" : NULL;
    default:
        return NULL;
    }
}

objcrt_trace_record trace_record_of(const objcrt_event *event)
{
    return (objcrt_trace_record){
        .event = *event,
        .class_name = event->cls ? class_name(event->cls) : NULL,
        .detail_name = detail_name(event),
        .thread = thread_number(),
        .is_meta = event->cls && class_is_meta(event->cls),
    };
}

static bool is_under_name(Class cls, const char *name)
{
    FOR_EACH_ANCESTOR (ancestor, cls)
        if (strcmp(class_name(ancestor), name) == 0)
            return true;
    return false;
}

static bool passes(const objcrt_trace_filter *filter, const objcrt_event *event)
{
    if (!(filter->kinds >> event->kind & 1) ||
        (filter->object && filter->object != event->object) ||
        (filter->selector && filter->selector != event->selector) ||
        (filter->thread && filter->thread != thread_number()))
        return false;
    /* A search belongs to its receiver's class, even once it has gone up to a superclass. */
    bool is_search = event->kind == OBJCRT_EVENT_CLASS_SEARCH && event->object;
    return filter->class_name == NULL || is_under_name(event->cls, filter->class_name) ||
           (is_search && is_under_name(class_of((id)event->object), filter->class_name));
}

static const char *keep_name(objcrt_trace *trace, const char *name)
{
    char *copy = name ? names_get(&trace->names, name) : NULL;
    if (name && copy == NULL) {
        copy = checked_strdup(name);
        names_set(&trace->names, copy, copy);
    }
    return copy;
}

static void record_event(const objcrt_event *event)
{
    if (is_forking)
        return;
    pthread_mutex_lock(&mutex);
    for (objcrt_trace *trace = recording; trace; trace = trace->next) {
        if (!passes(&trace->filter, event))
            continue;
        if (trace->count == trace->limit) {
            trace->dropped++;
            continue;
        }
        objcrt_trace_record record = trace_record_of(event);
        record.class_name = keep_name(trace, record.class_name);
        record.detail_name = keep_name(trace, record.detail_name);
        trace->records[trace->count++] = record;
    }
    pthread_mutex_unlock(&mutex);
}

/* Guarded by switch_lock. It outlasts a fork, which the list does not. */
static bool is_listening;

objcrt_trace *objcrt_trace_start(const objcrt_trace_filter *filter, size_t limit)
{
    size_t most = (SIZE_MAX - sizeof(objcrt_trace)) / sizeof(objcrt_trace_record);
    objcrt_trace *trace =
        limit <= most ? malloc(sizeof *trace + limit * sizeof *trace->records) : NULL;
    HOLD(&switch_lock);
    if (trace == NULL || !(is_listening || objcrt_add_listener(record_event))) {
        free(trace);
        return NULL;
    }
    is_listening = true;
    *trace = (objcrt_trace){.next = recording, .filter = *filter, .limit = limit};
    trace->filter.class_name = keep_name(trace, filter->class_name);
    pthread_mutex_lock(&mutex);
    recording = trace;
    pthread_mutex_unlock(&mutex);
    return trace;
}

void objcrt_trace_stop(objcrt_trace *trace)
{
    HOLD(&switch_lock);
    pthread_mutex_lock(&mutex);
    objcrt_trace **link = &recording;
    while (*link && *link != trace)
        link = &(*link)->next;
    if (*link)
        *link = trace->next;
    pthread_mutex_unlock(&mutex);
    if (is_listening && recording == NULL) {
        objcrt_remove_listener(record_event);
        is_listening = false;
    }
}

void objcrt_trace_free(objcrt_trace *trace)
{
    objcrt_trace_stop(trace);
    OBJCRT_FOR_EACH_SLOT (struct name_entry, entry, &trace->names)
        free(entry->value);
    objcrt_table_destroy(&trace->names);
    free(trace);
}

const objcrt_trace_record *objcrt_trace_records(objcrt_trace *trace, size_t *count,
                                                uint64_t *dropped)
{
    pthread_mutex_lock(&mutex);
    *count = trace->count;
    *dropped = trace->dropped;
    pthread_mutex_unlock(&mutex);
    return trace->records;
}

static void before_fork(void)
{
    is_forking = true;
}

static void after_fork_in_parent(void)
{
    is_forking = false;
}

static void after_fork_in_child(void)
{
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    recording = NULL;
    lock_recover_from_fork(&switch_lock);
    is_forking = false;
}

/* Installed after the runtime's own, so before_fork runs ahead of them and the others behind. */
__attribute__((constructor)) static void install_fork_handlers(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
