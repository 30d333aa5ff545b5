/* verdict.h: what a run has shown, besides what the explorer sees for itself. */
#ifndef FUZZER_VERDICT_H
#define FUZZER_VERDICT_H

#include <stdbool.h>

/* The first is for the server, and the second for each process. */
void verdict_prepare(void);
void verdict_begin(void);

/* Runs the desk's program under its schedule. It ends the process if the last run left threads. */
void run_program(unsigned order);

/* For a search, after run_program. It may run the program again. */
bool throws_only_in_parallel(void);

/* Runs the program as often as judging it takes, and tells what it finds. */
void verdict_of_replay(void);

#endif
