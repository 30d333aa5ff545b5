// Environment options: what they log, and the runtime with its optimisations turned off.
// MEMORY: mrc
// ENV: OBJC_HELP=YES OBJC_DISABLE_NONPOINTER_ISA=YES OBJC_DISABLE_TAGGED_POINTERS=YES
// ENV: OBJC_PRINT_LOAD_METHODS=YES OBJC_PRINT_INITIALIZE_METHODS=YES OBJC_PRINT_CUSTOM_RR=YES
// ENV: OBJC_DEBUG_WEAK_ERRORS=fatal OBJC_DEBUG_POOL_ALLOCATION=YES OBJC_DEBUG_SYNC_ERRORS=1
// OUTPUT: OBJC_DISABLE_TAGGED_POINTERS: \w
// OUTPUT: ^objc\[\d+\]: LOAD: \+\[Custom load\]
// OUTPUT: ^objc\[\d+\]: INITIALIZE: .*\+\[Custom initialize\]
// OUTPUT: ^objc\[\d+\]: objc_sync_exit\(0x\w+\) returned error -1$
// OUTPUT: ^objc\[\d+\]: CUSTOM RR: Counted$
#include "_support.h"
#include <objc/objc-sync.h>

@interface Custom : Counted
@end
@implementation Custom
+ (void)load
{
}
- (id)retain
{
    return [super retain];
}
- (void)_setWeaklyReferenced
{
    note("weak");
}
- (void)_noteAssociatedObjects
{
    note("associated");
}
@end

static void test_raw_isa(void)
{
    id object = [Custom new], slot;
    CHECK_EQ(*(Class *)object, [Custom class]);
    objc_initWeak(&slot, object);
    objc_setAssociatedObject(object, "first", [[Counted new] autorelease], OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(object, "second", object, OBJC_ASSOCIATION_ASSIGN);
    CHECK_LOG("weak associated");
    for (int i = 0; i < 1000; i++)
        [[object retain] autorelease];
    CHECK_EQ([object retainCount], 1001);
    objc_sync_exit(object);
    objc_destroyWeak(&slot);
    [object release];
}

int main(void)
{
    @autoreleasepool {
        test_raw_isa();
    }
    CHECK_EQ(live_count, 0);
    class_addMethod([Counted class], @selector(retain), (IMP)_objc_rootRetain, "@@:");

    CHECK(!_objc_taggedPointersEnabled());
    CHECK_FATAL("tagged pointers are disabled",
                _objc_registerTaggedPointerClass(1, [Custom class]));
    static id slot;
    CHECK_FATAL("__weak variable at", id object = [Counted new]; objc_storeWeak(&slot, object);
                slot = [Counted class];[object release]);
}
