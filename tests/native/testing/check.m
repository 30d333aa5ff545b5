// objcrt_check passes a busy runtime, and names each kind of damage that is done to it here.
// MEMORY: mrc
#include "check.h"
#import <objc/NSObject.h>
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <objcrt/abi.h>
#include <objcrt/check.h>
#include <objcrt/instances.h>

@interface Base : NSObject {
  @public
    __weak id peer;
}
@end
@implementation Base
- (int)one
{
    return 1;
}
@end

@interface Derived : Base
@end
@implementation Derived
@end

static void look_for(const char *problem, void *wanted)
{
    const char **text = wanted;
    if (*text && strstr(problem, *text))
        *text = NULL;
}

static bool reports(const char *text)
{
    objcrt_check(look_for, &text);
    return text == NULL;
}

/* Flips some bits of a word, expects the report, and flips them back. */
#define CHECK_DAMAGE(word, bits, text)                                                             \
    do {                                                                                           \
        *(uintptr_t *)(word) ^= (uintptr_t)(bits);                                                 \
        CHECK(reports(text));                                                                      \
        *(uintptr_t *)(word) ^= (uintptr_t)(bits);                                                 \
        CHECK_EQ(objcrt_check(NULL, NULL), 0);                                                     \
    } while (0)

int main(void)
{
    objcrt_track_instances();
    @autoreleasepool {
        Derived *object = [[Derived new] autorelease], *plain = [[Derived new] autorelease];
        id variables[6];
        for (int i = 0; i < 6; i++)
            objc_initWeak(&variables[i], object);
        for (int i = 0; i < 600; i++)
            [[object retain] autorelease];
        objc_setAssociatedObject(object, "key", plain, OBJC_ASSOCIATION_RETAIN);
        CHECK_EQ([object one], 1);
        CHECK_EQ(objcrt_check(NULL, NULL), 0);

        CHECK_DAMAGE(object, 1UL << 1, "has_assoc is clear");
        CHECK_DAMAGE(object, 1UL << 53, "weakly_referenced is clear");
        CHECK_DAMAGE(object, 1UL << 55, "has_sidetable_rc is clear");
        CHECK_DAMAGE(plain, 1UL << 55, "the side table is empty");
        CHECK_DAMAGE(plain, 1UL << 52, "magic");
        CHECK_DAMAGE(plain, 1UL << 57, "pools will release it 1 times");
        CHECK_DAMAGE(plain, 1UL << 40, "not a live object");
        CHECK_DAMAGE(&variables[5], object, "the variable at");
        CHECK_DAMAGE((void *)&plain->peer, object, "is in no weak entry");

        Class derived = [Derived class];
        uintptr_t skip_base = (uintptr_t)[Base class] ^ (uintptr_t)[NSObject class];
        CHECK_DAMAGE(&((struct objc_class *)derived)->superclass, skip_base, "listed under");
        Method method = class_getInstanceMethod([Base class], @selector(one));
        CHECK_DAMAGE(&method->imp, 16, "cache of Derived");

        for (int i = 0; i < 6; i++)
            objc_destroyWeak(&variables[i]);
    }
    CHECK_EQ(objcrt_check(NULL, NULL), 0);
}
