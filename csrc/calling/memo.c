#include "memo.h"

#include "allocation.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16,     /* small, because every change to a class starts again from here */
    LARGEST_CAPACITY = 32768 /* two megabytes; a table that outgrows it starts again too */
};

THREAD_LOCAL struct memo *thread_memo;
static pthread_key_t exit_key;

static void forget_memo(void *unused)
{
    free(thread_memo);
    thread_memo = NULL;
}

__attribute__((constructor)) static void create_exit_key(void)
{
    pthread_key_create(&exit_key, forget_memo);
}

static struct memo *replace_memo(struct memo *old, uint64_t epoch)
{
    bool grows = old != NULL && old->epoch == epoch && old->mask + 1 < LARGEST_CAPACITY;
    size_t capacity = grows ? 2 * (old->mask + 1) : FIRST_CAPACITY;
    struct memo *memo = zeroed_alloc(sizeof *memo + capacity * sizeof(struct memo_entry));
    *memo = (struct memo){.epoch = epoch, .mask = capacity - 1, .count = grows ? old->count : 0};
    for (size_t i = 0; grows && i <= old->mask; i++) {
        const struct memo_entry *entry = &old->entries[i];
        if (entry->subject != NULL)
            *memo_probe(memo, entry->scope, entry->subject) = *entry;
    }
    free(old);
    pthread_setspecific(exit_key, memo);
    return thread_memo = memo;
}

void memo_store(enum memo_kind kind, Class cls, const void *subject, uint64_t epoch,
                const void *value, size_t size)
{
    if (epoch != memo_epoch())
        return;
    struct memo *memo = thread_memo;
    if (memo == NULL || memo->epoch != epoch || 2 * memo->count > memo->mask)
        memo = replace_memo(memo, epoch);
    uintptr_t scope = (uintptr_t)cls | kind;
    struct memo_entry *entry = memo_probe(memo, scope, subject);
    memo->count += entry->subject == NULL;
    entry->scope = scope;
    entry->subject = subject;
    memcpy(entry->value, value, size);
}
