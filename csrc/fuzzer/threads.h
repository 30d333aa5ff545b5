/* threads.h: making calls at once, each on a thread of its own. */
#ifndef FUZZER_THREADS_H
#define FUZZER_THREADS_H

#include "fuzzer/program.h"

/* Runs the operations that are IN_PARALLEL, from the first of `left` on, and returns how many those
 * were. Their arguments are all made beforehand. `order` is as the desk's. */
size_t run_in_parallel(struct operation *operations, size_t left, unsigned order);

#endif
