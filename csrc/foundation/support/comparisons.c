#include "comparisons.h"

#include "foundation/collections/list.h"
#include <objcrt/table.h>

/* A step is a comparison of two containers. Few programs make a long one, and a pair that took few
 * steps is cheaper to compare again. */
enum { LONG_STEPS = 1024, COSTLY_STEPS = 32 };

struct answer {
    const void *digest; /* of the next three */
    id self, other;
    container_test compare;
    bool is_equal;
};

struct comparisons {
    size_t depth, steps;
    objcrt_table answers;
    struct vector *kept; /* a list of the objects in them, so that no address is used again */
};

static _Thread_local struct comparisons this_thread;
static _Thread_local bool is_decoding;

static void leave(struct comparisons **current)
{
    struct comparisons *comparisons = *current;
    if (--comparisons->depth)
        return;
    comparisons->steps = 0;
    if (comparisons->kept) {
        objcrt_table_destroy(&comparisons->answers);
        list_drop(&comparisons->kept);
    }
}

BOOL compare_containers(id self, SEL cmd, id other, container_test compare)
{
    OBJCRT_CLEANUP(leave) struct comparisons *comparisons = &this_thread;
    comparisons->depth++;
    size_t start = comparisons->steps++;
    const void *digest =
        (const void *)(hash_mix(hash_mix((uintptr_t)compare, (uintptr_t)self), (uintptr_t)other) |
                       1);
    struct answer *known = objcrt_table_find(&comparisons->answers, digest, sizeof *known);
    if (known && known->self == self && known->other == other && known->compare == compare)
        return known->is_equal;
    BOOL is_equal = compare(self, cmd, other);
    if (comparisons->depth > 1 &&
        comparisons->steps > MAX(start + COSTLY_STEPS, (size_t)LONG_STEPS) && is_keepable(self) &&
        is_keepable(other)) {
        list_add_all(&comparisons->kept, (id[]){self, other}, 2);
        known = objcrt_table_find_or_add(&comparisons->answers, digest, sizeof *known);
        *known = (struct answer){digest, self, other, compare, is_equal};
    }
    return is_equal;
}

static void resume(const struct comparisons *outer)
{
    this_thread = *outer;
}

bool compare_by_message(id a, id b)
{
    if (is_in_this_image(real_class(a)) || !this_thread.depth || is_decoding)
        return SEND(BOOL, a, "isEqual:", b);
    OBJCRT_CLEANUP(resume) struct comparisons outer = this_thread;
    this_thread = (struct comparisons){0};
    return SEND(BOOL, a, "isEqual:", b);
}

bool comparisons_start_decoding(void)
{
    bool was_decoding = is_decoding;
    is_decoding = true;
    return was_decoding;
}

void comparisons_end_decoding(const bool *was_decoding)
{
    is_decoding = *was_decoding;
}
