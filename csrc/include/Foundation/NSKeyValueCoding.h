/* NSKeyValueCoding.h: reaching an object's properties by name. */
#import <Foundation/NSArray.h>
#import <Foundation/NSDictionary.h>
#import <Foundation/NSOrderedSet.h>
#import <Foundation/NSSet.h>

@class NSError;

/* Its userInfo has the object under NSTargetObjectUserInfoKey and the key under
 * NSUnknownUserInfoKey. */
FOUNDATION_EXPORT NSExceptionName const NSUndefinedKeyException;

/* The collection operators, without their @. */
typedef NSString *NSKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSAverageKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSCountKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSMaximumKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSMinimumKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSSumKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSUnionOfArraysKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSUnionOfObjectsKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSUnionOfSetsKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSDistinctUnionOfArraysKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSDistinctUnionOfObjectsKeyValueOperator;
FOUNDATION_EXPORT NSKeyValueOperator const NSDistinctUnionOfSetsKeyValueOperator;

@interface NSObject (NSKeyValueCoding)

@property (class, readonly) BOOL accessInstanceVariablesDirectly;

- (id)valueForKey:(NSString *)key;
- (id)valueForKeyPath:(NSString *)keyPath;
- (void)setValue:(id)value forKey:(NSString *)key;
- (void)setValue:(id)value forKeyPath:(NSString *)keyPath;

/* NSNull stands for nil in these dictionaries. */
- (NSDictionary<NSString *, id> *)dictionaryWithValuesForKeys:(NSArray<NSString *> *)keys;
- (void)setValuesForKeysWithDictionary:(NSDictionary<NSString *, id> *)values;

/* Collections that read and change the property itself, and tell its observers. */
- (NSMutableArray *)mutableArrayValueForKey:(NSString *)key;
- (NSMutableArray *)mutableArrayValueForKeyPath:(NSString *)keyPath;
- (NSMutableOrderedSet *)mutableOrderedSetValueForKey:(NSString *)key;
- (NSMutableOrderedSet *)mutableOrderedSetValueForKeyPath:(NSString *)keyPath;
- (NSMutableSet *)mutableSetValueForKey:(NSString *)key;
- (NSMutableSet *)mutableSetValueForKeyPath:(NSString *)keyPath;

/* These send validate<Key>:error: if there is such a method. Setting a value never does. */
- (BOOL)validateValue:(inout id *)value forKey:(NSString *)key error:(out NSError **)error;
- (BOOL)validateValue:(inout id *)value forKeyPath:(NSString *)keyPath error:(out NSError **)error;

/* For subclasses to override. NSObject's raise. */
- (id)valueForUndefinedKey:(NSString *)key;
- (void)setValue:(id)value forUndefinedKey:(NSString *)key;
- (void)setNilValueForKey:(NSString *)key;

@end

/* Arrays and sets apply a key to each member, and dictionaries look it up. A key that starts with
 * @ is applied to the collection itself. */
@interface NSDictionary <KeyType, ObjectType>(NSKeyValueCoding)
- (ObjectType)valueForKey:(NSString *)key;
@end

@interface NSMutableDictionary <KeyType, ObjectType>(NSKeyValueCoding)
/* Nil removes the key. */
- (void)setValue:(ObjectType)value forKey:(NSString *)key;
@end
