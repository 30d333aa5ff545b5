/* program.c: the images that were built for exploring, with their addresses numbered as one. */
#include "explorer/explorer.h"

#include <elf.h>
#include <objcrt/platform.h>
#include <sys/auxv.h>

enum { MOST_IMAGES = 256 };

static struct part {
    objcrt_extent extent;
    uintptr_t base; /* an address less this is its offset */
} parts[MOST_IMAGES];
static size_t part_count;

static void add_framework(const char *path, const void *inside)
{
    objcrt_extent extent = objcrt_image_extent(inside);
    uintptr_t first = parts[part_count - 1].extent.end - parts[part_count - 1].base;
    if (extent.start == parts[0].extent.start || part_count == MOST_IMAGES ||
        first + (extent.end - extent.start) > UINT32_MAX)
        return;
    parts[part_count++] = (struct part){extent, extent.start - first};
    tell("framework");
    tell("%lu", first);
    tell("%s", path);
    tell_end();
}

void program_find(void)
{
    objcrt_extent extent = objcrt_image_extent((const void *)getauxval(AT_PHDR));
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)extent.start;
    parts[part_count++] = (struct part){extent, header->e_type == ET_DYN ? extent.start : 0};
    each_image_needing("libobjcrt-explorer", add_framework);
    current_stack(); /* which loads the unwinder, as a signal handler must not */
}

static bool holds(const struct part *part, uintptr_t address)
{
    return address >= part->extent.start && address < part->extent.end;
}

bool is_in_executable(uintptr_t address)
{
    return holds(parts, address);
}

uint32_t program_offset(uintptr_t address)
{
    for (const struct part *part = parts; part < parts + part_count; part++)
        if (holds(part, address))
            return (uint32_t)(address - part->base);
    return 0;
}

uintptr_t program_address(uint32_t offset)
{
    for (const struct part *part = parts; part < parts + part_count; part++)
        if (holds(part, part->base + offset))
            return part->base + offset;
    return 0;
}
