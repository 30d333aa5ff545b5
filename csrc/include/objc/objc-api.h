/* objc-api.h: export and annotation macros. They work in any C dialect, under gcc or clang. */
#ifndef OBJC_OBJC_API_H
#define OBJC_OBJC_API_H

#include <Availability.h>
#include <sys/cdefs.h>

/* Apple's API is full of reserved names, and clang has its own idea of some prototypes. Each header
 * brackets itself with these, so that it is quiet even under -Weverything. */
#ifdef __clang__
#define OBJC_PRAGMA(text) _Pragma(#text)
#define OBJC_IGNORE_WARNING(name) OBJC_PRAGMA(clang diagnostic ignored name)
#define OBJC_HEADER_BEGIN                                                                          \
    _Pragma("clang diagnostic push") OBJC_IGNORE_WARNING("-Wunknown-warning-option")               \
        OBJC_IGNORE_WARNING("-Wreserved-identifier") OBJC_IGNORE_WARNING("-Wpadded")               \
            OBJC_IGNORE_WARNING("-Wincompatible-library-redeclaration")                            \
                OBJC_IGNORE_WARNING("-Wc++98-compat-pedantic")                                     \
                    OBJC_IGNORE_WARNING("-Wobjc-interface-ivars")                                  \
                        OBJC_IGNORE_WARNING("-Wunsafe-buffer-usage")
#define OBJC_HEADER_END _Pragma("clang diagnostic pop")
#else
#define OBJC_HEADER_BEGIN
#define OBJC_HEADER_END
#endif

OBJC_HEADER_BEGIN

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#ifndef __has_extension
#define __has_extension(name) 0
#endif

#ifndef __clang__
#define _Nonnull
#define _Nullable
#define _Null_unspecified
#endif

/* Darwin's <sys/cdefs.h> has these. Some Linux kernel headers name a field __unused, so plain C
 * is spared. */
#if defined(__OBJC__) || defined(__BLOCKS__)
#ifndef __unused
#define __unused __attribute__((__unused__))
#endif
#ifndef __deprecated
#define __deprecated __attribute__((__deprecated__))
#define __deprecated_msg(message) __attribute__((__deprecated__(message)))
#endif
#ifndef __printflike
#define __printflike(text, first) __attribute__((__format__(__printf__, text, first)))
#endif
#endif

#ifndef OBJC_API_VERSION
#define OBJC_API_VERSION 2
#endif
#define OBJC_NO_GC 1

/* Set this to 1 to declare objc_msgSend and IMP as variadic, so that calls need no cast. */
#ifndef OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_OLD_DISPATCH_PROTOTYPES 0
#endif

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#define OBJC_VISIBLE __attribute__((visibility("default")))
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#define OBJC_IMPORT extern
#define OBJC_INLINE __inline

#define OBJC_AVAILABLE(...)
#define OBJC_GC_UNAVAILABLE
#define OBJC_REFINED_FOR_SWIFT
#define OBJC_SWIFT_UNAVAILABLE(message)
#define OBJC_COLD __attribute__((cold))
#define OBJC_NORETURN __attribute__((noreturn))

/* The runtime is compiled as C and defines what is deprecated, so only its clients are warned. */
#if defined(__OBJC__) || defined(__BLOCKS__)
#define OBJC_DEPRECATED(message) __attribute__((deprecated(message)))
#else
#define OBJC_DEPRECATED(message)
#endif
#define OBJC_ISA_AVAILABILITY OBJC_DEPRECATED("use object_getClass and object_setClass")

#ifdef __clang__
#define OBJC_UNAVAILABLE(message) __attribute__((unavailable(message)))
#define OBJC_NOESCAPE __attribute__((noescape))
#define OBJC_NOT_TAIL_CALLED __attribute__((not_tail_called))
#else
#define OBJC_UNAVAILABLE(message)
#define OBJC_NOESCAPE
#define OBJC_NOT_TAIL_CALLED
#endif

#ifdef __OBJC__
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
#define OBJC_ROOT_CLASS
#define OBJC_RETURNS_RETAINED
#endif

#if __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE OBJC_UNAVAILABLE("not available in automatic reference counting mode")
#else
#define OBJC_ARC_UNAVAILABLE
#endif

#ifdef __aarch64__
#define OBJC_ARM64_UNAVAILABLE OBJC_UNAVAILABLE("not available in arm64")
#else
#define OBJC_ARM64_UNAVAILABLE
#endif

/* typedef OBJC_ENUM(type, Name) { ... }; gives a type of that width in every dialect. */
#ifdef __OBJC__
#define OBJC_ENUM(type, name)                                                                      \
    enum name : type name;                                                                         \
    enum name : type
#else
#define OBJC_ENUM(type, name)                                                                      \
    type name;                                                                                     \
    enum
#endif

/* C++ would refuse to combine the members of an enumeration with |. */
#ifdef __cplusplus
#define OBJC_OPTIONS(type, name)                                                                   \
    type name;                                                                                     \
    enum : type
#else
#define OBJC_OPTIONS(type, name) OBJC_ENUM(type, name)
#endif

OBJC_HEADER_END

#endif
