/* base.c: the functions of CFBase.h. */
#include "bridging.h"
#include "foundation/concurrency/run_loops/run_loop.h"

#include "foundation/strings/text.h"
#include "foundation/values/number.h"
#include <objcrt/fault.h>
#include <stdio.h>

OBJCRT_DECLARE_CLASS(__NSCFAllocator);
OBJCRT_DECLARE_CLASS(__NSCFBinaryHeap);
OBJCRT_DECLARE_CLASS(NSDate);
OBJCRT_DECLARE_CLASS(NSUUID);

id required_object(CFTypeRef object, const char *function)
{
    if (!object)
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL, "*** %s() called with NULL ***", function);
    return (id)object;
}

CFTypeRef CFRetain(CFTypeRef object)
{
    return objc_retain(OBJECT(object));
}

void CFRelease(CFTypeRef object)
{
    objc_release(OBJECT(object));
}

CFTypeRef CFAutorelease(CFTypeRef object)
{
    return objc_autorelease(OBJECT(object));
}

CFIndex CFGetRetainCount(CFTypeRef object)
{
    return (CFIndex)MIN(SEND(NSUInteger, OBJECT(object), "retainCount"), (NSUInteger)LONG_MAX);
}

Boolean CFEqual(CFTypeRef a, CFTypeRef b)
{
    return objcrt_equal(OBJECT(a), OBJECT(b));
}

CFHashCode CFHash(CFTypeRef object)
{
    return objcrt_hash(OBJECT(object));
}

CFStringRef CFCopyDescription(CFTypeRef object)
{
    return (CFStringRef)objc_retain(SEND(id, object, "description"));
}

void CFShow(CFTypeRef object)
{
    OBJCRT_OWNED id description = objcrt_string_new_format("%@", object);
    OBJCRT_UTF8(text, description);
    (void)fprintf(stderr, "%s\n", text.bytes);
}

DEFINE_TYPE_ID(CFStringGetTypeID, NSString)
DEFINE_TYPE_ID(CFNullGetTypeID, NSNull)
DEFINE_TYPE_ID(CFAllocatorGetTypeID, __NSCFAllocator)

CFTypeID CFGetTypeID(CFTypeRef object)
{
    static const Class bridged[] = {
        OBJCRT_CLASS(__NSCFBoolean),
        OBJCRT_CLASS(NSNumber),
        OBJCRT_CLASS(NSString),
        OBJCRT_CLASS(NSArray),
        OBJCRT_CLASS(NSDictionary),
        OBJCRT_CLASS(NSSet),
        OBJCRT_CLASS(NSData),
        OBJCRT_CLASS(NSDate),
        OBJCRT_CLASS(NSNull),
        OBJCRT_CLASS(NSUUID),
        OBJCRT_CLASS(__NSCFAllocator),
        OBJCRT_CLASS(__NSCFBinaryHeap),
        OBJCRT_CLASS(NSRunLoop),
        OBJCRT_CLASS(NSTimer),
        OBJCRT_CLASS(__NSCFRunLoopObserver),
        OBJCRT_CLASS(__NSCFRunLoopSource),
    };
    for (size_t i = 0; i < sizeof bridged / sizeof(Class); i++) {
        if (is_instance_of(OBJECT(object), bridged[i]))
            return (CFTypeID)bridged[i];
    }
    return (CFTypeID)OBJCRT_CLASS(NSObject);
}

/* Allocators. */

static struct {
    Class isa;
} allocators[] = {{OBJCRT_CLASS(__NSCFAllocator)}, {OBJCRT_CLASS(__NSCFAllocator)}};

const CFAllocatorRef kCFAllocatorSystemDefault = (CFAllocatorRef)&allocators[0];
const CFAllocatorRef kCFAllocatorMalloc = (CFAllocatorRef)&allocators[0];
const CFAllocatorRef kCFAllocatorMallocZone = (CFAllocatorRef)&allocators[0];
const CFAllocatorRef kCFAllocatorNull = (CFAllocatorRef)&allocators[1];

OBJCRT_DEFINE_CLASS(__NSCFAllocator, NSObject, sizeof(Class), (.methods = OBJCRT_METHODS(IMMORTAL_METHODS)), ());
OBJCRT_NONLAZY_CLASS(__NSCFAllocator);

CFAllocatorRef CFAllocatorGetDefault(void)
{
    return kCFAllocatorSystemDefault;
}

CFAllocatorRef CFGetAllocator(CFTypeRef object)
{
    return kCFAllocatorSystemDefault;
}

void *CFAllocatorReallocate(CFAllocatorRef allocator, void *memory, CFIndex size,
                            CFOptionFlags hint)
{
    if (size > 0 && allocator != kCFAllocatorNull)
        return realloc(memory, (size_t)size);
    CFAllocatorDeallocate(allocator, memory);
    return NULL;
}

void *CFAllocatorAllocate(CFAllocatorRef allocator, CFIndex size, CFOptionFlags hint)
{
    return CFAllocatorReallocate(allocator, NULL, size, hint);
}

void CFAllocatorDeallocate(CFAllocatorRef allocator, void *memory)
{
    if (allocator != kCFAllocatorNull)
        free(memory);
}

/* Callbacks. */

const void *retain_callback(CFAllocatorRef allocator, const void *value)
{
    return CFRetain(value);
}

const void *copy_callback(CFAllocatorRef allocator, const void *value)
{
    return copy_for_table(OBJECT(value));
}

void release_callback(CFAllocatorRef allocator, const void *value)
{
    CFRelease(value);
}

struct column column_with_cf_callbacks(CFDictionaryKeyCallBacks given, bool is_hashed)
{
    bool copies = given.retain == copy_callback;
    bool retains = (copies || given.retain == retain_callback) && given.release == release_callback;
    struct callbacks calls = {OBJCRT_CAST(IMP, given.hash),
                              OBJCRT_CAST(IMP, given.equal),
                              OBJCRT_CAST(IMP, given.retain),
                              OBJCRT_CAST(IMP, given.release),
                              OBJCRT_CAST(IMP, given.copyDescription),
                              .style = CORE_FOUNDATION_CALLBACKS};
    struct column column =
        column_with_callbacks(calls, retains ? HELD_STRONGLY : HELD_OPAQUELY,
                              given.equal == CFEqual && (!is_hashed || given.hash == CFHash));
    column.copies = copies && retains;
    return column;
}

id describe_opaque_collection(id self)
{
    return objc_autorelease(objcrt_string_new_format(
        "<%s: %p>{count = %lu}", object_getClassName(self), self, SEND(NSUInteger, self, "count")));
}
