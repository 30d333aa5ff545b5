/* program.h: what the fuzzer runs, and the memory through which it is told what to do.
 *
 * A program is a list of operations. Each operation names a call, and holds the words from which
 * its arguments are made. A word is filed under the place in the arguments that it decides, so it
 * keeps its meaning when others come and go. While searching, a word that is missing is drawn at
 * random and filed; in a replay it is zero, which always means the simplest choice.
 *
 * pyobjrt/fuzzing/shared_memory.py has the same structures. Both ship together, so there is no
 * version. */
#ifndef FUZZER_PROGRAM_H
#define FUZZER_PROGRAM_H

#include <objcrt/base.h>

enum {
    MOST_WORDS = 32,
    MOST_OPERATIONS = 40,
    MOST_PARALLEL = 3,
    MOST_PROGRAMS = 4096,
    MOST_CALLS_LISTED = 1 << 16,
    MOST_COUNTERS = 1 << 19,
    COUNT_BUCKETS = 6,
    MOST_KNOWN_CYCLES = 64,
    BLOCKS_NOTED = 4,
    TALLIES = 1 << 16,
};

enum word_kind { CHOICE, INTEGER, REAL, TEXT, REFERENCE /* a variable's tag */ };

struct word {
    uint64_t value;
    uint32_t key;
    uint8_t kind, is_used;
};

/* Operations IN_CALLBACK run when a block or stand-in made by the operation before them is first
 * called on the main thread. The first few that are IN_PARALLEL each run on a thread. */
enum place { ON_MAIN, IN_CALLBACK, IN_PARALLEL };

struct operation {
    uint16_t call;
    uint16_t name;        /* at random, so that its variables are known wherever it moves */
    uint8_t is_undecided; /* see choosing.h */
    uint8_t place, word_count;
    uint8_t makes_callback; /* as was last seen */
    uint8_t only_prepares;  /* it makes its receiver and arguments, and no more */
    struct word words[MOST_WORDS];
};

struct program {
    uint64_t schedule; /* the seed of the scheduler's choices; zero for no preemptions */
    uint64_t count;
    struct operation operations[MOST_OPERATIONS];
};

/* It makes a whole program of a torn one. */
void program_copy(struct program *to, const struct program *from);

/* Gives the gap, or null if the program is full. */
struct operation *program_insert(struct program *program, size_t index);
void program_remove(struct program *program, size_t index);

/* How a process ends, when it ends by itself. */
enum status { STATUS_DONE, STATUS_SUSPECT = 10, STATUS_TOO_COSTLY, STATUS_NEEDS_WATCHING };

/* One worker's. Python writes the job before each process, and reads the rest after it. */
extern struct desk {
    uint64_t seed;
    uint32_t search_ms; /* zero to replay the program */
    uint32_t uses_threads;
    uint32_t order;   /* if not zero, the parallel operations run one by one, in this order */
    uint32_t repeats; /* before what a root gathers counts as a leak */
    uint32_t narrates;
    uint32_t ignores_survivors;
    uint32_t is_watched; /* or else a search ends when a thread starts */
    uint32_t resumes;    /* the search begins with the program that is here */

    uint64_t calls_made, programs_run;
    uint32_t current_call;
    uint32_t is_rejected; /* what follows an exception is no finding */
    uint32_t
        results_begun; /* nor is a failure in making a callback's result, which has no code yet */
    uint32_t has_threads; /* the program has started one */
    uint32_t was_idle;    /* no work was pending when the current call began */
    struct program program;
} * desk;

struct call_tally {
    uint64_t tried, begun, returned, endings; /* the last counts the processes that ended in it */
};

struct feature {
    uint32_t owner, size; /* the smallest program that has it, counted from 1 */
};

/* All the workers'. The corpus is changed under a lock on the file and read with none, so a
 * program may be torn, which is merely a mutation. The tallies may lose counts. */
extern struct commons {
    uint32_t counter_count, blocks_covered;
    uint32_t seed_count, next_seed;
    uint32_t program_count, newest;
    uint32_t known_cycles[MOST_KNOWN_CYCLES][BLOCKS_NOTED]; /* their blocks' offsets, and zeros */
    struct call_tally calls[MOST_CALLS_LISTED];
    uint32_t offsets[MOST_COUNTERS]; /* of each basic block in the program */
    uint8_t is_covered[MOST_COUNTERS];
    struct feature features[MOST_COUNTERS][COUNT_BUCKETS];
    uint32_t tallies[TALLIES];
    uint32_t features_owned[MOST_PROGRAMS]; /* with none, a program's place is free */
    struct program programs[MOST_PROGRAMS];
    struct program seeds[MOST_PROGRAMS]; /* from an earlier campaign */
} * commons;

#endif
