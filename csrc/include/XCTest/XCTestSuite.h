/* XCTestSuite.h: a list of tests and of other suites. */
#import <XCTest/XCAbstractTest.h>

NS_ASSUME_NONNULL_BEGIN

@interface XCTestSuite : XCTest
/* Each subclass of XCTestCase contributes its own +defaultTestSuite. */
@property (class, readonly) XCTestSuite *defaultTestSuite;
+ (instancetype)testSuiteForBundlePath:(NSString *)bundlePath;
/* The name is "Class" or "Class/testMethod". */
+ (instancetype)testSuiteForTestCaseWithName:(NSString *)name;
+ (instancetype)testSuiteForTestCaseClass:(Class)testCaseClass;
+ (instancetype)testSuiteWithName:(NSString *)name;
- (instancetype)initWithName:(NSString *)name;

- (void)addTest:(XCTest *)test;
@property (readonly, copy) NSArray<__kindof XCTest *> *tests;
@end

NS_ASSUME_NONNULL_END
