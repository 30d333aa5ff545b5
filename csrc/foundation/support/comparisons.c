#include "comparisons.h"

/* A pair that took fewer comparisons of containers is cheaper to compare again. */
enum { COSTLY_STEPS = 32 };

static _Thread_local struct {
    bool is_remembering;
    size_t depth, steps;
    id answers; /* from a question to an array of the answer and, to keep them, both objects */
} comparisons;

bool comparisons_start_remembering(void)
{
    bool was_remembering = comparisons.is_remembering;
    comparisons.is_remembering = true;
    return was_remembering;
}

void comparisons_restore(const bool *was_remembering)
{
    comparisons.is_remembering = *was_remembering;
}

static void leave(const size_t *outer_depth)
{
    comparisons.depth = *outer_depth;
    if (*outer_depth == 0)
        objc_release(take(&comparisons.answers));
}

struct question {
    id self, other;
    container_test compare;
};

static id recall(struct question question)
{
    OBJCRT_OWNED id key = comparisons.answers ? objcrt_data_new(&question, sizeof question) : nil;
    return SEND(id, SEND(id, comparisons.answers, "objectForKey:", key), "firstObject");
}

static void remember(struct question question, bool is_equal)
{
    if (!comparisons.answers)
        comparisons.answers = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    id members[] = {objcrt_number_new('B', &is_equal), question.self, question.other};
    OBJCRT_OWNED id entry = objcrt_array_new(members, 3);
    OBJCRT_OWNED id key = objcrt_data_new(&question, sizeof question);
    SEND(void, comparisons.answers, "setObject:forKey:", entry, key);
}

BOOL compare_containers(id self, SEL cmd, id other, container_test compare)
{
    if (!comparisons.is_remembering)
        return compare(self, cmd, other);
    size_t start = comparisons.steps++;
    struct question question = {self, other, compare};
    id known = recall(question);
    if (known)
        return SEND(BOOL, known, "boolValue");
    OBJCRT_CLEANUP(leave) size_t outer_depth = comparisons.depth++;
    BOOL is_equal = compare(self, cmd, other);
    if (outer_depth > 0 && comparisons.steps - start > COSTLY_STEPS)
        remember(question, is_equal);
    return is_equal;
}
