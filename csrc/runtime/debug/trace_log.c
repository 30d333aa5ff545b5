/* trace_log.c: printing events as they happen, for OBJC_TRACE and instrumentObjcMessageSends. */
#include "runtime/debug/options.h"
#include "runtime/debug/trace.h"
#include "runtime/support/basics.h"

static void print_event(const objcrt_event *event)
{
    if (event_is_for_schedulers(event))
        return;
    objcrt_trace_record record = trace_record_of(event);
    char *text = objcrt_trace_describe(&record);
    log_line("TRACE: thread %u  %-19s  %s  (%s)", record.thread, objcrt_event_name(event->kind),
             text, objcrt_trace_objc4_name(&record));
    free(text);
}

static void print_send(const objcrt_event *event)
{
    if (!event_begins_lookup(event))
        return;
    objcrt_trace_record record = trace_record_of(event);
    log_line("%c %s %s", record.is_meta ? '+' : '-', record.class_name,
             sel_getName(event->selector));
}

void instrumentObjcMessageSends(BOOL enabled)
{
    objcrt_remove_listener(print_send);
    if (enabled && !objcrt_add_listener(print_send))
        log_line("cannot log message sends: the runtime has too many listeners");
}

/* The options have been read by now: the runtime announces itself before its other constructors. */
__attribute__((constructor)) static void start_printing(void)
{
    if (options.TRACE)
        objcrt_add_listener(print_event);
}
