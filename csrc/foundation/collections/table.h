/* table.h: the one hash table, behind dictionaries, sets, hash tables and map tables.
 *
 * Entries lie in the order of insertion, and an open-addressed index points at them. A removed
 * entry leaves a gap until the next rebuild, so a position stays good while `mutations` does.
 *
 * Every function takes the table's lock itself. It sends -hash, -isEqual:, -copyWithZone: and
 * -release only with the lock dropped, and starts a search again if the table changed meanwhile.
 * All zeros is an empty table of strong objects. */
#ifndef FOUNDATION_TABLE_H
#define FOUNDATION_TABLE_H

#include "list.h"
#include <Foundation/NSPointerFunctions.h>

typedef enum __attribute__((packed)) { HELD_STRONGLY, HELD_WEAKLY, HELD_OPAQUELY } holding;

/* How the keys, or the values, are treated. */
struct column {
    holding holding;
    bool by_address;
    bool copies;
    bool is_raw; /* its pointers need not be objects */
};

struct entry {
    uint64_t hash; /* never zero, except in a gap */
    id key, value;
};

struct table {
    objcrt_lock lock;
    unsigned long mutations;
    struct entry *entries; /* `capacity` of them, followed by twice as many slots of the index */
    uint32_t capacity, used, count;
    uint32_t first;      /* there are only gaps before this */
    size_t sweep_credit; /* how many entries may be looked at in search of dead weak references */
    struct column keys, values;
    bool is_frozen; /* it will never change, and so needs no lock */
};

struct table_object {
    Class isa;
    struct table table;
};

#define TABLE(object) (&((struct table_object *)(object))->table)

/* The table of a built-in collection, or null. Hash tables and map tables always have one. */
struct table *table_of(id object);

/* Sets up the table of a table_object. It raises if the table has been used. */
void table_choose_columns(id self, SEL cmd, NSPointerFunctionsOptions key_options,
                          NSPointerFunctionsOptions value_options);

/* The result of -copyWithZone:, which must not be nil. */
id copy_for_table(id object);

/* Makes what a function below gave the +0 result of a method. Opaque pointers carry no reference.
 */
id column_lend(id owner, struct column column, id pointer);

size_t table_count(struct table *table);
bool table_contains(struct table *table, id key);

/* Each gives a reference to the caller, or nil. */
id table_copy_key(struct table *table, id key);
id table_copy_value(struct table *table, id key);

/* A key that is there already stays, and gets the new value. In a set every value is nil. */
void table_put(struct table *table, id key, id value);
void table_remove(struct table *table, id key);
void table_clear(struct table *table);

/* Empties a table that no other thread can reach, without locking it. */
void table_destroy(struct table *table);

/* For opaque values that count: adds to a key's, which goes when it comes to zero. */
void table_tally(struct table *table, id key, intptr_t change);

/* The key or value of the next entry at or after *position, with a reference; nil at the end. */
id table_copy_next(struct table *table, size_t *position, bool gives_value);

/* Appends every key, and every value unless that list is null. It raises for raw pointers. */
void table_list(struct table *table, struct run **keys, struct run **values);
void table_visit(struct table *table, objcrt_reference_visitor visit, void *context);

/* Methods of any class whose instances are table_objects. */
NSUInteger table_method_count(id self, SEL cmd);
id table_method_member(id self, SEL cmd, id key);
id table_method_value(id self, SEL cmd, id key);
id table_method_any_key(id self, SEL cmd);
id table_method_key_enumerator(id self, SEL cmd);
id table_method_value_enumerator(id self, SEL cmd);
void table_method_clear(id self, SEL cmd);
void table_method_dealloc(id self, SEL cmd);
NSUInteger table_method_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity);

#define TABLE_METHODS                                                                              \
    METHOD("count", "Q@:", table_method_count), FAST_ENUMERATION_METHOD(table_method_fast_enumerate)
#define TABLE_DEALLOC_METHOD METHOD("dealloc", "v@:", table_method_dealloc)

OBJCRT_DECLARE_CLASS(__NSDictionary0);
OBJCRT_DECLARE_CLASS(__NSDictionaryI);
OBJCRT_DECLARE_CLASS(__NSDictionaryM);
OBJCRT_DECLARE_CLASS(__NSSetI);
OBJCRT_DECLARE_CLASS(__NSSetM);
OBJCRT_DECLARE_CLASS(NSCountedSet);
OBJCRT_DECLARE_CLASS(NSPointerArray);

/* For any dictionary or map table: a value, with a reference; and all keys and values, in step. */
id dictionary_copy_value(id dictionary, id key);
void dictionary_list(id dictionary, struct run **keys, struct run **values);

/* A dictionary's keys, in order if they are all strings. */
id keys_new_sorted(id dictionary);

BOOL dictionary_is_equal(id self, SEL cmd, id other);
id dictionary_copy(id self, SEL cmd, NSZone *zone);

/* Files an object in a built-in dictionary, under a copy of the key. */
void dictionary_put(id dictionary, id key, id object);

#define DICTIONARY_METHODS                                                                         \
    TABLE_METHODS, METHOD("objectForKey:", "@@:@", table_method_value),                            \
        METHOD("keyEnumerator", "@@:", table_method_key_enumerator),                               \
        METHOD("objectEnumerator", "@@:", table_method_value_enumerator)

#define ENTRIES(keys, values, dictionary)                                                          \
    LIST(keys);                                                                                    \
    LIST(values);                                                                                  \
    dictionary_list((dictionary), &keys, &values)

#define SET_METHODS                                                                                \
    TABLE_METHODS, TABLE_DEALLOC_METHOD, METHOD("member:", "@@:@", table_method_member),           \
        METHOD("anyObject", "@@:", table_method_any_key),                                          \
        METHOD("objectEnumerator", "@@:", table_method_key_enumerator)

/* Methods that sets and hash tables share. The argument must be of the receiver's family. */
BOOL set_contains(id self, SEL cmd, id object);
id set_all_objects(id self, SEL cmd);
BOOL set_is_equal(id self, SEL cmd, id other);
BOOL set_is_subset(id self, SEL cmd, id other);
BOOL set_intersects(id self, SEL cmd, id other);
void set_union(id self, SEL cmd, id other);
void set_minus(id self, SEL cmd, id other);
void set_intersect(id self, SEL cmd, id other);

#endif
