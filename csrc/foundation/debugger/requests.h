/* requests.h: the requests of objcrt/debugger.h, and how their replies are written.
 *
 * pyobjrt/debugging/objc_extension/runtime.py is the other end. A request either only reads, with
 * the runtime's locks lifted, or may run a user's code. */
#ifndef FOUNDATION_DEBUGGER_REQUESTS_H
#define FOUNDATION_DEBUGGER_REQUESTS_H

#include <objcrt/define.h>

/* The arguments that have not been taken yet. */
struct request {
    const char *next;
};

static inline bool request_has_more(const struct request *request)
{
    return *request->next;
}

/* Past the last, these give an empty text and zero. */
const char *request_text(struct request *request);
uintptr_t request_word(struct request *request);

/* Writes one line. Each letter of `kinds` is `s` for a string or null, or `k` for a word. */
void reply_row(const char *kinds, ...);

/* Makes the request fail, with these words for the user. */
void reply_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The class of what seems to be an object at any address, or Nil. */
Class class_if_object(uintptr_t address);

/* reading.c */
void answer_class_named(struct request *request);
void answer_class_of(struct request *request);
void answer_protocol_named(struct request *request);
void answer_snapshot(struct request *request);
void answer_observances(struct request *request);
void answer_heap(struct request *request);

/* sending.c */
void answer_open_pool(struct request *request);
void answer_close_pool(struct request *request);
void answer_string(struct request *request);
void answer_selector(struct request *request);
void answer_getter(struct request *request);
void answer_send(struct request *request);
void answer_text(struct request *request);

#endif
