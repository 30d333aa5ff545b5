#include "runtime/tables/buckets.h"

#include <objcrt/fault.h>

enum {
    MIN_CAPACITY = 4,
    MAX_HINTED_CAPACITY = 1 << 20, /* a wild hint must not take all of memory */
    MAX_CAPACITY = 1 << 30,        /* an enumeration's cursor is an int */
};

static size_t size_for(size_t capacity)
{
    return sizeof(struct nx_buckets) + capacity * sizeof(struct nx_entry);
}

static bool has_room(size_t capacity, size_t count)
{
    return count * 4 <= capacity * 3;
}

static struct nx_buckets *allocate(size_t capacity)
{
    struct nx_buckets *buckets = capacity <= MAX_CAPACITY ? calloc(1, size_for(capacity)) : NULL;
    if (!buckets)
        objcrt_fail(OBJCRT_FAULT_OUT_OF_MEMORY, NULL, NULL,
                    "cannot allocate a table of %zu buckets", capacity);
    buckets->mask = (unsigned)capacity - 1;
    return buckets;
}

static void put(struct nx_buckets *buckets, struct nx_entry entry)
{
    unsigned index = nx_buckets_home(buckets, entry.hash);
    while (buckets->entries[index].used)
        index = (index + 1) & buckets->mask;
    buckets->entries[index] = entry;
    buckets->count++;
}

struct nx_buckets *nx_buckets_create(unsigned hint)
{
    size_t capacity = MIN_CAPACITY;
    while (capacity < MAX_HINTED_CAPACITY && !has_room(capacity, hint))
        capacity *= 2;
    return allocate(capacity);
}

struct nx_entry *nx_buckets_find(NXMapTable *table, const void *key, uint32_t hash)
{
    return nx_buckets_find_with(table, key, hash, table->prototype->isEqual);
}

static struct nx_buckets *move_to(struct nx_buckets *resized, struct nx_buckets *buckets)
{
    for (size_t index = 0; index <= buckets->mask; index++)
        if (buckets->entries[index].used)
            put(resized, buckets->entries[index]);
    free(buckets);
    return resized;
}

struct nx_buckets *nx_buckets_add(struct nx_buckets *buckets, struct nx_entry entry)
{
    size_t capacity = (size_t)buckets->mask + 1;
    if (!has_room(capacity, (size_t)buckets->count + 1))
        buckets = move_to(allocate(2 * capacity), buckets);
    put(buckets, entry);
    return buckets;
}

void nx_map_shrink_if_sparse(NXMapTable *table)
{
    struct nx_buckets *buckets = table->buckets;
    size_t capacity = (size_t)buckets->mask + 1;
    if (capacity <= MIN_CAPACITY * 4 || (size_t)buckets->count * 8 >= capacity)
        return;
    table->buckets = buckets = move_to(allocate(capacity / 4), buckets);
    table->nbBucketsMinusOne = buckets->mask;
}

void nx_buckets_remove(struct nx_buckets *buckets, struct nx_entry *entry)
{
    unsigned mask = buckets->mask, hole = (unsigned)(entry - buckets->entries);
    for (unsigned next = (hole + 1) & mask; buckets->entries[next].used; next = (next + 1) & mask) {
        unsigned displacement =
            (next - nx_buckets_home(buckets, buckets->entries[next].hash)) & mask;
        if (displacement >= ((next - hole) & mask)) {
            buckets->entries[hole] = buckets->entries[next];
            hole = next;
        }
    }
    buckets->entries[hole] = (struct nx_entry){0};
    buckets->count--;
}

const struct nx_entry *nx_buckets_next(const struct nx_buckets *buckets, int *cursor)
{
    if (*cursor > (int)buckets->mask)
        *cursor = (int)buckets->mask + 1;
    while (*cursor > 0)
        if (buckets->entries[--*cursor].used)
            return &buckets->entries[*cursor];
    return NULL;
}

void nx_buckets_cleanup(struct nx_buckets **buckets)
{
    free(*buckets);
}
