/* buckets.h: the buckets of an NXMapTable.
 *
 * Open addressing with linear probing, at most three quarters full. Removal shifts entries back, so
 * there are no tombstones. Each entry keeps its hash, so growing calls no prototype function. */
#ifndef RUNTIME_TABLES_BUCKETS_H
#define RUNTIME_TABLES_BUCKETS_H

#include <objc/maptable.h>
#include <objcrt/base.h>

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

/* Buckets with room for about `hint` entries. They are freed with free(). */
struct nx_buckets *nx_buckets_create(unsigned hint);

/* The index at which the search for a hash starts. Prototypes hash poorly as a rule, so the bits
 * are mixed. The mask goes in too: otherwise filling one table in the order of a larger one would
 * pile up long runs. */
static inline unsigned nx_buckets_home(const struct nx_buckets *buckets, uint32_t hash)
{
    uint64_t mixed = (buckets->mask * (UINT64_C(1) << 32) + hash) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
    return (unsigned)(mixed >> 32) & buckets->mask;
}

/* The buckets are looked up afresh after each comparison, which might have changed the table. */
OBJCRT_INLINE struct nx_entry *
nx_buckets_find_with(NXMapTable *table, const void *key, uint32_t hash,
                     int (*is_equal)(NXMapTable *, const void *, const void *))
{
    struct nx_buckets *buckets = table->buckets;
    for (unsigned index = nx_buckets_home(buckets, hash);; index++) {
        struct nx_entry entry = buckets->entries[index & buckets->mask];
        if (!entry.used)
            return NULL;
        if (entry.hash != hash)
            continue;
        bool found = entry.key == key || is_equal(table, entry.key, key);
        buckets = table->buckets;
        struct nx_entry *current = &buckets->entries[index & buckets->mask];
        if (found && current->used && current->key == entry.key)
            return current;
    }
}

/* With the table's own comparison. */
struct nx_entry *nx_buckets_find(NXMapTable *table, const void *key, uint32_t hash);

/* Adds a key that is known to be absent. Returns the buckets, which may have moved. */
struct nx_buckets *nx_buckets_add(struct nx_buckets *buckets, struct nx_entry entry);
void nx_buckets_remove(struct nx_buckets *buckets, struct nx_entry *entry);

/* NXMapRemove does not do this, since its caller may be enumerating the table. */
void nx_map_shrink_if_sparse(NXMapTable *table);

/* Enumerates downwards from *cursor, which starts as the capacity. Gives null at the end. */
const struct nx_entry *nx_buckets_next(const struct nx_buckets *buckets, int *cursor);

/* For OBJCRT_CLEANUP, since a prototype function may throw. */
void nx_buckets_cleanup(struct nx_buckets **buckets);

#endif
