/* table.h: the hash table behind side tables, weak entries, associations and names.
 *
 * An entry is any structure whose first word is its key, which is never null. Entries are stored
 * in the table itself, so a pointer to one is good only until the next add or remove. Probing is
 * linear, and removal shifts entries back, so there are no tombstones. All zeros is an empty table.
 * The entry size is passed to each call so that it folds to a constant. Callers do the locking. */
#ifndef RUNTIME_TABLE_H
#define RUNTIME_TABLE_H

#include "runtime/support/basics.h"

struct table {
    char *entries;
    size_t count;
    size_t capacity; /* zero, or a power of two */
};

/* A table never shrinks below this, so that one entry coming and going allocates nothing. */
enum { TABLE_MIN_CAPACITY = 8 };

void table_resize(struct table *table, size_t capacity, size_t entry_size);

static inline const void *table_key(const void *entry)
{
    return *(const void *const *)entry;
}

static inline size_t table_home(const struct table *table, const void *key)
{
    return (((uintptr_t)key * 0x9e3779b97f4a7c15) >> 32) & (table->capacity - 1);
}

/* The first entry from `index` on that has the key or is empty. */
ALWAYS_INLINE char *table_probe(const struct table *table, size_t index, const void *key,
                                size_t entry_size)
{
    for (;; index++) {
        char *entry = table->entries + (index & (table->capacity - 1)) * entry_size;
        if (table_key(entry) == key || table_key(entry) == NULL)
            return entry;
    }
}

ALWAYS_INLINE void *table_find(const struct table *table, const void *key, size_t entry_size)
{
    if (table->count == 0)
        return NULL;
    char *entry = table_probe(table, table_home(table, key), key, entry_size);
    return table_key(entry) ? entry : NULL;
}

ALWAYS_INLINE void table_make_room(struct table *table, size_t entry_size)
{
    if (unlikely(table->count * 4 >= table->capacity * 3))
        table_resize(table, table->capacity ? table->capacity * 2 : TABLE_MIN_CAPACITY, entry_size);
}

/* Gives the entry for the key; a new one is zero apart from its key. */
ALWAYS_INLINE void *table_find_or_add(struct table *table, const void *key, size_t entry_size)
{
    table_make_room(table, entry_size);
    char *entry = table_probe(table, table_home(table, key), key, entry_size);
    if (table_key(entry) == NULL) {
        *(const void **)entry = key;
        table->count++;
    }
    return entry;
}

ALWAYS_INLINE void table_remove(struct table *table, void *entry, size_t entry_size)
{
    size_t mask = table->capacity - 1;
    size_t hole = (size_t)((char *)entry - table->entries) / entry_size;
    for (size_t index = (hole + 1) & mask;; index = (index + 1) & mask) {
        char *next = table->entries + index * entry_size;
        if (table_key(next) == NULL)
            break;
        if (((index - table_home(table, table_key(next))) & mask) >= ((index - hole) & mask)) {
            memcpy(table->entries + hole * entry_size, next, entry_size);
            hole = index;
        }
    }
    memset(table->entries + hole * entry_size, 0, entry_size);
    if (unlikely(--table->count * 16 < table->capacity && table->capacity > TABLE_MIN_CAPACITY * 4))
        table_resize(table, table->capacity / 4, entry_size);
}

static inline void table_destroy(struct table *table)
{
    free(table->entries);
    *table = (struct table){0};
}

/* The next occupied entry after `entry` (or the first, given null); null at the end. */
static inline void *table_next(const struct table *table, const void *entry, size_t entry_size)
{
    size_t offset = entry ? (size_t)((const char *)entry - table->entries) + entry_size : 0;
    for (; offset < table->capacity * entry_size; offset += entry_size)
        if (table_key(table->entries + offset))
            return table->entries + offset;
    return NULL;
}

/* The body must not add or remove entries. */
#define FOR_EACH_SLOT(type, entry, table)                                                          \
    for (type *entry = NULL; (entry = table_next(table, entry, sizeof(type)));)

/* The common case: a table from one pointer to another. */
struct map_entry {
    const void *key;
    void *value;
};

void *map_get(const struct table *map, const void *key);
/* A null value removes the key. */
void map_set(struct table *map, const void *key, void *value);

/* And from a string, which must stay valid while it is in the table. */
struct name_entry {
    const void *hash;
    const char *name;
    void *value;
};

void *names_get(const struct table *names, const char *name);
/* A null value removes the name. */
void names_set(struct table *names, const char *name, void *value);

static inline uint64_t hash_text(const char *text, size_t length)
{
    uint64_t hash = length, word = 0;
    if (length >= 8) {
        for (size_t at = 0; at < length - 8; at += 8) {
            memcpy(&word, text + at, 8);
            hash = (hash ^ word) * 0x9e3779b97f4a7c15;
            hash ^= hash >> 32;
        }
        memcpy(&word, text + length - 8, 8);
    } else {
        for (size_t at = 0; at < length; at++)
            word = (word | (unsigned char)text[at]) << 8;
    }
    unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0xd6e8feb86659fd93;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

#endif
