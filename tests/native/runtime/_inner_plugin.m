#include "_images.h"

@interface Inner : NSObject
@end
@implementation Inner
+ (void)load
{
    log_load("Inner");
}
@end

__attribute__((visibility("hidden")))
@interface Twice : NSObject
@end
@implementation Twice
@end
