/* rebinding.c: pointing loaded images' imports at other functions. */
#include "scheduler/takeover.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GLOBAL_DATA = R_X86_64_GLOB_DAT };
#else
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GLOBAL_DATA = R_AARCH64_GLOB_DAT };
#endif

struct image {
    uintptr_t base, read_only_start, read_only_end;
    const Elf64_Dyn *dynamic;
    bool is_this_one;
};

static uintptr_t value_of(const struct image *image, Elf64_Sxword tag)
{
    for (const Elf64_Dyn *entry = image->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader has added the base already, except in an image whose table is read-only. */
static const void *address_of(const struct image *image, Elf64_Sxword tag)
{
    uintptr_t value = value_of(image, tag);
    return (const void *)(value < image->base ? value + image->base : value);
}

static bool needs(const struct image *image, const char *library)
{
    const char *names = address_of(image, DT_STRTAB);
    for (const Elf64_Dyn *entry = image->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strstr(names + entry->d_un.d_val, library))
            return true;
    return false;
}

static void rebind_slot(const struct image *image, void **slot, void *function)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), page = (uintptr_t)slot & -page_size;
    bool is_read_only =
        page >= (image->read_only_start & -page_size) && page < (image->read_only_end & -page_size);
    if (*slot == function ||
        (is_read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0))
        return;
    __atomic_store_n(slot, function, __ATOMIC_RELAXED);
    if (is_read_only)
        mprotect((void *)page, page_size, PROT_READ);
}

static void rebind_table(const struct image *image, Elf64_Sxword table, Elf64_Sxword size,
                         const struct stand_in *list)
{
    const Elf64_Sym *symbols = address_of(image, DT_SYMTAB);
    const char *names = address_of(image, DT_STRTAB);
    const Elf64_Rela *relocations = address_of(image, table);
    for (size_t i = 0; i < value_of(image, size) / sizeof *relocations; i++) {
        uint64_t kind = ELF64_R_TYPE(relocations[i].r_info);
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if ((kind != JUMP_SLOT && kind != GLOBAL_DATA) || symbol->st_shndx != SHN_UNDEF)
            continue;
        for (const struct stand_in *each = list; each->name; each++)
            if (strcmp(each->name, names + symbol->st_name) == 0)
                rebind_slot(image, (void **)(image->base + relocations[i].r_offset),
                            each->function);
    }
}

static struct image read_image(const struct dl_phdr_info *info)
{
    struct image image = {.base = info->dlpi_addr};
    for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        uintptr_t start = image.base + part->p_vaddr;
        if (part->p_type == PT_DYNAMIC) {
            image.dynamic = (const Elf64_Dyn *)start;
        } else if (part->p_type == PT_GNU_RELRO) {
            image.read_only_start = start;
            image.read_only_end = start + part->p_memsz;
        } else if (part->p_type == PT_LOAD) {
            image.is_this_one |= (uintptr_t)read_image - start < part->p_memsz;
        }
    }
    return image;
}

/* The C++ library starts threads and waits on behalf of images that use the runtime. */
static int rebind_image(struct dl_phdr_info *info, size_t size, void *list)
{
    struct image image = read_image(info);
    if (image.dynamic && !image.is_this_one &&
        (needs(&image, "libobjcrt") || strstr(info->dlpi_name, "/libstdc++"))) {
        rebind_table(&image, DT_RELA, DT_RELASZ, list);
        rebind_table(&image, DT_JMPREL, DT_PLTRELSZ, list);
    }
    return 0;
}

void rebind_imports(const struct stand_in *list)
{
    dl_iterate_phdr(rebind_image, (void *)list);
}

struct dependents {
    const char *library;
    void (*visit)(const char *, const void *);
};

static int visit_dependent(struct dl_phdr_info *info, size_t size, void *context)
{
    const struct dependents *wanted = context;
    struct image image = read_image(info);
    if (image.dynamic && needs(&image, wanted->library))
        wanted->visit(info->dlpi_name, image.dynamic);
    return 0;
}

void each_image_needing(const char *library, void (*visit)(const char *, const void *))
{
    dl_iterate_phdr(visit_dependent, &(struct dependents){library, visit});
}

static int count_loads(struct dl_phdr_info *info, size_t size, void *count)
{
    *(unsigned long long *)count = info->dlpi_adds;
    return 1;
}

unsigned long long images_loaded(void)
{
    unsigned long long count = 0;
    dl_iterate_phdr(count_loads, &count);
    return count;
}
