/* maptable.c: NXMapTable and its prototypes. */
#include "runtime/tables/buckets.h"

#include <limits.h>
#include <objc/hashtable2.h>
#include <objc/maptable.h>
#include <objcrt/instances.h>
#include <stdio.h>

static void set_buckets(NXMapTable *table, struct nx_buckets *buckets)
{
    table->buckets = buckets;
    table->count = buckets->count;
    table->nbBucketsMinusOne = buckets->mask;
}

static unsigned hash_of(NXMapTable *table, const void *key)
{
    return key == NX_MAPNOTAKEY ? 0 : table->prototype->hash(table, key);
}

static struct nx_entry *find(NXMapTable *table, const void *key)
{
    return key == NX_MAPNOTAKEY ? NULL : nx_buckets_find(table, key, hash_of(table, key));
}

NXMapTable *NXCreateMapTable(NXMapTablePrototype prototype, unsigned capacity)
{
    if (!prototype.hash || !prototype.isEqual || !prototype.free || prototype.style) {
        fputs("*** NXCreateMapTable: invalid creation parameters\n", stderr);
        return NULL;
    }
    struct nx_buckets *buckets = nx_buckets_create(capacity);
    struct {
        NXMapTable table;
        NXMapTablePrototype prototype;
    } *made = objcrt_malloc(sizeof *made);
    made->prototype = prototype;
    made->table.prototype = &made->prototype;
    set_buckets(&made->table, buckets);
    return &made->table;
}

NXMapTable *NXCreateMapTableFromZone(NXMapTablePrototype prototype, unsigned capacity, void *zone)
{
    return NXCreateMapTable(prototype, capacity);
}

void NXResetMapTable(NXMapTable *table)
{
    struct nx_buckets *empty = nx_buckets_create(0);
    OBJCRT_CLEANUP(nx_buckets_cleanup) struct nx_buckets *old = table->buckets;
    set_buckets(table, empty);
    int cursor = INT_MAX;
    for (const struct nx_entry *entry; (entry = nx_buckets_next(old, &cursor));)
        table->prototype->free(table, (void *)entry->key, (void *)entry->value);
}

void NXFreeMapTable(NXMapTable *table)
{
    NXResetMapTable(table);
    free(table->buckets);
    objcrt_free(table);
}

BOOL NXCompareMapTables(NXMapTable *first, NXMapTable *second)
{
    if (first->count != second->count)
        return NO;
    NXMapState state = NXInitMapState(first);
    for (const void *key, *value; NXNextMapState(first, &state, &key, &value);)
        if (!find(second, key))
            return NO;
    return YES;
}

unsigned NXCountMapTable(NXMapTable *table)
{
    return table->count;
}

void *NXMapMember(NXMapTable *table, const void *key, void **value)
{
    const struct nx_entry *entry = find(table, key);
    if (!entry)
        return NX_MAPNOTAKEY;
    *value = (void *)entry->value;
    return (void *)entry->key;
}

void *NXMapGetWithHash(NXMapTable *table, const void *key, unsigned hash)
{
    const struct nx_entry *entry = key == NX_MAPNOTAKEY ? NULL : nx_buckets_find(table, key, hash);
    return entry ? (void *)entry->value : NULL;
}

void *NXMapGet(NXMapTable *table, const void *key)
{
    return NXMapGetWithHash(table, key, hash_of(table, key));
}

void *NXMapInsertWithHash(NXMapTable *table, const void *key, unsigned hash, const void *value)
{
    if (key == NX_MAPNOTAKEY) {
        fputs("*** NXMapInsert: invalid key: -1\n", stderr);
        return NULL;
    }
    struct nx_entry *entry = nx_buckets_find(table, key, hash);
    if (!entry) {
        set_buckets(table,
                    nx_buckets_add(table->buckets, (struct nx_entry){key, value, hash, true}));
        return NULL;
    }
    const void *old = entry->value;
    entry->value = value;
    return (void *)old;
}

void *NXMapInsert(NXMapTable *table, const void *key, const void *value)
{
    return NXMapInsertWithHash(table, key, hash_of(table, key), value);
}

void *NXMapRemove(NXMapTable *table, const void *key)
{
    struct nx_entry *entry = find(table, key);
    if (!entry)
        return NULL;
    const void *old = entry->value;
    nx_buckets_remove(table->buckets, entry);
    table->count--;
    return (void *)old;
}

NXMapState NXInitMapState(NXMapTable *table)
{
    return (NXMapState){(int)table->nbBucketsMinusOne + 1};
}

int NXNextMapState(NXMapTable *table, NXMapState *state, const void **key, const void **value)
{
    const struct nx_entry *entry = nx_buckets_next(table->buckets, &state->index);
    if (entry) {
        *key = entry->key;
        *value = entry->value;
    }
    return entry != NULL;
}

static unsigned hash_pointer(NXMapTable *table, const void *key)
{
    return (unsigned)((uintptr_t)key ^ (uintptr_t)key >> 32);
}

static int pointers_match(NXMapTable *table, const void *first, const void *second)
{
    return first == second;
}

static unsigned hash_string(NXMapTable *table, const void *key)
{
    return (unsigned)NXStrHash(NULL, key);
}

static int strings_match(NXMapTable *table, const void *first, const void *second)
{
    return NXStrIsEqual(NULL, first, second);
}

static void free_nothing(NXMapTable *table, void *key, void *value) {}

const NXMapTablePrototype NXPtrValueMapPrototype = {hash_pointer, pointers_match, free_nothing, 0};
const NXMapTablePrototype NXStrValueMapPrototype = {hash_string, strings_match, free_nothing, 0};
