/* root.h: NSObject and ARC's entry points, for any runtime. With -DOWN_ROOT the runtime ships no
 * root class, so one is defined here that opts in to libobjc2's fast paths. */
#ifndef BENCH_ROOT_H
#define BENCH_ROOT_H

#include <objc/runtime.h>

#if !__has_feature(objc_arc)
id objc_retain(id), objc_autorelease(id), objc_loadWeakRetained(id *);
id objc_initWeak(id *, id), objc_storeWeak(id *, id);
void objc_release(id), objc_destroyWeak(id *), objc_autoreleasePoolPop(void *);
void *objc_autoreleasePoolPush(void), *_Block_copy(const void *), _Block_release(const void *);
#endif

#ifndef OWN_ROOT
#include <objc/NSObject.h>
#else
__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
+ (id)alloc;
+ (id)new;
+ (Class)class;
- (id)init;
- (id)copy;
- (BOOL)respondsToSelector:(SEL)selector;
- (BOOL)isKindOfClass:(Class)wanted;
- (BOOL)conformsToProtocol:(Protocol *)protocol;
@end
#endif

#if defined(OWN_ROOT) && !defined(ROOT_IS_ELSEWHERE)
/* Under other names, so that ARC adds no retain or release around them. */
id raw_create(Class, size_t) __asm__("class_createInstance") __attribute__((ns_returns_retained));
void raw_dispose(__unsafe_unretained id) __asm__("object_dispose");
#if __has_feature(objc_arc)
id raw_block_copy(id) __asm__("_Block_copy") __attribute__((ns_returns_retained));
BOOL objc_create_block_classes_as_subclasses_of(Class);
#endif

@implementation NSObject
+ (id)alloc
{
    return raw_create(self, 0);
}
+ (id)new
{
    return [[self alloc] init];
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
    raw_dispose(self);
}
- (void)_ARCCompliantRetainRelease
{
}
- (BOOL)respondsToSelector:(SEL)selector
{
    return class_respondsToSelector(object_getClass(self), selector);
}
- (BOOL)isKindOfClass:(Class)wanted
{
    for (Class cls = object_getClass(self); cls; cls = class_getSuperclass(cls))
        if (cls == wanted)
            return YES;
    return NO;
}
- (BOOL)conformsToProtocol:(Protocol *)protocol
{
    return class_conformsToProtocol(object_getClass(self), protocol);
}
#if __has_feature(objc_arc)
+ (void)load
{
    objc_create_block_classes_as_subclasses_of(self);
}
/* Only blocks are copied. */
- (id)copy
{
    return raw_block_copy(self);
}
#else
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
#endif
@end
#endif

#endif
