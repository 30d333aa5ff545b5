/* sys/cdefs.h: glibc's header, and then the spellings that Darwin's has.
 *
 * Some Linux headers use these names for fields, so only code that is compiled for this runtime,
 * which always has blocks, gets them. */
#pragma GCC system_header
#include_next <sys/cdefs.h>

#if defined(__BLOCKS__) && !defined(OBJCRT_SYS_CDEFS_H) && !defined(__ASSEMBLER__)
#define OBJCRT_SYS_CDEFS_H

#define __nullable _Nullable
#define __null_unspecified _Null_unspecified

/* __nonnull is a qualifier on Darwin, as in `id __nonnull (^block)(void)`, and an attribute in
 * glibc, which always writes it with two parentheses, as in `__nonnull ((1, 2))`. */
#undef __nonnull
#define __nonnull _Nonnull
#define _Nonnull(...) OBJCRT_NONNULL_PICK(OBJCRT_NONNULL_PROBE __VA_ARGS__)(__VA_ARGS__)
#define OBJCRT_NONNULL_PROBE(...) ~, OBJCRT_NONNULL_ATTRIBUTE,
#define OBJCRT_NONNULL_PICK(...) OBJCRT_NONNULL_SECOND(__VA_ARGS__, OBJCRT_NONNULL_QUALIFIER, )
#define OBJCRT_NONNULL_SECOND(first, second, ...) second
#define OBJCRT_NONNULL_ATTRIBUTE(positions) __attribute__((__nonnull__ positions))
#define OBJCRT_NONNULL_QUALIFIER(...) _Nonnull(__VA_ARGS__)

#ifndef __unused
#define __unused __attribute__((__unused__))
#endif
#ifndef __used
#define __used __attribute__((__used__))
#endif
#define __abortlike __attribute__((__noreturn__, __cold__))
#define __dead2 __attribute__((__noreturn__))
#define __deprecated_enum_msg(message) __attribute__((__deprecated__(message)))
#define __header_always_inline static __inline__ __attribute__((__always_inline__))
#define __header_inline static __inline__
#define __not_tail_called __attribute__((__not_tail_called__))
#define __pure2 __attribute__((__const__))
#define __result_use_check __attribute__((__warn_unused_result__))
#define __scanflike(text, first) __attribute__((__format__(__scanf__, text, first)))
#define __swift_unavailable(message)
#define __unavailable __attribute__((__unavailable__))

#endif
