/* accessor.h: how a key is read or written in a class, by Apple's documented search order. */
#ifndef FOUNDATION_ACCESSOR_H
#define FOUNDATION_ACCESSOR_H

#include "hooks.h"

enum access {
    ACCESS_UNDEFINED,
    ACCESS_METHOD,
    ACCESS_IVAR,
    ACCESS_ARRAY, /* through countOf<Key> and its kin */
    ACCESS_ORDERED_SET,
    ACCESS_SET,
};

struct accessor {
    enum access access;
    bool is_word;     /* the method takes or gives the value in one integer register, and no more */
    bool is_retained; /* the getter gives an object that its caller owns */
    bool needs_care;  /* the method must go through objcrt_callee_call */
    bool is_observed; /* the class is, or descends from, an NSKVONotifying_ subclass */
    const struct key *key;
    const objcrt_type *type; /* as @encode gives it */
    struct hook method;
    Ivar ivar;
};

/* `kind` is MEMO_GETTER or MEMO_SETTER. */
struct accessor accessor_find(enum memo_kind kind, Class cls, id string, SEL cmd);

static inline struct accessor accessor_for(enum memo_kind kind, id object, id string, SEL cmd)
{
    Class cls = object_getClass(object);
    const struct accessor *known = memo_find(kind, cls, string);
    return objcrt_likely(known != NULL) ? *known : accessor_find(kind, cls, string, cmd);
}

/* The first of set<Key>:, _set<Key>: and setIs<Key>: that the class has. */
struct hook accessor_setter_method(Class cls, const struct key *key);

/* Whether the accessor is an ivar's, and the object's class allows that to be used. */
static inline bool accessor_reaches_ivar(const struct accessor *accessor, id object)
{
    return accessor->access == ACCESS_IVAR &&
           SEND(BOOL, object_getClass(object), "accessInstanceVariablesDirectly");
}

#endif
