/* NSInvocation.h: a message, or a call to a block, as an object. */
#import <Foundation/NSMethodSignature.h>

@interface NSInvocation : NSObject

+ (NSInvocation *)invocationWithMethodSignature:(NSMethodSignature *)signature;
@property (readonly, retain) NSMethodSignature *methodSignature;

/* From then on it retains its target, object arguments and result, and copies blocks and C
 * strings. */
- (void)retainArguments;
@property (readonly) BOOL argumentsRetained;

@property (assign) id target;
@property SEL selector;

/* Bytes are copied with no retain, so under ARC an object's buffer must be __unsafe_unretained. */
- (void)getArgument:(void *)buffer atIndex:(NSInteger)index;
- (void)setArgument:(void *)buffer atIndex:(NSInteger)index;
- (void)getReturnValue:(void *)buffer;
- (void)setReturnValue:(void *)buffer;

/* With a block's signature, the target is the block. With a nil target, nothing happens. */
- (void)invoke;
- (void)invokeWithTarget:(id)target;
- (void)invokeUsingIMP:(IMP)imp;

@end
