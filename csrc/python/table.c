#include "python/table.h"

#include <objcrt/lock.h>

enum {
    SMALLEST_CAPACITY = 8,
    SHRINKS_FROM = 256,        /* below this, a table that empties and fills would only churn */
    SPINS_BEFORE_SLEEP = 2000, /* the lock is held for tens of nanoseconds at a time */
    SLEEP_NS = 50000,          /* unlocking is a plain store, which wakes nobody */
};

uint32_t tables_are_locked;

static void resize(struct table *table, size_t capacity)
{
    struct table old = *table;
    table->entries = calloc(capacity, sizeof *table->entries);
    if (!table->entries)
        Py_FatalError("pyobjrt is out of memory");
    table->mask = capacity - 1;
    for (size_t i = 0; old.entries && i <= old.mask; i++)
        if (old.entries[i].key)
            *table_probe(table, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void table_set(struct table *table, const void *key, void *value)
{
    if (objcrt_unlikely(2 * table->count >= table->mask))
        resize(table, table->entries ? 2 * (table->mask + 1) : SMALLEST_CAPACITY);
    struct table_entry *entry = table_probe(table, key);
    table->count += !entry->key;
    *entry = (struct table_entry){key, value};
}

void *table_remove(struct table *table, const void *key)
{
    struct table_entry *entry = table->count ? table_probe(table, key) : NULL;
    if (!entry || !entry->key)
        return NULL;
    void *value = entry->value;

    /* Later entries of the run move back, unless that would put one before its home. */
    size_t mask = table->mask, hole = (size_t)(entry - table->entries);
    for (size_t next = (hole + 1) & mask; table->entries[next].key; next = (next + 1) & mask) {
        size_t home = address_hash(table->entries[next].key) & mask;
        if (((next - home) & mask) >= ((next - hole) & mask)) {
            table->entries[hole] = table->entries[next];
            hole = next;
        }
    }
    table->entries[hole] = (struct table_entry){NULL, NULL};
    if (objcrt_unlikely(--table->count < mask / 16 && mask >= SHRINKS_FROM))
        resize(table, (mask + 1) / 2);
    return value;
}

void tables_wait(void)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++)
        if (!load_relaxed(&tables_are_locked))
            return;
    objcrt_wait_once(&(objcrt_wait){.what = "proxy table lock",
                                    .resource = &tables_are_locked,
                                    .word = &tables_are_locked,
                                    .value = 1,
                                    .timeout_ns = SLEEP_NS});
}
