/* snapshot_tables.c: the buckets of an NXHashTable or NXMapTable, and of the selector table. */
#include "runtime/debug/snapshot.h"
#include "runtime/dispatch/selector.h"
#include "runtime/tables/buckets.h"
#include "runtime/tables/chains.h"

static void begin_table(objcrt_snapshot *out, size_t capacity, size_t count, bool has_text_keys)
{
    BEGIN_RECORD(NULL, "Table");
    PUT_FLAG("has_text_keys", has_text_keys);
    PUT_NUMBER("capacity", capacity);
    PUT_NUMBER("count", count);
    BEGIN_LIST("buckets");
}

static void put_key(objcrt_snapshot *out, size_t index, size_t home, uintptr_t hash,
                    const void *key, const void *value)
{
    BEGIN_RECORD(NULL, "TableBucket");
    PUT_NUMBER("index", index);
    PUT_NUMBER("home", home);
    PUT_NUMBER("hash", hash);
    PUT_NUMBER("pointer", key);
    PUT_NUMBER("value_pointer", value);
    END();
}

void objcrt_snapshot_map_table(objcrt_snapshot *out, const NXMapTable *table)
{
    const struct nx_buckets *buckets = table->buckets;
    begin_table(out, buckets->mask + 1UL, buckets->count,
                table->prototype->isEqual == NXStrValueMapPrototype.isEqual);
    for (size_t i = 0; i <= buckets->mask; i++) {
        const struct nx_entry *entry = &buckets->entries[i];
        if (entry->used)
            put_key(out, i, nx_buckets_home(buckets, entry->hash), entry->hash, entry->key,
                    entry->value);
    }
    END();
    END();
}

void objcrt_snapshot_hash_table(objcrt_snapshot *out, const NXHashTable *table)
{
    begin_table(out, table->nbBuckets, table->count,
                table->prototype->isEqual == NXStrPrototype.isEqual);
    for (size_t i = 0; i < table->nbBuckets; i++) {
        struct nx_chain *chain = (struct nx_chain *)table->buckets + i;
        const struct nx_member *members = nx_chain_members(chain);
        for (size_t j = 0; j < chain->count; j++)
            put_key(out, i, i, members[j].hash, members[j].data, NULL);
    }
    END();
    END();
}

void objcrt_snapshot_selectors(objcrt_snapshot *out, const char *prefix)
{
    HOLD(&selector_lock);
    size_t capacity = selector_table_capacity_locked(), count = 0;
    BEGIN_RECORD(NULL, "Selectors");
    PUT_NUMBER("capacity", capacity);
    PUT_TEXT("prefix", prefix);
    BEGIN_LIST("items");
    for (size_t i = 0; i < capacity; i++) {
        const char *name = (const char *)selector_in_bucket_locked(i);
        count += name != NULL;
        if (name == NULL || strncmp(name, prefix, strlen(prefix)) != 0)
            continue;
        BEGIN_RECORD(NULL, "SelectorBucket");
        PUT_NUMBER("index", i);
        PUT_NUMBER("home", objcrt_hash_text(name, strlen(name)) & (capacity - 1));
        PUT_TEXT("name", name);
        PUT_NUMBER("address", name);
        END();
    }
    END();
    PUT_NUMBER("registered", count);
    END();
}
