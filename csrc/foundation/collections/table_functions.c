/* table_functions.c: the C functions of NSHashTable and NSMapTable, and their callbacks. */
#include "table_classes.h"
#include <Foundation/NSHashTable.h>
#include <Foundation/NSMapTable.h>

#define HASH(object) TABLE(expect_instance((object), OBJCRT_CLASS(NSHashTable), __func__))
#define MAP(object) TABLE(expect_instance((object), OBJCRT_CLASS(NSMapTable), __func__))
#define AS_IMP(function) OBJCRT_CAST(IMP, function)

static NSUInteger hash_object(id table, const void *item)
{
    return objcrt_hash((id)item);
}

static BOOL objects_are_equal(id table, const void *a, const void *b)
{
    return objcrt_equal((id)a, (id)b);
}

static void retain_object(id table, const void *item)
{
    objc_retain((id)item);
}

static void release_object(id table, void *item)
{
    objc_release(item);
}

static id describe_object(id table, const void *item)
{
    return SEND(id, item, "description");
}

static NSUInteger hash_address(id table, const void *item)
{
    return (uintptr_t)item;
}

static BOOL addresses_are_equal(id table, const void *a, const void *b)
{
    return a == b;
}

static void free_memory(id table, void *item)
{
    free(item);
}

static id describe_address(id table, const void *item)
{
    return objc_autorelease(objcrt_string_new_format("%p", item));
}

static id describe_integer(id table, const void *item)
{
    return objc_autorelease(objcrt_string_new_format("%ld", (long)item));
}

static NSUInteger hash_first_int(id table, const void *item)
{
    return (NSUInteger) * (const int *)item;
}

static BOOL first_ints_are_equal(id table, const void *a, const void *b)
{
    return *(const int *)a == *(const int *)b;
}

#define BY_VALUE hash_object, objects_are_equal
#define BY_ADDRESS hash_address, addresses_are_equal
#define RETAINED retain_object, release_object, describe_object
#define UNRETAINED NULL, NULL, describe_object
#define OWNED NULL, free_memory, describe_address
#define NOT_OWNED NULL, NULL, describe_address
#define INTEGER NULL, NULL, describe_integer

const NSHashTableCallBacks NSObjectHashCallBacks = {BY_VALUE, RETAINED};
const NSHashTableCallBacks NSNonRetainedObjectHashCallBacks = {BY_VALUE, UNRETAINED};
const NSHashTableCallBacks NSOwnedObjectIdentityHashCallBacks = {BY_ADDRESS, RETAINED};
const NSHashTableCallBacks NSOwnedPointerHashCallBacks = {BY_ADDRESS, OWNED};
const NSHashTableCallBacks NSNonOwnedPointerHashCallBacks = {BY_ADDRESS, NOT_OWNED};
const NSHashTableCallBacks NSIntegerHashCallBacks = {BY_ADDRESS, INTEGER};
const NSHashTableCallBacks NSIntHashCallBacks = {BY_ADDRESS, INTEGER};
const NSHashTableCallBacks NSPointerToStructHashCallBacks = {hash_first_int, first_ints_are_equal,
                                                             OWNED};

const NSMapTableKeyCallBacks NSObjectMapKeyCallBacks = {BY_VALUE, RETAINED, NULL};
const NSMapTableKeyCallBacks NSNonRetainedObjectMapKeyCallBacks = {BY_VALUE, UNRETAINED, NULL};
const NSMapTableKeyCallBacks NSOwnedPointerMapKeyCallBacks = {BY_ADDRESS, OWNED, NULL};
const NSMapTableKeyCallBacks NSNonOwnedPointerMapKeyCallBacks = {BY_ADDRESS, NOT_OWNED, NULL};
const NSMapTableKeyCallBacks NSNonOwnedPointerOrNullMapKeyCallBacks = {BY_ADDRESS, NOT_OWNED,
                                                                       NSNotAPointerMapKey};
const NSMapTableKeyCallBacks NSIntegerMapKeyCallBacks = {BY_ADDRESS, INTEGER, NSNotAnIntegerMapKey};
const NSMapTableKeyCallBacks NSIntMapKeyCallBacks = {BY_ADDRESS, INTEGER, NSNotAnIntMapKey};

const NSMapTableValueCallBacks NSObjectMapValueCallBacks = {RETAINED};
const NSMapTableValueCallBacks NSNonRetainedObjectMapValueCallBacks = {UNRETAINED};
const NSMapTableValueCallBacks NSOwnedPointerMapValueCallBacks = {OWNED};
const NSMapTableValueCallBacks NSNonOwnedPointerMapValueCallBacks = {NOT_OWNED};
const NSMapTableValueCallBacks NSIntegerMapValueCallBacks = {INTEGER};
const NSMapTableValueCallBacks NSIntMapValueCallBacks = {INTEGER};

static struct column column_for(NSHashTableCallBacks given)
{
    bool retains = given.retain == retain_object && given.release == release_object;
    struct callbacks calls = {given.hash == hash_address ? NULL : AS_IMP(given.hash),
                              given.isEqual == addresses_are_equal ? NULL : AS_IMP(given.isEqual),
                              AS_IMP(given.retain),
                              AS_IMP(given.release),
                              AS_IMP(given.describe),
                              .style = TABLE_CALLBACKS};
    struct column column =
        column_with_callbacks(calls, retains ? HELD_STRONGLY : HELD_OPAQUELY,
                              given.hash == hash_object && given.isEqual == objects_are_equal);
    column.is_raw = !retains && given.describe != describe_object;
    return column;
}

/* What was found, with no reference for the caller. The pool keeps a weak one alive. */
static void *found(const struct column *column, id pointer)
{
    if (column->holding == HELD_STRONGLY)
        objc_release(pointer);
    return column->holding == HELD_WEAKLY ? objc_autorelease(pointer) : pointer;
}

static bool next_entry(struct table *table, NSUInteger *position, void **key, void **value)
{
    id found_key = nil, found_value = nil;
    if (!table_copy_next(table, position, &found_key, value ? &found_value : NULL))
        return false;
    found_key = found(&table->keys, found_key);
    if (key)
        *key = found_key;
    if (value)
        *value = found(&table->values, found_value);
    return true;
}

/* Returns the key that was there already, if any. */
static void *insert_if_absent(struct table *table, const void *key, const void *value, bool raises)
{
    struct entry old = table_peek(table, (id)key);
    if (old.hash && raises)
        objcrt_raise(NSInvalidArgumentException, "*** The key %p is already in the table.", key);
    if (!old.hash)
        table_put(table, (id)key, (id)value);
    return old.key;
}

/* Hash tables. */

static const void *required(const void *pointer)
{
    if (!pointer)
        objcrt_raise(NSInvalidArgumentException, "*** Attempt to insert NULL in a hash table.");
    return pointer;
}

NSHashTable *NSCreateHashTable(NSHashTableCallBacks callbacks, NSUInteger capacity)
{
    id table = instance_new(OBJCRT_CLASS(NSHashTable), 0);
    TABLE(table)->keys = column_for(callbacks);
    return table;
}

NSHashTable *NSCreateHashTableWithZone(NSHashTableCallBacks callbacks, NSUInteger capacity,
                                       NSZone *zone)
{
    return NSCreateHashTable(callbacks, capacity);
}

NSHashTable *NSCopyHashTableWithZone(NSHashTable *table, NSZone *zone)
{
    return SEND(id, table, "copy");
}

void NSFreeHashTable(NSHashTable *table)
{
    objc_release(table);
}

void NSResetHashTable(NSHashTable *table)
{
    table_clear(HASH(table));
}

BOOL NSCompareHashTables(NSHashTable *a, NSHashTable *b)
{
    return tables_are_equal(HASH(a), HASH(b), false);
}

NSUInteger NSCountHashTable(NSHashTable *table)
{
    return SEND(NSUInteger, table, "count");
}

void *NSHashGet(NSHashTable *table, const void *pointer)
{
    return table ? found(&HASH(table)->keys, table_copy_key(TABLE(table), (id)pointer)) : NULL;
}

void NSHashInsert(NSHashTable *table, const void *pointer)
{
    table_store(HASH(table), (id)required(pointer), nil,
                ADDS_ENTRY | REPLACES_VALUE | REPLACES_KEY);
}

void NSHashInsertKnownAbsent(NSHashTable *table, const void *pointer)
{
    insert_if_absent(HASH(table), required(pointer), NULL, true);
}

void *NSHashInsertIfAbsent(NSHashTable *table, const void *pointer)
{
    return insert_if_absent(HASH(table), required(pointer), NULL, false);
}

void NSHashRemove(NSHashTable *table, const void *pointer)
{
    if (pointer)
        table_remove(HASH(table), (id)pointer);
}

NSHashEnumerator NSEnumerateHashTable(NSHashTable *table)
{
    return (NSHashEnumerator){._bs = table ? HASH(table) : NULL};
}

void *NSNextHashEnumeratorItem(NSHashEnumerator *enumerator)
{
    void *item = NULL;
    if (enumerator->_bs)
        next_entry(enumerator->_bs, &enumerator->_pi, &item, NULL);
    return item;
}

void NSEndHashTableEnumeration(NSHashEnumerator *enumerator)
{
    enumerator->_bs = NULL;
}

NSString *NSStringFromHashTable(NSHashTable *table)
{
    return SEND(id, table, "description");
}

NSArray *NSAllHashTableObjects(NSHashTable *table)
{
    return SEND(id, table, "allObjects");
}

/* Map tables. */

NSMapTable *NSCreateMapTable(NSMapTableKeyCallBacks keys, NSMapTableValueCallBacks values,
                             NSUInteger capacity)
{
    id table = instance_new(OBJCRT_CLASS(NSMapTable), 0);
    TABLE(table)->keys = column_for(
        (NSHashTableCallBacks){keys.hash, keys.isEqual, keys.retain, keys.release, keys.describe});
    TABLE(table)->values = column_for(
        values.describe == describe_object
            ? (NSHashTableCallBacks){BY_VALUE, values.retain, values.release, values.describe}
            : (NSHashTableCallBacks){BY_ADDRESS, values.retain, values.release, values.describe});
    return table;
}

NSMapTable *NSCreateMapTableWithZone(NSMapTableKeyCallBacks keys, NSMapTableValueCallBacks values,
                                     NSUInteger capacity, NSZone *zone)
{
    return NSCreateMapTable(keys, values, capacity);
}

NSMapTable *NSCopyMapTableWithZone(NSMapTable *table, NSZone *zone)
{
    return SEND(id, table, "copy");
}

void NSFreeMapTable(NSMapTable *table)
{
    objc_release(table);
}

void NSResetMapTable(NSMapTable *table)
{
    table_clear(MAP(table));
}

BOOL NSCompareMapTables(NSMapTable *a, NSMapTable *b)
{
    return tables_are_equal(MAP(a), MAP(b), false);
}

NSUInteger NSCountMapTable(NSMapTable *table)
{
    return SEND(NSUInteger, table, "count");
}

BOOL NSMapMember(NSMapTable *table, const void *key, void **original, void **value)
{
    struct entry entry = table ? table_peek(MAP(table), (id)key) : (struct entry){0};
    if (entry.hash && original)
        *original = entry.key;
    if (entry.hash && value)
        *value = entry.value;
    return entry.hash != 0;
}

void *NSMapGet(NSMapTable *table, const void *key)
{
    return table ? found(&MAP(table)->values, table_copy_value(TABLE(table), (id)key)) : NULL;
}

static struct table *table_taking(struct table *table, const void *key)
{
    if (!key && !table->keys.is_raw)
        objcrt_raise(NSInvalidArgumentException, "*** Attempt to insert a nil key in a map table.");
    return table;
}

void NSMapInsert(NSMapTable *table, const void *key, const void *value)
{
    table_put(table_taking(MAP(table), key), (id)key, (id)value);
}

void NSMapInsertKnownAbsent(NSMapTable *table, const void *key, const void *value)
{
    insert_if_absent(table_taking(MAP(table), key), key, value, true);
}

void *NSMapInsertIfAbsent(NSMapTable *table, const void *key, const void *value)
{
    return insert_if_absent(table_taking(MAP(table), key), key, value, false);
}

void NSMapRemove(NSMapTable *table, const void *key)
{
    table_remove(MAP(table), (id)key);
}

NSMapEnumerator NSEnumerateMapTable(NSMapTable *table)
{
    return (NSMapEnumerator){._bs = table ? MAP(table) : NULL};
}

BOOL NSNextMapEnumeratorPair(NSMapEnumerator *enumerator, void **key, void **value)
{
    return enumerator->_bs && next_entry(enumerator->_bs, &enumerator->_pi, key, value);
}

void NSEndMapTableEnumeration(NSMapEnumerator *enumerator)
{
    enumerator->_bs = NULL;
}

NSString *NSStringFromMapTable(NSMapTable *table)
{
    return SEND(id, table, "description");
}

NSArray *NSAllMapTableKeys(NSMapTable *table)
{
    return SEND(id, SEND(id, table, "keyEnumerator"), "allObjects");
}

NSArray *NSAllMapTableValues(NSMapTable *table)
{
    return SEND(id, SEND(id, table, "objectEnumerator"), "allObjects");
}
