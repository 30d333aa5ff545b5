/* collection_hash.c: the -hash of collections.
 *
 * Apple's is the count alone, which makes a set of like collections quadratic. This one takes in
 * the members too, within a budget. Code written for Apple's may hold objects whose own -hash is
 * missing, changeable or endless, so no user's -hash is ever sent. */
#include "pointer_list.h"
#include "table_classes.h"
#include <objcrt/callee.h>

/* How many members one hash looks at, at all levels together, and how deep it goes. */
enum { BUDGET = 1024, MAX_DEPTH = 8, ARRAY_SAMPLE = 32 };

static NSUInteger hash_collection(id self, objcrt_family family, size_t budget, int depth);

static bool has_built_in(Class cls, SEL selector)
{
    return objcrt_callee_in_class(cls, selector).origin == OBJCRT_ORIGIN_BUILT_IN;
}

static NSUInteger hash_member(id member, size_t budget, int depth)
{
    objcrt_family family = objcrt_family_of(member);
    switch (family) {
    case OBJCRT_FAMILY_STRING:
    case OBJCRT_FAMILY_NUMBER:
        return objcrt_hash(member);
    case OBJCRT_FAMILY_ARRAY:
    case OBJCRT_FAMILY_ORDERED_SET:
    case OBJCRT_FAMILY_DICTIONARY:
    case OBJCRT_FAMILY_SET:
        return hash_collection(member, family, budget, depth + 1);
    default:
        break;
    }
    Class cls = object_getClass(member);
    if (object_isClass(member) || compares_by_identity(cls))
        return (uintptr_t)member;
    /* Those that change in place, as a table does, keep out of it. */
    bool is_value = objcrt_class_descends_from(cls, OBJCRT_CLASS(NSObject)) &&
                    has_built_in(cls, OBJCRT_SEL("isEqual:")) &&
                    has_built_in(cls, OBJCRT_SEL("hash")) && !table_of(member) &&
                    !is_pointer_list(member);
    return is_value && !stack_is_low() ? objcrt_hash(member) : 0;
}

static NSUInteger hash_collection(id self, objcrt_family family, size_t budget, int depth)
{
    size_t count = count_of(self);
    NSUInteger hash = count;
    if (depth >= MAX_DEPTH || (object_getClass(self) == OBJCRT_CLASS(__NSCFArray) &&
                               POINTER_LIST(self)->column.holding != HELD_STRONGLY))
        return hash;
    if (family == OBJCRT_FAMILY_ARRAY || family == OBJCRT_FAMILY_ORDERED_SET) {
        size_t taken = MIN(count, MIN(budget, (size_t)ARRAY_SAMPLE));
        for (size_t i = 0; i < taken; i++) {
            OBJCRT_OWNED id member = sequence_copy_member(self, i % 2 ? count - 1 - i / 2 : i / 2);
            hash = hash_mix(hash, hash_member(member, budget / taken, depth));
        }
        return hash;
    }
    if (count > budget || (table_of(self) && (TABLE(self)->keys.holding != HELD_STRONGLY ||
                                              (family == OBJCRT_FAMILY_DICTIONARY &&
                                               TABLE(self)->values.holding != HELD_STRONGLY))))
        return hash;
    LIST(values);
    LIST(keys);
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items members = {0};
    if (family == OBJCRT_FAMILY_DICTIONARY)
        dictionary_list(self, &keys, &values);
    else
        objcrt_items_open(&members, self);
    for (size_t i = 0; i < members.count; i++)
        hash += hash_mix(0, hash_member(members.at[i], budget / members.count, depth));
    for (size_t i = 0; i < vector_count(keys); i++)
        hash += hash_mix(hash_mix(0, hash_member(list_objects(keys)[i], 1, depth)),
                         hash_member(list_objects(values)[i], budget / keys->count, depth));
    return hash;
}

NSUInteger collection_hash(id self, SEL cmd)
{
    return hash_collection(self, objcrt_family_of(self), BUDGET, 0);
}
