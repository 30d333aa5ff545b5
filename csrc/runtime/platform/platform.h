/* platform.h: everything that the runtime asks of Linux and glibc beyond C and POSIX threads. */
#ifndef RUNTIME_PLATFORM_H
#define RUNTIME_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sleeps while *word == value, for at most the timeout unless that is negative. It may return
 * early. */
void platform_sleep_on(const uint32_t *word, uint32_t value, int64_t timeout_ns);
void platform_wake(const uint32_t *word, int count);

/* Puts a memory barrier in each running thread of this process, if the kernel can. The first call
 * in a process that has several threads takes some milliseconds. */
bool platform_can_fence_all_threads(void);
void platform_fence_all_threads(void);

/* The calling thread's stack. */
void platform_stack_bounds(char **low, size_t *size);

/* Copies from any address, freed memory included, and gives how many bytes could be read. */
size_t platform_read(void *copy, const void *address, size_t size);

/* Stores to a place in the image with that header, even a read-only one. Gives false, and does
 * nothing, if the place is not in that image. It takes no lock. */
bool platform_store_in_image(const void *header, int32_t *place, int32_t value);

uintptr_t platform_random_word(void);

/* Whether a sanitizer or valgrind watches malloc, and so must see every free. */
bool platform_malloc_is_watched(void);

/* Whether malloc is glibc's own, whose blocks' usable sizes can be read without a call. It is set
 * by platform_inspect_malloc, which takes the dynamic loader's lock. */
extern bool platform_block_sizes_are_in_front __attribute__((visibility("hidden")));
void platform_inspect_malloc(void);

static inline size_t platform_size_in_front_of(const void *block)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): glibc wrote it */
    return (((const size_t *)block)[-1] & ~(size_t)15) - sizeof(size_t);
}

/* These take the dynamic loader's lock: never call them under a runtime lock. */
/* The path of the image at that address, to be freed by the caller; the image is pinned. */
char *platform_pin_image(const void *header);
/* The header of the image that holds an address, or null. */
const void *platform_image_containing(const void *address);
/* The header of the image behind a dlopen handle. */
const void *platform_image_for_handle(const void *handle);

#endif
