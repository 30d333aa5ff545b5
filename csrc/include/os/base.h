/* os/base.h: the macros that Darwin's lower headers are written with. */
#if __has_include_next(<os/base.h>)
#include_next <os/base.h> /* a ported program may bring a fuller one */
#elif !defined(OBJCRT_OS_BASE_H)
#define OBJCRT_OS_BASE_H

#include <objc/NSObjCRuntime.h>

#define OS_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define OS_ALWAYS_INLINE __attribute__((always_inline))
#define OS_COLD __attribute__((cold))
#define OS_CONST __attribute__((const))
#define OS_FORMAT_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define OS_MALLOC __attribute__((malloc))
#define OS_NOINLINE __attribute__((noinline))
#define OS_NONNULL1 __attribute__((nonnull(1)))
#define OS_NONNULL2 __attribute__((nonnull(2)))
#define OS_NONNULL3 __attribute__((nonnull(3)))
#define OS_NONNULL_ALL __attribute__((nonnull))
#define OS_NORETURN __attribute__((noreturn))
#define OS_NOTHROW __attribute__((nothrow))
#define OS_OVERLOADABLE __attribute__((overloadable))
#define OS_PURE __attribute__((pure))
#define OS_SENTINEL __attribute__((sentinel))
#define OS_UNUSED __attribute__((unused))
#define OS_USED __attribute__((used))
#define OS_WEAK __attribute__((weak))

#define OS_ASSUME_NONNULL_BEGIN NS_ASSUME_NONNULL_BEGIN
#define OS_ASSUME_NONNULL_END NS_ASSUME_NONNULL_END
#define OS_EXPECT(value, expected) __builtin_expect((value), (expected))
#define OS_EXPORT OBJC_EXPORT
#define OS_INLINE static __inline__
#define OS_NOESCAPE NS_NOESCAPE
#define OS_NOT_TAIL_CALLED OBJC_NOT_TAIL_CALLED
#define OS_WARN_RESULT NS_WARN_UNUSED_RESULT
#define OS_REFINED_FOR_SWIFT
#define OS_SWIFT_NAME(name)
#define OS_SWIFT_UNAVAILABLE(message)

#define OS_ENUM(name, type, ...)                                                                   \
    typedef type name##_t;                                                                         \
    enum { __VA_ARGS__ }
#define OS_CLOSED_ENUM OS_ENUM
#define OS_OPTIONS OS_ENUM

#define OS_CONCAT(a, b) OS_CONCAT_(a, b)
#define OS_CONCAT_(a, b) a##b
#define OS_STRINGIFY(text) OS_STRINGIFY_(text)
#define OS_STRINGIFY_(text) #text

#endif
