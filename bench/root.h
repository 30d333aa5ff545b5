/* root.h: NSObject and ARC's entry points, for any runtime. With -DOWN_ROOT the runtime ships no
 * root class, so one is defined here that opts in to libobjc2's fast paths. */
#ifndef BENCH_ROOT_H
#define BENCH_ROOT_H

#include <objc/runtime.h>

id objc_retain(id), objc_autorelease(id), objc_loadWeakRetained(id *);
id objc_initWeak(id *, id), objc_storeWeak(id *, id);
void objc_release(id), objc_destroyWeak(id *), objc_autoreleasePoolPop(void *);
void *objc_autoreleasePoolPush(void), *_Block_copy(const void *), _Block_release(const void *);

#ifndef OWN_ROOT
#include <objc/NSObject.h>
#else
__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
+ (id)alloc;
+ (Class)class;
- (id)init;
@end
#endif

#if defined(OWN_ROOT) && !defined(ROOT_IS_ELSEWHERE)
@implementation NSObject
+ (id)alloc
{
    return class_createInstance(self, 0);
}
+ (Class)class
{
    return self;
}
+ (void)_TrivialAllocInit
{
}
- (id)init
{
    return self;
}
- (void)dealloc
{
    object_dispose(self);
}
- (id)retain
{
    return objc_retain(self);
}
- (void)release
{
    objc_release(self);
}
- (id)autorelease
{
    return objc_autorelease(self);
}
- (void)_ARCCompliantRetainRelease
{
}
@end
#endif

#endif
