/* NSObjCRuntime.h: the types, macros and functions that the rest of Foundation is written in.
 * It is valid C, where an object of any class is an id. */
#ifndef FOUNDATION_NSOBJCRUNTIME_H
#define FOUNDATION_NSOBJCRUNTIME_H

#include <Availability.h>
#include <CoreFoundation/CFAvailability.h>
#include <TargetConditionals.h>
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
#define FOUNDATION_STATIC_INLINE static inline
#define FOUNDATION_EXTERN_INLINE extern inline

#ifdef __BLOCKS__
#define NS_BLOCKS_AVAILABLE 1
#else
#define NS_BLOCKS_AVAILABLE 0
#endif

#define NS_NONATOMIC_IPHONEONLY NS_NONATOMIC_IOSONLY
#define NS_NO_TAIL_CALL OBJC_NOT_TAIL_CALLED
#define NS_PROTOCOL_REQUIRES_EXPLICIT_CONFORMANCE NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION

/* These matter only to Swift. */
#define NS_SWIFT_ASYNC(index)
#define NS_SWIFT_ASYNC_NAME(name)
#define NS_SWIFT_ASYNC_NOTHROW
#define NS_SWIFT_ASYNC_THROWS_ON_FALSE(index)
#define NS_SWIFT_ASYNC_THROWS_ON_TRUE(index)
#define NS_SWIFT_BRIDGED_TYPEDEF
#define NS_SWIFT_DISABLE_ASYNC
#define NS_SWIFT_MAIN_ACTOR
#define NS_SWIFT_NONISOLATED
#define NS_SWIFT_SENDING
#define NS_SWIFT_UNAVAILABLE_FROM_ASYNC(message)
#define NS_REFINED_FOR_SWIFT_ASYNC(index)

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

typedef NS_ENUM(NSInteger, NSQualityOfService) {
    NSQualityOfServiceUserInteractive = 0x21,
    NSQualityOfServiceUserInitiated = 0x19,
    NSQualityOfServiceUtility = 0x11,
    NSQualityOfServiceBackground = 0x09,
    NSQualityOfServiceDefault = -1,
};

/* That of macOS 15, and those that code compares it with. */
FOUNDATION_EXPORT double NSFoundationVersionNumber;
#define NSFoundationVersionNumber10_4 567.00
#define NSFoundationVersionNumber10_5 677.00
#define NSFoundationVersionNumber10_6 751.00
#define NSFoundationVersionNumber10_7 833.10
#define NSFoundationVersionNumber10_7_4 833.25
#define NSFoundationVersionNumber10_8 945.00
#define NSFoundationVersionNumber10_8_4 945.18
#define NSFoundationVersionNumber10_9 1056
#define NSFoundationVersionNumber10_9_2 1056.13
#define NSFoundationVersionNumber10_10 1151.16
#define NSFoundationVersionNumber10_10_Max 1199
#define NSFoundationVersionNumber10_11 1252
#define NSFoundationVersionNumber10_11_Max 1299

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
