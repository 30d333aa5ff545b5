/* alt_handlers.c: a @try is known by its landing pad, which the exception table gives for a call.
 */
#include "runtime/exceptions/alt_handlers.h"

#include "runtime/threads/thread.h"
#include <objc/objc-exception.h>

enum { ENCODING_ULEB128 = 0x01, ENCODING_FOUR_BYTES = 0x03, ENCODING_OMITTED = 0xff };

struct try_frame {
    uintptr_t landing_pad;
    uintptr_t stack_pointer;
};

struct alt_handler {
    struct alt_handler *older;
    struct try_frame frame;
    objc_exception_handler function;
    void *context;
};

static uintptr_t read_number(const uint8_t **cursor, uint8_t encoding)
{
    if (encoding == ENCODING_FOUR_BYTES) {
        uint32_t number;
        memcpy(&number, *cursor, sizeof number);
        *cursor += sizeof number;
        return number;
    }
    uintptr_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*cursor)++;
        number |= (uintptr_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

/* Gives zero unless the frame's current call has a catch clause around it. */
static uintptr_t catching_landing_pad(struct _Unwind_Context *context)
{
    const uint8_t *table = _Unwind_GetLanguageSpecificData(context);
    if (table == NULL || *table++ != ENCODING_OMITTED) /* pads are relative to the function */
        return 0;
    if (*table++ != ENCODING_OMITTED)
        read_number(&table, ENCODING_ULEB128); /* the offset of the types */
    uint8_t encoding = *table++;
    if (encoding != ENCODING_ULEB128 && encoding != ENCODING_FOUR_BYTES)
        return 0;
    size_t size = read_number(&table, ENCODING_ULEB128);
    uintptr_t function = _Unwind_GetRegionStart(context);
    uintptr_t call = _Unwind_GetIP(context) - 1 - function;
    for (const uint8_t *end = table + size; table < end;) {
        uintptr_t start = read_number(&table, encoding);
        uintptr_t length = read_number(&table, encoding);
        uintptr_t pad = read_number(&table, encoding);
        uintptr_t action = read_number(&table, ENCODING_ULEB128);
        if (call - start < length)
            return pad && action ? function + pad : 0;
    }
    return 0;
}

static _Unwind_Reason_Code find_try(struct _Unwind_Context *context, void *result)
{
    struct try_frame *frame = result;
    *frame = (struct try_frame){catching_landing_pad(context), _Unwind_GetCFA(context)};
    return frame->landing_pad ? _URC_END_OF_STACK : _URC_NO_REASON;
}

uintptr_t objc_addExceptionHandler(objc_exception_handler function, void *context)
{
    struct alt_handler handler = {this_thread.alt_handlers, {0, 0}, function, context};
    _Unwind_Backtrace(find_try, &handler.frame);
    if (handler.frame.landing_pad == 0)
        return 0;
    this_thread.alt_handlers = checked_copy(&handler, sizeof handler);
    return (uintptr_t)this_thread.alt_handlers;
}

void objc_removeExceptionHandler(uintptr_t token)
{
    struct alt_handler **link = &this_thread.alt_handlers;
    while (*link && (uintptr_t)*link != token)
        link = &(*link)->older;
    struct alt_handler *handler = *link;
    if (handler) {
        *link = handler->older;
        free(handler);
    } else if (token) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, NULL, NULL,
                        "objc_removeExceptionHandler() called with unknown alt handler");
    }
}

static struct alt_handler *oldest_handler_of(struct try_frame frame)
{
    struct alt_handler *found = NULL;
    for (struct alt_handler *each = this_thread.alt_handlers; each; each = each->older)
        if (memcmp(&each->frame, &frame, sizeof frame) == 0)
            found = each;
    return found;
}

void alt_handlers_run(struct _Unwind_Context *context)
{
    struct alt_handler *newest = this_thread.alt_handlers;
    uintptr_t pad = newest ? catching_landing_pad(context) : 0;
    /* The call that threw may have pushed arguments, so the frame can be lower than it was. */
    while (newest && (newest->frame.landing_pad != pad ||
                      newest->frame.stack_pointer < _Unwind_GetCFA(context)))
        newest = newest->older;
    if (newest == NULL)
        return;
    struct try_frame frame = newest->frame;
    for (struct alt_handler *due; (due = oldest_handler_of(frame));) {
        struct alt_handler handler = *due;
        objc_removeExceptionHandler((uintptr_t)due);
        handler.function(nil, handler.context);
    }
}
