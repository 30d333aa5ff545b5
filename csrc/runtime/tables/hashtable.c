/* hashtable.c: NXHashTable and its prototypes. */
#include "runtime/support/basics.h"
#include "runtime/tables/chains.h"

#include <objc/hashtable2.h>
#include <stdio.h>

/* A wild hint must not take all of memory. */
enum { MAX_HINTED_BUCKETS = (1 << 20) - 1 };

static struct nx_chain *chain_for(const NXHashTable *table, uintptr_t hash)
{
    return (struct nx_chain *)table->buckets + hash % table->nbBuckets;
}

static void chain_add(struct nx_chain *chain, struct nx_member member)
{
    unsigned count = chain->count;
    if (count == 1)
        chain->many = checked_copy(&chain->one, sizeof member);
    if (count > 0 && (count & (count - 1)) == 0)
        chain->many = checked_realloc(chain->many, 2 * sizeof member * count);
    chain->count++;
    nx_chain_members(chain)[count] = member;
}

static void chain_remove(struct nx_chain *chain, struct nx_member *member)
{
    struct nx_member *members = nx_chain_members(chain);
    *member = members[--chain->count];
    if (chain->count == 1) {
        chain->one = members[0];
        free(members);
    }
}

static void free_buckets(NXHashTable *table)
{
    struct nx_chain *chains = table->buckets;
    for (unsigned i = 0; i < table->nbBuckets; i++)
        if (chains[i].count > 1)
            free(chains[i].many);
    free(chains);
}

/* Gives the table empty buckets, and returns it as it was. */
static NXHashTable replace_buckets(NXHashTable *table, unsigned bucket_count)
{
    NXHashTable old = *table;
    table->buckets = checked_calloc(bucket_count * sizeof(struct nx_chain));
    table->nbBuckets = bucket_count;
    table->count = 0;
    return old;
}

/* The state counts down through the buckets, and through the members of each. It is checked against
 * the table, which may have changed. */
static struct nx_member *next_member(const NXHashTable *table, NXHashState *state)
{
    struct nx_chain *chains = table->buckets;
    if ((unsigned)state->i >= table->nbBuckets)
        *state = (NXHashState){(int)table->nbBuckets, 0};
    while (state->j <= 0 || (unsigned)state->j > chains[state->i].count) {
        if (state->i == 0)
            return NULL;
        state->j = (int)chains[--state->i].count;
    }
    return &nx_chain_members(&chains[state->i])[--state->j];
}

static void add_all(NXHashTable *table, NXHashTable *source)
{
    NXHashState state = NXInitHashState(source);
    for (const struct nx_member *member; (member = next_member(source, &state));)
        chain_add(chain_for(table, member->hash), *member);
    table->count = source->count;
}

/* The chain is looked up afresh after each comparison, which might have changed the table. */
static struct nx_member *find_with_hash(NXHashTable *table, const void *data, uintptr_t hash)
{
    for (unsigned i = 0; i < chain_for(table, hash)->count; i++) {
        struct nx_member member = nx_chain_members(chain_for(table, hash))[i];
        if (member.hash != hash ||
            (member.data != data && !table->prototype->isEqual(table->info, data, member.data)))
            continue;
        struct nx_chain *chain = chain_for(table, hash);
        if (i < chain->count && nx_chain_members(chain)[i].data == member.data)
            return &nx_chain_members(chain)[i];
    }
    return NULL;
}

static struct nx_member *find(NXHashTable *table, const void *data)
{
    return find_with_hash(table, data, table->prototype->hash(table->info, data));
}

/* Returns an equal member if there is one, and otherwise adds the data. */
static struct nx_member *find_or_add(NXHashTable *table, const void *data)
{
    uintptr_t hash = table->prototype->hash(table->info, data);
    struct nx_member *member = find_with_hash(table, data, hash);
    if (member)
        return member;
    chain_add(chain_for(table, hash), (struct nx_member){data, hash});
    if (++table->count > table->nbBuckets && table->nbBuckets < INT32_MAX) {
        NXHashTable old = replace_buckets(table, 2 * table->nbBuckets + 1);
        add_all(table, &old);
        free_buckets(&old);
    }
    return NULL;
}

static NXHashTable *empty_table(NXHashTablePrototype prototype, const void *info,
                                unsigned bucket_count)
{
    struct {
        NXHashTable table;
        NXHashTablePrototype prototype;
    } *made = checked_calloc(sizeof *made);
    made->prototype = prototype;
    made->table = (NXHashTable){.prototype = &made->prototype, .info = info};
    replace_buckets(&made->table, bucket_count);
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
    unsigned bucket_count = 1;
    while (bucket_count < capacity && bucket_count < MAX_HINTED_BUCKETS)
        bucket_count = 2 * bucket_count + 1;
    return empty_table(prototype, info, bucket_count);
}

NXHashTable *NXCreateHashTableFromZone(NXHashTablePrototype prototype, unsigned capacity,
                                       const void *info, void *zone)
{
    return NXCreateHashTable(prototype, capacity, info);
}

NXHashTable *NXCopyHashTable(NXHashTable *table)
{
    NXHashTable *copy = empty_table(*table->prototype, table->info, table->nbBuckets);
    add_all(copy, table);
    return copy;
}

void NXEmptyHashTable(NXHashTable *table)
{
    NXHashTable old = replace_buckets(table, table->nbBuckets);
    free_buckets(&old);
}

/* The members leave the table first, since the prototype's function may use it, or throw. */
static void free_members(NXHashTable *table, unsigned new_bucket_count)
{
    OBJCRT_CLEANUP(free_buckets) NXHashTable old = replace_buckets(table, new_bucket_count);
    NXHashState state = NXInitHashState(&old);
    for (void *data; NXNextHashState(&old, &state, &data);)
        old.prototype->free(old.info, data);
}

void NXResetHashTable(NXHashTable *table)
{
    free_members(table, table->nbBuckets);
}

void NXFreeHashTable(NXHashTable *table)
{
    free_members(table, 1);
    free_buckets(table);
    free(table);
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
    const struct nx_member *member = find(table, data);
    return member ? (void *)member->data : NULL;
}

void *NXHashInsert(NXHashTable *table, const void *data)
{
    struct nx_member *member = find_or_add(table, data);
    if (!member)
        return NULL;
    const void *old = member->data;
    member->data = data;
    return (void *)old;
}

void *NXHashInsertIfAbsent(NXHashTable *table, const void *data)
{
    const struct nx_member *member = find_or_add(table, data);
    return (void *)(member ? member->data : data);
}

void *NXHashRemove(NXHashTable *table, const void *data)
{
    struct nx_member *member = find(table, data);
    if (!member)
        return NULL;
    const void *old = member->data;
    chain_remove(chain_for(table, member->hash), member);
    table->count--;
    return (void *)old;
}

NXHashState NXInitHashState(NXHashTable *table)
{
    return (NXHashState){(int)table->nbBuckets, 0};
}

int NXNextHashState(NXHashTable *table, NXHashState *state, void **data)
{
    const struct nx_member *member = next_member(table, state);
    if (member)
        *data = (void *)member->data;
    return member != NULL;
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
