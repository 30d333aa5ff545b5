// MEMORY: mrc
// objc_retain and objc_release count a heap block directly, but not once its methods are replaced.
#include "check.h"
#include <Block.h>
#include <objc/objc-internal.h>
#include <objc/runtime.h>

static int calls;

static id counted_retain(id self, SEL cmd)
{
    calls++;
    return _Block_copy(self);
}
static void counted_release(id self, SEL cmd)
{
    calls++;
    _Block_release(self);
}

int main(int argc, char **argv)
{
    id block = _Block_copy(^{
        return argc;
    });
    objc_release(objc_retain(block));
    Class cls = object_getClass(block);
    method_setImplementation(class_getInstanceMethod(cls, @selector(retain)), (IMP)counted_retain);
    class_replaceMethod(cls, @selector(release), (IMP)counted_release, "Vv@:");
    objc_release(objc_retain(block));
    CHECK_EQ(calls, 2);
    _Block_release(block);
}
