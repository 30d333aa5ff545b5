// A string from a Create function is bridged without passing its ownership to ARC.
// finds: leak
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, TagStyle) { TagStyleNone, TagStyleCounted, TagStyleUnique };

@interface RequestTagger : NSObject
@property (nonatomic) TagStyle style;
- (NSDictionary<NSString *, NSString *> *)tagHeaders:
    (NSDictionary<NSString *, NSString *> *)headers;
@end
NS_ASSUME_NONNULL_END

@implementation RequestTagger {
    NSUInteger _count;
}

- (NSString *)nextTag
{
    if (_style == TagStyleCounted)
        return @(++_count).stringValue;
    if (_style != TagStyleUnique)
        return nil;
    CFUUIDRef uuid = CFUUIDCreate(kCFAllocatorDefault);
#if PLANTED
    NSString *tag = (__bridge NSString *)CFUUIDCreateString(kCFAllocatorDefault, uuid);
#else
    NSString *tag = CFBridgingRelease(CFUUIDCreateString(kCFAllocatorDefault, uuid));
#endif
    CFRelease(uuid);
    return tag;
}

- (NSDictionary<NSString *, NSString *> *)tagHeaders:(NSDictionary<NSString *, NSString *> *)headers
{
    if (headers[@"X-Request-ID"] != nil)
        return headers;
    NSMutableDictionary<NSString *, NSString *> *tagged = [headers mutableCopy];
    tagged[@"X-Request-ID"] = [self nextTag];
    return tagged;
}
@end
