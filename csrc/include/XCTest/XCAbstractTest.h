/* XCAbstractTest.h: what a test case and a suite have in common. */
#import <Foundation/Foundation.h>

#define XCT_EXPORT FOUNDATION_EXPORT

@class XCTestRun;

NS_ASSUME_NONNULL_BEGIN

@interface XCTest : NSObject
@property (readonly) NSUInteger testCaseCount;
@property (readonly, copy) NSString *name;
@property (readonly, nullable) Class testRunClass;
@property (readonly, nullable) XCTestRun *testRun;

- (void)performTest:(XCTestRun *)run;
- (void)runTest;

/* A test case is sent these in this order, with its test method in the middle. */
- (void)setUpWithCompletionHandler:(void (^)(NSError *_Nullable error))completion;
- (BOOL)setUpWithError:(NSError **)error;
- (void)setUp;
- (void)tearDown;
- (BOOL)tearDownWithError:(NSError **)error;
- (void)tearDownWithCompletionHandler:(void (^)(NSError *_Nullable error))completion;
@end

NS_ASSUME_NONNULL_END
