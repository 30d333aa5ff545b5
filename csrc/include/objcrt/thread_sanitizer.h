/* thread_sanitizer.h: telling ThreadSanitizer, in a program that was built with it, about the order
 * that our locks and queues impose.
 *
 * The libraries are not instrumented, so it cannot see their atomic operations. When they are, as
 * in the tsan variant, these do nothing, and it checks the real thing. */
#ifndef OBJCRT_THREAD_SANITIZER_H
#define OBJCRT_THREAD_SANITIZER_H

#include <objcrt/base.h>

#if defined(__SANITIZE_THREAD__)
#define OBJCRT_UNDER_TSAN 1
#elif defined(__has_feature)
#define OBJCRT_UNDER_TSAN __has_feature(thread_sanitizer)
#else
#define OBJCRT_UNDER_TSAN 0
#endif

OBJCRT_EXPORT void __tsan_acquire(void *address) __attribute__((weak));
OBJCRT_EXPORT void __tsan_release(void *address) __attribute__((weak));

OBJCRT_INLINE bool objcrt_has_thread_sanitizer(void)
{
    return !OBJCRT_UNDER_TSAN && objcrt_unlikely(__tsan_acquire != NULL);
}

/* What a thread did before the first call is ordered before what any thread does after a later
 * call of the second with the same address. */
OBJCRT_INLINE void objcrt_happens_before(const void *address)
{
    if (objcrt_has_thread_sanitizer())
        __tsan_release((void *)address);
}

OBJCRT_INLINE void objcrt_happens_after(const void *address)
{
    if (objcrt_has_thread_sanitizer())
        __tsan_acquire((void *)address);
}

#endif
