#include "runtime/platform/process_memory.h"

#include "runtime/platform/platform.h"
#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

struct segment_visitor {
    void (*visit)(const struct segment *, void *);
    void *context;
};

static int visit_image(struct dl_phdr_info *image, size_t size, void *context)
{
    const struct segment_visitor *visitor = context;
    const void *header = NULL;
    for (const ElfW(Phdr) *part = image->dlpi_phdr; part < image->dlpi_phdr + image->dlpi_phnum;
         part++) {
        bool is_local = part->p_type == PT_TLS && image->dlpi_tls_data;
        if (part->p_type != PT_LOAD && !is_local)
            continue;
        uintptr_t start =
            is_local ? (uintptr_t)image->dlpi_tls_data : image->dlpi_addr + part->p_vaddr;
        header = header ? header : (const void *)start;
        struct segment segment = {basename(image->dlpi_name), header,
                                  (objcrt_extent){start, start + part->p_memsz},
                                  is_local || part->p_flags & PF_W, is_local};
        visitor->visit(&segment, visitor->context);
    }
    return 0;
}

void platform_each_segment(void (*visit)(const struct segment *, void *), void *context)
{
    dl_iterate_phdr(visit_image, &(struct segment_visitor){visit, context});
}

bool platform_locate(const void *address, char *path, size_t path_size, uintptr_t *offset)
{
    Dl_info info;
    struct link_map *map;
    if (!dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP))
        return false;
    if (map->l_name[0])
        snprintf(path, path_size, "%s", map->l_name);
    else /* which may have no file of its own */
        snprintf(path, path_size, "/proc/%d/exe", getpid());
    *offset = (uintptr_t)address - map->l_addr;
    return true;
}

objcrt_extent platform_entry_code(void)
{
    enum { THROUGH_ITS_CALL = 56 };
    return (objcrt_extent){getauxval(AT_ENTRY), getauxval(AT_ENTRY) + THROUGH_ITS_CALL};
}

void platform_list_anonymous_memory(extent_vector *mappings)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return;
    unsigned long start, end, inode;
    char access[sizeof "rwxp"];
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote the numbers */
    while (fscanf(maps, "%lx-%lx %4s %*s %*s %lu%*[^\n]", &start, &end, access, &inode) == 4)
        if (access[1] == 'w' && inode == 0)
            vector_push(mappings, (objcrt_extent){start, end});
    (void)fclose(maps);
}

static int compare_with_extent(const void *address, const void *element)
{
    const objcrt_extent *extent = element;
    return (uintptr_t)address < extent->start ? -1 : (uintptr_t)address >= extent->end;
}

static const objcrt_extent *mapping_of(const extent_vector *mappings, const void *address)
{
    return mappings->count && address ? bsearch(address, mappings->items, mappings->count,
                                                sizeof *mappings->items, compare_with_extent)
                                      : NULL;
}

/* The kernel's line ends with the stack pointer and the program counter, or says "running". Gives
 * zero for a thread that has ended. */
static bool read_stack_pointer(const char *thread, uintptr_t *pointer)
{
    char path[sizeof "/proc/self/task//syscall" + NAME_MAX], line[256] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/syscall", thread);
    *pointer = 0;
    FILE *file = fopen(path, "re");
    if (!file) {
        *strrchr(path, '/') = 0;
        return access(path, F_OK) != 0;
    }
    char *last = fgets(line, sizeof line, file) ? strrchr(line, ' ') : NULL;
    (void)fclose(file);
    if (last) {
        *last = 0;
        last = strrchr(line, ' ');
        *pointer = last ? strtoul(last, NULL, 16) : 0;
    }
    return last;
}

bool platform_list_other_stacks(const extent_vector *mappings, extent_vector *stacks)
{
    enum { RED_ZONE = 128, PAUSE_MICROSECONDS = 1000, MOST_PAUSES = 200 };
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return false;
    int pauses = 0;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        long number = strtol(thread->d_name, NULL, 10);
        uintptr_t pointer = 0;
        while (number && number != objcrt_thread_id() &&
               !read_stack_pointer(thread->d_name, &pointer) && ++pauses < MOST_PAUSES)
            usleep(PAUSE_MICROSECONDS);
        const objcrt_extent *mapping = mapping_of(mappings, (void *)pointer);
        if (mapping)
            vector_push(stacks, (objcrt_extent){pointer - RED_ZONE, mapping->end});
    }
    closedir(threads);
    return pauses < MOST_PAUSES;
}

extern EXPORT int __sanitizer_get_ownership(const volatile void *) __attribute__((weak));
extern EXPORT size_t __sanitizer_get_allocated_size(const volatile void *) __attribute__((weak));

/* glibc keeps a block's size in the word before it, with flags in the low bits. The next block's
 * word says whether this one is in use. */
enum { PREVIOUS_IN_USE = 1, IS_MAPPED = 2, FLAGS = 7, ALIGNMENT = 16, SMALLEST_BLOCK = 32 };

static bool is_plausible(size_t word, uintptr_t block, const objcrt_extent *mapping)
{
    size_t size = word & ~(size_t)FLAGS;
    return size >= SMALLEST_BLOCK && size % ALIGNMENT == 0 &&
           size <= mapping->end - (block - ALIGNMENT);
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
    uintptr_t tag = load_relaxed(&known_tag), word = 0;
    if (!tag) {
        void *sample = checked_calloc(2 * sizeof tag);
        volatile uintptr_t address = (uintptr_t)sample;
        free(sample);
        platform_read(&tag, (void *)(address + sizeof tag), sizeof tag);
        tag = tag >> 48 ? tag : UINTPTR_MAX; /* with no cache, it is zero or an address */
        store_relaxed(&known_tag, tag);
    }
    platform_read(&word, (void *)(block + sizeof word), sizeof word);
    return word == tag && tag != UINTPTR_MAX;
}

/* Gives zero if no block in use starts there. */
static uintptr_t end_of_block(size_t word, uintptr_t block, const objcrt_extent *mapping)
{
    if (!is_plausible(word, block, mapping))
        return 0;
    uintptr_t next = block + (word & ~(size_t)FLAGS);
    if (word & IS_MAPPED) {
        size_t page = (size_t)getpagesize();
        return block % page == ALIGNMENT && next % page == ALIGNMENT ? next - ALIGNMENT : 0;
    }
    size_t next_word = 0;
    platform_read(&next_word, (void *)(next - sizeof word), sizeof word);
    bool is_in_use = (next_word & (PREVIOUS_IN_USE | IS_MAPPED)) == PREVIOUS_IN_USE;
    /* The last block of a heap grows as the scan itself allocates. */
    return is_in_use && next_word >= SMALLEST_BLOCK &&
                   (next_word & ~(size_t)FLAGS) % ALIGNMENT == 0 && next_word <= UINT32_MAX
               ? next - sizeof word
               : 0;
}

objcrt_extent platform_guess_malloc_block(const extent_vector *mappings, const void *address)
{
    const objcrt_extent *mapping = mapping_of(mappings, address);
    uintptr_t at = (uintptr_t)address;
    if (!mapping || at < mapping->start + ALIGNMENT)
        return (objcrt_extent){0};
    if (__sanitizer_get_ownership) {
        size_t size =
            __sanitizer_get_ownership(address) ? __sanitizer_get_allocated_size(address) : 0;
        return (objcrt_extent){at, at + size};
    }
    /* Intrusive lists point into their blocks, but seldom far. */
    size_t before[32] = {0};
    uintptr_t last = at & -(uintptr_t)ALIGNMENT;
    size_t length = last - mapping->start < sizeof before ? last - mapping->start : sizeof before;
    platform_read(before, (void *)(last - length), length);
    for (size_t back = 0; back < length; back += ALIGNMENT) {
        uintptr_t end =
            end_of_block(before[(length - back) / sizeof *before - 1], last - back, mapping);
        /* malloc's own pointers to a free block lead to the last word of its neighbour. */
        if (end > at + sizeof *before)
            return is_cached(last - back) ? (objcrt_extent){0} : (objcrt_extent){last - back, end};
    }
    return (objcrt_extent){0};
}
