/* key.h: interned keys and key paths. */
#ifndef FOUNDATION_KEY_H
#define FOUNDATION_KEY_H

#include "calling/memo.h"
#include "foundation/invocation/invocation.h"

/* Limits, far above real use. */
enum { MAX_KEY_LENGTH = 4096, MAX_KEY_COMPONENTS = 128 };

/* Immutable and immortal, so two are equal only if they are the same. */
struct key {
    struct objcrt_constant_string string;
    const struct key *head; /* up to the first dot; itself if there is none */
    const struct key *rest; /* after that dot, or null */
};

static inline id key_string(const struct key *key)
{
    return (id)&key->string;
}

/* These raise unless the string is fit to be a key. `cmd` is the method that was given it. */
void key_open(objcrt_utf8 *text, id string, SEL cmd);
const struct key *key_intern(id string, SEL cmd);
const struct key *key_find(id string, SEL cmd); /* this also memoizes it */

/* Null unless the object is a string that has been used as a key. */
const struct key *key_if_known(id object);

static inline const struct key *key_for(id string, SEL cmd)
{
    const struct key *const *known = memo_find(MEMO_KEY, Nil, string);
    return objcrt_likely(known != NULL) ? *known : key_find(string, cmd);
}

/* In a pattern such as "set%:", % is the key with a capital letter and $ is the key as it is. */
enum { MAX_KEY_NAME_SIZE = 2 * MAX_KEY_LENGTH + 64 };
void key_spell(const struct key *key, const char *pattern, char name[MAX_KEY_NAME_SIZE]);

#endif
