/* message.h: what method names stand for. Messages are never freed. */
#ifndef PYOBJRT_CALLS_MESSAGE_H
#define PYOBJRT_CALLS_MESSAGE_H

#include "python/calls/send.h"
#include "python/calls/site.h"

struct message {
    PyObject ob_base;
    SEL selector;
    size_t arity;
    struct known_site *last_site; /* a guess that saves waiting for a hash */
    size_t stem_length;           /* zero if the name spelled the whole selector */
    SEL other_selector;           /* what the last call with other arguments came to, */
    PyObject *other_names;        /* and its keywords */
};

/* Sends the message's own selector. */
PyObject *send_own(struct message *message, PyObject *receiver, PyObject *const *args,
                   size_t count);

PyObject *message_send_otherwise(struct message *message, PyObject *receiver, Class start,
                                 PyObject *const *args, size_t count, PyObject *names);

static inline PyObject *message_send(struct message *message, PyObject *receiver, Class start,
                                     PyObject *const *args, size_t count, PyObject *names)
{
    if (objcrt_likely(!names && count == message->arity))
        return start ? send_message(receiver, start, message->selector, args, count)
                     : send_own(message, receiver, args, count);
    return message_send_otherwise(message, receiver, start, args, count, names);
}

/* What a stem comes to, with that many positional arguments and these keywords (or null). */
SEL selector_for_call(const char *stem, size_t stem_length, size_t count, PyObject *names);

struct message *message_for(SEL selector, const char *python_name);

#endif
