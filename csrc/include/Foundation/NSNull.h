/* NSNull.h: the object that stands for nil in a collection. */
#import <Foundation/NSCoder.h>

@interface NSNull : NSObject <NSCopying, NSSecureCoding>
+ (NSNull *)null;
@end
