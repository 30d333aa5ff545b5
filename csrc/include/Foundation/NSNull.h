/* NSNull.h: the object that stands for nil in a collection. */
#import <Foundation/NSObject.h>

@interface NSNull : NSObject <NSCopying>
+ (NSNull *)null;
@end
