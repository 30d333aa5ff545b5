/* holdings.h: keeping the fuzzer from making retain cycles of its own. */
#ifndef FUZZER_HOLDINGS_H
#define FUZZER_HOLDINGS_H

#include "fuzzer/catalog.h"
#include "fuzzer/words.h"

enum passing {
    HARMLESS,
    MAY_MAKE_CYCLE, /* which would be the caller's fault */
    MAKES_CYCLE,    /* if the receiver keeps the argument, as most do */
};

/* What could follow from passing the argument, or a collection of such, to the receiver. */
enum passing judge_passing(id argument, id receiver, const struct call *call);

/* Operations are kin once one has used the other's object. A receiver may hand what it is given to
 * carry on to any of its kin, as a promise does, so giving it one of those is doubtful too. */
void note_use_of_variable(const struct operation *origin, struct site site);

/* From here on, what this run leaks is no finding. */
void note_doubtful_passing(void);

/* If the code makes an observer of an argument, the caller must keep that alive. These two last
 * for the process, as an observation of a singleton does. */
void note_argument(id object);
bool was_argument(const void *object);

bool hold_any_in_common(id one, id other);
bool holds_itself(id object);

/* For a new program. */
void holdings_forget(void);

#endif
