/* NSObject.h: copying, coding, and what else Foundation adds to the runtime's root class. */
#import <CoreFoundation/CFBase.h>
#import <Foundation/NSObjCRuntime.h>
#import <objc/NSObject.h>

@class NSCoder, NSInvocation, NSMethodSignature;

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone *)zone;
@end

@protocol NSCoding
- (void)encodeWithCoder:(NSCoder *)coder;
- (instancetype)initWithCoder:(NSCoder *)coder;
@end

/* A subclass that overrides initWithCoder: must override this too. */
@protocol NSSecureCoding <NSCoding>
@required
@property (class, readonly) BOOL supportsSecureCoding;
@end

@protocol NSDiscardableContent
- (BOOL)beginContentAccess;
- (void)endContentAccess;
- (void)discardContentIfPossible;
- (BOOL)isContentDiscarded;
@end

@interface NSObject (NSCoderMethods)
+ (NSInteger)version;
+ (void)setVersion:(NSInteger)version;
@property (readonly) Class classForCoder;
- (id)replacementObjectForCoder:(NSCoder *)coder;
- (id)awakeAfterUsingCoder:(NSCoder *)coder NS_REPLACES_RECEIVER;
@end

/* The first two send isEqual:, and the others compare:. */
@interface NSObject (NSComparisonMethods)
- (BOOL)isEqualTo:(id)other;
- (BOOL)isNotEqualTo:(id)other;
- (BOOL)isLessThan:(id)other;
- (BOOL)isLessThanOrEqualTo:(id)other;
- (BOOL)isGreaterThan:(id)other;
- (BOOL)isGreaterThanOrEqualTo:(id)other;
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
