/* NSObjCRuntime.h: NSInteger, and the NS_ annotations that Objective-C headers are written with. */
#ifndef OBJC_NSOBJCRUNTIME_H
#define OBJC_NSOBJCRUNTIME_H

#include <limits.h>
#include <objc/objc.h>

OBJC_HEADER_BEGIN

typedef long NSInteger;
typedef unsigned long NSUInteger;

#define NSIntegerMax LONG_MAX
#define NSIntegerMin LONG_MIN
#define NSUIntegerMax ULONG_MAX
#define NSINTEGER_DEFINED 1

/* NS_ENUM(type, Name) names a type; NS_ENUM(type) gives only constants. */
#define NS_ENUM(...) NS_ENUM_PICK(__VA_ARGS__, OBJC_ENUM, NS_ENUM_ANONYMOUS, )(__VA_ARGS__)
#define NS_ENUM_PICK(type, name, form, ...) form
#if defined(__OBJC__) || defined(__cplusplus)
#define NS_ENUM_ANONYMOUS(type) enum : type
#else
#define NS_ENUM_ANONYMOUS(type) enum
#endif
#define NS_CLOSED_ENUM(type, name) OBJC_ENUM(type, name)
#define NS_OPTIONS(type, name) OBJC_OPTIONS(type, name)
#define NS_ERROR_ENUM(domain, name) OBJC_ENUM(NSInteger, name)

#define NS_INLINE static __inline__ __attribute__((always_inline))
#define NS_NOESCAPE OBJC_NOESCAPE
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#define NS_ROOT_CLASS OBJC_ROOT_CLASS
#define NS_UNAVAILABLE UNAVAILABLE_ATTRIBUTE
#define NS_WARN_UNUSED_RESULT __attribute__((warn_unused_result))
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE OBJC_ARC_UNAVAILABLE

#ifdef __OBJC__
#define NS_OBJC_ATTRIBUTE(attribute) __attribute__((attribute))
#define NS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define NS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#else
#define NS_OBJC_ATTRIBUTE(attribute)
#define NS_ASSUME_NONNULL_BEGIN
#define NS_ASSUME_NONNULL_END
#endif
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END

#ifndef NS_DESIGNATED_INITIALIZER
#define NS_DESIGNATED_INITIALIZER NS_OBJC_ATTRIBUTE(objc_designated_initializer)
#endif
#define NS_AUTOMATED_REFCOUNT_WEAK_UNAVAILABLE                                                     \
    NS_OBJC_ATTRIBUTE(objc_arc_weak_reference_unavailable)
#define NS_BOXABLE NS_OBJC_ATTRIBUTE(objc_boxable)
#define NS_FORMAT_ARGUMENT(index) NS_OBJC_ATTRIBUTE(format_arg(index))
#define NS_FORMAT_FUNCTION(text, first) NS_OBJC_ATTRIBUTE(format(__NSString__, text, first))
#define NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION                                               \
    NS_OBJC_ATTRIBUTE(objc_protocol_requires_explicit_implementation)
#define NS_RELEASES_ARGUMENT NS_OBJC_ATTRIBUTE(ns_consumed)
#define NS_REPLACES_RECEIVER NS_OBJC_ATTRIBUTE(ns_consumes_self) NS_RETURNS_RETAINED
#define NS_REQUIRES_PROPERTY_DEFINITIONS NS_OBJC_ATTRIBUTE(objc_requires_property_definitions)
#define NS_REQUIRES_SUPER NS_OBJC_ATTRIBUTE(objc_requires_super)
#define NS_RETURNS_INNER_POINTER NS_OBJC_ATTRIBUTE(objc_returns_inner_pointer)
#define NS_RETURNS_NOT_RETAINED NS_OBJC_ATTRIBUTE(ns_returns_not_retained)
#define NS_RETURNS_RETAINED NS_OBJC_ATTRIBUTE(ns_returns_retained)
#define NS_VALID_UNTIL_END_OF_SCOPE NS_OBJC_ATTRIBUTE(objc_precise_lifetime)

#define NS_NONATOMIC_IOSONLY atomic

/* These matter only to Swift. */
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_SWIFT_NAME(name)
#define NS_SWIFT_NONSENDABLE
#define NS_SWIFT_NOTHROW
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_UI_ACTOR
#define NS_SWIFT_UNAVAILABLE(message)
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM

OBJC_HEADER_END

#endif
