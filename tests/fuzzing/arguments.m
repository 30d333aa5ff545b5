// Each class has one fault, which takes an argument of some special kind to reach.
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@protocol Plugin
@end

@interface Container : NSObject <Plugin>
- (void)register:(Class<Plugin>)cls as:(Protocol *)protocol;
@end

@interface Decoder : NSObject
- (void)feed:(NSData *)data;
@end

@interface Keypad : NSObject
- (void)enter:(NSString *)digits;
@end

@interface Router : NSObject
- (void)open:(NSURL *)url;
@end

@interface Jobs : NSObject
- (void)start:(NSUUID *)identifier title:(NSAttributedString *)title;
@end

NS_ASSUME_NONNULL_END

@implementation Container
- (void)register:(Class<Plugin>)cls as:(Protocol *)protocol
{
    if (![(Class)cls conformsToProtocol:@protocol(Plugin)])
        __builtin_trap(); // the caller's fault
    if (protocol == @protocol(Plugin))
        abort();
}
@end

@implementation Decoder
- (void)feed:(NSData *)data
{
    const uint8_t *bytes = data.bytes;
    if (data.length >= 3 && bytes[0] == 0x89 && bytes[1] == 0 && bytes[2] == 0xfe)
        abort();
}
@end

@implementation Keypad
- (void)enter:(NSString *)digits
{
    if (digits.integerValue == 90210)
        abort();
}
@end

@implementation Router
- (void)open:(NSURL *)url
{
    if ([url.scheme isEqual:@"shop"] && [url.host isEqual:@"cart"])
        abort();
}
@end

@implementation Jobs {
    NSUUID *_last;
}
- (void)start:(NSUUID *)identifier title:(NSAttributedString *)title
{
    if ([identifier isEqual:_last])
        abort();
    _last = identifier;
}
@end
