#include "fuzzer/coverage.h"

#include "explorer/explorer.h"
#include "fuzzer/catalog.h"
#include "fuzzer/process.h"
#include <string.h>

/* What the program's rejection adds to its size, so that one which runs to its end is preferred. */
enum { OPERATION_SIZE = 8, REJECTION_SIZE = 4096 };

struct comparisons comparisons;

static uint8_t *counters;
static size_t counter_count;
static const uintptr_t *block_table; /* an address and flags for each counter */

static void note_comparison(uint64_t found, uint64_t wanted, size_t size)
{
    uint64_t mask = ~UINT64_C(0) >> (64 - 8 * size);
    if (found == wanted)
        return;
    for (size_t i = 0; i < comparisons.count; i++)
        if (comparisons.items[i].found == found && comparisons.items[i].wanted == wanted)
            return;
    if (comparisons.count < MOST_COMPARISONS)
        comparisons.items[comparisons.count++] = (struct comparison){found, wanted, mask};
}

#pragma GCC visibility push(default)

/* Each object file calls these, with the bounds of the whole program's tables. */
void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end)
{
    counters = start;
    ignored_memory = (objcrt_extent){(uintptr_t)start, (uintptr_t)end};
    counter_count = end - start < MOST_COUNTERS ? (size_t)(end - start) : MOST_COUNTERS;
}

void __sanitizer_cov_pcs_init(const uintptr_t *start, const uintptr_t *end)
{
    block_table = start;
}

#define DEFINE_COMPARISONS(size, type)                                                             \
    void __sanitizer_cov_trace_const_cmp##size(type constant, type other)                          \
    {                                                                                              \
        if (objcrt_unlikely(comparisons.are_recorded))                                             \
            note_comparison(other, constant, size);                                                \
    }                                                                                              \
    void __sanitizer_cov_trace_cmp##size(type one, type other)                                     \
    {                                                                                              \
        __sanitizer_cov_trace_const_cmp##size(one, other);                                         \
        __sanitizer_cov_trace_const_cmp##size(other, one);                                         \
    }
DEFINE_COMPARISONS(1, uint8_t)
DEFINE_COMPARISONS(2, uint16_t)
DEFINE_COMPARISONS(4, uint32_t)
DEFINE_COMPARISONS(8, uint64_t)

/* The list begins with its length, and the value's width in bits. */
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases)
{
    for (size_t i = 0; comparisons.are_recorded && i < cases[0]; i++)
        note_comparison(value, cases[2 + i], (cases[1] + 7) / 8);
}

#pragma GCC visibility pop

void coverage_begin(void)
{
    if (commons->counter_count == counter_count)
        return;
    for (size_t i = 0; i < counter_count; i++)
        commons->offsets[i] = program_offset(block_table[2 * i]);
    commons->counter_count = (uint32_t)counter_count;
}

void coverage_forget(void)
{
    memset(counters, 0, counter_count);
}

static uint32_t size_of(const struct program *program)
{
    uint32_t size = desk->is_rejected ? REJECTION_SIZE : 1;
    for (size_t i = 0; i < program->count; i++)
        size += OPERATION_SIZE + program->operations[i].word_count / 4;
    return size;
}

static size_t bucket_of(uint8_t count)
{
    return count < 4 ? count - 1U : count < 8 ? 3 : count < 32 ? 4 : 5;
}

/* Counted from 1; zero if the corpus is full. */
static uint32_t store_program_locked(void)
{
    uint32_t place = 0;
    while (place < commons->program_count && commons->features_owned[place])
        place++;
    if (place == MOST_PROGRAMS)
        return 0;
    program_copy(&commons->programs[place], &desk->program);
    commons->program_count += place == commons->program_count;
    return place + 1;
}

/* The index of the next counter that is not zero, or the count. */
static size_t next_counter(size_t index)
{
    for (uint64_t eight; index + 8 <= counter_count; index += 8) {
        memcpy(&eight, counters + index, sizeof eight);
        if (eight)
            return index + (size_t)__builtin_ctzll(eight) / 8;
    }
    while (index < counter_count && !counters[index])
        index++;
    return index;
}

/* Returns whether it is the first to. */
static bool cover(size_t block)
{
    bool is_novel = !__atomic_exchange_n(&commons->is_covered[block], true, __ATOMIC_RELAXED);
    __atomic_fetch_add(&commons->blocks_covered, is_novel, __ATOMIC_RELAXED);
    return is_novel;
}

void coverage_keep_lines(void)
{
    for (size_t i = 0; desk->search_ms && (i = next_counter(i)) < counter_count; i++)
        cover(i);
}

bool coverage_learn(void)
{
    uint32_t size = size_of(&desk->program), owner = 0;
    bool is_locked = false, is_novel = false;
    for (size_t i = 0; (i = next_counter(i)) < counter_count; counters[i++] = 0) {
        struct feature *feature = &commons->features[i][bucket_of(counters[i])];
        if (feature->owner && feature->size <= size)
            continue;
        if (!is_locked) {
            commons_lock();
            is_locked = true;
            owner = store_program_locked();
        }
        is_novel |= cover(i);
        if (!owner)
            continue;
        if (feature->owner)
            commons->features_owned[feature->owner - 1]--;
        else
            commons->newest = owner - 1;
        commons->features_owned[owner - 1]++;
        *feature = (struct feature){owner, size};
    }
    if (is_locked)
        commons_unlock();
    return is_novel;
}
