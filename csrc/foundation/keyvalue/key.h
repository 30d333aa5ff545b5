/* key.h: interned keys and key paths.
 *
 * There is one key for each text, so two are equal only if they are the same. A key that names a
 * property is pinned: it is immortal, is found with no lock, and may be memoized. The keys of an
 * observed dictionary come from data, so they are counted, and go with their last observer. */
#ifndef FOUNDATION_KEY_H
#define FOUNDATION_KEY_H

#include "calling/memo.h"
#include "foundation/invocation/invocation.h"
#include "foundation/support/chained_table.h"

/* Limits, far above real use. */
enum { MAX_KEY_LENGTH = 4096, MAX_KEY_COMPONENTS = 128 };

struct key {
    struct objcrt_constant_string string;
    const struct key *head; /* up to the first dot; itself if there is none */
    const struct key *rest; /* after that dot, or null */
    bool is_pinned;         /* so are its head and its rest, then */
    size_t references;      /* these two are used only until it is pinned */
    struct chained by_text;
};

static inline bool key_is_pinned(const struct key *key)
{
    return __atomic_load_n(&key->is_pinned, __ATOMIC_ACQUIRE);
}

/* It is autoreleased, unless the key is pinned. */
static inline id key_string(const struct key *key)
{
    return objcrt_likely(key_is_pinned(key))
               ? (id)&key->string
               : objc_autorelease(objcrt_string_new(key->string.bytes, key->string.length));
}

void key_pin(const struct key *key);

/* These raise unless the string is fit to be a key. `cmd` is the method that was given it. */
void key_open(objcrt_utf8 *text, id string, SEL cmd);
const struct key *key_intern(id string, SEL cmd); /* it gives a pinned key */
const struct key *key_find(id string, SEL cmd);   /* this also memoizes it */
const struct key *key_copy_slowly(id string, SEL cmd);

static inline const struct key *key_for(id string, SEL cmd)
{
    const struct key *const *known = memo_find(MEMO_KEY, Nil, string);
    return objcrt_likely(known != NULL) ? *known : key_find(string, cmd);
}

/* A reference to the key, which is pinned only if it was already, or if the string is a literal. */
static inline const struct key *key_copy(id string, SEL cmd)
{
    const struct key *const *known = memo_find(MEMO_KEY, Nil, string);
    return objcrt_likely(known != NULL) ? *known : key_copy_slowly(string, cmd);
}

/* The same for any object. It is null unless that is a string that is in use as a key. */
const struct key *key_copy_if_known(id object);

void key_count_reference(const struct key *key, int change);

static inline const struct key *key_retain(const struct key *key)
{
    if (!key_is_pinned(key))
        key_count_reference(key, 1);
    return key;
}

static inline void key_release(const struct key *const *key)
{
    if (*key != NULL && !key_is_pinned(*key))
        key_count_reference(*key, -1);
}

#define OWNED_KEY OBJCRT_CLEANUP(key_release) const struct key *

/* In a pattern such as "set%:", % is the key with a capital letter and $ is the key as it is. */
enum { MAX_KEY_NAME_SIZE = 2 * MAX_KEY_LENGTH + 64 };
void key_spell(const struct key *key, const char *pattern, char name[MAX_KEY_NAME_SIZE]);

#endif
