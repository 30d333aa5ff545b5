#include "python/calls/lent_buffers.h"

#include "python/calls/argument_checks.h"
#include "python/support/encodings.h"
#include "python/support/lock.h"

static struct lent_buffers *newest;

struct lent_buffers *lent_buffers_begin(const struct site *site, PyObject *const *args,
                                        void *const *values)
{
    size_t count = site->callee.signature->argument_count;
    struct lent_buffers *buffers = PyMem_Calloc(1, sizeof *buffers + count * sizeof *buffers->each);
    if (!buffers) {
        PyErr_NoMemory();
        return NULL;
    }
    for (size_t i = 2; i < count; i++) {
        const objcrt_type *type = site->signature->arguments[i].type;
        if (!type_is_pointer(type))
            continue;
        const void *start = *(void *const *)values[i];
        buffers->each[buffers->count].start = start;
        buffers->each[buffers->count++].size = bytes_given(type, args[i - 2], start);
    }
    tables_lock();
    buffers->next = newest;
    newest = buffers;
    tables_unlock();
    return buffers;
}

void lent_buffers_end(struct lent_buffers *buffers)
{
    tables_lock();
    struct lent_buffers **link = &newest;
    while (*link != buffers)
        link = &(*link)->next;
    *link = buffers->next;
    tables_unlock();
    PyMem_Free(buffers);
}

/* Two views may begin at one address, and all that the longer one covers is there. A raw address
 * says nothing either way. */
size_t lent_buffer_size(const void *start)
{
    size_t longest = SIZE_MAX;
    tables_lock();
    for (const struct lent_buffers *buffers = newest; buffers; buffers = buffers->next)
        for (size_t i = 0; i < buffers->count; i++) {
            size_t size = buffers->each[i].size;
            if (buffers->each[i].start == start && size != SIZE_MAX &&
                (longest == SIZE_MAX || size > longest))
                longest = size;
        }
    tables_unlock();
    return longest;
}
