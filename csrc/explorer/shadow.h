/* shadow.h: the latest accesses to each word of the program's memory, and the races among them.
 *
 * Two accesses race if they overlap, one writes, and neither happens before the other. A word
 * remembers four, so a race can be missed but not invented. */
#ifndef EXPLORER_SHADOW_H
#define EXPLORER_SHADOW_H

#include "scheduler/run.h"

enum access_kind {
    READ,
    WRITE,
    READ_CONTENTS, /* of the collection or string at the address */
    WRITE_CONTENTS,
    FREED,
};

/* Passes a point, which is a choice if the site has ever raced, and then checks the access. */
void shadow_access(struct player *self, const void *address, size_t size, enum access_kind kind,
                   uintptr_t site);

/* instrumentation.c. The same, if this thread is scheduled and the site is in the program. */
void note_access(const void *address, size_t size, enum access_kind kind, uintptr_t site);

/* All that is left of that while the run is unwatched. */
void shadow_check_unwatched(const void *address, enum access_kind kind, uintptr_t site);

/* The memory may be used again by any thread. */
void shadow_forget(uintptr_t start, size_t size);
void shadow_forget_all(void);

/* The memory will not be used again, so any access is an error that ends the run. */
void shadow_poison(struct player *self, uintptr_t start, size_t size, uintptr_t site);

/* variables.c. Tells two fields: the kind of place that the address is, and its name. */
void tell_variable(const void *address, bool is_contents);

#endif
