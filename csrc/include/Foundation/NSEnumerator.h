/* NSEnumerator.h: for...in, and enumerators. The state record is valid C. */
#ifndef FOUNDATION_NSENUMERATOR_H
#define FOUNDATION_NSENUMERATOR_H

#include <Foundation/NSObjCRuntime.h>

typedef struct {
    unsigned long state;
#ifdef __OBJC__
    id __unsafe_unretained *itemsPtr;
#else
    id *itemsPtr;
#endif
    unsigned long *mutationsPtr;
    unsigned long extra[5];
} NSFastEnumerationState;

#ifdef __OBJC__
#import <Foundation/NSObject.h>

@class NSArray<ObjectType>;

@protocol NSFastEnumeration
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id __unsafe_unretained[])buffer
                                    count:(NSUInteger)count;
@end

/* A subclass implements nextObject. */
@interface NSEnumerator<ObjectType> : NSObject <NSFastEnumeration>
- (ObjectType)nextObject;
@property (readonly, copy) NSArray<ObjectType> *allObjects;
@end
#endif

#endif
