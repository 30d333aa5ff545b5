/* XCTExpectedFailure.h: failures that are known. pytest reports such a test as xfailed. */
#import <XCTest/XCTIssue.h>

NS_ASSUME_NONNULL_BEGIN

@interface XCTExpectedFailureOptions : NSObject
+ (XCTExpectedFailureOptions *)nonStrictOptions;
@property (copy) BOOL (^issueMatcher)(XCTIssue *issue);
@property (getter=isEnabled) BOOL enabled;
/* Whether the test fails if the failure does not come. */
@property (getter=isStrict) BOOL strict;
@end

@interface XCTExpectedFailure : NSObject
@property (readonly, copy, nullable) NSString *failureReason;
@property (readonly) XCTIssue *issue;
@end

/* Without a block, it holds for the rest of the test. */
XCT_EXPORT void XCTExpectFailureWithOptionsInBlock(NSString *_Nullable reason,
                                                   XCTExpectedFailureOptions *_Nullable options,
                                                   NS_NOESCAPE void (^_Nullable block)(void));
#define XCTExpectFailure(reason) XCTExpectFailureWithOptionsInBlock(reason, nil, nil)
#define XCTExpectFailureInBlock(reason, ...)                                                       \
    XCTExpectFailureWithOptionsInBlock(reason, nil, __VA_ARGS__)
#define XCTExpectFailureWithOptions(...) XCTExpectFailureWithOptionsInBlock(__VA_ARGS__, nil)

NS_ASSUME_NONNULL_END
