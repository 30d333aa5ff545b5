#include "fuzzer/words.h"

#include "fuzzer/catalog.h"
#include "scheduler/policy.h"
#include <limits.h>
#include <stdlib.h>

#define PICK(array) (array)[random_below(sizeof(array) / sizeof *(array))]

static uint64_t random_state;

void random_seed(uint64_t seed)
{
    random_state = seed;
}

uint64_t random_below(uint64_t bound)
{
    return (uint64_t)((unsigned __int128)random_next(&random_state) * bound >> 64);
}

/* Calls often need the same key or number as an earlier one. */
static bool reuse(enum word_kind kind, uint64_t *value)
{
    const struct program *program = &desk->program;
    uint64_t seen = 0;
    for (size_t i = 0; i < program->count; i++)
        for (size_t j = 0; j < program->operations[i].word_count; j++)
            if (program->operations[i].words[j].kind == kind && one_in(++seen))
                *value = program->operations[i].words[j].value;
    return seen;
}

static const char *random_constant(void)
{
    return catalog.numbers.count ? catalog.numbers.items[random_below(catalog.numbers.count)] : "1";
}

static uint64_t random_integer(void)
{
    static const int64_t edges[] = {255, 256, 65536, INT_MAX, INT_MIN, INT64_MAX, INT64_MIN};
    uint64_t roll = random_below(256), value;
    if (roll < 40 && reuse(INTEGER, &value))
        return value;
    if (roll < 160)
        return random_below(5);
    if (roll < 210)
        return strtoull(random_constant(), NULL, 10) + (one_in(4) ? random_below(3) - 1 : 0);
    if (roll < 247)
        return random_below(one_in(2) ? 20 : 130);
    return roll < 255 ? ~random_below(3) : (uint64_t)PICK(edges);
}

static uint64_t random_real(void)
{
    static const double usual[] = {0, 1, 1, 0.5, 0.1, 2, 5, 10, 100, -1};
    double real = one_in(4) ? strtod(random_constant(), NULL) : PICK(usual);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

uint16_t random_piece(bool is_key)
{
    size_t count = is_key && !one_in(4) ? catalog.key_count : catalog.strings.count;
    if (!is_key && one_in(8))
        return (uint16_t)(' ' + random_below('~' - ' ' + 1));
    return (uint16_t)(FIRST_STRING_PIECE + random_below(one_in(4) ? 2 : count));
}

static uint64_t random_text(bool is_key)
{
    uint64_t value = 0;
    if ((one_in(2) && reuse(TEXT, &value)) || one_in(24))
        return value;
    for (size_t pieces = one_in(5) ? 1 + random_below(PIECES) : 1; pieces; pieces--)
        value = value << 16 | random_piece(is_key);
    return value;
}

/* Gives the word if it is filed. Otherwise it is zero, and `fresh` says where to draw it, if at
 * all.
 */
static uint64_t look_up(struct site site, enum word_kind kind, uint64_t **fresh)
{
    struct operation *operation = site.operation;
    struct word *word = operation->words, *end = word + operation->word_count;
    for (; word < end; word++)
        if (word->key == site.key && word->kind == kind) {
            word->is_used = true;
            return word->value;
        }
    if (desk->search_ms && operation->word_count < MOST_WORDS) {
        *word = (struct word){0, site.key, kind, true};
        operation->word_count++;
        *fresh = &word->value;
    }
    return 0;
}

#define WORD_OR_DRAWN(site, kind, drawn)                                                           \
    ({                                                                                             \
        uint64_t *fresh = NULL, found = look_up(site, kind, &fresh);                               \
        fresh ? *fresh = (drawn) : found;                                                          \
    })

uint64_t choice_below(struct site site, uint64_t bound)
{
    return bound < 2 ? 0 : WORD_OR_DRAWN(site, CHOICE, random_below(bound)) % bound;
}

bool choice_one_in(struct site site, uint64_t odds)
{
    return WORD_OR_DRAWN(site, CHOICE, one_in(odds));
}

uint64_t integer_at(struct site site)
{
    return WORD_OR_DRAWN(site, INTEGER, random_integer());
}

double real_at(struct site site)
{
    uint64_t bits = WORD_OR_DRAWN(site, REAL, random_real());
    double real;
    memcpy(&real, &bits, sizeof real);
    return __builtin_isfinite(real) ? real : 0;
}

uint64_t text_at(struct site site, bool is_key)
{
    return WORD_OR_DRAWN(site, TEXT, random_text(is_key));
}

uint64_t reference_at(struct site site, uint64_t drawn)
{
    return WORD_OR_DRAWN(site, REFERENCE, drawn);
}

void operation_tidy(struct operation *operation)
{
    uint8_t kept = 0;
    for (size_t i = 0; i < operation->word_count; i++)
        if (operation->words[i].is_used) {
            operation->words[kept] = operation->words[i];
            operation->words[kept++].is_used = false;
        }
    operation->word_count = kept;
}
