/* comparisons.h: equality of containers that share their members.
 *
 * Two chains of n arrays, each of which holds the next one twice, take 2^n steps to compare. So
 * once a comparison has gone on for long, its thread remembers the answer for each costly pair,
 * until the outermost comparison ends. */
#ifndef FOUNDATION_COMPARISONS_H
#define FOUNDATION_COMPARISONS_H

#include "support.h"

typedef BOOL (*container_test)(id self, SEL cmd, id other);

/* Calls `compare`, unless the answer for this pair is known. */
BOOL compare_containers(id self, SEL cmd, id other, container_test compare);

#endif
