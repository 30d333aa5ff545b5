/* lifetime.c: copying blocks and __block variables to the heap, and counting references to them. */
#include "runtime/blocks/block.h"

#include "runtime/blocks/pages.h"
#include "runtime/memory/dealloc.h"
#include "runtime/memory/instances.h"

/* A heap block's `reserved` field has this flag, and its offset in a page if it lies in one. */
enum { HAS_RUNTIME_STATE = 1 };

/* Adds a reference unless one of the `refuse` bits is set. Returns the flags as they were. */
static int32_t count_retain(int32_t *flags, int32_t refuse)
{
    int32_t old = __atomic_load_n(flags, __ATOMIC_RELAXED);
    while (!(old & refuse) && (old & BLOCK_COUNT_MASK) != BLOCK_COUNT_MASK &&
           !__atomic_compare_exchange_n(flags, &old, old + BLOCK_COUNT_ONE, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
    return old;
}

static bool is_last_reference(int32_t flags)
{
    return (flags & (BLOCK_COUNT_MASK | BLOCK_DEALLOCATING)) == BLOCK_COUNT_ONE;
}

static int32_t flags_after_release(int32_t flags)
{
    int32_t count = flags & BLOCK_COUNT_MASK;
    if (count == 0 || count == BLOCK_COUNT_MASK)
        return flags;
    return (flags - BLOCK_COUNT_ONE) | (count == BLOCK_COUNT_ONE ? BLOCK_DEALLOCATING : 0);
}

/* Drops a reference, given the flags as last seen. Returns the flags as they were. */
static int32_t count_release(int32_t *flags, int32_t old)
{
    while (!__atomic_compare_exchange_n(flags, &old, flags_after_release(old), true,
                                        __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
    }
    return old;
}

/* The memory fills its size class, so that freeing it need not ask malloc how large it is. */
ALWAYS_INLINE void *allocate(size_t size)
{
    size_t size_class = alloc_size_class(size);
    void *memory = alloc_cache_take(size_class);
    return likely(memory) ? memory : objcrt_malloc(size_class * 16 + 8);
}

ALWAYS_INLINE void deallocate(void *memory, size_t size)
{
    if (!alloc_cache_keep(memory, alloc_size_class(size)))
        free(memory);
}

/* The source was just written a word at a time, and memcpy's wide loads would stall on that. */
ALWAYS_INLINE void copy_from_offset(void *copy, const void *source, size_t offset, size_t size)
{
    for (; offset + sizeof(id) <= size; offset += sizeof(id)) {
        memcpy((char *)copy + offset, (const char *)source + offset, sizeof(id));
        __asm__("" : "+r"(offset)); /* or the compiler would bring memcpy back */
    }
    for (; offset < size; offset++) {
        ((char *)copy)[offset] = ((const char *)source)[offset];
        __asm__("" : "+r"(offset));
    }
}

static const struct Block_descriptor_2 *block_helpers(const struct Block_layout *block)
{
    return (const struct Block_descriptor_2 *)(block->descriptor + 1);
}

ALWAYS_INLINE void deallocate_block(struct Block_layout *block, size_t size)
{
    uint32_t offset_in_page = load_relaxed(&block->reserved) & ~HAS_RUNTIME_STATE;
    if (unlikely(offset_in_page))
        block_page_give_back(block, offset_in_page);
    else
        deallocate(block, size);
}

static void free_unfinished(struct Block_layout **copy)
{
    if (unlikely(*copy))
        deallocate_block(*copy, (*copy)->descriptor->size);
}

/* The helper runs C++ copy constructors, which may throw. */
static void block_copy_captures(struct Block_layout *copy, const struct Block_layout *block)
{
    OBJCRT_CLEANUP(free_unfinished) struct Block_layout *unfinished = copy;
    block_helpers(block)->copy(unfinished, block);
    unfinished = NULL; /* NOLINT(clang-analyzer-deadcode.DeadStores): the cleanup reads it */
}

ALWAYS_INLINE void *fill_copy(struct Block_layout *copy, uint32_t offset_in_page,
                              const struct Block_layout *block, int32_t flags, size_t size)
{
    copy_from_offset(copy, block, offsetof(struct Block_layout, invoke), size);
    copy->isa = OBJCRT_CLASS(__NSMallocBlock__);
    copy->flags =
        (flags & ~(BLOCK_COUNT_MASK | BLOCK_DEALLOCATING)) | BLOCK_NEEDS_FREE | BLOCK_COUNT_ONE;
    copy->reserved = (int32_t)offset_in_page;
    OBJCRT_PROBE(BLOCK_COPY, copy, copy->isa, NULL, block);
    if (flags & BLOCK_HAS_COPY_DISPOSE)
        block_copy_captures(copy, block);
    if (objcrt_mode_is_on(OBJCRT_MODE_TRACKING))
        instance_register((id)copy);
    return copy;
}

void *_Block_copy(const void *pointer)
{
    struct Block_layout *block = (struct Block_layout *)pointer;
    if (!block)
        return NULL;
    int32_t flags = block_flags(block);
    if (flags & BLOCK_NEEDS_FREE) {
        flags = count_retain(&block->flags, 0);
        OBJCRT_PROBE(RETAIN, block, block->isa, NULL, block_count_in(flags) + 1);
        return block;
    }
    if (flags & BLOCK_IS_GLOBAL)
        return block;

    size_t size = block->descriptor->size;
    return fill_copy(allocate(size), 0, block, flags, size);
}

void *objcrt_block_copy_for_queue(const void *pointer)
{
    const struct Block_layout *block = pointer;
    int32_t flags = block_flags(block);
    size_t size = block->descriptor->size;
    /* Whatever watches memory expects each block to be one of malloc's. */
    if ((flags & (BLOCK_NEEDS_FREE | BLOCK_IS_GLOBAL)) ||
        unlikely(size > BLOCK_PAGE_LARGEST_PIECE) || unlikely(!this_thread.caches_memory) ||
        objcrt_mode_is_on(~0U))
        return _Block_copy(block);
    uint32_t offset;
    struct Block_layout *copy = block_page_cut(size, &offset);
    return fill_copy(copy, offset, block, flags, size);
}

id objc_retainBlock(id block)
{
    return _Block_copy(block);
}

void block_note_runtime_state(struct Block_layout *block)
{
    __atomic_fetch_or(&block->reserved, HAS_RUNTIME_STATE, __ATOMIC_RELAXED);
}

static bool block_has_runtime_state(const struct Block_layout *block)
{
    return load_relaxed(&block->reserved) & HAS_RUNTIME_STATE;
}

ALWAYS_INLINE void block_free(struct Block_layout *block, size_t size)
{
    OBJCRT_PROBE(FREE, block, block->isa, NULL, 0);
    deallocate_block(block, size);
}

static void block_tear_down(id object)
{
    struct Block_layout *block = (struct Block_layout *)object;
    size_t size = block->descriptor->size;
    if (block_flags(block) & BLOCK_HAS_COPY_DISPOSE)
        block_helpers(block)->dispose(block);
    if (block_has_runtime_state(block))
        objc_destructInstance(object);
    block_free(block, size);
}

NOINLINE static void block_tear_down_nested(id block)
{
    dealloc_nest(block, block_tear_down);
}

NOINLINE static void release_heap_block(struct Block_layout *block, int32_t flags)
{
    /* With no registry or weak reference, no other thread can come by a sole owner's block. Whoever
     * made a weak one held a reference then, and the load above saw it given up, so it sees the
     * note too. */
    bool is_tracking = objcrt_mode_is_on(OBJCRT_MODE_TRACKING);
    if (is_last_reference(flags) && !is_tracking && !block_has_runtime_state(block))
        __atomic_store_n(&block->flags, flags_after_release(flags), __ATOMIC_RELAXED);
    else
        flags = count_release(&block->flags, flags);
    OBJCRT_PROBE(RELEASE, block, OBJCRT_CLASS(__NSMallocBlock__), NULL,
                 block_count_in(flags_after_release(flags)));
    if (!is_last_reference(flags))
        return;

    OBJCRT_PROBE(DEALLOC, block, block->isa, NULL, 0);
    /* Before the captures go, since a visitor may be reading them. */
    if (is_tracking)
        instance_unregister((id)block);
    if ((flags & BLOCK_HAS_COPY_DISPOSE) || block_has_runtime_state(block))
        block_tear_down_nested((id)block);
    else
        block_free(block, block->descriptor->size);
}

void _Block_release(const void *pointer)
{
    struct Block_layout *block = (struct Block_layout *)pointer;
    if (unlikely(!block))
        return;
    int32_t flags = __atomic_load_n(&block->flags, __ATOMIC_ACQUIRE);
    if (unlikely(!(flags & BLOCK_NEEDS_FREE)))
        return;
    bool has_other_owners =
        block_count_in(flags) > 1 && (flags & BLOCK_COUNT_MASK) != BLOCK_COUNT_MASK;
    if (!has_other_owners || objcrt_mode_is_on(OBJCRT_MODE_PROBES) ||
        unlikely(!compare_and_swap(&block->flags, &flags, flags - BLOCK_COUNT_ONE)))
        release_heap_block(block, flags);
}

bool _Block_tryRetain(const void *pointer)
{
    struct Block_layout *block = (struct Block_layout *)pointer;
    if (!(block_flags(block) & BLOCK_NEEDS_FREE))
        return true;
    int32_t flags = count_retain(&block->flags, BLOCK_DEALLOCATING);
    if (flags & BLOCK_DEALLOCATING)
        return false;
    OBJCRT_PROBE(RETAIN, block, block->isa, NULL, block_count_in(flags) + 1);
    return true;
}

bool _Block_isDeallocating(const void *block)
{
    return block_flags(block) & BLOCK_DEALLOCATING;
}

static const struct Block_byref_2 *byref_helpers(const struct Block_byref *variable)
{
    return (const struct Block_byref_2 *)(variable + 1);
}

static struct Block_byref *byref_copy(const struct Block_byref *reference)
{
    struct Block_byref *variable = reference->forwarding;
    int32_t flags = __atomic_load_n(&variable->flags, __ATOMIC_RELAXED);
    if (flags & BLOCK_BYREF_NEEDS_FREE) {
        count_retain(&variable->flags, 0);
        return variable;
    }

    struct Block_byref *copy = allocate(variable->size);
    copy_from_offset(copy, variable, sizeof *copy, variable->size);
    copy->isa = NULL;
    copy->size = variable->size;
    /* One reference is the block's, and the other that of the scope that declares the variable. */
    copy->flags = flags | BLOCK_BYREF_NEEDS_FREE | 2 * BLOCK_COUNT_ONE;
    copy->forwarding = variable->forwarding = copy;
    OBJCRT_PROBE(BYREF_COPY, copy, Nil, NULL, variable);
    if (flags & BLOCK_BYREF_HAS_COPY_DISPOSE)
        byref_helpers(variable)->byref_keep(copy, variable);
    return copy;
}

static void byref_release(const struct Block_byref *reference)
{
    struct Block_byref *variable = reference->forwarding;
    int32_t flags = __atomic_load_n(&variable->flags, __ATOMIC_ACQUIRE);
    if (!(flags & BLOCK_BYREF_NEEDS_FREE))
        return;
    objcrt_happens_before(&variable->flags);
    if (!is_last_reference(flags) && !is_last_reference(count_release(&variable->flags, flags)))
        return;
    objcrt_happens_after(&variable->flags);
    if (flags & BLOCK_BYREF_HAS_COPY_DISPOSE)
        byref_helpers(variable)->byref_destroy(variable);
    deallocate(variable, variable->size);
}

/* Without ARC, a __block variable does not own the object or block in it: BLOCK_BYREF_CALLER makes
 * such a field fall to the default case here and below. */
void _Block_object_assign(void *destination, const void *object, int flags)
{
    const void **field = destination;
    switch (flags & ~BLOCK_FIELD_IS_WEAK) {
    case BLOCK_FIELD_IS_OBJECT:
        objc_retain((id)object);
        *field = object;
        break;
    case BLOCK_FIELD_IS_BLOCK:
        *field = _Block_copy(object);
        break;
    case BLOCK_FIELD_IS_BYREF:
        *field = byref_copy(object);
        break;
    default:
        *field = object;
    }
}

void _Block_object_dispose(const void *object, int flags)
{
    switch (flags & ~BLOCK_FIELD_IS_WEAK) {
    case BLOCK_FIELD_IS_OBJECT:
        objc_release((id)object);
        break;
    case BLOCK_FIELD_IS_BLOCK:
        _Block_release(object);
        break;
    case BLOCK_FIELD_IS_BYREF:
        byref_release(object);
        break;
    default:
        break;
    }
}
