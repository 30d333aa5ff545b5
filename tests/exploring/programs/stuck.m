// Each argument picks a way to get stuck. In most, a heartbeat goes on all the while.
#import <Foundation/Foundation.h>

static void start_heartbeat(void)
{
    static dispatch_source_t timer;
    timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, NULL);
    dispatch_source_set_timer(timer, DISPATCH_TIME_NOW, NSEC_PER_SEC, 0);
    dispatch_source_set_event_handler(timer, ^{
                                      });
    dispatch_resume(timer);
}

// One takes the lock on the queue. The other comes to the queue with the lock, unless it is
// careful.
static void cross(dispatch_queue_attr_t kind, BOOL is_careful)
{
    NSLock *lock = [NSLock new];
    dispatch_queue_t disk = dispatch_queue_create("disk", kind);
    dispatch_async(disk, ^{
        [lock lock];
        [lock unlock];
    });
    NSThread *thread = [[NSThread alloc] initWithBlock:^{
        [lock lock];
        if (is_careful)
            [lock unlock];
        dispatch_sync(disk, ^{
                      });
        if (!is_careful)
            [lock unlock];
    }];
    thread.name = @"saver";
    [thread start];
}

int main(int argc, char **argv)
{
    NSString *way = @(argv[1]);
    if ([way isEqual:@"operations"]) {
        NSOperationQueue *queue = [NSOperationQueue new];
        queue.name = @"uploads";
        [queue addOperationWithBlock:^{
            [queue waitUntilAllOperationsAreFinished];
        }];
        [queue waitUntilAllOperationsAreFinished];
    }
    if ([way isEqual:@"callback"]) {
        dispatch_semaphore_t done = dispatch_semaphore_create(0);
        dispatch_async(dispatch_get_main_queue(), ^{
            dispatch_semaphore_signal(done);
        });
        dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
    }
    start_heartbeat();
    if ([way isEqual:@"semaphore"])
        dispatch_semaphore_wait(dispatch_semaphore_create(0), DISPATCH_TIME_FOREVER);
    cross([way isEqual:@"concurrent"] ? DISPATCH_QUEUE_CONCURRENT : NULL, [way isEqual:@"careful"]);
    if ([way isEqual:@"sleep"] || [way isEqual:@"concurrent"])
        sleep(5);
    if ([way isEqual:@"loop"] || [way isEqual:@"careful"]) {
        [NSTimer scheduledTimerWithTimeInterval:1
                                        repeats:YES
                                          block:^(NSTimer *timer){
                                          }];
        [[NSRunLoop mainRunLoop] run];
    }
}
