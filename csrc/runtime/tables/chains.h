/* chains.h: the buckets of an NXHashTable.
 *
 * A member lives in bucket hash % nbBuckets. There are 2^k - 1 buckets, and about twice as many
 * once the members outnumber them. Members keep their hash, so growing calls no prototype function.
 */
#ifndef RUNTIME_TABLES_CHAINS_H
#define RUNTIME_TABLES_CHAINS_H

#include <stdint.h>

struct nx_member {
    const void *data;
    uintptr_t hash;
};

/* Most buckets have one member, which needs no array. */
struct nx_chain {
    unsigned count;
    union {
        struct nx_member one;
        struct nx_member *many;
    };
};

static inline struct nx_member *nx_chain_members(struct nx_chain *chain)
{
    return chain->count > 1 ? chain->many : &chain->one;
}

#endif
