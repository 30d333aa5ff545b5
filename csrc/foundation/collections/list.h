/* list.h: a vector of objects that it owns, and what all the collections share. */
#ifndef FOUNDATION_LIST_H
#define FOUNDATION_LIST_H

#include "calling/hosted.h"
#include "foundation/support/vector.h"
#include <Foundation/NSEnumerator.h>
#include <objcrt/host.h>

#define FAST_ENUMERATION_METHOD(function)                                                          \
    METHOD("countByEnumeratingWithState:objects:count:", "Q@:^{?=Q^@^Q[5Q]}^@Q", function,         \
           .raw = ARG(2) | ARG(3))
#define COLLECTION_PROTOCOLS                                                                       \
    OBJCRT_PROTOCOLS(COPYING_PROTOCOL, MUTABLE_COPYING_PROTOCOL,                                   \
                     OBJCRT_PROTOCOL_DATA(NSFastEnumeration))

static inline id *list_objects(const struct vector *list)
{
    return vector_elements(list);
}

/* Gives up a reference to the list, and with the last one releases its objects. */
void list_release(struct vector *list);

static inline void list_drop(struct vector **list)
{
    struct vector *dropped = *list;
    *list = NULL;
    if (dropped)
        list_release(dropped);
}

#define LIST(name) OBJCRT_CLEANUP(list_drop) struct vector *name = NULL

/* Appends an object, with the caller's reference to it. */
static inline void list_adopt(struct vector **list, id object)
{
    *(id *)vector_extend(list, sizeof(id), 1) = object;
}

static inline void list_add(struct vector **list, id object)
{
    list_adopt(list, retain_member(object));
}

void list_add_all(struct vector **list, const id *objects, size_t count);
void list_add_copies(struct vector **list, const id *objects, size_t count);

/* Appends `first` and the arguments after it, up to nil. */
void list_add_arguments(struct vector **list, id first, va_list *arguments);

/* Gathers the arguments of a variadic method that follow its last named one, `first`. */
#define ARGUMENT_LIST(name, first)                                                                 \
    LIST(name);                                                                                    \
    va_list name##_arguments;                                                                      \
    va_start(name##_arguments, first);                                                             \
    list_add_arguments(&name, first, &name##_arguments);                                           \
    va_end(name##_arguments)

/* An autoreleased, immutable array. */
id array_from_list(const struct vector *list);

/* These take the references of an unshared list, and leave that empty. The second autoreleases. */
id array_new_taking(struct vector **list);

static inline id array_taking_list(struct vector **list)
{
    return objc_autorelease(array_new_taking(list));
}

/* An immutable array that takes over the caller's references, unless it raises. */
id array_new_adopting(const id *objects, size_t count);

/* OBJCRT_ITEMS for an argument of a method, which must be of that family. Nil has no members. */
void items_open_argument(objcrt_items *items, id collection, objcrt_family family, id self,
                         SEL cmd);

#define ITEMS_OF(name, collection, FAMILY)                                                         \
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items name = {0};                                    \
    items_open_argument(&name, (collection), OBJCRT_FAMILY_##FAMILY, self, cmd)

/* Raises unless there are `count` objects and none is nil. */
void require_objects(id self, SEL cmd, const id *objects, size_t count);

/* Returns a member that the caller holds a reference to, as a method's +0 result. A host's threads
 * share collections freely, so for a host the member must be kept alive until it is claimed. */
static inline id lend(id collection, id member)
{
    if (lends_through_pool(collection))
        return objc_autoreleaseReturnValue(member);
    objc_release(member);
    return member;
}

/* Notices changes to a collection while a user's block walks it. */
struct watch {
    id collection;
    const unsigned long *counter;
    unsigned long seen;
};

struct watch watch_start(id collection);

static inline bool watch_has_fired(const struct watch *watch)
{
    return __atomic_load_n(watch->counter, __ATOMIC_RELAXED) != watch->seen;
}

/* Raises if it has. */
static inline void watch_check(const struct watch *watch)
{
    if (watch_has_fired(watch))
        objc_enumerationMutation(watch->collection);
}

/* The counter of a collection that cannot change, or cannot tell. */
extern unsigned long no_mutations;

/* Ways to make an array or a set, which all end in -initWithObjects:count:. */
id init_with_members(id self, SEL cmd, id collection, objcrt_family family, bool copies);
id collection_init_with_arguments(id self, SEL cmd, id first, ...);
id collection_with_arguments(id cls, SEL cmd, id first, ...);
id collection_with_object(id cls, SEL cmd, id object);

/* An immutable array or set with more members. */
id collection_adding(id self, SEL cmd, id object);
id collection_adding_array(id self, SEL cmd, id other);
id collection_adding_set(id self, SEL cmd, id other);

NSUInteger collection_hash(id self, SEL cmd);
id collection_describe(id self, SEL cmd, id locale, NSUInteger depth);

/* Sends a message, with one object as its argument or with none, to each member. */
void collection_perform_with(id self, SEL cmd, SEL selector, id argument);
void collection_perform(id self, SEL cmd, SEL selector);

/* Autoreleased enumerators. */
id array_enumerator(id array, bool is_reversed);
id table_enumerator(id owner, bool gives_values);

/* What a subclass's primitive gives as its enumerator. Under a host it must be an NSEnumerator. */
id enumerator_from(id collection, SEL primitive);

/* Fast enumeration for a subclass whose primitive is the enumerator that `selector` returns. */
NSUInteger enumerate_through(id self, SEL cmd, SEL selector, NSFastEnumerationState *state,
                             id *buffer, NSUInteger capacity);

/* The collection that a built-in enumerator holds, or nil for another object. */
id enumerator_collection(id object);

#endif
