/* table.h: a map from addresses to pointers, and the lock that guards the bridge's maps.
 *
 * A table is open-addressed, at most half full, and shrinks as it empties. All zeros is an empty
 * table. Nothing here needs the GIL. */
#ifndef PYOBJRT_TABLE_H
#define PYOBJRT_TABLE_H

#include "python/compat.h"

struct table {
    struct table_entry {
        const void *key;
        void *value;
    } * entries;
    size_t count, mask;
};

static inline size_t address_hash(const void *address)
{
    return (uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 32;
}

/* The key's entry, or the empty one where it would go. The table must have entries. */
static inline struct table_entry *table_probe(const struct table *table, const void *key)
{
    size_t index = address_hash(key) & table->mask;
    while (table->entries[index].key && table->entries[index].key != key)
        index = (index + 1) & table->mask;
    return &table->entries[index];
}

static inline void *table_get(const struct table *table, const void *key)
{
    return table->count ? table_probe(table, key)->value : NULL;
}

void table_set(struct table *table, const void *key, void *value);

/* Returns the value that the key had, or null. */
void *table_remove(struct table *table, const void *key);

/* Notices from the runtime take this lock on threads that have no GIL. No Python code runs under
 * it, and no Python object is made or freed. A thread that waits for it gives up the GIL. */
extern uint32_t tables_are_locked;

void tables_wait(void);

static inline void tables_lock(void)
{
    while (objcrt_unlikely(__atomic_exchange_n(&tables_are_locked, 1, __ATOMIC_ACQUIRE)))
        tables_wait();
}

static inline void tables_unlock(void)
{
    __atomic_store_n(&tables_are_locked, 0, __ATOMIC_RELEASE);
}

#endif
