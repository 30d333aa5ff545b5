/* NSPointerArray.h: a mutable array that can hold null, and can hold objects weakly. A dead
 * member's place stays, as null, until -compact. */
#import <Foundation/NSEnumerator.h>
#import <Foundation/NSPointerFunctions.h>

@interface NSPointerArray : NSObject <NSCopying, NSFastEnumeration>
+ (NSPointerArray *)strongObjectsPointerArray;
+ (NSPointerArray *)weakObjectsPointerArray;
+ (NSPointerArray *)pointerArrayWithOptions:(NSPointerFunctionsOptions)options;
+ (NSPointerArray *)pointerArrayWithPointerFunctions:(NSPointerFunctions *)functions;
- (instancetype)initWithPointerFunctions:(NSPointerFunctions *)functions;
- (instancetype)initWithOptions:(NSPointerFunctionsOptions)options;

@property (readonly, copy) NSPointerFunctions *pointerFunctions;
@property NSUInteger count;
@property (readonly, copy) NSArray *allObjects;
- (void *)pointerAtIndex:(NSUInteger)index;

- (void)addPointer:(void *)pointer;
- (void)insertPointer:(void *)pointer atIndex:(NSUInteger)index;
- (void)replacePointerAtIndex:(NSUInteger)index withPointer:(void *)pointer;
- (void)removePointerAtIndex:(NSUInteger)index;
- (void)compact;
@end
