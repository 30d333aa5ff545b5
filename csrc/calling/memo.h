/* memo.h: each thread's memory of what it has worked out about classes.
 *
 * A table of the thread's own needs no lock and no safe reclamation. It is emptied whenever any
 * class changes, so nothing in it can outlive a class or a method. */
#ifndef CALLING_MEMO_H
#define CALLING_MEMO_H

#include <objcrt/lookup.h>

enum memo_kind {
    MEMO_SIGNATURE, /* these three are by class and selector */
    MEMO_CALLEE,
    MEMO_DECLARATION,
    MEMO_KEY,    /* by immortal string, as are the rest */
    MEMO_GETTER, /* these are by class too */
    MEMO_SETTER,
    MEMO_HOOK,
    MEMO_WRAPPED,
};

enum { MEMO_VALUE_WORDS = 6 }; /* so that an entry is a cache line */

struct memo_entry {
    uintptr_t scope; /* a class with the kind in its low bits */
    const void *subject;
    void *value[MEMO_VALUE_WORDS];
};

struct memo {
    uint64_t epoch;
    size_t mask, count;
    struct memo_entry entries[];
};

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

extern THREAD_LOCAL struct memo *thread_memo;

static inline uint64_t memo_epoch(void)
{
    return __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
}

static inline uint64_t hash_pair(uintptr_t a, uintptr_t b)
{
    uint64_t hash = (a * 31 + b) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

/* The entry that has this key, or else the empty one where it belongs. */
static inline struct memo_entry *memo_probe(struct memo *memo, uintptr_t scope, const void *subject)
{
    for (size_t index = hash_pair(scope, (uintptr_t)subject);; index++) {
        struct memo_entry *entry = &memo->entries[index & memo->mask];
        if (objcrt_likely(entry->subject == subject && entry->scope == scope) ||
            entry->subject == NULL)
            return entry;
    }
}

/* The value, or null. Copy it out before running anything that could store another. */
static inline const void *memo_find(enum memo_kind kind, Class cls, const void *subject)
{
    struct memo *memo = thread_memo;
    if (objcrt_unlikely(memo == NULL || memo->epoch != memo_epoch()))
        return NULL;
    struct memo_entry *entry = memo_probe(memo, (uintptr_t)cls | kind, subject);
    return entry->subject != NULL ? entry->value : NULL;
}

/* `epoch` is from before the value was worked out. If that has passed, nothing is stored. */
void memo_store(enum memo_kind kind, Class cls, const void *subject, uint64_t epoch,
                const void *value, size_t size);

#endif
