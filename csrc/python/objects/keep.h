/* keep.h: what must outlive a native call. */
#ifndef PYOBJRT_OBJECTS_KEEP_H
#define PYOBJRT_OBJECTS_KEEP_H

#include "python/objects/proxy.h"

/* Converted objects, copied strings, exported buffers. Start from
 * `struct keep keep = KEEP_INIT` and always end with keep_clear, which keeps any exception. */
struct keep {
    size_t count;
    struct kept {
        int kind;
        void *item;
    } * spilled, first[6];
};

enum kept_kind {
    KEPT_OBJECT, /* an object to release */
    KEPT_PYTHON, /* a Python reference */
    KEPT_BUSY,   /* a Python reference to a proxy that must not give its object up meanwhile */
    KEPT_CLASS,  /* a Python reference to a class that must not be disposed of meanwhile */
    KEPT_MEMORY, /* from PyMem_Malloc */
    KEPT_OUT,    /* an out-parameter, which begins with the function that frees it */
};

#define KEEP_INIT                                                                                  \
    {                                                                                              \
        0                                                                                          \
    }

void keep_clear(struct keep *keep);

/* Whether the last thing pinned was an object that its proxy does not own, so that the pin shows in
 * its count. Forgetting leaves that reference to the caller. */
bool keep_has_reference(struct keep *keep);
void keep_forget_reference(struct keep *keep);

/* These take over the item, even if they fail. */
int keep_add(struct keep *keep, enum kept_kind kind, void *item);
int keep_busy(struct keep *keep, Proxy *proxy);
int keep_class_busy(struct keep *keep, PyObject *value, Class *cls);

/* Raises unless the value is a class that can be used. */
int keep_class(struct keep *keep, PyObject *value, Class *cls);

/* Zeroed memory that lasts as long as `keep`. */
void *keep_allocate(struct keep *keep, size_t size);

/* Moves the contents, and a reference to `value`, into the thread's autorelease pool. */
int keep_autorelease(struct keep *keep, PyObject *value);

static inline struct kept *kept_at(struct keep *keep, size_t index)
{
    size_t inline_count = Py_ARRAY_LENGTH(keep->first);
    return index < inline_count ? &keep->first[index] : &keep->spilled[index - inline_count];
}

#endif
