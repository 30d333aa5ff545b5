/* holdings.h: keeping the fuzzer from making retain cycles of its own. */
#ifndef FUZZER_HOLDINGS_H
#define FUZZER_HOLDINGS_H

#include "fuzzer/catalog.h"

enum passing {
    HARMLESS,
    MAY_MAKE_CYCLE, /* which would be the caller's fault */
    MAKES_CYCLE,    /* if the receiver keeps the argument, as most do */
};

/* What could follow from passing the argument, or a collection of such, to the receiver. */
enum passing judge_passing(id argument, id receiver, const struct call *call, bool is_untyped);

bool hold_any_in_common(id one, id other);

/* For a new program. */
void holdings_forget(void);

#endif
