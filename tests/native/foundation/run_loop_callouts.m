// Run loop observers, sources and modes; the rest of timers, threads, locks and notifications.
// FLAGS: -O1 -fobjc-arc-exceptions
#import "_faults.h"

#include <objcrt/pending_work.h>

static NSMutableString *trail;

#define CHECK_TRAIL(text) (CHECK_STR(trail.UTF8String, text), [trail setString:@""])

@interface Recorder : NSObject
@end

@implementation Recorder
- (void)note:(id)value
{
    [trail appendFormat:@"%@ ", [value isKindOfClass:NSNotification.class]
                                    ? [value userInfo][@"tag"] : value];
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
    while (!thread.finished)
        [NSThread sleepForTimeInterval:0.001];
}

static void observers_see_each_step(void)
{
    CFRunLoopRef loop = CFRunLoopGetCurrent();
    CFRunLoopObserverRef all = CFRunLoopObserverCreateWithHandler(
        NULL, kCFRunLoopAllActivities, true, 0,
        ^(CFRunLoopObserverRef observer, CFRunLoopActivity activity) {
            [trail appendFormat:@"%lu ", activity];
        });
    CFRunLoopObserverRef once = CFRunLoopObserverCreateWithHandler(
        NULL, kCFRunLoopBeforeWaiting, false, -1,
        ^(CFRunLoopObserverRef observer, CFRunLoopActivity activity) {
            [trail appendString:@"once "];
        });
    CFRunLoopAddObserver(loop, all, kCFRunLoopCommonModes);
    CFRunLoopAddObserver(loop, once, kCFRunLoopDefaultMode);
    CHECK_EQ(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 100, false), kCFRunLoopRunFinished);
    CHECK_TRAIL("");

    /* Longer than one sleep of a host's, which must not count as waking. */
    [[Recorder new] performSelector:@selector(note:) withObject:@"timer" afterDelay:0.05];
    CFRunLoopRun();
    CHECK_TRAIL("1 2 4 once 32 64 timer 128 ");
    CHECK(!CFRunLoopObserverIsValid(once) &&
          !CFRunLoopContainsObserver(loop, once, kCFRunLoopDefaultMode));
    CHECK(CFRunLoopContainsObserver(loop, all, kCFRunLoopDefaultMode));
    CFRunLoopRemoveObserver(loop, all, kCFRunLoopCommonModes);
    CHECK(CFGetRetainCount(all) == 1 && CFGetTypeID(all) == CFRunLoopObserverGetTypeID());
    CFRelease(all);
    CFRelease(once);
}

static void note_schedule(void *info, CFRunLoopRef loop, CFRunLoopMode mode)
{
    [trail appendFormat:@"+%@ ", mode];
}

static void note_cancel(void *info, CFRunLoopRef loop, CFRunLoopMode mode)
{
    [trail appendFormat:@"-%@ ", mode];
}

static void note_info(void *info)
{
    [trail appendFormat:@"%@ ", (__bridge id)info];
}

static void note_timer(CFRunLoopTimerRef timer, void *info)
{
    note_info(info);
}

static void sources_keep_a_loop_and_end_a_run(void)
{
    CFRunLoopRef loop = CFRunLoopGetCurrent();
    CFMutableStringRef info = (CFMutableStringRef)CFBridgingRetain([@"performed" mutableCopy]);
    CFRunLoopSourceContext context = {.info = info,
                                      .retain = CFRetain,
                                      .release = CFRelease,
                                      .schedule = note_schedule,
                                      .cancel = note_cancel,
                                      .perform = note_info};
    CFRunLoopSourceRef source = CFRunLoopSourceCreate(NULL, 0, &context);
    CFRunLoopAddSource(loop, source, CFSTR("mine"));
    CHECK_EQ(CFRunLoopRunInMode(CFSTR("mine"), 0.001, true), kCFRunLoopRunTimedOut);
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
        while (!CFRunLoopIsWaiting(loop))
            usleep(100);
        CFRunLoopSourceSignal(source);
        CFRunLoopWakeUp(loop);
    });
    CHECK_EQ(CFRunLoopRunInMode(CFSTR("mine"), 100, true), kCFRunLoopRunHandledSource);
    CHECK_EQ(CFGetRetainCount(info), 2);
    CFRunLoopSourceInvalidate(source);
    CHECK_TRAIL("+mine performed -mine ");
    CHECK(CFGetRetainCount(info) == 1 &&
          CFRunLoopRunInMode(CFSTR("mine"), 100, true) == kCFRunLoopRunFinished);
    CFRelease(source);
    CFRelease(info);
}

static void common_modes(void)
{
    CFRunLoopRef loop = CFRunLoopGetCurrent();
    CFRunLoopTimerContext context = {.info = @"timer"};
    CFRunLoopTimerRef timer = CFRunLoopTimerCreate(NULL, 5, 1000, 0, 0, note_timer, &context);
    CFRunLoopAddTimer(loop, timer, kCFRunLoopCommonModes);
    CHECK(!CFRunLoopContainsTimer(loop, timer, CFSTR("tracking")));
    CFRunLoopAddCommonMode(loop, CFSTR("tracking"));
    CHECK_EQ(CFRunLoopGetNextTimerFireDate(loop, CFSTR("tracking")), 5);
    CFRunLoopPerformBlock(loop, kCFRunLoopCommonModes, ^{
        [trail appendFormat:@"%@ ", CFBridgingRelease(CFRunLoopCopyCurrentMode(loop))];
    });
    CFRunLoopRunInMode(CFSTR("tracking"), 0, false);
    CHECK_TRAIL("tracking timer ");
    CHECK([NSRunLoop.currentRunLoop limitDateForMode:@"tracking"].timeIntervalSinceNow > 900);
    CFRunLoopRemoveTimer(loop, timer, kCFRunLoopDefaultMode);
    CHECK([NSRunLoop.currentRunLoop limitDateForMode:NSDefaultRunLoopMode] == nil);
    CFRunLoopRemoveTimer(loop, timer, CFSTR("tracking"));
    CHECK(((__bridge NSTimer *)timer).valid && CFGetRetainCount(timer) == 1);
    CHECK([CFBridgingRelease(CFRunLoopCopyAllModes(loop)) containsObject:@"tracking"]);
    CFRelease(timer);
}

static void timers_take_invocations_and_dates(void)
{
    Recorder *recorder = [Recorder new];
    NSInvocation *invocation = [NSInvocation
        invocationWithMethodSignature:[recorder methodSignatureForSelector:@selector(note:)]];
    NSString *argument = @"invoked";
    invocation.target = recorder;
    invocation.selector = @selector(note:);
    [invocation setArgument:&argument atIndex:2];
    NSTimer *timer = [NSTimer scheduledTimerWithTimeInterval:1000 invocation:invocation repeats:NO];
    CHECK(invocation.argumentsRetained && objcrt_has_pending_work());
    NSDate *past = [NSDate dateWithTimeIntervalSince1970:12345.5];
    timer.fireDate = past;
    CHECK([timer.fireDate isEqual:past]);
    run_ready();
    CHECK_TRAIL("invoked ");

    timer = [[NSTimer alloc] initWithFireDate:past
                                     interval:4
                                      repeats:YES
                                        block:^(NSTimer *given){
                                        }];
    timer.tolerance = 3;
    CHECK([timer.fireDate isEqual:past] && timer.timeInterval == 4 && timer.tolerance == 2);
}

static void performs_keep_their_order_and_are_found_again(void)
{
    NSRunLoop *loop = NSRunLoop.currentRunLoop;
    Recorder *recorder = [Recorder new];
    for (NSNumber *order in @[ @30, @10, @40, @20 ])
        [loop performSelector:@selector(note:)
                       target:recorder
                     argument:order
                        order:order.unsignedIntegerValue
                        modes:@[ NSDefaultRunLoopMode ]];
    [loop cancelPerformSelector:@selector(note:) target:recorder argument:@40.0];
    run_ready();
    CHECK_TRAIL("10 20 30 ");

    /* An argument is compared as it is now, and not as it was. */
    NSMutableString *changing = [@"before" mutableCopy];
    for (id argument in
         @[ changing, @[ changing ], @"constant",
            @{@1 : recorder}, recorder, @"kept" ])
        [recorder performSelector:@selector(note:) withObject:argument afterDelay:0];
    [changing setString:@"after"];
    for (id argument in @[
             @"after", @[ @"after" ], [@"constant" mutableCopy],
             [@{@1 : recorder} mutableCopy], recorder
         ])
        [NSObject cancelPreviousPerformRequestsWithTarget:recorder
                                                 selector:@selector(note:)
                                                   object:argument];
    run_ready();
    CHECK_TRAIL("kept ");
}

/* A quadratic step in any of these would take minutes. */
static void one_target_has_many_performs_and_names(void)
{
    enum { COUNT = 40000 };
    Recorder *recorder = [Recorder new];
    NSNotificationCenter *center = [NSNotificationCenter new];
    for (int i = 0; i < COUNT; i++) {
        [recorder performSelector:@selector(note:)
                       withObject:i % 2 ? @(i) : @[ @(i) ]
                       afterDelay:0];
        [center addObserver:recorder selector:@selector(note:) name:@(i).stringValue object:center];
    }
    for (int i = 0; i < COUNT; i++) {
        [NSObject cancelPreviousPerformRequestsWithTarget:recorder
                                                 selector:@selector(note:)
                                                   object:i % 2 ? @(i) : @[ @(i) ]];
        [center removeObserver:recorder name:@(i).stringValue object:i % 2 ? center : nil];
    }
    [center postNotificationName:@"6" object:center];
    [center postNotificationName:@"7" object:center];
    run_ready();
    CHECK_TRAIL("");
}

static NSNotification *tagged(NSString *name, NSString *tag)
{
    return [[NSNotification alloc] initWithName:name object:nil userInfo:@{@"tag" : tag}];
}

static void notifications_are_queued_and_coalesced(void)
{
    NSNotificationCenter *center = [NSNotificationCenter new];
    NS_VALID_UNTIL_END_OF_SCOPE Recorder *recorder = [Recorder new];
    [center addObserver:recorder selector:@selector(note:) name:nil object:nil];
    NSNotificationQueue *queue = [[NSNotificationQueue alloc] initWithNotificationCenter:center];
    [queue enqueueNotification:tagged(@"a", @"idle") postingStyle:NSPostWhenIdle];
    [queue enqueueNotification:tagged(@"b", @"first") postingStyle:NSPostASAP];
    [queue enqueueNotification:tagged(@"b", @"coalesced") postingStyle:NSPostASAP];
    [queue enqueueNotification:tagged(@"b", @"second")
                  postingStyle:NSPostASAP
                  coalesceMask:NSNotificationNoCoalescing
                      forModes:nil];
    [queue enqueueNotification:tagged(@"c", @"replaced") postingStyle:NSPostWhenIdle];
    [queue enqueueNotification:tagged(@"c", @"now") postingStyle:NSPostNow];
    [queue enqueueNotification:tagged(@"d", @"dequeued") postingStyle:NSPostASAP];
    [queue dequeueNotificationsMatching:tagged(@"d", @"")
                           coalesceMask:NSNotificationCoalescingOnName];
    CHECK_TRAIL("now ");
    CFRunLoopRun();
    CHECK_TRAIL("first second idle ");
    CHECK([tagged(@"a", @"1") isEqual:tagged(@"a", @"1")] &&
          ![tagged(@"a", @"1") isEqual:tagged(@"a", @"2")]);

    NSOperationQueue *operations = [NSOperationQueue new];
    [center addObserverForName:@"e"
                        object:nil
                         queue:operations
                    usingBlock:^(NSNotification *note) {
                        CHECK(NSOperationQueue.currentQueue == operations);
                        [trail appendString:@"queue "];
                    }];
    [center postNotification:tagged(@"e", @"direct")];
    CHECK_TRAIL("direct queue ");
}

static void threads_exit_and_say_so(void)
{
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    id token = [center addObserverForName:NSThreadWillExitNotification
                                   object:nil
                                    queue:nil
                               usingBlock:^(NSNotification *note) {
                                   if ([[note.object name] isEqual:@"leaver"])
                                       [trail appendFormat:@"%g", NSThread.threadPriority];
                               }];
    on_own_thread(^{
        NSThread.currentThread.name = @"leaver";
        [NSThread setThreadPriority:0.25];
        @try {
            [NSThread exit];
        } @catch (NSException *exception) {
        }
        CHECK_FAIL("the thread went on");
    });
    [center removeObserver:token];
    CHECK_TRAIL("0.25");
    CHECK(NSThread.isMultiThreaded && NSThread.threadPriority == 0.5);
    CHECK_THROWS([NSThread exit]);
}

static void condition_locks_take_turns(void)
{
    enum { THREADS = 3, TURNS = 200 };
    NSConditionLock *lock = [[NSConditionLock alloc] initWithCondition:-1];
    __block int turns = 0;
    for (int thread = 0; thread < THREADS; thread++)
        [NSThread detachNewThreadWithBlock:^{
            for (int turn = thread; turn < THREADS * TURNS; turn += THREADS) {
                [lock lockWhenCondition:turn];
                CHECK_EQ(turns++, turn);
                [lock unlockWithCondition:turn + 1];
            }
        }];
    CHECK(![lock tryLockWhenCondition:0] &&
          ![lock lockWhenCondition:0 beforeDate:[NSDate dateWithTimeIntervalSinceNow:0.002]]);
    [lock lock];
    on_own_thread(^{
        [lock unlockWithCondition:0];
    });
    [lock lockWhenCondition:THREADS * TURNS];
    CHECK(turns == THREADS * TURNS && lock.condition == turns && ![lock tryLock]);
    [lock unlock];
    CHECK_FAULT("not locked", [[NSConditionLock new] unlock]);
}

int main(void)
{
    @autoreleasepool {
        trail = [NSMutableString string];
        on_own_thread(^{
            observers_see_each_step();
            sources_keep_a_loop_and_end_a_run();
            notifications_are_queued_and_coalesced();
            common_modes();
        });
        timers_take_invocations_and_dates();
        performs_keep_their_order_and_are_found_again();
        one_target_has_many_performs_and_names();
        threads_exit_and_say_so();
        condition_locks_take_turns();
    }
}
