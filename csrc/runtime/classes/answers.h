/* answers.h: recent answers to the API's questions about classes, so that asking again takes no
 * lock and no search.
 *
 * An answer holds until any class changes, which objcrt_class_epoch shows. Writers hold
 * runtime_lock, and keep an entry's `version` odd meanwhile; a reader that sees it change has found
 * nothing. A name is found by its address and then compared with the entry's own copy, so a reader
 * follows no pointer that it finds here. Nothing is recalled while probes are on, so that what they
 * report does not depend on addresses. */
#ifndef RUNTIME_ANSWERS_H
#define RUNTIME_ANSWERS_H

#include "runtime/classes/class.h"

/* They fit in the low bits of a class's address. */
enum question_kind {
    ASK_METHOD,
    ASK_ADOPTS,   /* the class itself */
    ASK_CONFORMS, /* or an ancestor */
    ASK_IVAR,     /* this and those below are by name */
    ASK_PROPERTY,
    ASK_CLASS,
    ASK_PROTOCOL,
};

/* Enough for the properties of several hundred classes. A page is touched only when it is first
 * used. */
enum { ANSWER_INDEX_BITS = 14, ANSWER_COUNT = 1 << ANSWER_INDEX_BITS, ANSWER_NAME_SIZE = 56 };

struct answer {
    uint64_t version, epoch;
    uintptr_t scope; /* the class, if any, and the kind of question */
    const void *subject;
    void *value;
    char name[ANSWER_NAME_SIZE];
};

extern HIDDEN struct answer answers[ANSWER_COUNT];

ALWAYS_INLINE struct answer *answer_place(uintptr_t scope, const void *subject)
{
    uint64_t hash = ((scope << 16) + (uintptr_t)subject) * 0x9e3779b97f4a7c15;
    return &answers[hash >> (64 - ANSWER_INDEX_BITS)];
}

/* The last byte of an entry's name is always zero. */
ALWAYS_INLINE bool answer_has_name(const struct answer *answer, const char *name)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < ANSWER_NAME_SIZE; i++) {
        if (unlikely(load_acquire(&answer->name[i]) != name[i]))
            return false;
        if (name[i] == '\0')
            break;
    }
    return true;
}

/* The subject is a selector, a protocol or a name, and not null. */
ALWAYS_INLINE bool answer_recall(enum question_kind kind, Class cls, const void *subject,
                                 void **value)
{
    uintptr_t scope = (uintptr_t)cls | kind;
    const struct answer *answer = answer_place(scope, subject);
    uint64_t version = load_acquire(&answer->version) & ~1UL;
    *value = load_acquire(&answer->value);
    return likely(load_acquire(&answer->subject) == subject) &&
           likely(load_acquire(&answer->scope) == scope) &&
           likely(load_acquire(&answer->epoch) == load_acquire(&objcrt_class_epoch)) &&
           !objcrt_mode_is_on(OBJCRT_MODE_PROBES) &&
           (kind < ASK_IVAR || answer_has_name(answer, subject)) &&
           likely(load_acquire(&answer->version) == version);
}

/* Returns the value. */
void *answer_keep_locked(enum question_kind kind, Class cls, const void *subject, void *value);

#endif
