/* NSCompoundPredicate.h: predicates joined by NOT, AND or OR. The constants are valid C. */
#ifndef FOUNDATION_NSCOMPOUNDPREDICATE_H
#define FOUNDATION_NSCOMPOUNDPREDICATE_H

#include <Foundation/NSObjCRuntime.h>

typedef NS_ENUM(NSUInteger, NSCompoundPredicateType) {
    NSNotPredicateType,
    NSAndPredicateType,
    NSOrPredicateType,
};

#ifdef __OBJC__
#import <Foundation/NSPredicate.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSCompoundPredicate : NSPredicate
+ (NSCompoundPredicate *)andPredicateWithSubpredicates:(NSArray<NSPredicate *> *)subpredicates;
+ (NSCompoundPredicate *)orPredicateWithSubpredicates:(NSArray<NSPredicate *> *)subpredicates;
+ (NSCompoundPredicate *)notPredicateWithSubpredicate:(NSPredicate *)predicate;
- (instancetype)initWithType:(NSCompoundPredicateType)type
               subpredicates:(NSArray<NSPredicate *> *)subpredicates;

@property (readonly) NSCompoundPredicateType compoundPredicateType;
@property (readonly, copy) NSArray *subpredicates;
@end

NS_ASSUME_NONNULL_END
#endif

#endif
