/* to_many.h: collections that stand for a to-many property, and hold nothing themselves. */
#ifndef FOUNDATION_TO_MANY_H
#define FOUNDATION_TO_MANY_H

#include "change.h"
#include "hooks.h"

/* These give autoreleased proxies. */
id array_proxy(id object, const struct key *key, bool is_mutable);
id ordered_set_proxy(id object, const struct key *key, bool is_mutable);
id set_proxy(id object, const struct key *key, bool is_mutable);

/* Whether the class has countOf<Key> and the methods that go with it. */
bool array_accessors_exist(Class cls, const struct key *key);
bool ordered_set_accessors_exist(Class cls, const struct key *key);
bool set_accessors_exist(Class cls, const struct key *key);

/* The rest is what the kinds share. */

OBJCRT_DECLARE_CLASS(NSKeyValueArray);
OBJCRT_DECLARE_CLASS(NSKeyValueMutableArray);
OBJCRT_DECLARE_CLASS(NSKeyValueOrderedSet);
OBJCRT_DECLARE_CLASS(NSKeyValueMutableOrderedSet);
OBJCRT_DECLARE_CLASS(NSKeyValueSet);
OBJCRT_DECLARE_CLASS(NSKeyValueMutableSet);

struct to_many {
    Class isa;
    id object;
    const struct key *key; /* null in one that was merely allocated */
};

id to_many_create(Class cls, id object, const struct key *key);
void to_many_dealloc(id self, SEL cmd);
const struct to_many *to_many_checked(id self);
NSUInteger to_many_count(id self, SEL cmd);
bool to_many_has_accessors(const struct to_many *proxy);
struct hook to_many_hook(const struct to_many *proxy, enum hook_name name);

/* Whether the object has this mutator, in its form for one or for many. */
bool to_many_has(const struct to_many *proxy, enum hook_name one);

/* The property's value, for a proxy that has no accessors to read it by. It may be nil. */
id to_many_value(const struct to_many *proxy);

/* Owning it also rules out a tail call, by which a proxy that is its own value would loop for ever
 * and never come to the end of the stack. */
#define TO_MANY_VALUE(name, proxy) OBJCRT_OWNED id name = objc_retain(to_many_value(proxy))

/* Calls a mutator. Between the will and the did of the two functions after it, which make one
 * change of any number of such calls, that tells observers nothing. */
void to_many_call(const struct to_many *proxy, struct hook mutator, uintptr_t first,
                  uintptr_t second);
void to_many_will(const struct to_many *proxy, struct change *change);
void to_many_did(struct change *change);

/* Changes a property that has no mutators. A mutable collection in an ivar is changed in place;
 * otherwise a changed copy is set. Either way, observers are told of `change` alone. */
void to_many_change_value(const struct to_many *proxy, Class mutable_class, struct change *change,
                          void (*apply)(id collection, const struct change *change, id objects),
                          id objects);

#endif
