/* comparisons.h: equality of containers that share their members.
 *
 * Two chains of n arrays, each of which holds the next one twice, take 2^n steps to compare, and a
 * small archive can put such chains in a set. So while a thread decodes, it remembers the answer
 * for each costly pair, until the outermost comparison ends. At other times nothing is remembered.
 */
#ifndef FOUNDATION_COMPARISONS_H
#define FOUNDATION_COMPARISONS_H

#include "support.h"

typedef BOOL (*container_test)(id self, SEL cmd, id other);

/* Calls `compare`, unless the answer for this pair is known. */
BOOL compare_containers(id self, SEL cmd, id other, container_test compare);

/* The first gives the setting that the second restores. */
bool comparisons_start_remembering(void);
void comparisons_restore(const bool *was_remembering);

#define REMEMBER_COMPARISONS                                                                       \
    OBJCRT_CLEANUP(comparisons_restore) bool was_remembering = comparisons_start_remembering()

#endif
