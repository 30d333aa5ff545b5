// Run loops, timers, performs, threads and pool objects.
// MEMORY: mrc
#import "_faults.h"

static _Atomic int deaths;

@interface Recorder : NSObject
@property (retain) NSMutableString *log;
@property (assign) NSThread *thread;
@end

@implementation Recorder
- (void)note:(NSString *)text
{
    if (self.log == nil)
        self.log = [NSMutableString string];
    [self.log appendString:text];
    self.thread = NSThread.currentThread;
}
- (void)tick:(NSTimer *)timer
{
    [self note:timer.userInfo];
    if (self.log.length == 3)
        [timer invalidate];
}
- (void)takeRect:(CGRect)rect
{
}
- (void)dealloc
{
    deaths++;
    [_log release];
    [super dealloc];
}
@end

static void run_ready(void)
{
    CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, false);
}

static void on_own_thread(dispatch_block_t body)
{
    NSThread *thread = [[NSThread alloc] initWithBlock:body];
    [thread start];
    CHECK_THROWS([thread start]);
    while (!thread.finished)
        [NSThread sleepForTimeInterval:0.001];
    [thread release];
}

static void pools(void)
{
    deaths = 0;
    NSAutoreleasePool *outer = [NSAutoreleasePool new], *inner = [NSAutoreleasePool new];
    [[Recorder new] autorelease];
    [inner release];
    CHECK_EQ(deaths, 1);
    NSAutoreleasePool *skipped = [[NSAutoreleasePool new] retain];
    [[Recorder new] autorelease];
    [outer drain];
    CHECK_EQ(deaths, 2);
    CHECK_FAULT("already have been drained", [skipped drain]);
    CHECK_EQ(skipped.retainCount, 1);
    [skipped release];
}

static void each_pass_drains_its_pool(void)
{
    deaths = 0;
    __block int passes = 0;
    dispatch_async(dispatch_get_main_queue(), ^{
        [[Recorder new] autorelease];
        passes++;
        dispatch_async(dispatch_get_main_queue(), ^{
            passes++;
        });
        run_ready(); /* the main queue is not re-entered */
        CHECK(passes == 1 && deaths == 0);
    });
    run_ready();
    CHECK(passes == 1 && deaths == 1);
    run_ready();
    CHECK_EQ(passes, 2);
}

static void delayed_performs(void)
{
    Recorder *recorder = [[Recorder new] autorelease];
    [recorder performSelector:@selector(note:) withObject:@"a" afterDelay:0];
    [recorder performSelector:@selector(note:) withObject:@"x" afterDelay:0];
    [recorder performSelector:@selector(note:) withObject:@"m" afterDelay:0 inModes:@[ @"other" ]];
    [recorder performSelector:@selector(note:) withObject:@"b" afterDelay:0];
    [recorder performSelector:@selector(note:) withObject:@"late" afterDelay:1000];
    [NSObject cancelPreviousPerformRequestsWithTarget:recorder
                                             selector:@selector(note:)
                                               object:@"x"];
    CHECK(recorder.log == nil);
    run_ready();
    CHECK_STR(recorder.log.UTF8String, "ab");
    CHECK([NSRunLoop.currentRunLoop runMode:@"other" beforeDate:NSDate.distantFuture]);
    CHECK(![NSRunLoop.currentRunLoop runMode:@"other" beforeDate:NSDate.distantFuture]);
    CHECK_STR(recorder.log.UTF8String, "abm");
    CHECK_EQ(recorder.retainCount, 2);
    [NSObject cancelPreviousPerformRequestsWithTarget:recorder];
    CHECK_EQ(recorder.retainCount, 1);
    CHECK_THROWS([recorder performSelector:@selector(takeRect:) withObject:nil afterDelay:0]);
}

/* A quadratic step here would take minutes. */
static void many_performs_are_cancelled(void)
{
    deaths = 0;
    @autoreleasepool {
        NSMutableArray *targets = [NSMutableArray array];
        for (int i = 0; i < 100000; i++) {
            [targets addObject:[[Recorder new] autorelease]];
            [targets[i] performSelector:@selector(note:) withObject:@"x" afterDelay:1000];
        }
        for (id target in targets)
            [NSObject cancelPreviousPerformRequestsWithTarget:target];
    }
    CHECK_EQ(deaths, 100000);
}

static void timers_hold_their_targets(void)
{
    deaths = 0;
    on_own_thread(^{
        Recorder *recorder = [Recorder new];
        NSTimer *timer = [NSTimer scheduledTimerWithTimeInterval:0.001
                                                          target:recorder
                                                        selector:@selector(tick:)
                                                        userInfo:@"t"
                                                         repeats:YES];
        CHECK_EQ(recorder.retainCount, 2);
        [NSRunLoop.currentRunLoop run]; /* returns, since the loop becomes empty */
        CHECK_STR(recorder.log.UTF8String, "ttt");
        CHECK(!timer.valid && timer.userInfo == nil && recorder.retainCount == 1);

        /* This never happens, as nothing runs the loop again. */
        [recorder performSelector:@selector(note:) withObject:@"never" afterDelay:0];
        [recorder release];
        CHECK_EQ(deaths, 0);
    });
    CHECK_EQ(deaths, 1);

    __block int fired = 0;
    NSTimer *timer = [NSTimer scheduledTimerWithTimeInterval:1000
                                                     repeats:YES
                                                       block:^(NSTimer *given) {
                                                           if (++fired == 2)
                                                               @throw @"from a timer";
                                                       }];
    CHECK(timer.fireDate.timeIntervalSinceNow > 900);
    [timer fire];
    timer.fireDate = NSDate.distantPast;
    CHECK_THROWS(run_ready());
    CHECK(fired == 2 && timer.valid && timer.fireDate.timeIntervalSinceNow > 900);
    CHECK(NSRunLoop.currentRunLoop.currentMode == nil);
    [timer invalidate];
}

static void performs_on_other_threads(void)
{
    Recorder *recorder = [[Recorder new] autorelease];
    NSThread *thread = [[[NSThread alloc] initWithBlock:^{
        [NSRunLoop.currentRunLoop addPort:[NSPort port] forMode:NSDefaultRunLoopMode];
        while (!NSThread.currentThread.cancelled)
            [NSRunLoop.currentRunLoop runMode:NSDefaultRunLoopMode beforeDate:NSDate.distantFuture];
    }] autorelease];
    [thread start];
    [recorder performSelector:@selector(note:) onThread:thread withObject:@"a" waitUntilDone:NO];
    [recorder performSelector:@selector(note:) onThread:thread withObject:@"b" waitUntilDone:YES];
    CHECK_STR(recorder.log.UTF8String, "ab");
    CHECK(recorder.thread == thread && thread.executing && !thread.isMainThread);
    [thread performSelector:@selector(cancel) onThread:thread withObject:nil waitUntilDone:YES];
    while (!thread.finished)
        usleep(100);
    CHECK_THROWS([recorder performSelector:@selector(note:)
                                  onThread:thread
                                withObject:@"c"
                             waitUntilDone:YES]);

    dispatch_queue_t queue = dispatch_queue_create("background", NULL);
    dispatch_async(queue, ^{
        [recorder performSelectorOnMainThread:@selector(note:) withObject:@"m" waitUntilDone:YES];
        CHECK(recorder.thread == NSThread.mainThread && !NSThread.isMainThread);
        CHECK_THROWS([NSRunLoop.mainRunLoop run]);
        CHECK_THROWS(dispatch_sync(dispatch_get_main_queue(), ^{
            CHECK(pthread_main_np());
            CHECK_FAULT("background", dispatch_sync(queue, ^{
                                                    }));
            @throw @"back to the waiter";
        }));
        CFRunLoopStop(CFRunLoopGetMain());
    });
    CFRunLoopRun();
    CHECK_STR(recorder.log.UTF8String, "abm");
    dispatch_release(queue);
}

static void timers_keep_to_their_modes(void)
{
    enum { COUNT = 30000 };
    NSRunLoop *loop = NSRunLoop.currentRunLoop;
    NSString *modes[] = {@"even", @"odd"};
    __block int fired = 0, last = -1;
    NSTimer *timer = nil;
    for (int i = 0; i < COUNT; i++) {
        timer = [NSTimer timerWithTimeInterval:0
                                       repeats:NO
                                         block:^(NSTimer *unused) {
                                             CHECK(i > last);
                                             last = i;
                                             fired++;
                                         }];
        [loop addTimer:timer forMode:modes[i % 2]];
    }
    [loop addTimer:timer forMode:@"even"];
    usleep(1000);
    [loop runMode:@"even" beforeDate:NSDate.distantPast];
    CHECK(fired == COUNT / 2 + 1 && last == COUNT - 1);
    last = -1;
    [loop runMode:@"odd" beforeDate:NSDate.distantPast];
    CHECK(fired == COUNT && last == COUNT - 3);
}

int main(void)
{
    @autoreleasepool {
        CHECK([NSThread.currentThread.description hasSuffix:@"{number = 1, name = main}"]);
        CHECK_STR([NSDate dateWithTimeIntervalSince1970:86400].description.UTF8String,
                  "1970-01-02 00:00:00 +0000");
        pools();
        each_pass_drains_its_pool();
        delayed_performs();
        many_performs_are_cancelled();
        timers_hold_their_targets();
        timers_keep_to_their_modes();
        performs_on_other_threads();
    }
}
