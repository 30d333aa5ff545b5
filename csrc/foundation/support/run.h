/* run.h: a growable sequence, the storage of mutable strings, data and arrays.
 *
 * It keeps spare room at both ends, so changes near either take amortized constant time. A reader
 * shares the run by counting a reference, and a shared run never changes: a writer copies it first.
 * Null is the empty run. */
#ifndef FOUNDATION_RUN_H
#define FOUNDATION_RUN_H

#include "support.h"

struct run {
    uint32_t sharers; /* references beyond the first */
    uint32_t width;   /* bytes in an element */
    size_t start, count, capacity;
    _Alignas(16) char bytes[];
};

static inline size_t run_count(const struct run *run)
{
    return run ? run->count : 0;
}

/* Never null. */
static inline void *run_elements(const struct run *run)
{
    static max_align_t nothing;
    return run ? (char *)run->bytes + run->start * run->width : (void *)&nothing;
}

static inline struct run *run_share(struct run *run)
{
    if (run)
        __atomic_fetch_add(&run->sharers, 1, __ATOMIC_RELAXED);
    return run;
}

static inline bool run_is_shared(const struct run *run)
{
    return run && __atomic_load_n(&run->sharers, __ATOMIC_ACQUIRE) != 0;
}

/* Gives up a reference. Returns true if it was the last, so that the caller must free the run. */
static inline bool run_leave(struct run *run)
{
    return run &&
           (!run_is_shared(run) || __atomic_fetch_sub(&run->sharers, 1, __ATOMIC_ACQ_REL) == 0);
}

/* Gives up a reference to a run of plain bytes, and sets it to null. */
void run_drop(struct run **run);

/* Makes a run of plain bytes the caller's alone. */
void run_unshare(struct run **run);

/* Replaces a range, which must be valid, of an unshared run with `inserted` unset elements, and
 * returns the first of those. If it raises, nothing has changed. */
void *run_splice(struct run **run, size_t width, NSRange range, size_t inserted);

static inline void *run_extend(struct run **run, size_t width, size_t added)
{
    struct run *old = *run;
    if (!old || added > old->capacity - old->start - old->count)
        return run_splice(run, width, NSMakeRange(run_count(old), 0), added);
    old->count += added;
    return old->bytes + (old->start + old->count - added) * width;
}

static inline void run_append(struct run **run, size_t width, const void *elements, size_t count)
{
    if (count)
        memcpy(run_extend(run, width, count), elements, count * width);
}

#define RUN(name) OBJCRT_CLEANUP(run_drop) struct run *name = NULL

#endif
