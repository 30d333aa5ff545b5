/* dispatch/base.h: the types and macros that all of dispatch uses. */
#ifndef OBJCRT_DISPATCH_BASE_H
#define OBJCRT_DISPATCH_BASE_H

#include <objcrt/base.h>

#define DISPATCH_API_VERSION 20181008
#define OS_OBJECT_HAVE_OBJC_SUPPORT 1
#define OS_OBJECT_USE_OBJC 1

#define DISPATCH_EXPORT OBJCRT_EXPORT
#define DISPATCH_INLINE static __inline__
#define DISPATCH_ALWAYS_INLINE __attribute__((always_inline))
#define DISPATCH_NORETURN __attribute__((noreturn))
#define DISPATCH_NOTHROW __attribute__((nothrow))
#define DISPATCH_NONNULL_ALL __attribute__((nonnull))
#define DISPATCH_WARN_RESULT __attribute__((warn_unused_result))
#define DISPATCH_EXPECT(value, expected) __builtin_expect((value), (expected))

#ifdef __OBJC__
#import <objc/NSObject.h>

@protocol OS_dispatch_object <NSObject>
@end
typedef NSObject<OS_dispatch_object> *dispatch_object_t;

/* clang-format off */
#define DISPATCH_DECL(name) \
    @protocol OS_##name <OS_dispatch_object> \
    @end \
    typedef NSObject<OS_##name> *__attribute__((objc_independent_class)) name##_t
/* clang-format on */
#define DISPATCH_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
typedef void *dispatch_object_t;

#define DISPATCH_DECL(name) typedef struct name##_s *name##_t
#define DISPATCH_RETURNS_RETAINED
#endif

DISPATCH_DECL(dispatch_queue);

typedef void (*dispatch_function_t)(void *context);

#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);
#define DISPATCH_NOESCAPE __attribute__((noescape))
#else
typedef void *dispatch_block_t;
#define DISPATCH_NOESCAPE
#endif

#endif
