/* maptable.h: NXMapTable, a map from pointers to pointers, with keys compared by a prototype.
 *
 * A table is not thread-safe, and must not change while it is being enumerated. */
#ifndef OBJC_MAPTABLE_H
#define OBJC_MAPTABLE_H

#include <objc/objc.h>

OBJC_HEADER_BEGIN

typedef struct _NXMapTable {
    const struct _NXMapTablePrototype *prototype;
    unsigned count;
    unsigned nbBucketsMinusOne;
    void *buckets;
} NXMapTable;

/* All three functions are required. */
typedef struct _NXMapTablePrototype {
    unsigned (*hash)(NXMapTable *table, const void *key);
    int (*isEqual)(NXMapTable *table, const void *first, const void *second);
    void (*free)(NXMapTable *table, void *key, void *value);
    int style; /* must be 0 */
} NXMapTablePrototype;

typedef struct {
    int index;
} NXMapState;

/* The one pointer that cannot be a key. */
#define NX_MAPNOTAKEY ((void *)(-1))

/* The capacity is a hint, and the zone is ignored. */
OBJC_EXPORT NXMapTable *NXCreateMapTable(NXMapTablePrototype prototype, unsigned capacity);
OBJC_EXPORT NXMapTable *NXCreateMapTableFromZone(NXMapTablePrototype prototype, unsigned capacity,
                                                 void *zone);

/* Both pass each pair to the prototype's free. */
OBJC_EXPORT void NXFreeMapTable(NXMapTable *table);
OBJC_EXPORT void NXResetMapTable(NXMapTable *table);

/* Whether the tables have the same keys; values are not compared. */
OBJC_EXPORT BOOL NXCompareMapTables(NXMapTable *first, NXMapTable *second);
OBJC_EXPORT unsigned NXCountMapTable(NXMapTable *table);

/* Returns the table's own key and stores its value, or returns NX_MAPNOTAKEY. */
OBJC_EXPORT void *NXMapMember(NXMapTable *table, const void *key, void **value);

/* Each returns the value that the key had, or null. None frees anything, and inserting keeps a key
 * that is there already. `hash` must be what the prototype gives for the key. */
OBJC_EXPORT void *NXMapGet(NXMapTable *table, const void *key);
OBJC_EXPORT void *NXMapGetWithHash(NXMapTable *table, const void *key, unsigned hash);
OBJC_EXPORT void *NXMapInsert(NXMapTable *table, const void *key, const void *value);
OBJC_EXPORT void *NXMapInsertWithHash(NXMapTable *table, const void *key, unsigned hash,
                                      const void *value);
OBJC_EXPORT void *NXMapRemove(NXMapTable *table, const void *key);

/* NXNextMapState returns 0 when no pair is left. */
OBJC_EXPORT NXMapState NXInitMapState(NXMapTable *table);
OBJC_EXPORT int NXNextMapState(NXMapTable *table, NXMapState *state, const void **key,
                               const void **value);

/* Keys are pointers or strings, and nothing is freed. */
OBJC_EXPORT const NXMapTablePrototype NXPtrValueMapPrototype;
OBJC_EXPORT const NXMapTablePrototype NXStrValueMapPrototype;

OBJC_HEADER_END

#endif
