// The table of objcrt/table.h: what it holds, how far its probes go, and that it shrinks.
#include "check.h"
#include <objcrt/table.h>

enum { CAPACITY = 1 << 18, KEYS = CAPACITY * 7 / 10 };

static const void *key_at(size_t index, size_t stride)
{
    return (const void *)(0x55d0c8a012a0 + index * stride);
}

/* At this load, a random hash puts a key 1.2 places from its home on average. */
static void test_evenly_spaced_keys_spread(size_t stride)
{
    objcrt_table set = {0};
    for (size_t i = 0; i < KEYS; i++)
        objcrt_table_find_or_add(&set, key_at(i, stride), sizeof(void *));
    CHECK_EQ(set.capacity, CAPACITY);
    size_t distance = 0;
    OBJCRT_FOR_EACH_SLOT (void *, entry, &set)
        distance += (entry - (void **)set.entries - objcrt_table_home(&set, *entry)) % CAPACITY;
    CHECK(distance < 3 * KEYS);
    objcrt_table_destroy(&set);
}

static void test_map_empties_and_shrinks(void)
{
    objcrt_table map = {0};
    for (size_t i = 0; i < KEYS; i++)
        objcrt_map_set(&map, key_at(i, 16), (void *)i);
    for (size_t i = 0; i < KEYS; i++) {
        CHECK_EQ(objcrt_map_remove(&map, key_at(i, 16)), i);
        CHECK_EQ(objcrt_map_get(&map, key_at(i, 16)), NULL);
    }
    CHECK(map.count == 0 && map.capacity <= 4 * OBJCRT_TABLE_MIN_CAPACITY);
    objcrt_table_destroy(&map);
}

int main(void)
{
    for (size_t stride = 8; stride <= 128; stride += 8)
        test_evenly_spaced_keys_spread(stride);
    test_map_empties_and_shrinks();
}
