/* NSObjCRuntime.h: the types, macros and functions that the rest of Foundation is written in.
 * It is valid C, where an object of any class is an id. */
#ifndef FOUNDATION_NSOBJCRUNTIME_H
#define FOUNDATION_NSOBJCRUNTIME_H

#include <limits.h>
#include <objc/NSObjCRuntime.h>
#include <objc/objc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FOUNDATION_EXTERN extern "C"
#else
#define FOUNDATION_EXTERN extern
#endif
#define FOUNDATION_EXPORT FOUNDATION_EXTERN __attribute__((visibility("default")))
#define FOUNDATION_IMPORT FOUNDATION_EXPORT
#define NS_INLINE static inline __attribute__((always_inline, unused))
#define FOUNDATION_STATIC_INLINE static inline

#if defined(__OBJC__) || defined(__cplusplus)
#define NS_ENUM_NAMED_(type, name)                                                                 \
    enum name : type name;                                                                         \
    enum name : type
#else
#define NS_ENUM_NAMED_(type, name)                                                                 \
    type name;                                                                                     \
    enum
#endif
#define NS_ENUM_ANONYMOUS_(type) enum : type
#define NS_ENUM_PICK_(type, name, macro, ...) macro
#define NS_ENUM(...) NS_ENUM_PICK_(__VA_ARGS__, NS_ENUM_NAMED_, NS_ENUM_ANONYMOUS_, )(__VA_ARGS__)
#define NS_CLOSED_ENUM(type, name) NS_ENUM(type, name)
#define NS_ERROR_ENUM(domain, name) NS_ENUM(NSInteger, name)
#ifdef __cplusplus
#define NS_OPTIONS(type, name)                                                                     \
    type name;                                                                                     \
    enum : type
#else
#define NS_OPTIONS(type, name) NS_ENUM(type, name)
#endif

#ifdef __OBJC__
#define NS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define NS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define NS_FORMAT_FUNCTION(format_index, first)                                                    \
    __attribute__((format(__NSString__, format_index, first)))
#define NS_FORMAT_ARGUMENT(index) __attribute__((format_arg(index)))
#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))
#define NS_REPLACES_RECEIVER __attribute__((ns_consumes_self)) NS_RETURNS_RETAINED
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_REQUIRES_PROPERTY_DEFINITIONS __attribute__((objc_requires_property_definitions))
#define NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION                                               \
    __attribute__((objc_protocol_requires_explicit_implementation))
#define NS_NOESCAPE __attribute__((noescape))
#define NS_BOXABLE __attribute__((objc_boxable))
#ifndef NS_ROOT_CLASS
#define NS_ROOT_CLASS __attribute__((objc_root_class))
#endif
#ifndef NS_DESIGNATED_INITIALIZER
#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#endif
#if __has_feature(objc_arc)
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE __attribute__((unavailable("not available under ARC")))
#else
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE
#endif
#define NS_AUTOMATED_REFCOUNT_WEAK_UNAVAILABLE __attribute__((objc_arc_weak_reference_unavailable))
#else
#define NS_FORMAT_FUNCTION(format_index, first)
#define NS_RETURNS_RETAINED
#define NS_BOXABLE
#endif

#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#ifndef NS_UNAVAILABLE
#define NS_UNAVAILABLE __attribute__((unavailable))
#endif

/* Notes for Swift and for Apple's releases, which mean nothing here. */
#define NS_NONATOMIC_IOSONLY atomic
#define NS_AVAILABLE(...)
#define NS_AVAILABLE_MAC(...)
#define NS_AVAILABLE_IOS(...)
#define NS_CLASS_AVAILABLE(...)
#define NS_CLASS_AVAILABLE_MAC(...)
#define NS_CLASS_AVAILABLE_IOS(...)
#define NS_ENUM_AVAILABLE(...)
#define NS_DEPRECATED(...)
#define NS_DEPRECATED_MAC(...)
#define NS_DEPRECATED_IOS(...)
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_SWIFT_NOTHROW
#define NS_SWIFT_SENDABLE
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM
#define NS_EXTENSION_UNAVAILABLE(...)
#define NS_EXTENSION_UNAVAILABLE_IOS(...)

#ifndef MIN
#define MIN(a, b) NS_CHOOSE_(a, <, b, __COUNTER__)
#endif
#ifndef MAX
#define MAX(a, b) NS_CHOOSE_(a, >, b, __COUNTER__)
#endif
#ifndef ABS
#define ABS(a)                                                                                     \
    (__extension__({                                                                               \
        __typeof__(a) ns_value = (a);                                                              \
        ns_value < 0 ? -ns_value : ns_value;                                                       \
    }))
#endif
#define NS_CHOOSE_(a, op, b, unique) NS_CHOOSE_NUMBERED_(a, op, b, unique)
#define NS_CHOOSE_NUMBERED_(a, op, b, n)                                                           \
    (__extension__({                                                                               \
        __typeof__(a) ns_a##n = (a);                                                               \
        __typeof__(b) ns_b##n = (b);                                                               \
        ns_a##n op ns_b##n ? ns_a##n : ns_b##n;                                                    \
    }))

#ifdef __OBJC__
@class NSString, Protocol;
#else
#include <objc/runtime.h>
typedef struct objc_object NSString;
#endif

typedef NSString *NSExceptionName;
typedef struct _NSZone NSZone;
typedef double NSTimeInterval;

static const NSInteger NSNotFound = NSIntegerMax;

typedef NS_ENUM(NSInteger, NSComparisonResult) {
    NSOrderedAscending = -1,
    NSOrderedSame,
    NSOrderedDescending,
};

/* Enumeration is never concurrent, which the option only permits, and every sort is stable. */
typedef NS_OPTIONS(NSUInteger, NSEnumerationOptions) {
    NSEnumerationConcurrent = 1 << 0,
    NSEnumerationReverse = 1 << 1,
};

typedef NS_OPTIONS(NSUInteger, NSSortOptions) {
    NSSortConcurrent = 1 << 0,
    NSSortStable = 1 << 4,
};

#ifdef __BLOCKS__
typedef NSComparisonResult (^NSComparator)(id first, id second);
#endif

FOUNDATION_EXPORT NSExceptionName const NSGenericException;
FOUNDATION_EXPORT NSExceptionName const NSRangeException;
FOUNDATION_EXPORT NSExceptionName const NSInvalidArgumentException;
FOUNDATION_EXPORT NSExceptionName const NSInternalInconsistencyException;
FOUNDATION_EXPORT NSExceptionName const NSMallocException;

FOUNDATION_EXPORT NSString *NSStringFromSelector(SEL selector);
FOUNDATION_EXPORT SEL NSSelectorFromString(NSString *name);
FOUNDATION_EXPORT NSString *NSStringFromClass(Class cls);
FOUNDATION_EXPORT Class NSClassFromString(NSString *name);
FOUNDATION_EXPORT NSString *NSStringFromProtocol(Protocol *protocol);
FOUNDATION_EXPORT Protocol *NSProtocolFromString(NSString *name);

/* Returns the text that follows the first type. Either pointer may be null. */
FOUNDATION_EXPORT const char *NSGetSizeAndAlignment(const char *type, NSUInteger *size,
                                                    NSUInteger *alignment);

/* Writes one line to standard error, after the time and the names of the process and thread. */
FOUNDATION_EXPORT void NSLog(NSString *format, ...) NS_FORMAT_FUNCTION(1, 2);
FOUNDATION_EXPORT void NSLogv(NSString *format, va_list arguments) NS_FORMAT_FUNCTION(1, 0);

#endif
