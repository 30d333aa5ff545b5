/* hooks.h: the methods that key-value coding finds by making their names from a key.
 *
 * Their types are checked before a call, so a method that merely has such a name cannot crash. */
#ifndef FOUNDATION_HOOKS_H
#define FOUNDATION_HOOKS_H

#include "key.h"
#include <Foundation/NSKeyValueObserving.h>

/* Both fields are null if the class has no such method. */
struct hook {
    SEL selector;
    const objcrt_signature *signature;
};

/* The mutators of to-many properties come first, each form for one before that for many. */
enum hook_name {
    HOOK_INSERT_ONE,
    HOOK_INSERT_MANY,
    HOOK_REMOVE_ONE,
    HOOK_REMOVE_MANY,
    HOOK_REPLACE_ONE,
    HOOK_REPLACE_MANY,
    HOOK_UNION_ONE,
    HOOK_UNION_MANY,
    HOOK_MINUS_ONE,
    HOOK_MINUS_MANY,
    HOOK_INTERSECT,
    HOOK_COUNT_OF,
    HOOK_OBJECT_AT,
    HOOK_OBJECTS_AT,
    HOOK_INDEX_OF,
    HOOK_ENUMERATOR_OF,
    HOOK_MEMBER_OF,
    HOOK_VALIDATE,
    HOOK_AFFECTING,
    HOOK_AUTOMATIC,
    HOOK_NAME_COUNT,
    HOOK_LAST_MUTATOR = HOOK_INTERSECT,
};

struct hook_form {
    const char *pattern, *types;
    NSKeyValueChange kind;              /* what an array's mutator does */
    NSKeyValueSetMutationKind mutation; /* what a set's does */
    unsigned operand;                   /* the argument that has the indexes, or a set's objects */
    bool takes_one;                     /* that argument is one index or object */
};

extern const struct hook_form hook_forms[HOOK_NAME_COUNT];

/* Any method that takes just as many arguments as its name says. */
struct hook hook_find(Class cls, const struct key *key, const char *pattern);

/* Whether the method's types allow it to be called as that hook. */
bool hook_fits(struct hook hook, enum hook_name name);

/* This is memoized, and raises if the method does not fit. */
struct hook hook_named(Class cls, const struct key *key, enum hook_name name);

/* Calls a method that fits, with as many arguments as it takes. The last form is for integer
 * results, and also accepts a method that returns an NSNumber. */
id hook_call(struct hook hook, id receiver, uintptr_t first, uintptr_t second);
id hook_call_through(IMP function, struct hook hook, id receiver, uintptr_t first,
                     uintptr_t second);
NSUInteger hook_call_for_integer(struct hook hook, id receiver, uintptr_t first, uintptr_t second);

#endif
