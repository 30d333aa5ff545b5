/* NSZone.h: allocating objects and memory by hand. There is one zone, and it is null. */
#import <Foundation/NSObjCRuntime.h>
#import <objc/runtime.h>
#import <stdlib.h>
#import <unistd.h>

#define NS_ZONE_UNUSED __attribute__((unused)) NSZone *zone

NS_INLINE NSZone *NSDefaultMallocZone(void)
{
    return NULL;
}

NS_INLINE void *NSZoneMalloc(NS_ZONE_UNUSED, NSUInteger size)
{
    return malloc(size);
}

NS_INLINE void *NSZoneCalloc(NS_ZONE_UNUSED, NSUInteger count, NSUInteger size)
{
    return calloc(count, size);
}

NS_INLINE void *NSZoneRealloc(NS_ZONE_UNUSED, void *block, NSUInteger size)
{
    return realloc(block, size);
}

NS_INLINE void NSZoneFree(NS_ZONE_UNUSED, void *block)
{
    free(block);
}

NS_INLINE NSUInteger NSPageSize(void)
{
    return (NSUInteger)sysconf(_SC_PAGESIZE);
}

NS_INLINE NSUInteger NSRoundDownToMultipleOfPageSize(NSUInteger bytes)
{
    return bytes & ~(NSPageSize() - 1);
}

NS_INLINE NSUInteger NSRoundUpToMultipleOfPageSize(NSUInteger bytes)
{
    return NSRoundDownToMultipleOfPageSize(bytes + NSPageSize() - 1);
}

#if !__has_feature(objc_arc)
NS_INLINE id NSAllocateObject(Class cls, NSUInteger extraBytes, NS_ZONE_UNUSED)
{
    return class_createInstance(cls, extraBytes);
}

NS_INLINE void NSDeallocateObject(id object)
{
    object_dispose(object);
}

NS_INLINE id NSCopyObject(id object, NSUInteger extraBytes, NS_ZONE_UNUSED)
{
    return object_copy(object, extraBytes);
}

NS_INLINE id NSMakeCollectable(const void *object)
{
    return (id)(uintptr_t)object;
}

#define NSShouldRetainWithZone(object, zone) ((void)(object), (void)(zone), YES)
#endif

#undef NS_ZONE_UNUSED
