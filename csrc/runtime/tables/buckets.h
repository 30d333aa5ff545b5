/* buckets.h: the storage behind both NXHashTable and NXMapTable.
 *
 * Open addressing with linear probing, at most three quarters full. Removal shifts entries back, so
 * there are no tombstones. Each entry keeps its hash, so growing calls no prototype function. */
#ifndef RUNTIME_TABLES_BUCKETS_H
#define RUNTIME_TABLES_BUCKETS_H

#include <stdbool.h>
#include <stdint.h>

struct nx_entry {
    const void *key;
    const void *value;
    uint32_t hash;
    bool used;
};

struct nx_buckets {
    unsigned mask; /* the capacity, a power of two, less one */
    unsigned count;
    struct nx_entry entries[];
};

/* A key to look for. `matches` gets the query, and a key in the table that has the same hash. */
struct nx_query {
    const void *key;
    uint32_t hash;
    void *table;
    bool (*matches)(const struct nx_query *query, const void *key);
};

/* Buckets with room for about `hint` entries. They are freed with free(). */
struct nx_buckets *nx_buckets_create(unsigned hint);
struct nx_buckets *nx_buckets_copy(const struct nx_buckets *buckets);

/* The index at which the search for a hash starts. */
unsigned nx_buckets_home(const struct nx_buckets *buckets, uint32_t hash);

/* `place` is the table's own pointer to its buckets, which a prototype function might change. */
struct nx_entry *nx_buckets_find(void *const *place, const struct nx_query *query);

/* Adds a key that is known to be absent. Returns the buckets, which may have moved. */
struct nx_buckets *nx_buckets_add(struct nx_buckets *buckets, const struct nx_query *query,
                                  const void *value);
void nx_buckets_remove(struct nx_buckets *buckets, struct nx_entry *entry);

/* Enumerates downwards from *cursor, which starts as the capacity. Gives null at the end. */
const struct nx_entry *nx_buckets_next(const struct nx_buckets *buckets, int *cursor);

/* For OBJCRT_CLEANUP, since a prototype function may throw. */
void nx_buckets_cleanup(struct nx_buckets **buckets);

#endif
