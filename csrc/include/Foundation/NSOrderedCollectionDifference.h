/* NSOrderedCollectionDifference.h: the changes that turn one array or ordered set into another.
 * The constants are valid C. */
#ifndef FOUNDATION_NSORDEREDCOLLECTIONDIFFERENCE_H
#define FOUNDATION_NSORDEREDCOLLECTIONDIFFERENCE_H

#include <Foundation/NSObjCRuntime.h>

typedef NS_ENUM(NSInteger, NSCollectionChangeType) {
    NSCollectionChangeInsert,
    NSCollectionChangeRemove,
};

typedef NS_OPTIONS(NSUInteger, NSOrderedCollectionDifferenceCalculationOptions) {
    NSOrderedCollectionDifferenceCalculationOmitInsertedObjects = 1 << 0,
    NSOrderedCollectionDifferenceCalculationOmitRemovedObjects = 1 << 1,
    NSOrderedCollectionDifferenceCalculationInferMoves = 1 << 2,
};

#ifdef __OBJC__
#import <Foundation/NSOrderedSet.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSOrderedCollectionChange<ObjectType> : NSObject
+ (NSOrderedCollectionChange<ObjectType> *)changeWithObject:(nullable ObjectType)object
                                                       type:(NSCollectionChangeType)type
                                                      index:(NSUInteger)index;
+ (NSOrderedCollectionChange<ObjectType> *)changeWithObject:(nullable ObjectType)object
                                                       type:(NSCollectionChangeType)type
                                                      index:(NSUInteger)index
                                            associatedIndex:(NSUInteger)associatedIndex;
- (instancetype)initWithObject:(nullable ObjectType)object
                          type:(NSCollectionChangeType)type
                         index:(NSUInteger)index;
- (instancetype)initWithObject:(nullable ObjectType)object
                          type:(NSCollectionChangeType)type
                         index:(NSUInteger)index
               associatedIndex:(NSUInteger)associatedIndex;

@property (readonly, strong, nullable) ObjectType object;
@property (readonly) NSCollectionChangeType changeType;

/* A removal's index is in the old collection, and an insertion's in the new. */
@property (readonly) NSUInteger index;

/* The other end of a move, or NSNotFound. */
@property (readonly) NSUInteger associatedIndex;
@end

/* It enumerates its changes in an order in which they can be made. */
@interface NSOrderedCollectionDifference<ObjectType> : NSObject <NSFastEnumeration>
- (instancetype)initWithChanges:(NSArray<NSOrderedCollectionChange<ObjectType> *> *)changes;
- (instancetype)initWithInsertIndexes:(NSIndexSet *)inserts
                      insertedObjects:(nullable NSArray<ObjectType> *)inserted
                        removeIndexes:(NSIndexSet *)removes
                       removedObjects:(nullable NSArray<ObjectType> *)removed;
- (instancetype)initWithInsertIndexes:(NSIndexSet *)inserts
                      insertedObjects:(nullable NSArray<ObjectType> *)inserted
                        removeIndexes:(NSIndexSet *)removes
                       removedObjects:(nullable NSArray<ObjectType> *)removed
                    additionalChanges:(NSArray<NSOrderedCollectionChange<ObjectType> *> *)changes;

@property (readonly, strong) NSArray<NSOrderedCollectionChange<ObjectType> *> *insertions;
@property (readonly, strong) NSArray<NSOrderedCollectionChange<ObjectType> *> *removals;
@property (readonly) BOOL hasChanges;
- (NSOrderedCollectionDifference<id> *)differenceByTransformingChangesWithBlock:
    (NSOrderedCollectionChange<id> *(NS_NOESCAPE ^)(NSOrderedCollectionChange<ObjectType> *change))
        block;
- (instancetype)inverseDifference;
@end

@interface NSArray <ObjectType>(NSDiffing)
- (NSOrderedCollectionDifference<ObjectType> *)differenceFromArray:(NSArray<ObjectType> *)other;
- (NSOrderedCollectionDifference<ObjectType> *)
    differenceFromArray:(NSArray<ObjectType> *)other
            withOptions:(NSOrderedCollectionDifferenceCalculationOptions)options;
- (NSOrderedCollectionDifference<ObjectType> *)
     differenceFromArray:(NSArray<ObjectType> *)other
             withOptions:(NSOrderedCollectionDifferenceCalculationOptions)options
    usingEquivalenceTest:(BOOL(NS_NOESCAPE ^)(ObjectType a, ObjectType b))test;
- (nullable NSArray<ObjectType> *)arrayByApplyingDifference:
    (NSOrderedCollectionDifference<ObjectType> *)difference;
@end

@interface NSMutableArray <ObjectType>(NSDiffing)
- (void)applyDifference:(NSOrderedCollectionDifference<ObjectType> *)difference;
@end

@interface NSOrderedSet <ObjectType>(NSDiffing)
- (NSOrderedCollectionDifference<ObjectType> *)differenceFromOrderedSet:
    (NSOrderedSet<ObjectType> *)other;
- (NSOrderedCollectionDifference<ObjectType> *)
    differenceFromOrderedSet:(NSOrderedSet<ObjectType> *)other
                 withOptions:(NSOrderedCollectionDifferenceCalculationOptions)options;
- (NSOrderedCollectionDifference<ObjectType> *)
    differenceFromOrderedSet:(NSOrderedSet<ObjectType> *)other
                 withOptions:(NSOrderedCollectionDifferenceCalculationOptions)options
        usingEquivalenceTest:(BOOL(NS_NOESCAPE ^)(ObjectType a, ObjectType b))test;
- (nullable NSOrderedSet<ObjectType> *)orderedSetByApplyingDifference:
    (NSOrderedCollectionDifference<ObjectType> *)difference;
@end

@interface NSMutableOrderedSet <ObjectType>(NSDiffing)
- (void)applyDifference:(NSOrderedCollectionDifference<ObjectType> *)difference;
@end

NS_ASSUME_NONNULL_END
#endif

#endif
