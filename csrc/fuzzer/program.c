#include "fuzzer/program.h"

#include <string.h>

void program_copy(struct program *to, const struct program *from)
{
    to->schedule = from->schedule;
    size_t count = to->count = from->count % (MOST_OPERATIONS + 1);
    for (size_t i = 0; i < count; i++) {
        uint8_t words = from->operations[i].word_count % (MOST_WORDS + 1);
        memcpy(&to->operations[i], &from->operations[i],
               offsetof(struct operation, words) + words * sizeof(struct word));
        to->operations[i].word_count = words;
    }
}

struct operation *program_insert(struct program *program, size_t index)
{
    if (program->count == MOST_OPERATIONS)
        return NULL;
    struct operation *operation = &program->operations[index];
    memmove(operation + 1, operation, (program->count++ - index) * sizeof *operation);
    return operation;
}

void program_remove(struct program *program, size_t index)
{
    struct operation *operation = &program->operations[index];
    memmove(operation, operation + 1, (--program->count - index) * sizeof *operation);
}
