/* snapshot_tables.c: the buckets of an NXHashTable or NXMapTable. */
#include "runtime/debug/snapshot.h"
#include "runtime/tables/buckets.h"

void objcrt_snapshot_buckets(objcrt_snapshot *out, const void *buckets)
{
    const struct nx_buckets *table = buckets;
    BEGIN_RECORD(NULL, "Table");
    PUT_NUMBER("capacity", table->mask + 1UL);
    PUT_NUMBER("count", table->count);
    BEGIN_LIST("buckets");
    for (size_t i = 0; i <= table->mask; i++) {
        const struct nx_entry *entry = &table->entries[i];
        if (!entry->used)
            continue;
        BEGIN_RECORD(NULL, "TableBucket");
        PUT_NUMBER("index", i);
        PUT_NUMBER("home", nx_buckets_home(table, entry->hash));
        PUT_NUMBER("hash", entry->hash);
        PUT_NUMBER("pointer", entry->key);
        END();
    }
    END();
    END();
}
