#include "runtime/memory/instances.h"

#include "runtime/heap/history.h"
#include "runtime/memory/isa.h"

enum {
    GRANULE_BITS = 4,
    LEAF_BITS = 14, /* a leaf covers 256 KB, so that a scan skips most of a heap with no objects */
    NODE_BITS = 15, /* two levels of nodes cover the rest of 48 bits */
    LEAF_SIZE = 1 << LEAF_BITS,
    NODE_SIZE = 1 << NODE_BITS,
    PINNED = 0x80,
    MARKS_IN_LINE = 64, /* a scan skips this many at once */
};

struct leaf {
    union {
        uint8_t marks[LEAF_SIZE];
        uint64_t marks_by_eight[LEAF_SIZE / 8];
    };
    uintptr_t base;
    struct leaf *next;
    uint8_t newest; /* no mark is of a later generation */
};

static void *root[NODE_SIZE];
static struct leaf *all_leaves;
static uint8_t current_generation = 1;
static uint32_t visitors;
static void (*registry_hook)(id object, bool has_entered);

void objcrt_track_instances(void)
{
    __atomic_fetch_or(&objcrt_modes, OBJCRT_MODE_TRACKING, __ATOMIC_SEQ_CST);
}

void objcrt_set_registry_hook(void (*hook)(id, bool))
{
    store_release(&registry_hook, hook);
}

static void tell_hook(id object, bool has_entered)
{
    void (*hook)(id, bool) = load_acquire(&registry_hook);
    if (unlikely(hook))
        hook(object, has_entered);
}

void objcrt_set_generation(unsigned generation)
{
    store_relaxed(&current_generation, (uint8_t)generation);
}

static size_t index_at(const void *address, unsigned shift, size_t size)
{
    return ((uintptr_t)address >> (GRANULE_BITS + shift)) % size;
}

static void **root_slot(const void *address)
{
    return &root[index_at(address, LEAF_BITS + NODE_BITS, NODE_SIZE)];
}

static struct leaf *find_leaf(const void *address)
{
    void **node = load_acquire(root_slot(address));
    return node ? load_acquire(&node[index_at(address, LEAF_BITS, NODE_SIZE)]) : NULL;
}

static uint8_t *mark_in(struct leaf *leaf, const void *address)
{
    return &leaf->marks[index_at(address, 0, LEAF_SIZE)];
}

/* Returns whether the slot took the block, which is freed otherwise. */
static bool install(void **slot, void *block)
{
    void *empty = NULL;
    if (compare_and_swap(slot, &empty, block))
        return true;
    free(block);
    return false;
}

NOINLINE static struct leaf *add_leaf(const void *address)
{
    if (load_acquire(root_slot(address)) == NULL)
        install(root_slot(address), checked_calloc(NODE_SIZE * sizeof(void *)));
    void **node = load_acquire(root_slot(address));
    struct leaf *leaf = checked_calloc(sizeof *leaf);
    leaf->base = (uintptr_t)address & -((uintptr_t)LEAF_SIZE << GRANULE_BITS);
    if (install(&node[index_at(address, LEAF_BITS, NODE_SIZE)], leaf)) {
        leaf->next = load_relaxed(&all_leaves);
        while (!compare_and_swap(&all_leaves, &leaf->next, leaf))
            continue;
    }
    return find_leaf(address);
}

/* Only a class that could be disposed of needs to know. */
static void count_instance(Class cls, long change)
{
    if (class_has_flag(cls, RW_ALLOCATED))
        __atomic_fetch_add(&class_rw(cls)->registered_instances, change, __ATOMIC_RELEASE);
}

void instance_register(id object)
{
    struct leaf *leaf = find_leaf(object);
    if (unlikely(leaf == NULL))
        leaf = add_leaf(object);
    uint8_t generation = load_relaxed(&current_generation);
    if (unlikely(load_relaxed(&leaf->newest) < generation))
        store_relaxed(&leaf->newest, generation);
    if (unlikely(load_acquire(&origins_are_recorded)))
        origin_note(object);
    count_instance(class_of(object), 1);
    store_release(mark_in(leaf, object), generation);
    tell_hook(object, true);
}

/* The end of an unregistered object, such as a singleton, goes unseen: its class stays for good. */
void instance_note_class_change(id object, Class old, Class new)
{
    count_instance(new, 1);
    if (objcrt_instance_is_live(object))
        count_instance(old, -1);
}

/* The visitor may be waiting for the host's lock, which the hook gives up. */
static void wait_for_visitor(const uint8_t *mark, id object)
{
    const uint32_t *word = (const uint32_t *)((uintptr_t)mark & ~3UL);
    objcrt_wait_once(&(objcrt_wait){.what = "a visit to live objects",
                                    .resource = object,
                                    .word = word,
                                    .value = load_relaxed(word),
                                    .timeout_ns = 1000});
}

void instance_unregister(id object)
{
    struct leaf *leaf = find_leaf(object);
    if (leaf == NULL)
        return;
    uint8_t *mark = mark_in(leaf, object);
    for (uint8_t seen = load_relaxed(mark); seen;) {
        if (unlikely(seen & PINNED)) {
            wait_for_visitor(mark, object);
            seen = load_relaxed(mark);
        } else if (compare_and_swap(mark, &seen, 0)) {
            count_instance(class_of(object), -1);
            tell_hook(object, false);
            return;
        }
    }
}

bool objcrt_instance_is_live(const void *address)
{
    if ((uintptr_t)address % (1 << GRANULE_BITS) || (uintptr_t)address >> 48)
        return false;
    struct leaf *leaf = find_leaf(address);
    return leaf && load_acquire(mark_in(leaf, address));
}

static bool is_line_empty(const uint64_t *words)
{
    uint64_t any = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < MARKS_IN_LINE / 8; i++)
        any |= load_relaxed(&words[i]);
    return !any;
}

/* The index of the next mark that is not zero, or LEAF_SIZE. */
static size_t next_mark(const struct leaf *leaf, size_t index)
{
    while (index < LEAF_SIZE) {
        const uint64_t *words = &leaf->marks_by_eight[index / 8];
        if (index % MARKS_IN_LINE == 0 && is_line_empty(words))
            index += MARKS_IN_LINE;
        else if (index % 8 == 0 && load_relaxed(words) == 0)
            index += 8;
        else if (load_relaxed(&leaf->marks[index]))
            break;
        else
            index++;
    }
    return index;
}

#define FOR_EACH_MARK(leaf, index, generation)                                                     \
    for (struct leaf *leaf = load_acquire(&all_leaves); leaf; leaf = leaf->next)                   \
        if (load_relaxed(&leaf->newest) >= (generation))                                           \
            for (size_t index = 0; (index = next_mark(leaf, index)) < LEAF_SIZE; index++)

static bool visit_pinned(uint8_t *mark, id object, unsigned generation, void (*visit)(id, void *),
                         void *context)
{
    for (uint8_t seen = load_relaxed(mark); seen && (seen & ~PINNED) >= generation;) {
        if (seen & PINNED) {
            wait_for_visitor(mark, object);
            seen = load_relaxed(mark);
        } else if (compare_and_swap(mark, &seen, seen | PINNED)) {
            visit(object, context);
            __atomic_fetch_and(mark, (uint8_t)~PINNED, __ATOMIC_RELEASE);
            return true;
        }
    }
    return false;
}

void objcrt_each_instance(unsigned generation, void (*visit)(id, void *), void *context)
{
    __atomic_fetch_add(&visitors, 1, __ATOMIC_SEQ_CST);
    FOR_EACH_MARK (leaf, index, generation) {
        id object = (id)(leaf->base + (index << GRANULE_BITS));
        visit_pinned(&leaf->marks[index], object, generation, visit, context);
    }
    __atomic_fetch_sub(&visitors, 1, __ATOMIC_SEQ_CST);
}

bool objcrt_visit_instance(const void *address, void (*visit)(id, void *), void *context)
{
    if (!objcrt_instance_is_live(address))
        return false;
    __atomic_fetch_add(&visitors, 1, __ATOMIC_SEQ_CST);
    bool found = visit_pinned(mark_in(find_leaf(address), address), (id)address, 1, visit, context);
    __atomic_fetch_sub(&visitors, 1, __ATOMIC_SEQ_CST);
    return found;
}

unsigned objcrt_instance_generation(id object)
{
    return load_relaxed(mark_in(find_leaf(object), object)) & ~PINNED;
}

void objcrt_remove_generation(unsigned generation)
{
    FOR_EACH_MARK (leaf, index, generation) {
        uint8_t seen = load_relaxed(&leaf->marks[index]);
        while ((seen & ~PINNED) >= (int)generation &&
               !compare_and_swap(&leaf->marks[index], &seen, seen - 1))
            continue;
    }
    for (struct leaf *leaf = load_acquire(&all_leaves); leaf; leaf = leaf->next)
        if (load_relaxed(&leaf->newest) >= generation)
            store_relaxed(&leaf->newest, (uint8_t)(load_relaxed(&leaf->newest) - 1));
}

void instances_recover_from_fork(void)
{
    if (visitors == 0)
        return;
    visitors = 0;
    FOR_EACH_MARK (leaf, index, 0) {
        leaf->marks[index] &= ~PINNED;
    }
}
