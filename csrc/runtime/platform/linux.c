#include "runtime/platform/platform.h"

#include "runtime/support/basics.h"
#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <malloc.h>
#include <objcrt/platform.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void platform_sleep_on(const uint32_t *word, uint32_t value, int64_t timeout_ns)
{
    /* A wait can happen inside any send, which must leave errno alone. */
    int saved_errno = errno;
    struct timespec timeout = {timeout_ns / 1000000000, timeout_ns % 1000000000};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, timeout_ns >= 0 ? &timeout : NULL, NULL, 0);
    errno = saved_errno;
}

void platform_wake(const uint32_t *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
}

bool platform_can_fence_all_threads(void)
{
    int saved_errno = errno;
    long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
    errno = saved_errno;
    return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED);
}

void platform_fence_all_threads(void)
{
    /* Registering again costs next to nothing, and is right in the child of a fork too. */
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) != 0 ||
        syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
        halt("the kernel offered the membarrier call, but now refuses it (error %d)", errno);
}

void platform_stack_bounds(char **low, size_t *size)
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        halt("cannot find the bounds of this thread's stack");
    pthread_attr_getstack(&attributes, (void **)low, size);
    pthread_attr_destroy(&attributes);
}

long objcrt_thread_id(void)
{
    return syscall(SYS_gettid);
}

/* The kernel reads the new signal mask before it rejects the first argument, so the error says
 * whether it could. Unlike process_vm_readv, this is allowed in every sandbox. */
bool objcrt_is_readable(const void *address)
{
    return address && !(syscall(SYS_rt_sigprocmask, ~0, address, NULL, sizeof(uint64_t)) < 0 &&
                        errno == EFAULT);
}

__attribute__((no_sanitize("address", "thread"))) size_t
platform_read(void *copy, const void *address, size_t size)
{
    enum { SMALLEST_PAGE = 4096 };
    for (size_t done = 0; done < size; done++) {
        uintptr_t at = (uintptr_t)address + done;
        if ((done == 0 || at % SMALLEST_PAGE == 0) && !objcrt_is_readable((void *)(at & ~7UL)))
            return done;
        ((char *)copy)[done] = *(const volatile char *)at;
    }
    return size;
}

static void store_in_read_only_page(int32_t *place, int32_t value, int protection)
{
    void *page = (void *)((uintptr_t)place & -(uintptr_t)getpagesize());
    if (mprotect(page, 1, protection | PROT_WRITE) != 0)
        halt("cannot move an ivar, as its offset at %p cannot be made writable", (void *)place);
    *place = value;
    mprotect(page, 1, protection);
}

bool platform_store_in_image(const void *header, int32_t *place, int32_t value)
{
    const ElfW(Ehdr) *file = header;
    const ElfW(Phdr) *parts = (const void *)((const char *)header + file->e_phoff);
    uintptr_t bias = 0;
    for (const ElfW(Phdr) *part = parts; part < parts + file->e_phnum; part++) {
        if (part->p_type != PT_LOAD)
            continue;
        if (part->p_offset == 0)
            bias = (uintptr_t)header - part->p_vaddr;
        if ((uintptr_t)place - bias - part->p_vaddr >= part->p_memsz)
            continue;
        if (part->p_flags & PF_W)
            *place = value;
        else
            store_in_read_only_page(place, value,
                                    PROT_READ | (part->p_flags & PF_X ? PROT_EXEC : 0));
        return true;
    }
    return false;
}

uintptr_t platform_random_word(void)
{
    uintptr_t word;
    if (syscall(SYS_getrandom, &word, sizeof word, 0) != sizeof word)
        halt("cannot get random bytes from the kernel");
    return word;
}

extern EXPORT size_t __sanitizer_get_allocated_size(const volatile void *) __attribute__((weak));

bool platform_malloc_is_watched(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    return __sanitizer_get_allocated_size || (preloaded && strstr(preloaded, "vgpreload_memcheck"));
}

bool platform_block_sizes_are_in_front;

void platform_inspect_malloc(void)
{
#ifdef __x86_64__ /* on AArch64, glibc may tag the memory in front of a block */
    /* An allocator that replaces malloc, or wraps it, is in another image than glibc. */
    Dl_info allocator, c_library;
    if (!dladdr((void *)malloc, &allocator) || !dladdr((void *)gnu_get_libc_version, &c_library) ||
        allocator.dli_fbase != c_library.dli_fbase)
        return;
    void *volatile block = malloc(100);
    platform_block_sizes_are_in_front =
        block && platform_size_in_front_of(block) == malloc_usable_size(block);
    free(block);
#endif
}

char *platform_pin_image(const void *header)
{
    Dl_info info;
    struct link_map *map;
    if (!dladdr1(header, &info, (void **)&map, RTLD_DL_LINKMAP))
        halt("the image at %p is unknown to the dynamic loader", header);
    bool is_executable = map->l_name[0] == '\0';
    if (!is_executable)
        dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    char *path = is_executable ? realpath("/proc/self/exe", NULL) : NULL;
    return path ? path : checked_strdup(info.dli_fname);
}

const void *platform_image_containing(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* The extent comes in as an empty one at the address that is looked for. */
static int measure_image(struct dl_phdr_info *image, size_t size, void *context)
{
    objcrt_extent *wanted = context, extent = {UINTPTR_MAX, 0};
    for (const ElfW(Phdr) *part = image->dlpi_phdr; part < image->dlpi_phdr + image->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD)
            continue;
        if (extent.end == 0)
            extent.start = image->dlpi_addr + part->p_vaddr;
        extent.end = image->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
    if (wanted->start < extent.start || wanted->start >= extent.end)
        return false;
    *wanted = extent;
    return true;
}

objcrt_extent objcrt_image_extent(const void *address)
{
    objcrt_extent extent = {(uintptr_t)address, (uintptr_t)address};
    dl_iterate_phdr(measure_image, &extent);
    return extent;
}

const void *platform_image_for_handle(const void *handle)
{
    struct link_map *map;
    if (dlinfo((void *)handle, RTLD_DI_LINKMAP, &map) != 0)
        return NULL;
    return platform_image_containing(map->l_ld);
}
