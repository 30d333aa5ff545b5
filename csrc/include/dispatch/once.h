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

OBJCRT_INLINE void _dispatch_once(dispatch_once_t *predicate,
                                  DISPATCH_NOESCAPE dispatch_block_t block)
{
    if (objcrt_unlikely(__atomic_load_n(predicate, __ATOMIC_ACQUIRE) != -1))
        dispatch_once(predicate, block);
}

OBJCRT_INLINE void _dispatch_once_f(dispatch_once_t *predicate, void *context,
                                    dispatch_function_t function)
{
    if (objcrt_unlikely(__atomic_load_n(predicate, __ATOMIC_ACQUIRE) != -1))
        dispatch_once_f(predicate, context, function);
}

#define dispatch_once _dispatch_once
#define dispatch_once_f _dispatch_once_f

#endif
