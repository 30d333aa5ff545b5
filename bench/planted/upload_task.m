// The task tests its completion block, tells its delegate, and then calls the block. A delegate
// that cancels the task in between has cleared it.
// finds: crash
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@class UploadTask;

@protocol UploadTaskDelegate <NSObject>
@optional
- (void)uploadTaskWillFinish:(UploadTask *)task;
@end

@interface UploadTask : NSObject
@property (nonatomic, weak, nullable) id<UploadTaskDelegate> delegate;
- (void)startWithData:(NSData *)data completion:(void (^)(BOOL sent))completion;
- (void)didSendBytes:(NSUInteger)count;
- (void)cancel;
@end
NS_ASSUME_NONNULL_END

@implementation UploadTask {
    void (^_completion)(BOOL);
    NSUInteger _remaining;
}

- (void)startWithData:(NSData *)data completion:(void (^)(BOOL))completion
{
    _remaining = data.length;
    _completion = [completion copy];
}

- (void)didSendBytes:(NSUInteger)count
{
    _remaining -= MIN(count, _remaining);
    if (_remaining > 0 || _completion == nil)
        return;
    id<UploadTaskDelegate> delegate = self.delegate;
    if ([delegate respondsToSelector:@selector(uploadTaskWillFinish:)])
        [delegate uploadTaskWillFinish:self];
    void (^completion)(BOOL) = _completion;
    _completion = nil;
#if !PLANTED
    if (completion == nil)
        return;
#endif
    completion(YES);
}

- (void)cancel
{
    void (^completion)(BOOL) = _completion;
    _completion = nil;
    if (completion)
        completion(NO);
}
@end
