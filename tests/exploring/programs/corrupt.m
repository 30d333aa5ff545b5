// Naming the variable of this race crashes, since the object's class has been overwritten.
#import <Foundation/Foundation.h>

@interface Counter : NSObject {
  @public
    int count;
}
@end
@implementation Counter
@end

int main(void)
{
    __unsafe_unretained Counter *counter = (__bridge id)CFBridgingRetain([Counter new]);
    *(uintptr_t *)(__bridge void *)counter = 64;
    int *count = &counter->count;
    dispatch_apply(2, dispatch_get_global_queue(0, 0), ^(size_t index) {
        ++*count;
    });
}
