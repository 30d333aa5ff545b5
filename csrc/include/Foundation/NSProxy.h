/* NSProxy.h: a root class for objects that stand for others. It has no -init. */
#import <Foundation/NSInvocation.h>

NS_ROOT_CLASS
@interface NSProxy <NSObject> {
    __unsafe_unretained Class isa;
}

+ (id)alloc;
+ (id)allocWithZone:(NSZone *)zone NS_AUTOMATED_REFCOUNT_UNAVAILABLE;
+ (Class)class;
+ (BOOL)respondsToSelector:(SEL)selector;
- (void)dealloc;

/* A subclass must override both. They also get isKindOfClass:, isMemberOfClass:,
 * respondsToSelector: and conformsToProtocol:. */
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation *)invocation;

@property (readonly, copy) NSString *description;
@property (readonly, copy) NSString *debugDescription;

- (BOOL)allowsWeakReference UNAVAILABLE_ATTRIBUTE;
- (BOOL)retainWeakReference UNAVAILABLE_ATTRIBUTE;

@end
