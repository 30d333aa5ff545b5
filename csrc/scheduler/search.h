/* search.h: which plan to try next.
 *
 * Two searches take turns. One is systematic: it tries every other choice at every decision, those
 * with the fewest preemptions first, and skips states that it has seen. If it ends, nothing is left
 * to try. The other samples, for programs that are too large for that. */
#ifndef SCHEDULER_SEARCH_H
#define SCHEDULER_SEARCH_H

#include "scheduler/run.h"

struct search;

struct search *search_new(uint64_t seed, uint32_t default_turn_steps);
void search_free(struct search *search);

/* False once every schedule has been tried. The plan is good until the next call. */
bool search_next(struct search *search, struct plan *plan);

/* Takes the record of the plan that was last given. */
void search_learn(struct search *search, const struct record *record);

/* For when the program has gained choices, so that the systematic search must begin again. */
void search_restart(struct search *search);

/* Every schedule with up to this many preemptions has been tried; -1 if that holds for none. */
int search_preemptions_covered(const struct search *search);

#endif
