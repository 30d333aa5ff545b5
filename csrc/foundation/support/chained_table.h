/* chained_table.h: a chained hash table of entries that are embedded in their owners.
 *
 * Entries with one hash stay in order, newest first, and any entry is removed in constant time.
 * Those are what long lists of observers need. The caller does the locking. */
#ifndef FOUNDATION_CHAINED_TABLE_H
#define FOUNDATION_CHAINED_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct link {
    struct link *next, **previous;
};

struct chained {
    struct link link;
    uint64_t hash;
};

struct chained_table {
    struct link **buckets;
    size_t capacity, count;
};

#define OWNER_OF(pointer, type, field) ((type *)((char *)(pointer)-offsetof(type, field)))

static inline void link_insert(struct link **head, struct link *link)
{
    *link = (struct link){*head, head};
    if (*head != NULL)
        (*head)->previous = &link->next;
    *head = link;
}

static inline void link_remove(struct link *link)
{
    *link->previous = link->next;
    if (link->next != NULL)
        link->next->previous = link->previous;
}

/* The chain that has the entries with this hash, among others. */
static inline struct link *chained_table_first(const struct chained_table *table, uint64_t hash)
{
    return table->capacity != 0 ? table->buckets[hash & (table->capacity - 1)] : NULL;
}

void chained_table_insert(struct chained_table *table, struct chained *entry, uint64_t hash);
void chained_table_remove(struct chained_table *table, struct chained *entry);

#endif
