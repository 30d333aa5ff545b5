/* CFBase.h: Core Foundation's basic types and functions. Every CFTypeRef is an object, and the
 * default allocator is used whichever is asked for. */
#ifndef COREFOUNDATION_CFBASE_H
#define COREFOUNDATION_CFBASE_H

#include <CoreFoundation/CFAvailability.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CF_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define CF_EXPORT extern __attribute__((visibility("default")))
#endif

#ifdef __OBJC__
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CF_CONSUMED __attribute__((cf_consumed))
#define CF_BRIDGED_TYPE(name) __attribute__((objc_bridge(name)))
#else
#define CF_RETURNS_RETAINED
#define CF_RETURNS_NOT_RETAINED
#define CF_CONSUMED
#define CF_BRIDGED_TYPE(name)
#endif

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

typedef unsigned char Boolean;
typedef uint8_t Byte;
typedef uint8_t UInt8;
typedef uint16_t UInt16;
typedef uint32_t UInt32;
typedef unsigned long long UInt64;
typedef int8_t SInt8;
typedef int16_t SInt16;
typedef int32_t SInt32;
typedef long long SInt64;
typedef float Float32;
typedef double Float64;
typedef SInt32 OSStatus;

typedef long CFIndex;
typedef unsigned long CFTypeID;
typedef unsigned long CFHashCode;
typedef unsigned long CFOptionFlags;
typedef const CF_BRIDGED_TYPE(id) void *CFTypeRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFAllocator *CFAllocatorRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFString *CFStringRef;
typedef struct __CFString *CFMutableStringRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFNumber *CFNumberRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFBoolean *CFBooleanRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFNull *CFNullRef;

typedef const struct CF_BRIDGED_TYPE(id) __CFArray *CFArrayRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFData *CFDataRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFDictionary *CFDictionaryRef;
typedef CFTypeRef CFPropertyListRef;

enum { kNilOptions = 0 };
static const CFIndex kCFNotFound = -1;

typedef CF_ENUM(CFIndex, CFComparisonResult) {
    kCFCompareLessThan = -1,
    kCFCompareEqualTo,
    kCFCompareGreaterThan,
};
typedef CFComparisonResult (*CFComparatorFunction)(const void *a, const void *b, void *context);

typedef struct {
    CFIndex location;
    CFIndex length;
} CFRange;

CF_INLINE CFRange CFRangeMake(CFIndex location, CFIndex length)
{
    CFRange range = {location, length};
    return range;
}

CF_IMPLICIT_BRIDGING_ENABLED

#define kCFAllocatorDefault ((CFAllocatorRef)0)
CF_EXPORT const CFAllocatorRef kCFAllocatorSystemDefault;
CF_EXPORT const CFAllocatorRef kCFAllocatorMalloc;
CF_EXPORT const CFAllocatorRef kCFAllocatorMallocZone;

/* It allocates nothing and frees nothing. */
CF_EXPORT const CFAllocatorRef kCFAllocatorNull;

CF_EXPORT CFAllocatorRef CFAllocatorGetDefault(void);
CF_EXPORT CFAllocatorRef CFGetAllocator(CFTypeRef object);
CF_EXPORT void *CFAllocatorAllocate(CFAllocatorRef allocator, CFIndex size, CFOptionFlags hint);
CF_EXPORT void *CFAllocatorReallocate(CFAllocatorRef allocator, void *memory, CFIndex size,
                                      CFOptionFlags hint);
CF_EXPORT void CFAllocatorDeallocate(CFAllocatorRef allocator, void *memory);

CF_EXPORT const CFNullRef kCFNull;

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXPORT CFTypeRef CFRetain(CFTypeRef object);
CF_EXPORT void CFRelease(CFTypeRef object);
CF_EXPORT CFTypeRef CFAutorelease(CFTypeRef CF_CONSUMED object);
CF_IMPLICIT_BRIDGING_ENABLED

CF_EXPORT CFIndex CFGetRetainCount(CFTypeRef object);
CF_EXPORT Boolean CFEqual(CFTypeRef a, CFTypeRef b);
CF_EXPORT CFHashCode CFHash(CFTypeRef object);
CF_EXPORT CFStringRef CFCopyDescription(CFTypeRef object);

/* Writes its description to standard error. */
CF_EXPORT void CFShow(CFTypeRef object);

CF_EXPORT CFTypeID CFGetTypeID(CFTypeRef object);
CF_EXPORT CFTypeID CFStringGetTypeID(void);
CF_EXPORT CFTypeID CFNullGetTypeID(void);
CF_EXPORT CFTypeID CFAllocatorGetTypeID(void);

CF_IMPLICIT_BRIDGING_DISABLED

typedef double CFTimeInterval;
typedef CFTimeInterval CFAbsoluteTime;

/* In seconds since the start of 2001. */
CF_EXPORT CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);

#ifdef __OBJC__
#define CFSTR(text) ((__bridge CFStringRef) @"" text)
#endif

#endif
