/* coverage.h: what -fsanitize-coverage says of the program, and the corpus that follows from it.
 *
 * A feature is a basic block with a rough count of its runs. The corpus keeps the smallest program
 * that has each feature. */
#ifndef FUZZER_COVERAGE_H
#define FUZZER_COVERAGE_H

#include "fuzzer/program.h"

enum { MOST_COMPARISONS = 256 };

/* The unequal operands of the last run that was recorded. */
extern struct comparisons {
    bool are_recorded;
    size_t count;
    struct comparison {
        uint64_t found, wanted, mask;
    } items[MOST_COMPARISONS];
} comparisons;

/* Publishes where the basic blocks are. */
void coverage_begin(void);

/* Zeroes the counters. */
void coverage_forget(void);

/* For a run that is about to end its process: its lines count as run. It takes no lock. */
void coverage_keep_lines(void);

/* Zeroes the counters too, and first adds the desk's program to the corpus if it is the best for a
 * feature. Returns whether a basic block ran that none had. */
bool coverage_learn(void);

#endif
