/* guesses.c: the roots, and the conservative scan for references that no layout records. */
#include "runtime/heap/graph.h"

#include "runtime/blocks/block.h"
#include "runtime/heap/ivar_names.h"
#include "runtime/heap/users_code.h"
#include "runtime/loading/image.h"
#include "runtime/memory/associations.h"
#include "runtime/memory/isa.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/weak.h"
#include "runtime/platform/malloc_blocks.h"
#include "runtime/platform/platform.h"
#include <limits.h>
#include <objcrt/instances.h>
#include <pthread.h>

enum { LARGE_BLOCK = 4096 };

struct span {
    objcrt_extent extent;
    size_t node;
};

struct scan {
    objcrt_heap *heap;
    VECTOR(struct span) objects; /* in order of address */
    objcrt_table weak_slots;
    objcrt_table blocks; /* from the start of a malloc block to its node's index, plus one */
    bool is_for_host;
    struct memory_map memory;
    VECTOR(struct segment) segments;
};

static int compare_spans(const void *one, const void *other)
{
    uintptr_t a = ((const struct span *)one)->extent.start;
    uintptr_t b = ((const struct span *)other)->extent.start;
    return (a > b) - (a < b);
}

static int compare_with_span(const void *address, const void *element)
{
    const objcrt_extent *extent = &((const struct span *)element)->extent;
    return (uintptr_t)address < extent->start ? -1 : (uintptr_t)address >= extent->end;
}

static void link_exact_edges(struct scan *scan)
{
    objcrt_heap *heap = scan->heap;
    for (size_t i = 0; i < heap->edges.count; i++) {
        objcrt_edge *edge = &heap->edges.items[i];
        edge->to = heap_index_of(heap, edge->reference.target);
        if (edge_is_strong(edge))
            heap->nodes.items[edge->to].explained_count++;
    }
    for (size_t i = 0; i < heap->nodes.count; i++) {
        const objcrt_node *node = &heap->nodes.items[i];
        uintptr_t start = (uintptr_t)node->address;
        if (node->retain_count)
            vector_push(&scan->objects, (struct span){{start, start + node->size}, i});
    }
    if (scan->objects.count)
        qsort(scan->objects.items, scan->objects.count, sizeof(struct span), compare_spans);
}

static void list_weak_slots(struct scan *scan)
{
    for (size_t stripe = 0; stripe < STRIPE_COUNT; stripe++) {
        HOLD(&side_tables[stripe].lock);
        FOR_EACH_WEAK_ENTRY (entry, &side_tables[stripe].weak_table) {
            FOR_EACH_REFERRER (referrer, entry)
                objcrt_map_set(&scan->weak_slots, undisguise(*referrer), scan);
        }
    }
}

/* A stale pointer may lead to the scan's own lists, which name every object. */
static bool is_own_list(const struct scan *scan, const void *block)
{
    const objcrt_heap *heap = scan->heap;
    return block == heap->nodes.items || block == heap->edges.items ||
           block == heap->indexes.entries || block == scan->objects.items ||
           block == scan->weak_slots.entries || block == scan->blocks.entries ||
           block == scan->memory.blocks.items;
}

/* A list that grows leaves its block to the next one. */
static void read_memory_map(struct scan *scan)
{
    memory_map_read(&scan->memory);
    for (size_t i = 0; i < scan->memory.blocks.count; i++) {
        objcrt_extent *block = &scan->memory.blocks.items[i];
        if (is_own_list(scan, (void *)block->start))
            block->end = block->start;
    }
}

static size_t memory_node_at(struct scan *scan, size_t from, const void *address)
{
    if (objcrt_map_get(&scan->blocks, address))
        return (size_t)objcrt_map_get(&scan->blocks, address) - 1;
    bool is_built_in = scan->heap->nodes.items[from].is_built_in;
    objcrt_extent block = memory_map_block(&scan->memory, address);
    if (block.start == block.end && !is_built_in && !scan->is_for_host)
        block = memory_map_region(&scan->memory, address);
    const void *start = (const void *)block.start;
    size_t size = block.end - block.start;
    /* Most large blocks in a host are its own, and full of stale words. But one of our variables
     * may point to a list of ours, such as that of the timers. */
    bool is_ours =
        is_built_in && scan->heap->nodes.items[from].kind == OBJCRT_NODE_STATIC && address == start;
    if (!size || (scan->is_for_host && size > LARGE_BLOCK && !is_ours) ||
        is_own_list(scan, start) || objcrt_instance_is_live(start))
        return OBJCRT_NO_NODE;
    if (!objcrt_map_get(&scan->blocks, start)) {
        objcrt_node node = {
            .address = start, .kind = OBJCRT_NODE_MEMORY, .size = size, .is_built_in = is_built_in};
        objcrt_map_set(&scan->blocks, start, (void *)(heap_add_node(scan->heap, node) + 1));
    }
    return (size_t)objcrt_map_get(&scan->blocks, start) - 1;
}

/* The node that a word may keep alive. Its top bits may be flags or a count. */
static size_t target_of(struct scan *scan, size_t from, uintptr_t word, const void *slot)
{
    const void *address = pool_entry_object(word);
    if (!address || !scan->objects.count || (slot && objcrt_map_get(&scan->weak_slots, slot)))
        return OBJCRT_NO_NODE;
    const struct span *span =
        bsearch(address, scan->objects.items, scan->objects.count, sizeof *span, compare_with_span);
    if (!span)
        return memory_node_at(scan, from, address);
    return node_has_unknown_holder(&scan->heap->nodes.items[span->node]) ? span->node
                                                                         : OBJCRT_NO_NODE;
}

static void add_guess(objcrt_heap *heap, size_t from, size_t to, uintptr_t offset)
{
    objcrt_node_kind kind = heap->nodes.items[from].kind;
    bool is_capture = kind == OBJCRT_NODE_BLOCK || kind == OBJCRT_NODE_BYREF;
    objcrt_reference reference = {heap->nodes.items[to].address, OBJCRT_STRONG, NULL, offset};
    vector_push(&heap->edges,
                (objcrt_edge){from, to, is_capture ? OBJCRT_EDGE_CAPTURE : OBJCRT_EDGE_WORD, true,
                              reference, false});
}

static void scan_word(struct scan *scan, size_t from, const void *word)
{
    size_t to = target_of(scan, from, (uintptr_t)word, NULL);
    if (to != OBJCRT_NO_NODE)
        add_guess(scan->heap, from, to, 0);
}

/* Each word of a static root's extent gets a copy of that node, so that it can be named. */
static void scan_extent(struct scan *scan, size_t from, objcrt_extent extent)
{
    uintptr_t words[512], at = round_up(extent.start, sizeof *words);
    for (size_t count = 1; count && at < extent.end;) {
        size_t wanted = extent.end - at < sizeof words ? extent.end - at : sizeof words;
        count = platform_read(words, (void *)at, wanted) / sizeof *words;
        for (size_t i = 0; i < count; i++, at += sizeof *words) {
            size_t to = target_of(scan, from, words[i], (void *)at);
            if (to == OBJCRT_NO_NODE)
                continue;
            objcrt_node source = scan->heap->nodes.items[from];
            /* A list's head points into its own object, and a __block variable at itself. */
            if (to == from && (source.kind != OBJCRT_NODE_OBJECT || source.is_built_in ||
                               words[i] != extent.start))
                continue;
            source.address = (void *)at;
            add_guess(scan->heap,
                      source.kind == OBJCRT_NODE_STATIC ? heap_add_node(scan->heap, source) : from,
                      to, at - extent.start);
        }
    }
}

/* Objects. */

struct naming {
    objcrt_heap *heap;
    size_t first_edge;
};

static void name_ivars(id object, void *context)
{
    const struct naming *naming = context;
    for (size_t i = naming->first_edge; i < naming->heap->edges.count; i++) {
        objcrt_edge *edge = &naming->heap->edges.items[i];
        edge->is_doubtful = strcmp(objcrt_class_name(class_of(object)), "NSInvocation") == 0;
        name_by_ivar(naming->heap, edge, class_of(object));
    }
}

static void scan_node(struct scan *scan, size_t index)
{
    objcrt_node node = scan->heap->nodes.items[index];
    struct naming naming = {scan->heap, scan->heap->edges.count};
    uintptr_t start = (uintptr_t)node.address;
    scan_extent(scan, index, (objcrt_extent){start, start + node.size});
    if (node.kind == OBJCRT_NODE_OBJECT && naming.first_edge < scan->heap->edges.count)
        objcrt_visit_instance(node.address, name_ivars, &naming);
}

/* Roots. */

static size_t add_root(objcrt_heap *heap, objcrt_node_kind kind, bool is_built_in)
{
    return heap_add_node(heap, (objcrt_node){.kind = kind, .is_built_in = is_built_in});
}

static void add_immortal_owners(objcrt_heap *heap)
{
    OBJCRT_CLEANUP(pointer_vector_clear) pointer_vector owners = {0};
    for (size_t stripe = 0; stripe < STRIPE_COUNT; stripe++) {
        HOLD(&association_stripes[stripe].lock);
        OBJCRT_FOR_EACH_SLOT (struct association_owner, owner, &association_stripes[stripe].owners)
            if (!objcrt_instance_is_live(owner->object))
                vector_push(&owners, owner->object);
    }
    size_t read_count = heap->nodes.count; /* the nodes whose associations have been read */
    for (size_t i = 0; i < owners.count; i++) {
        Class cls = owners.items[i];
        const char *name = address_is_realized_class(cls) ? objcrt_class_name(cls) : NULL;
        objcrt_node root = {
            .address = cls, .kind = OBJCRT_NODE_OWNER, .class_name = heap_copy_text(heap, name)};
        size_t node = heap_index_of(heap, cls);
        if (node == OBJCRT_NO_NODE)
            node = heap_add_node(heap, root);
        heap->nodes.items[node].kind = OBJCRT_NODE_OWNER;
        if (node >= read_count)
            heap_add_associations_of(heap, node);
    }
}

static void add_own_pools(objcrt_heap *heap, size_t root)
{
    for (const pool_page *page = this_thread.pool.hot; page; page = page->parent) {
        for (const uintptr_t *slot = page->slots; slot < page->next; slot++) {
            objcrt_reference reference = {pool_entry_object(*slot), OBJCRT_STRONG, NULL, 0};
            for (size_t i = 0; *slot && i < pool_entry_releases(*slot); i++)
                vector_push(&heap->edges, (objcrt_edge){root, OBJCRT_NO_NODE, OBJCRT_EDGE_WORD,
                                                        false, reference, false});
        }
    }
}

static void keep_segment(const struct segment *segment, void *context)
{
    if (segment->is_writable && image_kind_of(segment->image_name) != IMAGE_OWNING_NOTHING)
        vector_push(&((struct scan *)context)->segments, *segment);
}

static void scan_images(struct scan *scan, size_t thread, bool is_for_host)
{
    platform_each_segment(keep_segment, scan);
    for (size_t i = 0; i < scan->segments.count; i++) {
        const struct segment *segment = &scan->segments.items[i];
        bool is_built_in = is_built_in_address(segment->image_header);
        if (is_for_host && !image_with_header(segment->image_header))
            continue;
        scan_extent(scan,
                    segment->is_thread_local
                        ? thread
                        : add_root(scan->heap, OBJCRT_NODE_STATIC, is_built_in),
                    segment->extent);
    }
}

static void scan_method_blocks(struct scan *scan)
{
    OBJCRT_CLEANUP(pointer_vector_clear) pointer_vector blocks = {0};
    block_imps_list(&blocks);
    size_t root = add_root(scan->heap, OBJCRT_NODE_METHODS, true);
    for (size_t i = 0; i < blocks.count; i++)
        scan_word(scan, root, blocks.items[i]);
}

static void scan_threads(struct scan *scan, size_t root, const void *own_frame)
{
    scan_word(scan, root, this_thread.pool.offered);
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++)
        scan_word(scan, root, pthread_getspecific(key));

    extent_vector stacks = {0};
    if (users_callers(1).at[0]) { /* or else this stack has only stale words */
        char *low;
        size_t size;
        platform_stack_bounds(&low, &size);
        vector_push(&stacks, (objcrt_extent){(uintptr_t)own_frame, (uintptr_t)low + size});
    }
    size_t own_count = stacks.count;
    bool are_still = platform_list_other_stacks(&scan->memory.mappings, &stacks);
    scan->heap->has_other_threads = !are_still || stacks.count > own_count;
    if (!are_still || !scan->memory.is_whole) {
        /* A thread that is running may hold anything whose count allows it. */
        for (size_t i = 0; i < scan->objects.count; i++)
            scan_word(scan, root, (void *)scan->objects.items[i].extent.start);
    }
    for (size_t i = 0; i < stacks.count; i++)
        scan_extent(scan, root, stacks.items[i]);
    vector_clear(&stacks);
}

static bool are_explained(objcrt_heap *heap, const void *const *suspects, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t node = heap_index_of(heap, suspects[i]);
        if (node == OBJCRT_NO_NODE || node_has_unknown_holder(&heap->nodes.items[node]))
            return false;
    }
    return count != 0;
}

void objcrt_heap_add_guesses(objcrt_heap *heap, bool is_for_host, const void *const *suspects,
                             size_t suspect_count)
{
    struct scan scan = {.heap = heap, .is_for_host = is_for_host};
    size_t thread = add_root(heap, OBJCRT_NODE_THREAD, true);
    add_own_pools(heap, thread);
    add_immortal_owners(heap);
    link_exact_edges(&scan);
    if (are_explained(heap, suspects, suspect_count)) {
        vector_clear(&scan.objects);
        return;
    }
    list_weak_slots(&scan);
    read_memory_map(&scan);

    scan_images(&scan, thread, is_for_host);
    scan_method_blocks(&scan);
    if (!is_for_host)
        scan_threads(&scan, thread, __builtin_frame_address(0));
    for (size_t i = 0; i < heap->nodes.count; i++)
        scan_node(&scan, i);

    vector_clear(&scan.objects);
    memory_map_destroy(&scan.memory);
    vector_clear(&scan.segments);
    objcrt_table_destroy(&scan.weak_slots);
    objcrt_table_destroy(&scan.blocks);
}
