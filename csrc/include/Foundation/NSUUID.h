/* NSUUID.h: universally unique identifiers. A new one is random, as RFC 4122's version 4. */
#import <Foundation/NSCoder.h>

typedef unsigned char uuid_t[16];

NS_ASSUME_NONNULL_BEGIN

@interface NSUUID : NSObject <NSCopying, NSSecureCoding>
+ (instancetype)UUID;
- (instancetype)init;
- (nullable instancetype)initWithUUIDString:(NSString *)string;
- (instancetype)initWithUUIDBytes:(const uuid_t _Nullable)bytes;

@property (readonly, copy) NSString *UUIDString;
- (void)getUUIDBytes:(uuid_t _Nonnull)bytes;
- (NSComparisonResult)compare:(NSUUID *)other;
@end

NS_ASSUME_NONNULL_END
