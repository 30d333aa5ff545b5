#include "runtime/platform/malloc_blocks.h"

#include "runtime/platform/platform.h"
#include <malloc.h>
#include <unistd.h>

extern EXPORT int __sanitizer_get_ownership(const volatile void *) __attribute__((weak));
extern EXPORT size_t __sanitizer_get_allocated_size(const volatile void *) __attribute__((weak));

/* A chunk is a header of two words and then its block, which takes the first word of the next
 * header too. The second word is the chunk's size, with flags in its low bits. */
enum { WORD = 8, HEADER = 16, PREVIOUS_IN_USE = 1, IS_MAPPED = 2, FLAGS = 7 };

/* The heaps of threads start at multiples of this, and have their size in their third word. */
enum { HEAP_ALIGNMENT = 64 << 20 };

enum { SMALLEST_PAGE = 4096, LARGEST_REGION = 64 << 20, MOST_ATTEMPTS = 8 };

static uintptr_t word_at(uintptr_t address)
{
    uintptr_t word = 0;
    platform_read(&word, (void *)address, sizeof word);
    return word;
}

/* Allocating would change the heap that is being read, so what does not fit is only counted. */
static void add_if_room(extent_vector *list, objcrt_extent extent)
{
    if (list->count < list->capacity)
        list->items[list->count] = extent;
    list->count++;
}

static bool make_room(extent_vector *list)
{
    if (list->count <= list->capacity)
        return false;
    list->capacity = list->count + list->count / 8 + 16;
    list->items = checked_realloc(list->items, list->capacity * sizeof *list->items);
    return true;
}

/* Gives the chunk at which the chain breaks, or `end` if it leads there. */
__attribute__((no_sanitize("address", "thread"))) static uintptr_t
follow_chain(extent_vector *blocks, uintptr_t chunk, uintptr_t end)
{
    for (uintptr_t previous = 0; end - chunk > HEADER;) {
        if (chunk / SMALLEST_PAGE != previous / SMALLEST_PAGE && !objcrt_is_readable((void *)chunk))
            return chunk;
        size_t word = *(const volatile size_t *)(chunk + WORD), size = word & ~(size_t)FLAGS;
        if (size < HEADER || size % HEADER || size > end - chunk || word & IS_MAPPED)
            return chunk;
        if (previous && word & PREVIOUS_IN_USE)
            add_if_room(blocks, (objcrt_extent){previous + HEADER, chunk + WORD});
        previous = chunk;
        chunk += size;
    }
    return end;
}

/* The chunks follow malloc's own records, whose size depends on its version. */
static bool add_heap(struct memory_map *map, objcrt_extent heap)
{
    enum { BLOCKS_OF_A_REAL_CHAIN = 16 };
    add_if_room(&map->heaps, heap);
    size_t before = map->blocks.count;
    for (uintptr_t first = round_up(heap.start, HEADER);
         first + HEADER < heap.end && first < heap.start + SMALLEST_PAGE; first += HEADER) {
        if (follow_chain(&map->blocks, first, heap.end) == heap.end)
            return true;
        if (map->blocks.count > before + BLOCKS_OF_A_REAL_CHAIN)
            break;
        map->blocks.count = before;
    }
    return heap.end - heap.start < SMALLEST_PAGE; /* some other malloc is in use */
}

static void skip_segment(const struct segment *segment, void *context)
{
    objcrt_extent *heap = context;
    if (!segment->is_thread_local && extent_holds(*heap, (void *)(segment->extent.end - 1)))
        heap->start = segment->extent.end;
}

/* The first heap ends at the break. It may span mappings, and adjoin the program's variables. */
static uintptr_t start_of_first_heap(const extent_vector *mappings)
{
    objcrt_extent heap = {(uintptr_t)sbrk(0), (uintptr_t)sbrk(0)};
    for (size_t i = mappings->count; i-- > 0;)
        if (extent_holds(mappings->items[i], (void *)(heap.start - 1)))
            heap.start = mappings->items[i].start;
    platform_each_segment(skip_segment, &heap);
    return heap.start;
}

static bool add_heaps(struct memory_map *map, uintptr_t first_heap)
{
    bool is_whole = true;
    map->heaps.count = map->blocks.count = 0;
    for (size_t i = 0; i < map->mappings.count; i++) {
        objcrt_extent mapping = map->mappings.items[i], first = {first_heap, (uintptr_t)sbrk(0)};
        if (extent_holds(mapping, (void *)first_heap))
            is_whole &= add_heap(map, first);
        for (uintptr_t at = round_up(mapping.start, HEAP_ALIGNMENT); at < mapping.end;
             at += HEAP_ALIGNMENT) {
            uintptr_t arena = word_at(at), size = word_at(at + 2 * (uintptr_t)WORD);
            if (arena && arena % HEAP_ALIGNMENT < SMALLEST_PAGE && size && size <= HEAP_ALIGNMENT &&
                size % SMALLEST_PAGE == 0 && !extent_holds(first, (void *)at))
                is_whole &= add_heap(map, (objcrt_extent){at, at + size});
        }
    }
    return is_whole;
}

void memory_map_read(struct memory_map *map)
{
    *map = (struct memory_map){.is_whole = true};
    platform_list_anonymous_memory(&map->mappings);
    if (__sanitizer_get_ownership)
        return;
    uintptr_t first_heap = start_of_first_heap(&map->mappings);
    for (int attempts = 1;; attempts++) {
        map->is_whole = add_heaps(map, first_heap);
        bool has_grown = make_room(&map->heaps);
        if (!make_room(&map->blocks) && !has_grown && (map->is_whole || attempts >= MOST_ATTEMPTS))
            return;
    }
}

void memory_map_destroy(struct memory_map *map)
{
    vector_clear(&map->mappings);
    vector_clear(&map->heaps);
    vector_clear(&map->blocks);
}

void platform_wipe_malloc_blocks(void)
{
    mallopt(M_PERTURB, UINT8_MAX); /* zeros when allocated, ones when freed */
    mallopt(M_MXFAST, 0);
}

/* A free block in a thread's cache seems to be in use, but has a random tag in its second word. */
static bool is_cached(uintptr_t block)
{
    static uintptr_t known_tag;
    uintptr_t tag = load_relaxed(&known_tag);
    if (!tag) {
        void *sample = checked_calloc(2 * sizeof tag);
        volatile uintptr_t address = (uintptr_t)sample;
        free(sample);
        tag = word_at(address + WORD);
        tag = tag >> 48 ? tag : UINTPTR_MAX; /* with no cache, it is zero or an address */
        store_relaxed(&known_tag, tag);
    }
    return tag != UINTPTR_MAX && word_at(block + WORD) == tag;
}

/* A very large block has a mapping to itself. Gives its end, or zero if none starts there. */
static uintptr_t end_of_mapped_chunk(uintptr_t page, const objcrt_extent *mapping)
{
    size_t word = word_at(page + WORD), size = word & ~(size_t)FLAGS;
    bool is_header = word % SMALLEST_PAGE == IS_MAPPED && size && size <= mapping->end - page;
    return is_header && word_at(page) == 0 ? page + size : 0;
}

objcrt_extent memory_map_block(const struct memory_map *map, const void *address)
{
    const objcrt_extent *mapping = extent_holding(&map->mappings, address);
    uintptr_t at = (uintptr_t)address, page = at & -(uintptr_t)SMALLEST_PAGE;
    if (!mapping)
        return (objcrt_extent){0};
    if (__sanitizer_get_ownership) {
        bool is_block = __sanitizer_get_ownership(address);
        return (objcrt_extent){at, at + (is_block ? __sanitizer_get_allocated_size(address) : 0)};
    }
    if (!extent_holding(&map->heaps, address)) {
        uintptr_t end = end_of_mapped_chunk(page, mapping);
        return (objcrt_extent){end ? page + HEADER : 0, end};
    }
    const objcrt_extent *block = extent_holding(&map->blocks, address);
    /* malloc's own pointers to a free chunk lead to the last word of its neighbour. */
    return block && at + WORD < block->end && !is_cached(block->start) ? *block
                                                                       : (objcrt_extent){0};
}

objcrt_extent memory_map_region(const struct memory_map *map, const void *address)
{
    const objcrt_extent *mapping = extent_holding(&map->mappings, address);
    objcrt_extent region = {(uintptr_t)address, (uintptr_t)address};
    if (!mapping || region.start % SMALLEST_PAGE || __sanitizer_get_ownership ||
        extent_holds(*mapping, &region) /* a stack */ || platform_image_containing(address))
        return region;
    /* The kernel joins neighbouring mappings. */
    while (region.end < mapping->end && region.end - region.start < LARGEST_REGION &&
           !extent_holding(&map->heaps, (void *)region.end) &&
           !end_of_mapped_chunk(region.end, mapping))
        region.end += SMALLEST_PAGE;
    return region;
}
