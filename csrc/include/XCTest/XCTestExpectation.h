/* XCTestExpectation.h: something that a test waits for. Any thread may fulfil one. */
#import <XCTest/XCAbstractTest.h>

@class NSPredicate;

NS_ASSUME_NONNULL_BEGIN

@interface XCTestExpectation : NSObject
- (instancetype)initWithDescription:(NSString *)description;
@property (copy) NSString *expectationDescription;
@property (getter=isInverted) BOOL inverted;
@property (nonatomic) NSUInteger expectedFulfillmentCount;
@property (nonatomic) BOOL assertForOverFulfill;
- (void)fulfill;
@end

typedef BOOL (^XCTKVOExpectationHandler)(id observedObject, NSDictionary *change);
typedef XCTKVOExpectationHandler XCKeyValueObservingExpectationHandler;

@interface XCTKVOExpectation : XCTestExpectation
- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object;
- (instancetype)initWithKeyPath:(NSString *)keyPath
                         object:(id)object
                  expectedValue:(nullable id)expectedValue;
- (instancetype)initWithKeyPath:(NSString *)keyPath
                         object:(id)object
                  expectedValue:(nullable id)expectedValue
                        options:(NSKeyValueObservingOptions)options;
@property (readonly, copy) NSString *keyPath;
@property (readonly, strong) id observedObject;
@property (readonly, strong, nullable) id expectedValue;
@property (readonly) NSKeyValueObservingOptions options;
@property (copy, nullable) XCTKVOExpectationHandler handler;
@end

typedef BOOL (^XCNotificationExpectationHandler)(NSNotification *notification);

@interface XCTNSNotificationExpectation : XCTestExpectation
- (instancetype)initWithName:(NSNotificationName)name;
- (instancetype)initWithName:(NSNotificationName)name object:(nullable id)object;
- (instancetype)initWithName:(NSNotificationName)name
                      object:(nullable id)object
          notificationCenter:(NSNotificationCenter *)center;
@property (readonly, copy) NSNotificationName notificationName;
@property (readonly, strong, nullable) id observedObject;
@property (readonly, strong) NSNotificationCenter *notificationCenter;
@property (copy, nullable) XCNotificationExpectationHandler handler;
@end

typedef BOOL (^XCPredicateExpectationHandler)(void);

/* The predicate is evaluated again and again while the test waits. */
@interface XCTNSPredicateExpectation : XCTestExpectation
- (instancetype)initWithPredicate:(NSPredicate *)predicate object:(nullable id)object;
@property (readonly, copy) NSPredicate *predicate;
@property (readonly, strong, nullable) id object;
@property (copy, nullable) XCPredicateExpectationHandler handler;
@end

NS_ASSUME_NONNULL_END
