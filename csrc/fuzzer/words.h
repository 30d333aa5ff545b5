/* words.h: reading an operation's words, and drawing those that it lacks. */
#ifndef FUZZER_WORDS_H
#define FUZZER_WORDS_H

#include "fuzzer/program.h"
#include <objcrt/table.h>

/* A text is up to four pieces of 16 bits: nothing, an ASCII character, or one of the catalog's. */
enum { PIECES = 4, FIRST_STRING_PIECE = 128 };

/* A place in the arguments of an operation. */
struct site {
    struct operation *operation;
    uint32_t key;
    bool is_carried;    /* it lies in an argument that may be any object */
    uint32_t wrappings; /* a mutable copy has the place of its contents, so that it can be shed */
};

static inline struct site within(struct site site, size_t part)
{
    return (struct site){site.operation, (site.key + (uint32_t)part + 1) * 0x9e3779b1U >> 1,
                         site.is_carried, 0};
}

void random_seed(uint64_t seed);
uint64_t random_below(uint64_t bound);

static inline bool one_in(uint64_t odds)
{
    return random_below(odds) == 0;
}

uint64_t choice_below(struct site site, uint64_t bound);
bool choice_one_in(struct site site, uint64_t odds);
uint64_t integer_at(struct site site);
double real_at(struct site site);
uint64_t text_at(struct site site, bool is_key);

/* `drawn` is for when there is none yet. */
uint64_t reference_at(struct site site, uint64_t drawn);

uint16_t random_piece(bool is_key);

/* Forgets the words that the last run did not read. */
void operation_tidy(struct operation *operation);

#endif
