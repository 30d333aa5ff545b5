#include "foundation/debugger/requests.h"

#include <errno.h>
#include <objc/objc-gdb.h>
#include <objc/objc-internal.h>
#include <objcrt/debugger.h>
#include <objcrt/fault.h>
#include <objcrt/foundation.h>
#include <objcrt/platform.h>
#include <objcrt/snapshot.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char objcrt_debugger_request[OBJCRT_DEBUGGER_REQUEST_SIZE];

static objcrt_debugger_reply reply;
static FILE *out;

const char *request_text(struct request *request)
{
    if (!request_has_more(request))
        return "";
    const char *text = request->next + 1;
    request->next = text + strlen(text) + 1;
    return text;
}

uintptr_t request_word(struct request *request)
{
    return strtoull(request_text(request), NULL, 10);
}

static void write_string(const char *text)
{
    (void)fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        (void)fprintf(out, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    (void)fputc('"', out);
}

void reply_row(const char *kinds, ...)
{
    va_list values;
    va_start(values, kinds);
    for (const char *kind = kinds; *kind; kind++) {
        (void)fputc(kind == kinds ? '[' : ',', out);
        const void *value = va_arg(values, const void *);
        if (*kind == 'k')
            (void)fprintf(out, "%lu", (uintptr_t)value);
        else if (value)
            write_string(value);
        else
            (void)fputs("null", out);
    }
    (void)fputs("]\n", out);
    va_end(values);
}

/* A line that is a string, and no list. */
void reply_error(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_string(message);
    (void)fputc('\n', out);
}

Class class_if_object(uintptr_t address)
{
    if (_objc_isTaggedPointer((void *)address))
        return object_getClass((id)address);
    if (address % sizeof(id) || !objcrt_is_readable((void *)address))
        return Nil;
    return gdb_class_getClass((Class)(*(uintptr_t *)address & objc_debug_isa_class_mask));
}

static const struct handler {
    const char *name;
    void (*answer)(struct request *request);
    bool only_reads;
} handlers[] = {
    {"class_named", answer_class_named, true},
    {"class_of", answer_class_of, true},
    {"protocol_named", answer_protocol_named, true},
    {"snapshot", answer_snapshot, true},
    {"observances", answer_observances, true},
    {"heap", answer_heap, true},
    {"open_pool", answer_open_pool, false},
    {"close_pool", answer_close_pool, false},
    {"string", answer_string, false},
    {"selector", answer_selector, false},
    {"getter", answer_getter, false},
    {"send", answer_send, false},
    {"text", answer_text, false},
};

struct call {
    const struct handler *handler;
    struct request request;
};

static void run_handler(void *context)
{
    struct call *call = context;
    call->handler->answer(&call->request);
}

static void report_exception(const objcrt_caught *caught)
{
    if (caught->object == nil) {
        reply_error("it threw a C++ exception of type %s", caught->other);
        return;
    }
    id text = OBJCRT_SEND(id, caught->object, "description");
    reply_error("it threw %s: %s", object_getClassName(caught->object),
                OBJCRT_SEND(const char *, text, "UTF8String"));
    objc_release(caught->object);
}

static void dispatch_request(struct call *call)
{
    objcrt_caught caught;
    const char *held = objcrt_debugger_held_lock();
    if (call->handler->only_reads) {
        objcrt_debugger_lift_locks();
        run_handler(call);
        objcrt_debugger_restore_locks();
    } else if (held) {
        reply_error("no message can be sent while this thread holds the runtime's %s", held);
    } else if (!objcrt_try(run_handler, call, &caught)) {
        report_exception(&caught);
    }
}

/* A request with an unknown name only cleans up after one that crashed or was interrupted. */
const objcrt_debugger_reply *objcrt_debugger_answer(void)
{
    int saved_errno = errno;
    objcrt_debugger_restore_locks();
    if (out)
        (void)fclose(out);
    free(reply.text);
    reply = (objcrt_debugger_reply){0};
    if (!(out = open_memstream(&reply.text, &reply.length)))
        return NULL;

    struct call call = {.request = {objcrt_debugger_request}};
    const char *name = request_text(&call.request);
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++) {
        call.handler = &handlers[i];
        if (strcmp(name, handlers[i].name) == 0)
            dispatch_request(&call);
    }
    (void)fflush(out);
    errno = saved_errno;
    return &reply;
}
