/* CFAvailability.h: the macros that headers in Core Foundation's style are written with. */
#ifndef COREFOUNDATION_CFAVAILABILITY_H
#define COREFOUNDATION_CFAVAILABILITY_H

#include <objc/NSObjCRuntime.h>

#define CF_ENUM NS_ENUM
#define CF_CLOSED_ENUM NS_CLOSED_ENUM
#define CF_OPTIONS NS_OPTIONS
#define CF_INLINE static __inline__ __attribute__((always_inline))
#define CF_NOESCAPE NS_NOESCAPE
#define CF_NO_TAIL_CALL OBJC_NOT_TAIL_CALLED
#define CF_WARN_UNUSED_RESULT NS_WARN_UNUSED_RESULT
#define CF_AUTOMATED_REFCOUNT_UNAVAILABLE NS_AUTOMATED_REFCOUNT_UNAVAILABLE
#define CF_ASSUME_NONNULL_BEGIN NS_ASSUME_NONNULL_BEGIN
#define CF_ASSUME_NONNULL_END NS_ASSUME_NONNULL_END
#define CF_EXTERN_C_BEGIN __BEGIN_DECLS
#define CF_EXTERN_C_END __END_DECLS
#define CF_BRIDGED_MUTABLE_TYPE(name) NS_OBJC_ATTRIBUTE(objc_bridge_mutable(name))
#define CF_RELEASES_ARGUMENT NS_OBJC_ATTRIBUTE(cf_consumed)
#define CF_RELATED_TYPE(name, from, to) NS_OBJC_ATTRIBUTE(objc_bridge_related(name, from, to))
#define CF_FORMAT_ARGUMENT(index) NS_OBJC_ATTRIBUTE(format_arg(index))
#define CF_FORMAT_FUNCTION(text, first) NS_OBJC_ATTRIBUTE(format(CFString, text, first))

#ifdef __OBJC__
#define CF_IMPLICIT_BRIDGING_ENABLED _Pragma("clang arc_cf_code_audited begin")
#define CF_IMPLICIT_BRIDGING_DISABLED _Pragma("clang arc_cf_code_audited end")
#else
#define CF_IMPLICIT_BRIDGING_ENABLED
#define CF_IMPLICIT_BRIDGING_DISABLED
#endif

/* These matter only to Swift. */
#define CF_EXTENSIBLE_STRING_ENUM
#define CF_REFINED_FOR_SWIFT
#define CF_STRING_ENUM
#define CF_SWIFT_NAME(name)
#define CF_SWIFT_UNAVAILABLE(message)
#define CF_TYPED_ENUM
#define CF_TYPED_EXTENSIBLE_ENUM

#endif
