// What may be done with a class that nothing has realized yet.
// MEMORY: mrc
#include "_support.h"
#include <malloc/malloc.h>
#include <objcrt/layouts.h>

@interface Wide : NSObject {
    long _numbers[4];
}
@end
@implementation Wide
@end

/* The compiler takes this ivar's offset for a constant. */
@interface Narrow : NSObject {
    long _number;
}
@end
@implementation Narrow
@end

extern struct objc_class narrow __asm__("OBJC_CLASS_$_Narrow");

int main(void)
{
    id object = [Wide new];
    CHECK_EQ(malloc_size(object), 48);
    CHECK_EQ((uintptr_t)narrow.data & OBJCRT_DATA_IS_RW, 0);
    [object release];

    class_setSuperclass((Class)&narrow, [Wide class]);
    CHECK_EQ(ivar_getOffset(class_getInstanceVariable((Class)&narrow, "_number")), 40);
    CHECK_EQ(class_getInstanceSize((Class)&narrow), 48);
    object = [Narrow new];
    CHECK_EQ(malloc_size(object), 48);
    [object release];
}
