// A controller is the assign delegate of its request, and does not clear that when it dies with the
// request still under way.
// finds: dead-object
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface FeedController : NSObject
@property (nonatomic, readonly, copy) NSArray<NSString *> *posts;
- (void)loadPage:(NSUInteger)page;
- (void)cancel;
@end
NS_ASSUME_NONNULL_END

@protocol FeedRequestDelegate
- (void)requestDidLoadPosts:(NSArray<NSString *> *)posts;
@end

@interface FeedRequest : NSObject
@property (nonatomic, assign) id<FeedRequestDelegate> delegate;
@end

@implementation FeedRequest
- (void)startWithPage:(NSUInteger)page
{
    dispatch_time_t arrival = dispatch_time(DISPATCH_TIME_NOW, 200 * NSEC_PER_MSEC);
    dispatch_after(arrival, dispatch_get_main_queue(), ^{
        [self.delegate requestDidLoadPosts:@[ [NSString stringWithFormat:@"Post %lu", page] ]];
    });
}
@end

@interface FeedController () <FeedRequestDelegate>
@end

@implementation FeedController {
    FeedRequest *_request;
}

- (instancetype)init
{
    if ((self = [super init]))
        _posts = @[];
    return self;
}

#if !PLANTED
- (void)dealloc
{
    _request.delegate = nil;
}
#endif

- (void)loadPage:(NSUInteger)page
{
    [self cancel];
    _request = [FeedRequest new];
    _request.delegate = self;
    [_request startWithPage:page];
}

- (void)cancel
{
    _request.delegate = nil;
    _request = nil;
}

- (void)requestDidLoadPosts:(NSArray<NSString *> *)posts
{
    _posts = [_posts arrayByAddingObjectsFromArray:posts];
    _request = nil;
}
@end
