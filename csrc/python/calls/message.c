/* message.c: what method names stand for.
 *
 * A message knows no class. A name such as `initWithName`
 * is only a stem, which the call's arguments and keywords complete. */
#include "python/calls/message.h"

#include "python/calls/forward.h"
#include "python/calls/send.h"
#include "python/calls/site.h"
#include "python/classes/class.h"
#include "python/objects/unwrap.h"
#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"
#include "python/support/spelling.h"

#include <objcrt/table.h>

typedef struct message Message;

static PyTypeObject Message_Type;
static objcrt_table messages[2]; /* by selector: whole names, and stems */

/* A keyword loses the underscore after a Python keyword, and any "__suffix" that makes it unique.
 */
static PyObject *selector_part(PyObject *keyword)
{
    const char *text = name_from_python(keyword, "keyword");
    if (!text)
        return NULL;
    const char *suffix = strstr(text, "__");
    size_t length = suffix ? (size_t)(suffix - text) : strlen(text);
    if (length > 1 && text[length - 1] == '_' && is_python_keyword(text, length - 1))
        length--;
    PyObject *part = PyBytes_FromStringAndSize(text, (Py_ssize_t)length);
    PyBytes_ConcatAndDel(&part, PyBytes_FromString(":"));
    return part;
}

SEL selector_for_call(const char *stem, size_t stem_length, size_t count, PyObject *names)
{
    PyObject *text = PyBytes_FromStringAndSize(stem, (Py_ssize_t)stem_length);
    if (count)
        PyBytes_ConcatAndDel(&text, PyBytes_FromString(":"));
    for (Py_ssize_t i = 0; text && names && i < PyTuple_GET_SIZE(names); i++)
        PyBytes_ConcatAndDel(&text, selector_part(PyTuple_GET_ITEM(names, i)));
    SEL selector = text ? sel_registerName(PyBytes_AS_STRING(text)) : NULL;
    Py_XDECREF(text);
    return selector;
}

static SEL other_selector(Message *message, size_t count, PyObject *names)
{
    SEL selector;
    Py_BEGIN_CRITICAL_SECTION(message);
    selector = message->other_names == names ? message->other_selector : NULL;
    if (!selector && (selector = selector_for_call(sel_getName(message->selector),
                                                   message->stem_length, count, names))) {
        message->other_selector = selector;
        Py_XSETREF(message->other_names, Py_XNewRef(names));
    }
    Py_END_CRITICAL_SECTION();
    return selector;
}

/* For a call whose arguments are not simply those of the message's own selector. */
static SEL choose_selector(Message *message, Class cls, size_t count, PyObject *names)
{
    if (names && (!message->stem_length || count != 1)) {
        PyErr_Format(PyExc_TypeError,
                     "%s: keywords go with the selector's first part and one positional argument, "
                     "as in initWithName(name, age=36)",
                     sel_getName(message->selector));
        return NULL;
    }
    if (!names && (!message->stem_length || (count && message->arity)))
        return message->selector;
    SEL selector = other_selector(message, count, names);
    /* Then the error is about the arguments, and not about a selector that nobody meant. */
    if (selector && !names && cls && !class_has_method(cls, selector) &&
        class_has_method(cls, message->selector) && !class_forwards(cls))
        return message->selector;
    return selector;
}

static Class receiver_class(PyObject *receiver)
{
    Class cls;
    if (object_peek_class(receiver, &cls) < 0)
        PyErr_Clear(); /* the send will say so */
    return cls;
}

PyObject *message_send_otherwise(Message *message, PyObject *receiver, Class start,
                                 PyObject *const *args, size_t count, PyObject *names)
{
    if (names && !PyTuple_GET_SIZE(names))
        names = NULL;
    SEL selector =
        !names && count == message->arity
            ? message->selector
            : choose_selector(message, start ? start : receiver_class(receiver), count, names);
    if (!selector)
        return NULL;
    return send_message(receiver, start, selector, args,
                        count + (names ? PyTuple_GET_SIZE(names) : 0));
}

Message *message_for(SEL selector, const char *python_name)
{
    const char *name = sel_getName(selector);
    size_t stem = strcspn(name, ":"), arity = selector_arity(selector);
    bool is_stem = stem && arity <= 1 && strncmp(name, python_name, stem) == 0 &&
                   (!python_name[stem] ||
                    (strcmp(python_name + stem, "_") == 0 && is_python_keyword(name, stem)));
    Message *message = tables_get(&messages[is_stem], selector);
    if (message)
        return message;

    Message *fresh = (Message *)Message_Type.tp_alloc(&Message_Type, 0);
    if (!fresh)
        return NULL;
    fresh->selector = selector;
    fresh->arity = arity;
    fresh->last_site = known_sites;
    fresh->stem_length = is_stem ? stem : 0;
    message = tables_publish(&messages[is_stem], selector, fresh);
    if (message != fresh)
        Py_DECREF(fresh);
    return message;
}

static PyTypeObject Message_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.Message",
    .tp_basicsize = sizeof(Message),
};

int messages_init(PyObject *module)
{
    return PyType_Ready(&Message_Type);
}
