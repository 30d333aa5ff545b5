/* table.h: the one hash table, behind dictionaries, sets, hash tables and map tables.
 *
 * Entries lie in the order of insertion, and an open-addressed index points at them. A removed
 * entry leaves a gap until the next rebuild, so a position stays good while `mutations` does.
 *
 * Every function takes the table's lock itself. It sends -hash, -isEqual:, -copyWithZone: and
 * -release only with the lock dropped, and starts a search again if the table changed meanwhile.
 * All zeros is an empty table of strong objects. */
#ifndef FOUNDATION_TABLE_H
#define FOUNDATION_TABLE_H

#include "list.h"

typedef enum __attribute__((packed)) { HELD_STRONGLY, HELD_WEAKLY, HELD_OPAQUELY } holding;

/* How the keys, or the values, are treated. */
struct column {
    holding holding;
    bool by_address;
    bool copies;
    bool is_raw; /* its pointers need not be objects */
};

struct entry {
    uint64_t hash; /* never zero, except in a gap */
    id key, value;
};

struct table {
    objcrt_lock lock;
    unsigned long mutations;
    struct entry *entries; /* `capacity` of them, followed by twice as many slots of the index */
    uint32_t capacity, used, count;
    uint32_t first;      /* there are only gaps before this */
    size_t sweep_credit; /* how many entries may be looked at in search of dead weak references */
    struct column keys, values;
    bool is_frozen; /* it will never change, and so needs no lock */
};

static inline bool table_is_weak(const struct table *table)
{
    return table->keys.holding == HELD_WEAKLY || table->values.holding == HELD_WEAKLY;
}

/* The result of -copyWithZone:, which must not be nil. */
id copy_for_table(id object);

size_t table_count(struct table *table);
bool table_contains(struct table *table, id key);

/* Each gives a reference to the caller, or nil. */
id table_copy_key(struct table *table, id key);
id table_copy_value(struct table *table, id key);

/* A key that is there already stays, and gets the new value. In a set every value is nil. */
void table_put(struct table *table, id key, id value);
void table_remove(struct table *table, id key);
void table_clear(struct table *table);

/* Empties a table that no other thread can reach, without locking it. */
void table_destroy(struct table *table);

/* For opaque values that count: adds to a key's, which goes when it comes to zero. */
void table_tally(struct table *table, id key, intptr_t change);

/* The key or value of the next entry at or after *position, with a reference; nil at the end. */
id table_copy_next(struct table *table, size_t *position, bool gives_value);

/* For a table that is not weak: a batch of such keys, with no references. Returns how many. */
size_t table_peek_keys(struct table *table, size_t *position, id *keys, size_t capacity);

/* Appends every key, and every value unless that list is null. It raises for raw pointers. */
void table_list(struct table *table, struct run **keys, struct run **values);
void table_visit(struct table *table, objcrt_reference_visitor visit, void *context);

#endif
