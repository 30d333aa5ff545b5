#include "chained_table.h"

#include "foundation/support/support.h"
#include <stdlib.h>

enum { LEAST_CAPACITY = 64, SHRINK_RATIO = 8 };

static void resize(struct chained_table *table, size_t capacity)
{
    struct link **buckets = zeroed_alloc(capacity * sizeof(struct link *));
    for (size_t i = 0; i < table->capacity; i++) {
        /* Each chain is reversed first, so that inserting at the front restores its order. */
        struct link *oldest_first = NULL;
        for (struct link *link = table->buckets[i], *next; link != NULL; link = next) {
            next = link->next;
            link->next = oldest_first;
            oldest_first = link;
        }
        for (struct link *link = oldest_first, *next; link != NULL; link = next) {
            next = link->next;
            link_insert(&buckets[((struct chained *)link)->hash & (capacity - 1)], link);
        }
    }
    free(table->buckets);
    table->buckets = buckets;
    table->capacity = capacity;
}

void chained_table_insert(struct chained_table *table, struct chained *entry, uint64_t hash)
{
    if (table->count++ == table->capacity)
        resize(table, table->capacity != 0 ? 2 * table->capacity : LEAST_CAPACITY);
    entry->hash = hash;
    link_insert(&table->buckets[hash & (table->capacity - 1)], &entry->link);
}

void chained_table_remove(struct chained_table *table, struct chained *entry)
{
    link_remove(&entry->link);
    if (--table->count < table->capacity / SHRINK_RATIO && table->capacity > LEAST_CAPACITY)
        resize(table, table->capacity / 2);
}
