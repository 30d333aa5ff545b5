/* hashtable2.h: NXHashTable, a set of pointers that are hashed and compared by a prototype.
 *
 * A table is not thread-safe, and must not change while it is being enumerated. */
#ifndef OBJC_HASHTABLE2_H
#define OBJC_HASHTABLE2_H

#include <objc/objc.h>
#include <stdint.h>

OBJC_HEADER_BEGIN

/* Each function gets the table's `info`. A null one stands for NXPtrHash, NXPtrIsEqual or
 * NXNoEffectFree. */
typedef struct {
    uintptr_t (*hash)(const void *info, const void *data);
    int (*isEqual)(const void *info, const void *first, const void *second);
    void (*free)(const void *info, void *data);
    int style; /* must be 0 */
} NXHashTablePrototype;

typedef struct {
    const NXHashTablePrototype *prototype;
    unsigned count;
    unsigned nbBuckets;
    void *buckets;
    const void *info;
} NXHashTable;

typedef struct {
    int i;
    int j;
} NXHashState;

/* The capacity is a hint, and the zone is ignored. */
OBJC_EXPORT NXHashTable *NXCreateHashTable(NXHashTablePrototype prototype, unsigned capacity,
                                           const void *info);
OBJC_EXPORT NXHashTable *NXCreateHashTableFromZone(NXHashTablePrototype prototype,
                                                   unsigned capacity, const void *info, void *zone);
/* The copy holds the same pointers. */
OBJC_EXPORT NXHashTable *NXCopyHashTable(NXHashTable *table);

/* Free and Reset pass each member to the prototype's free; Empty does not. */
OBJC_EXPORT void NXFreeHashTable(NXHashTable *table);
OBJC_EXPORT void NXResetHashTable(NXHashTable *table);
OBJC_EXPORT void NXEmptyHashTable(NXHashTable *table);

OBJC_EXPORT BOOL NXCompareHashTables(NXHashTable *first, NXHashTable *second);
OBJC_EXPORT unsigned NXCountHashTable(NXHashTable *table);
OBJC_EXPORT int NXHashMember(NXHashTable *table, const void *data);

/* Each returns the member that was equal to `data`, or null. None frees it. */
OBJC_EXPORT void *NXHashGet(NXHashTable *table, const void *data);
OBJC_EXPORT void *NXHashInsert(NXHashTable *table, const void *data);
OBJC_EXPORT void *NXHashRemove(NXHashTable *table, const void *data);
/* Returns the equal member that was there already, or else `data`. */
OBJC_EXPORT void *NXHashInsertIfAbsent(NXHashTable *table, const void *data);

/* NXNextHashState returns 0 when no member is left. */
OBJC_EXPORT NXHashState NXInitHashState(NXHashTable *table);
OBJC_EXPORT int NXNextHashState(NXHashTable *table, NXHashState *state, void **data);

/* Parts for prototypes. A null string equals an empty one. */
OBJC_EXPORT uintptr_t NXPtrHash(const void *info, const void *data);
OBJC_EXPORT uintptr_t NXStrHash(const void *info, const void *data);
OBJC_EXPORT int NXPtrIsEqual(const void *info, const void *first, const void *second);
OBJC_EXPORT int NXStrIsEqual(const void *info, const void *first, const void *second);
OBJC_EXPORT void NXNoEffectFree(const void *info, void *data);
OBJC_EXPORT void NXReallyFree(const void *info, void *data);

/* Members are pointers or strings, and are not freed. */
OBJC_EXPORT const NXHashTablePrototype NXPtrPrototype;
OBJC_EXPORT const NXHashTablePrototype NXStrPrototype;
/* Members are structures from malloc whose first field is the pointer or string, and are freed. */
OBJC_EXPORT const NXHashTablePrototype NXPtrStructKeyPrototype;
OBJC_EXPORT const NXHashTablePrototype NXStrStructKeyPrototype;

OBJC_HEADER_END

#endif
