/* imps.c: blocks as IMPs. asm/block_trampolines.h describes the banks, which are never unmapped. */
#include "asm/block_trampolines.h"
#include "runtime/blocks/block.h"
#include "runtime/platform/code_pages.h"
#include "runtime/threads/lock.h"

#include <errno.h>
#include <search.h>
#include <string.h>

_Static_assert(offsetof(struct Block_layout, invoke) == BLOCK_INVOKE_OFFSET,
               "trampolines jump through this field");

/* The data of one trampoline. Its `block` is null until first used, and never null again. */
struct trampoline {
    _Alignas(TRAMPOLINE_SIZE) struct Block_layout *block;
    struct trampoline *next_free;
};

/* Guarded by runtime_lock. */
static void *banks; /* a search tree of the banks' addresses */
static struct trampoline *fresh, *fresh_end, *removed;

static void call_removed_block(void *block, ...)
{
    objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL, "an IMP was called after imp_removeBlock");
}

static struct Block_layout removed_block = {.invoke = call_removed_block};

/* An address compares equal to the bank whose code holds it. */
static int compare_with_bank(const void *address, const void *bank)
{
    uintptr_t at = (uintptr_t)address, start = (uintptr_t)bank;
    return at < start ? -1 : at - start >= TRAMPOLINE_RUN_SIZE;
}

static struct trampoline *trampoline_take_locked(void)
{
    struct trampoline *reused = removed;
    if (reused) {
        removed = reused->next_free;
        return reused;
    }
    if (fresh == fresh_end) {
        char *bank =
            code_pages_map(block_trampoline_template, TRAMPOLINE_SIZE, TRAMPOLINE_RUN_SIZE);
        if (!bank || !tsearch(bank, &banks, compare_with_bank))
            return NULL;
        fresh = (struct trampoline *)(bank + TRAMPOLINE_RUN_SIZE);
        fresh_end = fresh + TRAMPOLINE_RUN_SIZE / TRAMPOLINE_SIZE;
    }
    return fresh++;
}

static IMP trampoline_imp(const struct trampoline *trampoline)
{
    size_t entry = _Block_use_stret(trampoline->block) ? TRAMPOLINE_STRET_ENTRY : 0;
    return (IMP)((uintptr_t)trampoline - TRAMPOLINE_RUN_SIZE + entry);
}

/* Gives null unless the IMP is that of a trampoline in use. */
static struct trampoline *trampoline_find_locked(IMP imp)
{
    if (!tfind((void *)imp, &banks, compare_with_bank))
        return NULL;
    uintptr_t start = (uintptr_t)imp / TRAMPOLINE_SIZE * TRAMPOLINE_SIZE;
    struct trampoline *trampoline = (struct trampoline *)(start + TRAMPOLINE_RUN_SIZE);
    bool in_use = trampoline->block && trampoline->block != &removed_block;
    return in_use && trampoline_imp(trampoline) == imp ? trampoline : NULL;
}

/* Copying and releasing a block run its helpers, so both happen outside the lock. */
IMP imp_implementationWithBlock(id block)
{
    if (!block)
        return NULL;
    struct Block_layout *copy = _Block_copy(block);
    lock_acquire(&runtime_lock);
    struct trampoline *trampoline = trampoline_take_locked();
    int error = errno;
    if (trampoline)
        trampoline->block = copy;
    lock_release(&runtime_lock);
    if (!trampoline) {
        _Block_release(copy);
        objcrt_fail(OBJCRT_FAULT_OUT_OF_MEMORY, block, NULL,
                    "imp_implementationWithBlock: cannot map executable memory: %s",
                    strerror(error));
    }
    return trampoline_imp(trampoline);
}

static void list_bank(const void *node, VISIT order, void *blocks)
{
    if (order != postorder && order != leaf)
        return;
    const struct trampoline *first = (void *)(*(char *const *)node + TRAMPOLINE_RUN_SIZE);
    for (size_t i = 0; i < TRAMPOLINE_RUN_SIZE / TRAMPOLINE_SIZE && first[i].block; i++)
        vector_push((pointer_vector *)blocks, first[i].block);
}

void block_imps_list(pointer_vector *blocks)
{
    HOLD(&runtime_lock);
    twalk_r(banks, list_bank, blocks);
}

id imp_getBlock(IMP imp)
{
    HOLD(&runtime_lock);
    struct trampoline *trampoline = trampoline_find_locked(imp);
    return trampoline ? (id)trampoline->block : nil;
}

BOOL imp_removeBlock(IMP imp)
{
    struct Block_layout *block = NULL;
    lock_acquire(&runtime_lock);
    struct trampoline *trampoline = trampoline_find_locked(imp);
    if (trampoline) {
        block = trampoline->block;
        *trampoline = (struct trampoline){&removed_block, removed};
        removed = trampoline;
    }
    lock_release(&runtime_lock);
    _Block_release(block);
    return block != NULL;
}
