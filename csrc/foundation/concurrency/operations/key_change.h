/* key_change.h: telling key-value observers of a built-in object's changes. */
#ifndef FOUNDATION_KEY_CHANGE_H
#define FOUNDATION_KEY_CHANGE_H

#include "foundation/support/support.h"

/* A change to one or two keys of an object, announced to the end of the scope. */
struct key_change {
    id object, first, second;
};

static inline struct key_change key_change_begin(const void *object, id first, id second)
{
    SEND(void, object, "willChangeValueForKey:", first);
    if (second != nil)
        SEND(void, object, "willChangeValueForKey:", second);
    return (struct key_change){(id)object, first, second};
}

static inline void key_change_end(const struct key_change *change)
{
    if (change->second != nil)
        SEND(void, change->object, "didChangeValueForKey:", change->second);
    SEND(void, change->object, "didChangeValueForKey:", change->first);
}

#define CHANGING_KEYS(object, first, second)                                                       \
    OBJCRT_CLEANUP(key_change_end)                                                                 \
    struct key_change change = key_change_begin(object, first, second)

/* Defines a method such as +keyPathsForValuesAffectingFinished. */
#define DEFINE_AFFECTING_KEY(function, key)                                                        \
    static id function(Class cls, SEL cmd)                                                         \
    {                                                                                              \
        return objc_autorelease(objcrt_set_new((id[]){OBJCRT_STRING(key)}, 1));                    \
    }

#endif
