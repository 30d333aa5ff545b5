/* tallies.h: how often the workers have met something, so that they look into it ever more rarely.
 */
#ifndef FUZZER_TALLIES_H
#define FUZZER_TALLIES_H

#include "fuzzer/program.h"
#include <objcrt/table.h>

static inline uint32_t *tally_of(uint64_t key)
{
    return &commons->tallies[objcrt_hash_word(key) % TALLIES];
}

/* Counts it, and says whether the count is now one of the powers of two in `due_counts`. */
static inline bool tally_is_due(uint64_t key, uint32_t due_counts)
{
    uint32_t tally = ++*tally_of(key);
    return (tally & (tally - 1)) == 0 && (tally & due_counts);
}

#endif
