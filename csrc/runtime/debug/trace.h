/* trace.h: what recording events and printing them share. */
#ifndef RUNTIME_TRACE_H
#define RUNTIME_TRACE_H

#include <objcrt/trace.h>

/* For a listener. The record's names are borrowed, and good only until it returns. */
objcrt_trace_record trace_record_of(const objcrt_event *event);

#endif
