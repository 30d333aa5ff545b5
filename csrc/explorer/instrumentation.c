/* instrumentation.c: the functions that -fsanitize=thread makes the program call, and free(). */
#include "explorer/explorer.h"
#include "explorer/order.h"
#include "explorer/shadow.h"

#include <malloc.h>
#include <objcrt/thread_sanitizer.h>
#include <stdio.h>
#include <string.h>

objcrt_extent ignored_memory;

/* Past these, memory that the program frees is used again, and a use after free may be missed. */
enum { LARGEST_POISONED = 1 << 12, MOST_POISONED = 1 << 22 };

void note_access(const void *address, size_t size, enum access_kind kind, uintptr_t site)
{
    if ((uintptr_t)address - ignored_memory.start < ignored_memory.end - ignored_memory.start)
        return;
    if (is_unwatched) {
        shadow_check_unwatched(address, kind, site);
        return;
    }
    struct player *self = scheduled_thread();
    if (!self || !program_offset(site))
        return;
    past_of(self)->collection_in_use = NULL;
    shadow_access(self, address, size, kind, site);
    /* A selector's reference is in the program, and so can always be read again. */
    past_of(self)->last_read =
        size == sizeof(void *) && program_offset((uintptr_t)address) ? address : NULL;
}

#pragma GCC visibility push(default)

#define DEFINE_ACCESS(name, size, kind)                                                            \
    void __tsan_##name(void *address)                                                              \
    {                                                                                              \
        note_access(address, size, kind, CALLER);                                                  \
    }
#define DEFINE_ACCESSES(size)                                                                      \
    DEFINE_ACCESS(read##size, size, READ)                                                          \
    DEFINE_ACCESS(write##size, size, WRITE)                                                        \
    DEFINE_ACCESS(unaligned_read##size, size, READ)                                                \
    DEFINE_ACCESS(unaligned_write##size, size, WRITE)
DEFINE_ACCESSES(1)
DEFINE_ACCESSES(2)
DEFINE_ACCESSES(4)
DEFINE_ACCESSES(8)
DEFINE_ACCESSES(16)
DEFINE_ACCESS(vptr_read, sizeof(void *), READ)

void __tsan_vptr_update(void **address, void *value)
{
    if (*address != value)
        note_access((void *)address, sizeof *address, WRITE, CALLER);
}

void __tsan_init(void)
{
    if (is_in_executable(CALLER))
        child_note_start();
}

void __tsan_func_entry(void *caller)
{
    if (is_unwatched)
        child_expect_no_threads();
    struct player *self = is_unwatched ? NULL : scheduled_thread();
    if (!self)
        return;
    struct past *past = past_of(self);
    if (!past->site)
        child_note_thread(self);
    past->collection_in_use = NULL;
    if (past->depth == 0) /* operation queues share a dispatch queue */
        past->numbered_label = NULL;
    if (shared->tells_turns && past->depth == 0)
        get_current_queue_label(past->queue, sizeof past->queue);
    past->callers[past->depth++ % MOST_CALLS] = (uintptr_t)caller;
    past->site = CALLER;
    /* dispatch_apply starts helpers, and would then take all the work before any had a turn. */
    if (past->threads_known != self->run->thread_count && !program_offset((uintptr_t)caller)) {
        bool is_new_itself = past->threads_known == 0;
        past->threads_known = self->run->thread_count;
        if (!is_new_itself && past->depth > 1)
            pass_choice(self, "a block", CALLER);
    }
}

void __tsan_func_exit(void)
{
    struct player *self = is_unwatched ? NULL : scheduled_thread();
    if (self && past_of(self)->depth)
        past_of(self)->depth--;
}

/* The compiler puts these around -dealloc and +initialize, which the runtime orders. */

void __tsan_ignore_thread_begin(void)
{
    if (scheduled_thread())
        past_of(scheduled_thread())->ignoring++;
}

void __tsan_ignore_thread_end(void)
{
    if (scheduled_thread())
        past_of(scheduled_thread())->ignoring--;
}

/* Atomics. Every one counts as both an acquire and a release, so a race that only a relaxed order
 * allows is missed. */

static void before_atomic(const volatile void *address, bool writes, uintptr_t site)
{
    struct player *self = scheduled_thread();
    if (!self)
        return;
    bool is_choice = order_is_contended(self, (const void *)address, site);
    thread_pass(
        self, (struct point){.site = site, .is_choice = is_choice, .what = "an atomic operation"});
    __tsan_acquire((void *)address);
    if (writes)
        __tsan_release((void *)address);
}

#define DEFINE_UPDATE(bits, name, builtin)                                                         \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *address,                  \
                                                uint##bits##_t value, int order)                   \
    {                                                                                              \
        before_atomic(address, true, CALLER);                                                      \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                          \
    }
#define DEFINE_ATOMICS(bits)                                                                       \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *address, int order)   \
    {                                                                                              \
        before_atomic(address, false, CALLER);                                                     \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                         \
    }                                                                                              \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                     \
        volatile uint##bits##_t *address, uint##bits##_t expected, uint##bits##_t value,           \
        int order, int failure_order)                                                              \
    {                                                                                              \
        before_atomic(address, true, CALLER);                                                      \
        return __sync_val_compare_and_swap(address, expected, value);                              \
    }                                                                                              \
    DEFINE_UPDATE(bits, store, __atomic_exchange_n)                                                \
    DEFINE_UPDATE(bits, exchange, __atomic_exchange_n)                                             \
    DEFINE_UPDATE(bits, fetch_add, __atomic_fetch_add)                                             \
    DEFINE_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                             \
    DEFINE_UPDATE(bits, fetch_and, __atomic_fetch_and)                                             \
    DEFINE_UPDATE(bits, fetch_or, __atomic_fetch_or)                                               \
    DEFINE_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                             \
    DEFINE_UPDATE(bits, fetch_nand, __atomic_fetch_nand)
DEFINE_ATOMICS(8)
DEFINE_ATOMICS(16)
DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)

/* A fence orders what plain accesses around it do, which is beyond us, so all fences are one lock.
 */
void __tsan_atomic_thread_fence(int order)
{
    static const char fence;
    before_atomic(&fence, true, CALLER);
}

void __tsan_atomic_signal_fence(int order) {}

/* The heap. */

void __libc_free(void *block);
void *__libc_realloc(void *block, size_t size);

void free(void *block)
{
    static size_t poisoned;
    struct player *self = scheduled_thread();
    size_t size = self && block ? malloc_usable_size(block) : 0;
    if (size && size <= LARGEST_POISONED && poisoned < MOST_POISONED && program_offset(CALLER)) {
        shadow_access(self, block, 1, WRITE, CALLER);
        shadow_poison(self, (uintptr_t)block, size, CALLER);
        poisoned += size;
        return;
    }
    shadow_forget((uintptr_t)block, size);
    __libc_free(block);
}

void *realloc(void *block, size_t size)
{
    if (scheduled_thread() && block)
        shadow_forget((uintptr_t)block, malloc_usable_size(block));
    return __libc_realloc(block, size);
}

#pragma GCC visibility pop
