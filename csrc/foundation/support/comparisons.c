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
    static _Thread_local struct comparisons this_thread;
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
