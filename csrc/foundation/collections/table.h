/* table.h: the one hash table, behind dictionaries, sets, caches, hash tables and map tables.
 *
 * Entries lie in the order of insertion, and an open-addressed index points at them. A removed
 * entry leaves a gap until the next rebuild, so a position stays good while `mutations` does.
 *
 * Every function but the _locked ones takes the table's lock itself. It sends -hash, -isEqual:,
 * -copyWithZone: and -release, and calls callbacks, only with the lock dropped, and starts a search
 * again if the table changed meanwhile. All zeros is an empty table of strong objects. */
#ifndef FOUNDATION_TABLE_H
#define FOUNDATION_TABLE_H

#include "column.h"

struct entry {
    uint64_t hash; /* never zero, except in a gap */
    id key, value;
};

struct table {
    objcrt_lock lock;
    unsigned long mutations;
    struct entry *entries; /* `capacity` of them, followed by twice as many slots of the index */
    uint32_t capacity, used, count;
    uint32_t first; /* there are only gaps before this */
    struct column keys, values;
    uint32_t sweep_credit; /* how many entries may be looked at in search of dead weak references */
    bool is_frozen;        /* it will never change, and so needs no lock */
};

/* Every table is the first field of an object. */
struct table_object {
    Class isa;
    struct table table;
};

#define TABLE(object) (&((struct table_object *)(object))->table)
#define LOCK_TABLE(table) GUARD((table)->is_frozen ? NULL : &(table)->lock)

static inline id table_owner(const struct table *table)
{
    return (id)((char *)table - offsetof(struct table_object, table));
}

static inline bool table_is_weak(const struct table *table)
{
    return table->keys.holding == HELD_WEAKLY || table->values.holding == HELD_WEAKLY;
}

/* Each is zero; or under the mask one more than the position of an entry, and above it some bits of
 * that entry's hash, which spare a search from visiting most others. */
static inline uint32_t *slots_of(const struct table *table)
{
    return (uint32_t *)(table->entries + table->capacity);
}

static inline size_t slot_mask(const struct table *table)
{
    return (size_t)table->capacity * 2 - 1;
}

static inline uint32_t slot_for(const struct table *table, uint64_t hash, size_t position)
{
    return (uint32_t)((hash >> 31 & ~slot_mask(table)) | (position + 1));
}

static inline struct entry *slot_entry(const struct table *table, uint32_t slot)
{
    return &table->entries[(slot & slot_mask(table)) - 1];
}

/* The next entry that has this hash, from the slot at *index on; null if there is none. The table
 * must not be empty. */
OBJCRT_INLINE struct entry *next_candidate(const struct table *table, uint64_t hash, size_t *index)
{
    size_t mask = slot_mask(table);
    for (uint32_t slot; (slot = slots_of(table)[(*index)++ & mask]);) {
        if ((slot ^ (uint32_t)(hash >> 31)) <= mask && slot_entry(table, slot)->hash == hash)
            return slot_entry(table, slot);
    }
    return NULL;
}

/* What an entry keeps of its key's -hash. */
static inline uint64_t entry_hash(NSUInteger hash)
{
    return hash_mix(0, hash) | 1ULL << 63;
}

size_t table_count(struct table *table);

/* Gives a copy of the key's entry, with no references; its hash is zero if there is none. */
struct entry table_peek(struct table *table, id key);

static inline bool table_contains(struct table *table, id key)
{
    return table_peek(table, key).hash != 0;
}

/* Each gives a reference to the caller, or nil. */
id table_copy_key(struct table *table, id key);
id table_copy_value(struct table *table, id key);

/* The same with no reference, from a table whose values are not weak. */
id table_peek_value(struct table *table, id key);

/* What table_store may do. */
enum { ADDS_ENTRY = 1, REPLACES_VALUE = 2, REPLACES_KEY = 4, COPIES_KEY = 8 };

/* In a set every value is nil. */
void table_store(struct table *table, id key, id value, unsigned actions);

/* A key that is there already stays, and gets the new value. */
static inline void table_put(struct table *table, id key, id value)
{
    table_store(table, key, value, ADDS_ENTRY | REPLACES_VALUE);
}

/* The same, for a table of strong objects that no other thread can reach and that has room. It
 * takes over both references, and sets them to nil. */
void table_adopt(struct table *table, id *key, id *value);

/* Fills an empty table of strong objects with another's entries, without hashing any. Returns
 * false, having done nothing, unless that one's keys are all built-in strings and numbers. */
bool table_clone(struct table *copy, struct table *original);

/* As table_put, for a table of strong objects and a built-in string or number, which needs no copy
 * and need not be retained unless it is new. */
void table_put_plain(struct table *table, id key, id value);

void table_remove(struct table *table, id key);
void table_clear(struct table *table);

/* Makes room for that many entries in all. */
void table_reserve(struct table *table, size_t count);

/* Gives back most of the room that a table has turned out not to need. */
void table_trim(struct table *table);

/* Empties a table that no other thread can reach, without locking it. */
void table_destroy(struct table *table);

/* For opaque values that count: adds to a key's, which goes when it comes to zero. */
void table_tally(struct table *table, id key, intptr_t change);

/* Gives the next entry at or after *position, and returns false at the end. Either result may be
 * unwanted. Each is as cell_copy gives it. */
bool table_copy_next(struct table *table, size_t *position, id *key, id *value);

/* For a table that is not weak: a batch of such keys, with no references. Returns how many. */
size_t table_peek_keys(struct table *table, size_t *position, id *keys, size_t capacity);

/* Appends every key, and every value unless that list is null. It raises for raw pointers. */
void table_list(struct table *table, struct vector **keys, struct vector **values);
void table_visit(struct table *table, objcrt_reference_visitor visit, void *context);

/* For classes that keep more under the table's lock. Their keys are strong, and their values are
 * opaque. An entry's address is good until the next change. */

uint64_t table_hash(struct table *table, id key);
void table_note_mutation_locked(struct table *table);

/* It may drop the lock, which `guard` holds, and take it again. */
struct entry *table_find_locked(struct table *table, objcrt_lock **guard, id key, uint64_t hash);

/* For a key that is known to be there, as that very object. */
struct entry *table_entry_locked(struct table *table, id key, uint64_t hash);

/* The first takes over the caller's reference to the key, and the second hands one back. */
struct entry *table_insert_locked(struct table *table, uint64_t hash, id *key);
id table_remove_locked(struct table *table, struct entry *entry);

#endif
