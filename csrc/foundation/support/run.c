#include "run.h"

enum { SMALLEST_BYTES = 64 };

void run_drop(struct run **run)
{
    if (run_leave(*run))
        free(*run);
    *run = NULL;
}

void run_unshare(struct run **run)
{
    if (!run_is_shared(*run))
        return;
    struct run *copy = NULL;
    run_append(&copy, (*run)->width, run_elements(*run), (*run)->count);
    run_drop(run);
    *run = copy;
}

/* A run that has only grown at its end, as most do, gets all its spare room there. */
static struct run *run_new(size_t width, size_t count, bool room_in_front)
{
    size_t capacity = MIN(MAX(count * 2, SMALLEST_BYTES / width), (size_t)MAX_LENGTH);
    struct run *run = malloc(sizeof *run + capacity * width);
    if (!run)
        objcrt_raise(NSMallocException, "out of memory for %zu elements", count);
    *run = (struct run){0, (uint32_t)width, room_in_front ? (capacity - count) / 2 : 0, count,
                        capacity};
    return run;
}

void *run_splice(struct run **run, size_t width, NSRange range, size_t inserted)
{
    struct run *old = *run;
    size_t before = range.location, after = run_count(old) - NSMaxRange(range);
    require_length(inserted);
    size_t count = before + inserted + after;
    require_length(count);

    char *first = run_elements(old), *tail = first + NSMaxRange(range) * width;
    bool moves_front = before < after;
    bool is_sparse = old && old->capacity * width > 4096 && count < old->capacity / 8;
    if (old && !is_sparse) {
        size_t end = old->start + old->count;
        if (moves_front && count <= end) {
            old->start = end - count;
            old->count = count;
            memmove(run_elements(old), first, before * width);
            return (char *)run_elements(old) + before * width;
        }
        if (!moves_front && old->start + count <= old->capacity) {
            old->count = count;
            memmove(first + (before + inserted) * width, tail, after * width);
            return first + before * width;
        }
    }
    *run = run_new(width, count, moves_front || (old && old->start));
    char *moved = run_elements(*run);
    memcpy(moved, first, before * width);
    memcpy(moved + (before + inserted) * width, tail, after * width);
    free(old);
    return moved + before * width;
}
