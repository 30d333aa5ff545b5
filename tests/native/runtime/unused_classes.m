// What may be done with a class that nothing has realized yet.
// MEMORY: mrc
#include "_support.h"
#include <malloc/malloc.h>
#include <objcrt/check.h>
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

@interface Mocked : NSObject
@end
@implementation Mocked
@end

@interface BelowMocked : Mocked
@end
@implementation BelowMocked
@end

/* A class mock lends its class the metaclass of a subclass, and disposes of that afterwards. */
static void first_use_under_a_class_mock(void)
{
    Class mocked = [Mocked class], own_metaclass = object_getClass(mocked);
    Class lender = objc_allocateClassPair(mocked, "Lender", 0);
    objc_registerClassPair(lender);
    object_setClass(mocked, object_getClass(lender));
    CHECK_EQ(class_getSuperclass(object_getClass([BelowMocked class])), own_metaclass);
    CHECK_EQ(objcrt_check(NULL, NULL), 0);

    object_setClass(mocked, own_metaclass);
    objc_disposeClassPair(lender);
    CHECK(![BelowMocked isEqual:nil]);
}

int main(void)
{
    first_use_under_a_class_mock();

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
