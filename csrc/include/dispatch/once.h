/* dispatch/once.h: doing something once.
 *
 * The predicate starts at zero, and ends as all ones. If the work throws, the next caller tries
 * again. */
#ifndef OBJCRT_DISPATCH_ONCE_H
#define OBJCRT_DISPATCH_ONCE_H

#include <dispatch/base.h>

typedef intptr_t dispatch_once_t;

OBJCRT_EXPORT void dispatch_once(dispatch_once_t *predicate,
                                 DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_once_f(dispatch_once_t *predicate, void *context,
                                   dispatch_function_t function);

/* On x86-64 every load acquires, and a plain one lets the compiler drop the test in a loop. */
#if defined(__x86_64__) && defined(__clang__) && !defined(__clang_analyzer__)
#if !__has_feature(thread_sanitizer)
#define OBJCRT_ONCE(predicate, call)                                                               \
    if (objcrt_unlikely(*(predicate) != -1))                                                       \
        (call);                                                                                    \
    else                                                                                           \
        __asm__ volatile("" : : : "memory");                                                       \
    __builtin_assume(*(predicate) == -1)
#endif
#endif
#ifndef OBJCRT_ONCE
#define OBJCRT_ONCE(predicate, call)                                                               \
    if (objcrt_unlikely(__atomic_load_n(predicate, __ATOMIC_ACQUIRE) != -1))                       \
    (call)
#endif

OBJCRT_INLINE void _dispatch_once(dispatch_once_t *predicate,
                                  DISPATCH_NOESCAPE dispatch_block_t block)
{
    OBJCRT_ONCE(predicate, dispatch_once(predicate, block));
}

OBJCRT_INLINE void _dispatch_once_f(dispatch_once_t *predicate, void *context,
                                    dispatch_function_t function)
{
    OBJCRT_ONCE(predicate, dispatch_once_f(predicate, context, function));
}

#define dispatch_once _dispatch_once
#define dispatch_once_f _dispatch_once_f

#endif
