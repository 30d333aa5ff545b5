/* comparisons.h: equality of containers that share their members.
 *
 * Two chains of n arrays, each of which holds the next one twice, take 2^n steps to compare. So
 * once a comparison has gone on for long, its thread remembers the answer for each costly pair,
 * until the outermost comparison ends.
 *
 * A user's -isEqual: may change a container of its own and compare it again, so each comparison
 * that it makes is an outermost one. That is not so while an archive is decoded, since a small one
 * could then build such chains of the user's objects. */
#ifndef FOUNDATION_COMPARISONS_H
#define FOUNDATION_COMPARISONS_H

#include "support.h"

typedef BOOL (*container_test)(id self, SEL cmd, id other);

/* Calls `compare`, unless the answer for this pair is known. */
BOOL compare_containers(id self, SEL cmd, id other, container_test compare);

/* Sends -isEqual:. */
bool compare_by_message(id a, id b);

/* The first gives the setting that the second restores. */
bool comparisons_start_decoding(void);
void comparisons_end_decoding(const bool *was_decoding);

#define COMPARING_FOR_ARCHIVE                                                                      \
    OBJCRT_CLEANUP(comparisons_end_decoding) bool was_decoding = comparisons_start_decoding()

#endif
