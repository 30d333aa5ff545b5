/* table_classes.h: what dictionaries, sets, hash tables and map tables share. */
#ifndef FOUNDATION_TABLE_CLASSES_H
#define FOUNDATION_TABLE_CLASSES_H

#include "table.h"

/* The table of a built-in collection, or null. Hash tables and map tables always have one. */
struct table *table_of(id object);

/* The next key or value that is not null, as cell_copy gives it; nil at the end. */
id table_copy_one(struct table *table, size_t *position, bool gives_value);

/* By the tables' own ways of comparing, so their pointers need not be objects. */
bool tables_are_equal(struct table *a, struct table *b, bool compares_values);

/* Adds a table's entries to an unused one, whose columns it sets. */
void table_copy_into(struct table *copy, struct table *original);

/* An instance of `cls` with the entries of a plain dictionary or set, or nil if table_clone cannot
 * make one. It is nil for fewer than two entries too, since those have classes of their own. */
id table_object_clone(id original, Class cls, bool is_frozen);

/* Whether the class is one of the ordinary dictionaries or sets, which hold objects strongly. */
bool is_plain_table_class(Class cls);

/* A line for each entry, within braces, after a title. */
id table_description(id self, const char *title, bool has_values);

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
OBJCRT_DECLARE_CLASS(__NSSingleEntryDictionaryI);
OBJCRT_DECLARE_CLASS(__NSSingleObjectSetI);
OBJCRT_DECLARE_CLASS(__NSCFDictionary);
OBJCRT_DECLARE_CLASS(__NSCFSet);

/* For any dictionary or map table: a value, with a reference; and all keys and values, in step. */
id dictionary_copy_value(id dictionary, id key);
void dictionary_list(id dictionary, struct vector **keys, struct vector **values);

BOOL dictionary_is_equal(id self, SEL cmd, id other);
id dictionary_copy(id self, SEL cmd, NSZone *zone);

/* A dictionary with room for that many entries, which the caller puts in before sharing it. */
id dictionary_new_unfilled(size_t count, bool is_mutable);

/* Files an object in a built-in dictionary, under a copy of the key. */
void dictionary_put(id dictionary, id key, id object);

/* Adds to a built-in set. */
void set_put(id set, id member);

/* The methods of __NSDictionaryM and __NSSetM. They raise if the table is frozen. */
void dictionary_method_set(id self, SEL cmd, id object, id key);
void dictionary_method_remove(id self, SEL cmd, id key);
void set_method_add(id self, SEL cmd, id object);
void set_method_remove(id self, SEL cmd, id object);

static inline struct table *table_to_change(id self, SEL cmd)
{
    if (TABLE(self)->is_frozen)
        raise_in(self, cmd, NSInternalInconsistencyException,
                 "mutating method sent to immutable object");
    return TABLE(self);
}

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

/* For any kind of set. The other must be nil, or of that family. */
BOOL collection_is_subset(id self, SEL cmd, id other, objcrt_family family);
BOOL collections_intersect(id self, SEL cmd, id other, objcrt_family family);

/* The -initWithObjects:count: of any mutable set. */
id set_init_by_adding(id self, SEL cmd, const id *objects, NSUInteger count);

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
