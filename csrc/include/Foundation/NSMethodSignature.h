/* NSMethodSignature.h: the types of a method's or block's result and arguments. */
#import <Foundation/NSObject.h>

@interface NSMethodSignature : NSObject

/* Raises NSInvalidArgumentException if the encoding is malformed. */
+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types;

/* A method's count includes self and _cmd; a block's includes the block. */
@property (readonly) NSUInteger numberOfArguments;
- (const char *)getArgumentTypeAtIndex:(NSUInteger)index NS_RETURNS_INNER_POINTER;

@property (readonly) const char *methodReturnType NS_RETURNS_INNER_POINTER;
@property (readonly) NSUInteger methodReturnLength;
@property (readonly) NSUInteger frameLength;
- (BOOL)isOneway;

@end
