/* history.h: where each object was made and, with OBJC_DEBUG_HISTORY, retained and released.
 *
 * A record lasts until its address is used again. A spin lock of its own guards the records, since
 * a probe's listener may take none of the runtime's. */
#ifndef RUNTIME_HEAP_HISTORY_H
#define RUNTIME_HEAP_HISTORY_H

#include "runtime/heap/users_code.h"

struct origin {
    struct callers callers;
    uint64_t serial; /* rises with each object */
};

extern unsigned origins_are_recorded; /* how many have asked for that */
void origin_note(const void *object);

/* All zeros if it is not known. */
struct origin origin_of(const void *object);

/* Prints the history, if there is one, of a dead object that has just been sent a message. */
void history_print(const void *zombie, const char *class_name, SEL selector);

#endif
