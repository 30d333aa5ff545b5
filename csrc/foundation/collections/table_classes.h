/* table_classes.h: what dictionaries, sets, hash tables and map tables share. */
#ifndef FOUNDATION_TABLE_CLASSES_H
#define FOUNDATION_TABLE_CLASSES_H

#include "table.h"
#include <Foundation/NSPointerFunctions.h>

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

/* Makes what a table gave the +0 result of a method. Opaque pointers carry no reference. */
id column_lend(id owner, struct column column, id pointer);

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

/* clang-format off */
#define TABLE_METHODS \
    METHOD("count", "Q@:", table_method_count), \
    FAST_ENUMERATION_METHOD(table_method_fast_enumerate)
/* clang-format on */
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
    TABLE_METHODS, METHOD("objectForKey:", "@@:@", table_method_value, .borrows = ARG(2)),         \
        METHOD("keyEnumerator", "@@:", table_method_key_enumerator),                               \
        METHOD("objectEnumerator", "@@:", table_method_value_enumerator)

#define ENTRIES(keys, values, dictionary)                                                          \
    LIST(keys);                                                                                    \
    LIST(values);                                                                                  \
    dictionary_list((dictionary), &keys, &values)

#define SET_METHODS                                                                                \
    TABLE_METHODS, TABLE_DEALLOC_METHOD,                                                           \
        METHOD("member:", "@@:@", table_method_member, .borrows = ARG(2)),                         \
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
