/* interned.h: a table from text to a value that lives for ever.
 *
 * It is a hash trie that only grows, by compare-and-swap, so it needs no lock and is safe across
 * fork. */
#ifndef CALLING_INTERNED_H
#define CALLING_INTERNED_H

#include "allocation.h"
#include <objcrt/encoding.h>

enum { INTERNED_FAN_OUT_BITS = 3 };

struct interned {
    struct interned *children[1 << INTERNED_FAN_OUT_BITS];
    uint64_t hash;
    size_t length;
    void *value;
    char text[];
};

/* Makes the value for a text, as one malloc block, or gives null. The text it gets lasts as long
 * as the value. If two threads race, the loser's block is freed. */
typedef void *(*interned_maker)(const char *text, void *context);

/* With no maker, it only looks. */
void *interned_get(struct interned **root, objcrt_span text, interned_maker make, void *context);

#endif
