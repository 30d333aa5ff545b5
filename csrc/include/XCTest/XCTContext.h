/* XCTContext.h: named steps of a test, and attachments. Both are printed with the test's output. */
#import <XCTest/XCAbstractTest.h>

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, XCTAttachmentLifetime) {
    XCTAttachmentLifetimeKeepAlways,
    XCTAttachmentLifetimeDeleteOnSuccess,
};

@interface XCTAttachment : NSObject
+ (instancetype)attachmentWithString:(NSString *)string;
+ (instancetype)attachmentWithData:(NSData *)data;
+ (instancetype)attachmentWithPlistObject:(id)object;
@property (copy, nullable) NSString *name;
@property (copy, nullable) NSDictionary *userInfo;
@property XCTAttachmentLifetime lifetime;
@end

@protocol XCTActivity <NSObject>
@property (readonly, copy) NSString *name;
- (void)addAttachment:(XCTAttachment *)attachment;
@end

@interface XCTContext : NSObject
+ (void)runActivityNamed:(NSString *)name block:(NS_NOESCAPE void (^)(id<XCTActivity>))block;
@end

NS_ASSUME_NONNULL_END
