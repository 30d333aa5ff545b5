#include "runtime/platform/process_memory.h"

#include "runtime/platform/platform.h"
#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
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

const objcrt_extent *extent_holding(const extent_vector *extents, const void *address)
{
    return extents->count && address ? bsearch(address, extents->items, extents->count,
                                               sizeof *extents->items, compare_with_extent)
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
        const objcrt_extent *mapping = extent_holding(mappings, (void *)pointer);
        if (mapping)
            vector_push(stacks, (objcrt_extent){pointer - RED_ZONE, mapping->end});
    }
    closedir(threads);
    return pauses < MOST_PAUSES;
}
