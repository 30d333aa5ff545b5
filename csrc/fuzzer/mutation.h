/* mutation.h: making the next program from those of the corpus. */
#ifndef FUZZER_MUTATION_H
#define FUZZER_MUTATION_H

#include "fuzzer/program.h"

/* Null while the corpus is empty. */
const struct program *corpus_pick(void);

void mutate(struct program *program);

/* Changes a word so that one of the recorded comparisons may come out the other way. */
void mutate_by_comparison(struct program *program);

#endif
