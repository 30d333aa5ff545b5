// NXHashTable and NXMapTable, against a plain array.
#include "check.h"
#include <objc/hashtable2.h>
#include <objc/maptable.h>

enum { KEYS = 300 };

static uintptr_t hash_badly(const void *info, const void *data)
{
    return (uintptr_t)data % (uintptr_t)info;
}

static void check_enumeration(NXHashTable *set, NXMapTable *map, const long *model)
{
    unsigned count = 0;
    for (int key = 0; key < KEYS; key++)
        count += model[key] != 0;
    CHECK(NXCountHashTable(set) == count && NXCountMapTable(map) == count);

    char seen[KEYS] = {0};
    NXHashState members = NXInitHashState(set);
    for (void *member; NXNextHashState(set, &members, &member);)
        seen[(long)member]++;
    NXMapState pairs = NXInitMapState(map);
    for (const void *key, *value; NXNextMapState(map, &pairs, &key, &value);)
        seen[(long)key] += model[(long)key] == (long)value;
    for (int key = 0; key < KEYS; key++)
        CHECK_EQ(seen[key], model[key] ? 2 : 0);
}

/* Key 0 is a null pointer, and the set's hash gives long runs of collisions. */
static void test_random_operations(void)
{
    NXHashTable *set = NXCreateHashTable((NXHashTablePrototype){hash_badly}, 0, (void *)7);
    NXMapTable *map = NXCreateMapTable(NXPtrValueMapPrototype, 0);
    long model[KEYS] = {0};
    srand(1);
    for (long step = 1; step <= 20000; step++) {
        long number = rand() % KEYS, old = model[number];
        void *key = (void *)number, *value = NULL;
        CHECK_EQ(NXHashMember(set, key), old != 0);
        CHECK_EQ(NXMapMember(map, key, &value), old ? key : NX_MAPNOTAKEY);
        CHECK_EQ(value, old);
        bool insert = rand() % 2;
        CHECK_EQ(insert ? NXHashInsert(set, key) : NXHashRemove(set, key), old ? key : NULL);
        CHECK_EQ(insert ? NXMapInsert(map, key, (void *)step) : NXMapRemove(map, key), old);
        model[number] = insert ? step : 0;
        if (step % 500 == 0)
            check_enumeration(set, map, model);
    }

    NXHashTable *copy = NXCopyHashTable(set);
    CHECK(NXCompareHashTables(set, copy));
    NXHashInsert(set, (void *)KEYS);
    NXHashInsert(copy, (void *)(KEYS + 1));
    CHECK(!NXCompareHashTables(set, copy));
    NXFreeHashTable(copy);
    NXFreeHashTable(set);
    NXFreeMapTable(map);
}

static void test_set_grows_when_members_outnumber_buckets(void)
{
    NXHashTable *set = NXCreateHashTable(NXPtrPrototype, 3, NULL);
    for (long member = 1; member <= 8; member++) {
        NXHashInsert(set, (void *)member);
        CHECK_EQ(set->nbBuckets, member <= 3 ? 3 : member <= 7 ? 7 : 15);
    }
    NXHashState state = NXInitHashState(set);
    for (void *member; NXNextHashState(set, &state, &member);)
        NXHashRemove(set, member);
    CHECK_EQ(NXCountHashTable(set), 0);
    NXFreeHashTable(set);
}

static void test_equal_strings(void)
{
    char first[] = "key", second[] = "key";
    NXHashTable *set = NXCreateHashTable(NXStrPrototype, ~0U, NULL);
    CHECK_EQ(NXHashInsertIfAbsent(set, first), first);
    CHECK_EQ(NXHashInsertIfAbsent(set, second), first);
    CHECK_EQ(NXHashInsert(set, second), first);
    CHECK_EQ(NXHashGet(set, first), second);
    NXHashInsert(set, "");
    CHECK(NXHashMember(set, NULL));
    NXFreeHashTable(set);

    NXMapTable *map = NXCreateMapTable(NXStrValueMapPrototype, 0);
    NXMapTable *other = NXCreateMapTableFromZone(NXStrValueMapPrototype, 100, NULL);
    void *value;
    NXMapInsert(map, first, "old");
    CHECK_STR(NXMapInsert(map, second, "new"), "old");
    CHECK_EQ(NXMapMember(map, second, &value), first);
    CHECK_STR(NXMapGetWithHash(map, second, map->prototype->hash(map, second)), "new");
    CHECK(!NXMapInsert(map, NX_MAPNOTAKEY, "refused") && !NXMapGet(map, NX_MAPNOTAKEY));
    CHECK(!NXCompareMapTables(map, other));
    NXMapInsert(other, second, "another value");
    CHECK(NXCompareMapTables(map, other));
    NXFreeMapTable(other);
    NXFreeMapTable(map);
}

static long freed;

static void count_member(const void *info, void *data)
{
    freed++;
}

static void count_pair(NXMapTable *table, void *key, void *value)
{
    freed += (long)value;
}

static void test_freeing(void)
{
    NXHashTable *set = NXCreateHashTable((NXHashTablePrototype){.free = count_member}, 0, NULL);
    NXHashInsert(set, "emptied");
    NXEmptyHashTable(set);
    NXHashInsert(set, "reset");
    NXResetHashTable(set);
    CHECK(freed == 1 && NXCountHashTable(set) == 0);
    NXHashInsert(set, "freed");
    NXFreeHashTable(set);
    CHECK_EQ(freed, 2);

    NXMapTablePrototype prototype = NXPtrValueMapPrototype;
    prototype.free = count_pair;
    NXMapTable *map = NXCreateMapTable(prototype, 0);
    NXMapInsert(map, "key", (void *)10);
    NXFreeMapTable(map);
    CHECK_EQ(freed, 12);

    set = NXCreateHashTable(NXStrStructKeyPrototype, 0, NULL);
    const char **record = malloc(sizeof *record), *probe = (char[]){"name"};
    *record = "name";
    NXHashInsert(set, record);
    CHECK_EQ(NXHashGet(set, &probe), record);
    NXFreeHashTable(set);

    CHECK(!NXCreateHashTable((NXHashTablePrototype){.style = 1}, 0, NULL));
    CHECK(!NXCreateMapTable((NXMapTablePrototype){0}, 0));
}

int main(void)
{
    test_random_operations();
    test_set_grows_when_members_outnumber_buckets();
    test_equal_strings();
    test_freeing();
}
