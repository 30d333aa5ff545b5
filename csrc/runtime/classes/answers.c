#include "runtime/classes/answers.h"

struct answer answers[ANSWER_COUNT];

void *answer_keep_locked(enum question_kind kind, Class cls, const void *subject, void *value)
{
    lock_assert_held(&runtime_lock);
    uintptr_t scope = (uintptr_t)cls | kind;
    struct answer *answer = answer_place(scope, subject);
    const char *name = kind < ASK_IVAR ? "" : subject;
    store_relaxed(&answer->version, answer->version + 1);
    size_t length = 0;
    for (; name[length] && length < ANSWER_NAME_SIZE - 1; length++)
        store_release(&answer->name[length], name[length]);
    store_release(&answer->name[length], '\0');
    store_release(&answer->subject, name[length] ? NULL : subject); /* a name may be too long */
    store_release(&answer->scope, scope);
    store_release(&answer->value, value);
    store_release(&answer->epoch, load_relaxed(&objcrt_class_epoch));
    store_release(&answer->version, answer->version + 1);
    return value;
}
