/* lent_buffers.h: the sizes of the buffers in the forwarded sends that are in progress.
 *
 * A forwarder may change the invocation's length, selector or target, and invoke it on any thread.
 * So the buffers are checked again then, by the calling layer. */
#ifndef PYOBJRT_CALLS_LENT_BUFFERS_H
#define PYOBJRT_CALLS_LENT_BUFFERS_H

#include "python/calls/site.h"

/* It is on a list, under tables_lock, from the first of these calls to the second. */
struct lent_buffers {
    struct lent_buffers *next;
    size_t count;
    struct {
        const void *start;
        size_t size;
    } each[];
};

/* `args` and `values` are as for pointers_check. Null is an error. */
struct lent_buffers *lent_buffers_begin(const struct site *site, PyObject *const *args,
                                        void *const *values);
void lent_buffers_end(struct lent_buffers *buffers);

/* SIZE_MAX unless a buffer is lent at this address. It does not need the GIL. */
size_t lent_buffer_size(const void *start);

#endif
