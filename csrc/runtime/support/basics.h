/* basics.h: small things that the whole runtime uses. */
#ifndef RUNTIME_BASICS_H
#define RUNTIME_BASICS_H

#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <objcrt/fault.h>
#include <objcrt/probes.h>
#include <objcrt/rows.h>
#include <objcrt/table.h>
#include <objcrt/thread_sanitizer.h>
#include <stdlib.h>
#include <string.h>

#define likely objcrt_likely
#define unlikely objcrt_unlikely
#define ALWAYS_INLINE OBJCRT_INLINE
#define NOINLINE __attribute__((noinline))
#define EXPORT __attribute__((visibility("default")))
#define HIDDEN __attribute__((visibility("hidden"))) /* on a declaration, it saves a load */
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define load_relaxed(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define load_acquire(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define store_relaxed(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define store_release(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define exchange(place, value) __atomic_exchange_n(place, value, __ATOMIC_ACQ_REL)
#define compare_and_swap(place, expected, value)                                                   \
    __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)

/* Installs a hook that calls the one before it, which it learns of before it can be called. */
#define CHAIN_HOOK(place, hook, previous)                                                          \
    for (*(previous) = load_acquire(place); !compare_and_swap(place, previous, hook);)

/* The runtime's own structures are often made under a lock, from where no error can be thrown. So
 * these halt when memory runs out. */
void *checked_malloc(size_t size) __attribute__((malloc, returns_nonnull));
void *checked_calloc(size_t size) __attribute__((malloc, returns_nonnull));
void *checked_realloc(void *block, size_t size) __attribute__((returns_nonnull));
void *checked_copy(const void *bytes, size_t size) __attribute__((malloc, returns_nonnull));
char *checked_strdup(const char *text) __attribute__((malloc, returns_nonnull));

/* Writes "objc[pid]: message" to standard error. */
void log_line(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* Darwin's abort writes out what printf has buffered, and glibc's does not. */
void flush_before_abort(void) __attribute__((cold));

/* Logs and aborts, whatever hook is installed: for corruption, and for errors under a lock. */
void halt(const char *format, ...) __attribute__((noreturn, cold, format(printf, 1, 2)));

bool fault_hook_is_installed(void);

static inline size_t round_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
