/* NSZone.h: allocating objects by hand, as root classes do. There is one zone, and it is null. */
#import <Foundation/NSObjCRuntime.h>
#import <objc/runtime.h>

NS_INLINE NSZone *NSDefaultMallocZone(void)
{
    return NULL;
}

#if !__has_feature(objc_arc)
NS_INLINE id NSAllocateObject(Class cls, NSUInteger extraBytes,
                              NSZone *zone __attribute__((unused)))
{
    return class_createInstance(cls, extraBytes);
}

NS_INLINE void NSDeallocateObject(id object)
{
    object_dispose(object);
}
#endif
