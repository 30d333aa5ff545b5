/* hashtable.c: NXHashTable and its prototypes. */
#include "runtime/tables/buckets.h"

#include <limits.h>
#include <objc/hashtable2.h>
#include <objcrt/instances.h>
#include <stdio.h>
#include <string.h>

static void set_buckets(NXHashTable *table, struct nx_buckets *buckets)
{
    table->buckets = buckets;
    table->count = buckets->count;
    table->nbBuckets = buckets->mask + 1;
}

static bool query_matches(const struct nx_query *query, const void *member)
{
    const NXHashTable *table = query->table;
    return table->prototype->isEqual(table->info, query->key, member);
}

static struct nx_query query_for(NXHashTable *table, const void *data)
{
    uintptr_t hash = table->prototype->hash(table->info, data);
    return (struct nx_query){data, (uint32_t)(hash ^ hash >> 32), table, query_matches};
}

static struct nx_entry *find(NXHashTable *table, const void *data)
{
    struct nx_query query = query_for(table, data);
    return nx_buckets_find(&table->buckets, &query);
}

/* Returns the entry of an equal member if there is one, and otherwise adds the data. */
static struct nx_entry *find_or_add(NXHashTable *table, const void *data)
{
    struct nx_query query = query_for(table, data);
    struct nx_entry *entry = nx_buckets_find(&table->buckets, &query);
    if (!entry)
        set_buckets(table, nx_buckets_add(table->buckets, &query, NULL));
    return entry;
}

static NXHashTable *table_with(NXHashTablePrototype prototype, const void *info,
                               struct nx_buckets *buckets)
{
    struct {
        NXHashTable table;
        NXHashTablePrototype prototype;
    } *made = objcrt_malloc(sizeof *made);
    made->prototype = prototype;
    made->table = (NXHashTable){.prototype = &made->prototype, .info = info};
    set_buckets(&made->table, buckets);
    return &made->table;
}

NXHashTable *NXCreateHashTable(NXHashTablePrototype prototype, unsigned capacity, const void *info)
{
    if (prototype.style) {
        fputs("*** NXCreateHashTable: invalid style\n", stderr);
        return NULL;
    }
    prototype.hash = prototype.hash ? prototype.hash : NXPtrHash;
    prototype.isEqual = prototype.isEqual ? prototype.isEqual : NXPtrIsEqual;
    prototype.free = prototype.free ? prototype.free : NXNoEffectFree;
    return table_with(prototype, info, nx_buckets_create(capacity));
}

NXHashTable *NXCreateHashTableFromZone(NXHashTablePrototype prototype, unsigned capacity,
                                       const void *info, void *zone)
{
    return NXCreateHashTable(prototype, capacity, info);
}

NXHashTable *NXCopyHashTable(NXHashTable *table)
{
    return table_with(*table->prototype, table->info, nx_buckets_copy(table->buckets));
}

void NXEmptyHashTable(NXHashTable *table)
{
    struct nx_buckets *old = table->buckets;
    set_buckets(table, nx_buckets_create(0));
    free(old);
}

void NXResetHashTable(NXHashTable *table)
{
    struct nx_buckets *empty = nx_buckets_create(0);
    OBJCRT_CLEANUP(nx_buckets_cleanup) struct nx_buckets *old = table->buckets;
    set_buckets(table, empty);
    int cursor = INT_MAX;
    for (const struct nx_entry *entry; (entry = nx_buckets_next(old, &cursor));)
        table->prototype->free(table->info, (void *)entry->key);
}

void NXFreeHashTable(NXHashTable *table)
{
    NXResetHashTable(table);
    free(table->buckets);
    objcrt_free(table);
}

BOOL NXCompareHashTables(NXHashTable *first, NXHashTable *second)
{
    if (first->count != second->count)
        return NO;
    NXHashState state = NXInitHashState(first);
    for (void *data; NXNextHashState(first, &state, &data);)
        if (!find(second, data))
            return NO;
    return YES;
}

unsigned NXCountHashTable(NXHashTable *table)
{
    return table->count;
}

int NXHashMember(NXHashTable *table, const void *data)
{
    return find(table, data) != NULL;
}

void *NXHashGet(NXHashTable *table, const void *data)
{
    const struct nx_entry *entry = find(table, data);
    return entry ? (void *)entry->key : NULL;
}

void *NXHashInsert(NXHashTable *table, const void *data)
{
    struct nx_entry *entry = find_or_add(table, data);
    if (!entry)
        return NULL;
    const void *old = entry->key;
    entry->key = data;
    return (void *)old;
}

void *NXHashInsertIfAbsent(NXHashTable *table, const void *data)
{
    const struct nx_entry *entry = find_or_add(table, data);
    return (void *)(entry ? entry->key : data);
}

void *NXHashRemove(NXHashTable *table, const void *data)
{
    struct nx_entry *entry = find(table, data);
    if (!entry)
        return NULL;
    const void *old = entry->key;
    nx_buckets_remove(table->buckets, entry);
    table->count--;
    return (void *)old;
}

NXHashState NXInitHashState(NXHashTable *table)
{
    return (NXHashState){(int)table->nbBuckets, 0};
}

int NXNextHashState(NXHashTable *table, NXHashState *state, void **data)
{
    const struct nx_entry *entry = nx_buckets_next(table->buckets, &state->i);
    if (entry)
        *data = (void *)entry->key;
    return entry != NULL;
}

uintptr_t NXPtrHash(const void *info, const void *data)
{
    return (uintptr_t)data ^ (uintptr_t)data >> 16;
}

int NXPtrIsEqual(const void *info, const void *first, const void *second)
{
    return first == second;
}

uintptr_t NXStrHash(const void *info, const void *data)
{
    uintptr_t hash = 0;
    for (const unsigned char *byte = data; byte && *byte; byte++)
        hash = (hash ^ *byte) * 0x100000001b3U; /* FNV's prime */
    return hash;
}

int NXStrIsEqual(const void *info, const void *first, const void *second)
{
    return strcmp(first ? first : "", second ? second : "") == 0;
}

void NXNoEffectFree(const void *info, void *data) {}

void NXReallyFree(const void *info, void *data)
{
    free(data);
}

static const void *first_field(const void *structure)
{
    return *(const void *const *)structure;
}

static uintptr_t hash_pointer_field(const void *info, const void *data)
{
    return NXPtrHash(info, first_field(data));
}

static int pointer_fields_match(const void *info, const void *first, const void *second)
{
    return first_field(first) == first_field(second);
}

static uintptr_t hash_string_field(const void *info, const void *data)
{
    return NXStrHash(info, first_field(data));
}

static int string_fields_match(const void *info, const void *first, const void *second)
{
    return NXStrIsEqual(info, first_field(first), first_field(second));
}

const NXHashTablePrototype NXPtrPrototype = {NXPtrHash, NXPtrIsEqual, NXNoEffectFree, 0};
const NXHashTablePrototype NXStrPrototype = {NXStrHash, NXStrIsEqual, NXNoEffectFree, 0};
const NXHashTablePrototype NXPtrStructKeyPrototype = {hash_pointer_field, pointer_fields_match,
                                                      NXReallyFree, 0};
const NXHashTablePrototype NXStrStructKeyPrototype = {hash_string_field, string_fields_match,
                                                      NXReallyFree, 0};
