/* table.h: the hash table, keyed by address, of the runtime and the layers above it.
 *
 * An entry is any structure whose first word is its key, which is never null. Entries are stored
 * in the table itself, so a pointer to one is good only until the next add or remove. Probing is
 * linear, and removal shifts entries back, so there are no tombstones. A table shrinks as it
 * empties, and all zeros is an empty one. The entry size is passed to each call so that it folds to
 * a constant. Callers do the locking; nothing here waits or throws, and with no memory it halts. */
#ifndef OBJCRT_TABLE_H
#define OBJCRT_TABLE_H

#include <objcrt/base.h>
#include <stdlib.h>
#include <string.h>

/* Any of the result's bits may be used. Half of the product alone would not do: it sends evenly
 * spaced addresses, such as malloc's, into runs of dozens in a large table. */
static inline uint64_t objcrt_hash_word(uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)word * 0x9e3779b97f4a7c15;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline size_t objcrt_hash_address(const void *address)
{
    return objcrt_hash_word((uintptr_t)address);
}

static inline uint64_t objcrt_hash_text(const char *text, size_t length)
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
    return objcrt_hash_word(hash ^ word);
}

typedef struct {
    char *entries;
    size_t count;
    size_t capacity; /* zero, or a power of two */
} objcrt_table;

/* A table never shrinks below this, so that one entry coming and going allocates nothing. */
enum { OBJCRT_TABLE_MIN_CAPACITY = 8 };

/* Returns the farthest that any entry now lies from its first choice. */
OBJCRT_EXPORT size_t objcrt_table_resize(objcrt_table *table, size_t capacity, size_t entry_size);

static inline const void *objcrt_table_key(const void *entry)
{
    const void *key;
    memcpy(&key, entry, sizeof key); /* which may have been stored as an integer */
    return key;
}

static inline size_t objcrt_table_home(const objcrt_table *table, const void *key)
{
    return objcrt_hash_address(key) & (table->capacity - 1);
}

/* The first entry from `index` on that has the key or is empty. */
OBJCRT_INLINE char *objcrt_table_probe(const objcrt_table *table, size_t index, const void *key,
                                       size_t entry_size)
{
    for (;; index++) {
        char *entry = table->entries + (index & (table->capacity - 1)) * entry_size;
        if (objcrt_table_key(entry) == key || objcrt_table_key(entry) == NULL)
            return entry;
    }
}

OBJCRT_INLINE void *objcrt_table_find(const objcrt_table *table, const void *key, size_t entry_size)
{
    if (table->count == 0)
        return NULL;
    char *entry = objcrt_table_probe(table, objcrt_table_home(table, key), key, entry_size);
    return objcrt_table_key(entry) ? entry : NULL;
}

/* Whether that many quarters of it are in use. */
static inline bool objcrt_table_is_full(const objcrt_table *table, size_t quarters)
{
    return table->count * 4 >= table->capacity * quarters;
}

OBJCRT_INLINE void objcrt_table_make_room(objcrt_table *table, size_t quarters, size_t entry_size)
{
    if (objcrt_unlikely(objcrt_table_is_full(table, quarters)))
        objcrt_table_resize(
            table, table->capacity ? table->capacity * 2 : OBJCRT_TABLE_MIN_CAPACITY, entry_size);
}

/* Gives the entry for the key; a new one is zero apart from its key. */
OBJCRT_INLINE void *objcrt_table_find_or_add(objcrt_table *table, const void *key,
                                             size_t entry_size)
{
    objcrt_table_make_room(table, 3, entry_size);
    char *entry = objcrt_table_probe(table, objcrt_table_home(table, key), key, entry_size);
    if (objcrt_table_key(entry) == NULL) {
        *(const void **)entry = key;
        table->count++;
    }
    return entry;
}

/* Closes the gap that an entry leaves, and neither counts nor shrinks. */
OBJCRT_INLINE void objcrt_table_vacate(objcrt_table *table, void *entry, size_t entry_size)
{
    size_t mask = table->capacity - 1;
    size_t hole = (size_t)((char *)entry - table->entries) / entry_size;
    for (size_t index = (hole + 1) & mask;; index = (index + 1) & mask) {
        char *next = table->entries + index * entry_size;
        if (objcrt_table_key(next) == NULL)
            break;
        if (((index - objcrt_table_home(table, objcrt_table_key(next))) & mask) >=
            ((index - hole) & mask)) {
            memcpy(table->entries + hole * entry_size, next, entry_size);
            hole = index;
        }
    }
    memset(table->entries + hole * entry_size, 0, entry_size);
}

OBJCRT_INLINE void objcrt_table_remove(objcrt_table *table, void *entry, size_t entry_size)
{
    objcrt_table_vacate(table, entry, entry_size);
    if (objcrt_unlikely(--table->count * 16 < table->capacity &&
                        table->capacity > OBJCRT_TABLE_MIN_CAPACITY * 4))
        objcrt_table_resize(table, table->capacity / 4, entry_size);
}

static inline void objcrt_table_destroy(objcrt_table *table)
{
    free(table->entries);
    *table = (objcrt_table){0};
}

/* The next occupied entry after `entry` (or the first, given null); null at the end. */
static inline void *objcrt_table_next(const objcrt_table *table, const void *entry,
                                      size_t entry_size)
{
    size_t offset = entry ? (size_t)((const char *)entry - table->entries) + entry_size : 0;
    for (; offset < table->capacity * entry_size; offset += entry_size)
        if (objcrt_table_key(table->entries + offset))
            return table->entries + offset;
    return NULL;
}

/* The body must not add or remove entries. */
#define OBJCRT_FOR_EACH_SLOT(type, entry, table)                                                   \
    for (type *entry = NULL; (entry = objcrt_table_next(table, entry, sizeof(type)));)

/* The common case: a map from one pointer to another. Its entries are small and it is often asked
 * for absent keys, so it is kept only half full. */
typedef struct {
    const void *key;
    void *value;
} objcrt_map_entry;

static inline void *objcrt_map_get(const objcrt_table *map, const void *key)
{
    objcrt_map_entry *entry = (objcrt_map_entry *)objcrt_table_find(map, key, sizeof *entry);
    return entry ? entry->value : NULL;
}

OBJCRT_EXPORT void objcrt_map_set(objcrt_table *map, const void *key, void *value);

/* Returns the value that the key had, or null. */
OBJCRT_EXPORT void *objcrt_map_remove(objcrt_table *map, const void *key);

#endif
