/* NSObject.h: copying, and what else Foundation adds to the runtime's root class. */
#import <CoreFoundation/CFBase.h>
#import <Foundation/NSObjCRuntime.h>
#import <objc/NSObject.h>

@class NSInvocation, NSMethodSignature;

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone *)zone;
@end

@interface NSObject (NSClassName)
@property (readonly, copy) NSString *className;
@end

#if __has_feature(objc_arc)
NS_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object)
{
    return (__bridge_retained CFTypeRef)object;
}

NS_INLINE id CFBridgingRelease(CFTypeRef CF_CONSUMED object)
{
    return (__bridge_transfer id)object;
}
#else
NS_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object)
{
    return (CFTypeRef)[object retain];
}

NS_INLINE id CFBridgingRelease(CFTypeRef CF_CONSUMED object)
{
    return [(id)object autorelease];
}
#endif
