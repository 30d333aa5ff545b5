/* base.h: what every objcrt header needs.
 *
 * The objcrt headers are this project's additions to Apple's API: the seams that Foundation, the
 * Python bridge and the debugging tools are built on. */
#ifndef OBJCRT_BASE_H
#define OBJCRT_BASE_H

#include <objc/runtime.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OBJCRT_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define OBJCRT_EXPORT extern __attribute__((visibility("default")))
#endif

#define OBJCRT_INLINE static inline __attribute__((always_inline))
#define objcrt_likely(condition) __builtin_expect(!!(condition), 1)
#define objcrt_unlikely(condition) __builtin_expect(!!(condition), 0)

/* Cleans a local up however its scope is left. With -fexceptions that includes a throw. */
#define OBJCRT_CLEANUP(function) __attribute__((cleanup(function), unused))

/* Casts between function types without a warning: OBJCRT_CAST(long (*)(id, SEL), objc_msgSend). */
#define OBJCRT_CAST(type, function) ((type)(void (*)(void))(function))

/* Limits, far above real use. Past them, the functions that define things refuse. */
enum {
    OBJCRT_MAX_NAME_LENGTH = 65535,    /* bytes in the name of a class or protocol */
    OBJCRT_MAX_HIERARCHY_DEPTH = 1024, /* classes from a root down to a leaf */
};

#endif
