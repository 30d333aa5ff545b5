// Operations, their queues, and NSProgress.
// FLAGS: -O1 -fobjc-arc-exceptions
#import "_faults.h"

static dispatch_semaphore_t done;

#define LOGS(text)                                                                                 \
    [NSBlockOperation blockOperationWithBlock:^{                                                   \
        [log appendString:text];                                                                   \
    }]

@interface Watcher : NSObject
@property NSMutableString *log;
@end

@implementation Watcher
+ (instancetype)of:(id)object keys:(NSArray *)keys
{
    Watcher *watcher = [self new];
    watcher.log = [NSMutableString string];
    for (NSString *key in keys)
        [object addObserver:watcher
                 forKeyPath:key
                    options:NSKeyValueObservingOptionNew
                    context:NULL];
    return watcher;
}
- (void)observeValueForKeyPath:(NSString *)key
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
    [self.log appendFormat:@"%@=%@ ", key, change[NSKeyValueChangeNewKey]];
}
- (NSString *)twice:(NSString *)text
{
    return [text stringByAppendingString:text];
}
@end

/* The three usual ways to write an asynchronous operation: by hand, */
@interface ByHand : NSOperation {
  @protected
    _Atomic BOOL _isOver;
}
- (void)finish;
@end

@implementation ByHand
- (void)start
{
    dispatch_semaphore_signal(done);
}
- (BOOL)isFinished
{
    return _isOver;
}
- (void)finish
{
    [self willChangeValueForKey:@"isFinished"];
    _isOver = YES;
    [self didChangeValueForKey:@"isFinished"];
}
@end

/* with a synthesized setter, */
@interface BySetter : ByHand
@property (readwrite, getter=isFinished) BOOL finished;
@end

@implementation BySetter
@synthesize finished = _finished;
+ (NSSet *)keyPathsForValuesAffectingIsFinished
{
    return [NSSet setWithObject:@"finished"];
}
- (void)finish
{
    self.finished = YES;
}
@end

/* and with a state that the keys depend on. */
@interface ByState : ByHand
@property int state;
@end

@implementation ByState
+ (NSSet *)keyPathsForValuesAffectingValueForKey:(NSString *)key
{
    return [key hasPrefix:@"is"] ? [NSSet setWithObject:@"state"] : [NSSet set];
}
- (BOOL)isReady
{
    return self.state > 0 && super.ready;
}
- (BOOL)isFinished
{
    return self.state == 2;
}
- (void)finish
{
    self.state = 2;
}
@end

static void an_operation_announces_its_states(void)
{
    NSMutableString *log = [NSMutableString string];
    NSOperation *first = LOGS(@"1"), *second = LOGS(@"2");
    Watcher *watcher = [Watcher of:second keys:@[ @"isReady", @"executing", @"isFinished" ]];
    [second addDependency:first];
    [second addDependency:first];
    CHECK([second.dependencies isEqual:@[ first ]]);
    CHECK_THROWS([second start]);
    [watcher.log setString:@""];
    __weak NSOperation *weak_second = second;
    second.completionBlock = ^{
        CHECK(weak_second.finished && weak_second.completionBlock == nil && !NSThread.isMainThread);
        dispatch_semaphore_signal(done);
    };
    [first start];
    [second start];
    [second start];
    AWAIT(done);
    CHECK_STR(watcher.log.UTF8String, "isReady=1 executing=1 executing=0 isFinished=1 ");
    CHECK_THROWS([(NSBlockOperation *)second addExecutionBlock:^{
    }]);
    CHECK_THROWS([[NSOperationQueue new] addOperation:second]);

    NSOperation *cancelled = LOGS(@"x");
    [cancelled addDependency:[NSOperation new]];
    [cancelled cancel];
    [cancelled start];
    CHECK(cancelled.finished && cancelled.cancelled);
    CHECK_STR(log.UTF8String, "12");
}

static void a_queue_goes_by_readiness_priority_and_arrival(void)
{
    NSMutableString *log = [NSMutableString string];
    NSOperationQueue *queue = [NSOperationQueue new];
    queue.maxConcurrentOperationCount = 1;
    queue.suspended = YES;
    NSOperation *a = LOGS(@"a"), *b = LOGS(@"b"), *c = LOGS(@"c"), *d = LOGS(@"d"), *x = LOGS(@"x");
    [a addDependency:b];
    [queue addOperations:@[ a, b, c, d, x ] waitUntilFinished:NO];
    [queue addBarrierBlock:^{
        [log appendString:@"|"];
    }];
    NSOperation *urgent = LOGS(@"u");
    urgent.queuePriority = 100;
    CHECK_THROWS([queue addOperations:@[ urgent, a ] waitUntilFinished:NO]);
    [queue addOperation:urgent];
    [queue addOperationWithBlock:^{
        CHECK(NSOperationQueue.currentQueue == queue);
    }];
    d.queuePriority = 5;
    [x cancel];
    CHECK(d.queuePriority == NSOperationQueuePriorityHigh && queue.operationCount == 7 &&
          queue.operations[0] == a);
    CHECK_THROWS(queue.underlyingQueue = dispatch_get_main_queue());
    queue.progress.totalUnitCount = 7;
    queue.suspended = NO;
    [queue waitUntilAllOperationsAreFinished];
    CHECK_STR(log.UTF8String, "dbac|u");
    CHECK(queue.progress.finished && queue.operationCount == 0);
}

static void asynchronous_operations_hold_their_place(void)
{
    for (Class cls in @[ ByHand.class, BySetter.class, ByState.class ]) {
        NSMutableString *log = [NSMutableString string];
        NSOperationQueue *queue = [NSOperationQueue new];
        queue.maxConcurrentOperationCount = 1;
        ByHand *slow = [cls new];
        NSOperation *dependent = LOGS(@"d"), *next = LOGS(@"n");
        [dependent addDependency:next];
        [dependent addDependency:slow];
        [[NSOperationQueue new] addOperation:dependent];
        [queue addOperation:slow];
        if (cls == ByState.class) {
            CHECK(dispatch_semaphore_wait(done, SOON) != 0);
            ((ByState *)slow).state = 1;
        }
        AWAIT(done);
        [queue addOperation:next];
        CHECK(dispatch_semaphore_wait(done, SOON) != 0 && log.length == 0);
        [slow finish];
        [dependent waitUntilFinished];
        CHECK_STR(log.UTF8String, "nd");
    }
}

static void the_main_queue_and_underlying_queues(void)
{
    CHECK(NSOperationQueue.currentQueue == NSOperationQueue.mainQueue);
    NSOperationQueue *queue = [NSOperationQueue new];
    dispatch_queue_t underlying = dispatch_queue_create("underlying", NULL);
    queue.underlyingQueue = underlying;
    [queue addOperationWithBlock:^{
        dispatch_assert_queue(underlying);
        [NSOperationQueue.mainQueue addOperationWithBlock:^{
            CHECK(NSThread.isMainThread);
            CFRunLoopStop(CFRunLoopGetMain());
        }];
    }];
    CFRunLoopRun();

    /* The queue goes on after an exception. */
    CHECK_FAULT("uncaught exception", {
        [queue addOperationWithBlock:^{
            @throw [NSException exceptionWithName:@"Oops" reason:@"" userInfo:nil];
        }];
        while (fault_count == before)
            usleep(100);
    });
    [queue waitUntilAllOperationsAreFinished];
}

static void blocks_run_side_by_side(void)
{
    dispatch_group_t arrived = dispatch_group_create();
    NSBlockOperation *operation = [NSBlockOperation new];
    for (int i = 0; i < 4; i++) {
        dispatch_group_enter(arrived);
        [operation addExecutionBlock:^{
            dispatch_group_leave(arrived);
            dispatch_group_wait(arrived, DISPATCH_TIME_FOREVER);
        }];
    }
    [operation start];
    CHECK(operation.finished && operation.executionBlocks.count == 4);
}

static id result_of(id target, SEL selector, id argument)
{
    NSInvocationOperation *operation = [[NSInvocationOperation alloc] initWithTarget:target
                                                                            selector:selector
                                                                              object:argument];
    CHECK(operation.result == nil);
    [[NSOperationQueue new] addOperations:@[ operation ] waitUntilFinished:YES];
    @try {
        return operation.result;
    } @catch (NSException *exception) {
        return exception.name;
    }
}

static void invocations_give_their_results(void)
{
    CHECK([result_of([Watcher new], @selector(twice:), @"ab") isEqual:@"abab"]);
    NSUInteger length;
    [result_of(@"abc", @selector(length), nil) getValue:&length];
    CHECK_EQ(length, 3);
    CHECK(result_of([Watcher new], @selector(setLog:), nil) ==
          NSInvocationOperationVoidResultException);
    CHECK(
        [result_of([Watcher new], @selector(valueForKey:), @"no") isEqual:NSUndefinedKeyException]);
    CHECK([[NSInvocationOperation alloc] initWithTarget:@""
                                               selector:@selector(twice:)
                                                 object:nil] == nil);
}

static void await_death(__weak id *variable)
{
    while (*variable != nil)
        usleep(1000);
}

/* A quadratic step, or a recursive one, would show here. */
static void large_graphs(void)
{
    enum { COUNT = 20000 };
    __block int next = 0;
    __weak id weak_first, weak_last;
    NS_VALID_UNTIL_END_OF_SCOPE NSOperation *previous = nil;
    @autoreleasepool {
        NSOperationQueue *queue = [NSOperationQueue new];
        NSOperation *last = [NSOperation new], *gate = [NSOperation new];
        weak_first = gate;
        weak_last = last;
        for (int i = 0; i < COUNT; i++) {
            NSOperation *link = [NSBlockOperation blockOperationWithBlock:^{
                CHECK_EQ(next++, i);
            }];
            [link addDependency:previous ?: gate];
            [last addDependency:previous = link];
            [queue addOperation:link];
        }
        [queue addOperations:@[ last, gate ] waitUntilFinished:YES];
        CHECK_EQ(next, COUNT);
    }
    await_death(&weak_last);
    previous = nil; /* now each link is held by the next alone */
    await_death(&weak_first);
}

static void progress_adds_up(void)
{
    NSProgress *parent = [NSProgress progressWithTotalUnitCount:8];
    Watcher *watcher = [Watcher of:parent keys:@[ @"fractionCompleted", @"completedUnitCount" ]];
    __block NSProgress *child, *unrelated;
    [parent performAsCurrentWithPendingUnitCount:4
                                      usingBlock:^{
                                          child = [NSProgress progressWithTotalUnitCount:10];
                                          unrelated = [NSProgress progressWithTotalUnitCount:1];
                                      }];
    NSProgress *grandchild = [NSProgress progressWithTotalUnitCount:2
                                                             parent:child
                                                   pendingUnitCount:10];
    [watcher.log setString:@""];
    unrelated.completedUnitCount = 1;
    grandchild.completedUnitCount = 1;
    CHECK_STR(watcher.log.UTF8String, "fractionCompleted=0.25 ");
    grandchild.completedUnitCount = 2;
    CHECK(child.finished && parent.completedUnitCount == 4 && !parent.finished);
    [parent becomeCurrentWithPendingUnitCount:2];
    [parent resignCurrent];
    CHECK_STR(parent.localizedDescription.UTF8String, "75% completed");
    CHECK_STR(parent.localizedAdditionalDescription.UTF8String, "6 of 8");
    CHECK_THROWS([parent resignCurrent]);

    NSProgress *last = [NSProgress progressWithTotalUnitCount:-1 parent:parent pendingUnitCount:2];
    CHECK(last.indeterminate && NSProgress.currentProgress == nil);
    CHECK_THROWS([last addChild:parent withPendingUnitCount:1]);
    last.cancellationHandler = ^{
        dispatch_semaphore_signal(done);
    };
    [parent pause];
    [parent cancel];
    AWAIT(done);
    CHECK(last.cancelled && last.paused && !child.cancelled);
    last.throughput = @5;
    CHECK([last.userInfo isEqual:@{NSProgressThroughputKey : @5}]);
}

int main(void)
{
    done = dispatch_semaphore_create(0);
    @autoreleasepool {
        an_operation_announces_its_states();
        a_queue_goes_by_readiness_priority_and_arrival();
        asynchronous_operations_hold_their_place();
        the_main_queue_and_underlying_queues();
        blocks_run_side_by_side();
        invocations_give_their_results();
        large_graphs();
        progress_adds_up();
    }
}
