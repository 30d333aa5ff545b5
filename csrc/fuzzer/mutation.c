#include "fuzzer/mutation.h"

#include "fuzzer/coverage.h"
#include "fuzzer/words.h"

enum { TRIES = 8 };

const struct program *corpus_pick(void)
{
    if (!commons->program_count)
        return NULL;
    /* Half of the time, the shortest that reaches some block. */
    for (size_t tries = one_in(2) ? TRIES : 0; tries; tries--) {
        const struct feature *feature = commons->features[random_below(commons->counter_count)];
        for (size_t i = 0; i < COUNT_BUCKETS; i++)
            if (feature[i].owner)
                return &commons->programs[feature[i].owner - 1];
    }
    uint64_t place = commons->newest;
    for (size_t tries = one_in(5) ? 0 : TRIES; tries; tries--)
        if (commons->features_owned[place = random_below(commons->program_count)])
            break;
    return &commons->programs[place];
}

/* Changing the list. */

/* With threads, a long program costs far more. */
static bool grows_much(uint64_t odds)
{
    return one_in(desk->is_watched ? 4 * odds : odds);
}

static void insert_new(struct program *program, size_t index, enum place place)
{
    struct operation *operation = program_insert(program, index);
    if (operation) {
        memset(operation, 0, offsetof(struct operation, words));
        operation->is_undecided = true;
        operation->name = (uint16_t)random_below(UINT16_MAX);
        operation->place = place;
    }
}

/* Not inside the body of a callback. */
static size_t random_gap(const struct program *program)
{
    size_t index = one_in(2) ? program->count : random_below(program->count + 1);
    while (index < program->count && program->operations[index].place == IN_CALLBACK)
        index++;
    return index;
}

static void insert_copies(struct program *program, const struct program *from)
{
    size_t count = from->count % (MOST_OPERATIONS + 1), index = random_gap(program);
    for (size_t i = one_in(2) ? 0 : random_below(count); i < count; i++) {
        struct operation copy = from->operations[i], *operation = program_insert(program, index++);
        if (!operation)
            return;
        copy.word_count %= MOST_WORDS + 1;
        *operation = copy;
    }
}

/* Some bugs need a container to fill up. Forgetting the words gives each copy new arguments. */
static void repeat(struct program *program, size_t index)
{
    bool varies = one_in(2);
    for (size_t copies = grows_much(3) ? 1 + random_below(20) : 1; copies; copies--) {
        struct operation copy = program->operations[index];
        size_t gap = one_in(4) ? random_gap(program) : index + 1;
        struct operation *operation = program_insert(program, gap);
        if (!operation)
            return;
        index += gap <= index;
        *operation = copy;
        operation->name = (uint16_t)random_below(UINT16_MAX);
        for (size_t i = 0; varies && i < copy.word_count; i++)
            if (copy.words[i].kind != CHOICE && copy.words[i].kind != REFERENCE)
                operation->words[i].key = 0;
    }
}

static void add_call_back_in(struct program *program)
{
    size_t index = random_below(program->count);
    for (size_t tries = TRIES; tries && !program->operations[index].makes_callback; tries--)
        index = random_below(program->count);
    if (program->operations[index].makes_callback)
        insert_new(program, index + 1, IN_CALLBACK);
}

static void add_threads(struct program *program)
{
    for (size_t i = 0; i < program->count; i++)
        if (program->operations[i].place == IN_PARALLEL)
            program->operations[i].place = ON_MAIN;
    size_t index = random_gap(program);
    for (size_t count = 2 + one_in(4); count; count--)
        if (index && program->operations[index - 1].place == ON_MAIN && one_in(2))
            program->operations[--index].place = IN_PARALLEL;
        else
            insert_new(program, index, IN_PARALLEL);
}

/* Changing words. */

static struct word *random_word(struct program *program,
                                bool (*suits)(const struct word *, const void *),
                                const void *context)
{
    struct word *chosen = NULL;
    uint64_t seen = 0;
    for (size_t i = 0; i < program->count; i++)
        for (size_t j = 0; j < program->operations[i].word_count; j++)
            if (suits(&program->operations[i].words[j], context) && one_in(++seen))
                chosen = &program->operations[i].words[j];
    return chosen;
}

static bool is_any(const struct word *word, const void *unused)
{
    return true;
}

static bool is_of_kind(const struct word *word, const void *kind)
{
    return word->kind == *(const enum word_kind *)kind;
}

static void set_piece(struct word *word, size_t index, uint64_t piece)
{
    word->value = (word->value & ~(UINT64_C(0xffff) << 16 * index)) | piece << 16 * index;
}

static void change_word(struct program *program)
{
    struct word *word = random_word(program, is_any, NULL);
    if (!word)
        return;
    if (word->kind == INTEGER && one_in(3))
        word->value += one_in(2) ? 1 : -1;
    else if (word->kind == TEXT && one_in(3))
        set_piece(word, random_below(PIECES), one_in(4) ? 0 : random_piece(false));
    else if (word->kind == CHOICE && one_in(2))
        word->value = !word->value;
    else
        word->key = 0; /* so it is drawn again */
}

static bool was_compared(const struct word *word, const void *context)
{
    const struct comparison *comparison = context;
    return word->kind == INTEGER && (word->value & comparison->mask) == comparison->found;
}

void mutate_by_comparison(struct program *program)
{
    const struct comparison *comparison = &comparisons.items[random_below(comparisons.count)];
    uint64_t found = comparison->found, wanted = comparison->wanted;
    if (wanted & ~(comparison->mask >> 1))
        wanted |= ~comparison->mask;
    struct word *word = random_word(program, was_compared, comparison);
    if (word && !one_in(4)) {
        word->value = wanted + (one_in(4) ? random_below(3) - 1 : 0);
    } else if (wanted < FIRST_STRING_PIECE && one_in(2) &&
               (word = random_word(program, is_of_kind, &(enum word_kind){TEXT}))) {
        size_t index = random_below(PIECES);
        for (size_t i = 0; i < PIECES; i++)
            index = (word->value >> 16 * i & 0xffff) == found ? i : index;
        set_piece(word, index, wanted);
    } else if ((word = random_word(program, is_of_kind, &(enum word_kind){INTEGER}))) {
        /* The code may have added to it, flipped its bits or multiplied it. */
        uint64_t way = random_below(3);
        word->value = way == 0 && found ? word->value * wanted / found
                      : way == 1        ? word->value ^ found ^ wanted
                                        : word->value + wanted - found;
    }
}

void mutate(struct program *program)
{
    program->schedule = one_in(8) ? 0 : random_below(UINT64_MAX);
    for (size_t changes = 1 + random_below(4); changes; changes--) {
        uint64_t roll = program->count ? random_below(desk->uses_threads ? 48 : 32) : 0;
        size_t index = random_below(program->count);
        if (roll < 12) {
            size_t gap = random_gap(program);
            for (size_t count = grows_much(4) ? 2 + random_below(10) : 1; count; count--)
                insert_new(program, gap < program->count ? gap : program->count, ON_MAIN);
        } else if (roll < 20) {
            change_word(program);
        } else if (roll < 24) {
            add_call_back_in(program);
        } else if (roll < 27) {
            repeat(program, index);
        } else if (roll < 30 && corpus_pick()) {
            insert_copies(program, corpus_pick());
        } else if (roll < 32) {
            program_remove(program, index);
        } else {
            add_threads(program);
            break;
        }
    }
}
