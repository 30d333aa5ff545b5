// Hands data from thread to thread in each way that Foundation orders. Given an argument, it also
// has one real race.
#import <Foundation/Foundation.h>
#import <os/lock.h>

#define GLOBAL dispatch_get_global_queue(0, 0)

static int plain, racy;

@interface Holder : NSObject
@property NSMutableData *data;
@property Holder *next;
@end

@implementation Holder
- (void)bump
{
    plain++;
}
@end

/* Relaxed, so that it makes threads overlap without ordering them. */
static void meet(_Atomic int *arrivals)
{
    __c11_atomic_fetch_add(arrivals, 1, __ATOMIC_RELAXED);
    while (__c11_atomic_load(arrivals, __ATOMIC_RELAXED) < 2)
        usleep(100);
}

static void on_two_threads(dispatch_block_t body)
{
    __block _Atomic int arrivals = 0;
    dispatch_group_t group = dispatch_group_create();
    for (int i = 0; i < 2; i++)
        dispatch_group_async(group, GLOBAL, ^{
            meet(&arrivals);
            for (int round = 0; round < 20; round++)
                body();
        });
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    plain++;
}

static void locks(void)
{
    for (id<NSLocking> lock in
         @[ [NSLock new], [NSRecursiveLock new], [NSCondition new], [NSConditionLock new] ])
        on_two_threads(^{
            [lock lock];
            plain++;
            [lock unlock];
        });
    static os_unfair_lock unfair;
    on_two_threads(^{
        os_unfair_lock_lock(&unfair);
        plain++;
        os_unfair_lock_unlock(&unfair);
    });
    Holder *holder = [Holder new];
    on_two_threads(^{
        @synchronized(holder) {
            plain++;
        }
    });
    dispatch_semaphore_t gate = dispatch_semaphore_create(1);
    on_two_threads(^{
        dispatch_semaphore_wait(gate, DISPATCH_TIME_FOREVER);
        plain++;
        dispatch_semaphore_signal(gate);
    });
    on_two_threads(^{
        static dispatch_once_t once;
        dispatch_once(&once, ^{
            plain = 1;
        });
        assert(plain == 1);
    });
    /* An object is published through an atomic property, and freed by whichever thread is last. */
    on_two_threads(^{
        NSMutableData *data = [NSMutableData dataWithLength:1];
        *(char *)data.mutableBytes = 1;
        holder.data = data;
        NS_VALID_UNTIL_END_OF_SCOPE NSData *latest = holder.data;
        assert(*(const char *)latest.bytes == 1);
    });
}

static void queues(void)
{
    dispatch_queue_t serial = dispatch_queue_create("serial", NULL);
    dispatch_queue_t wide = dispatch_queue_create("wide", DISPATCH_QUEUE_CONCURRENT);
    dispatch_block_t bump =
                         ^{
                             plain++;
                         },
                     look = ^{
                         assert(plain > 0);
                     };
    on_two_threads(^{
        dispatch_async(serial, bump);
        dispatch_sync(serial, bump);
    });
    on_two_threads(^{
        dispatch_async(wide, look);
        dispatch_barrier_async(wide, bump);
        dispatch_async(wide, look);
        dispatch_barrier_sync(wide, bump);
        dispatch_sync(wide, look);
    });
    static int parts[2];
    __block _Atomic int arrivals = 0;
    dispatch_apply(2, GLOBAL, ^(size_t i) {
        meet(&arrivals);
        parts[i] = plain;
    });
    plain = parts[0] + parts[1];

    dispatch_source_t source = dispatch_source_create(DISPATCH_SOURCE_TYPE_DATA_ADD, 0, 0, NULL);
    Holder *holder = [Holder new];
    dispatch_source_set_event_handler(source, ^{
        bump();
        [holder performSelectorOnMainThread:@selector(bump) withObject:nil waitUntilDone:YES];
        dispatch_sync(dispatch_get_main_queue(), bump);
        bump();
        dispatch_source_cancel(source);
        CFRunLoopStop(CFRunLoopGetMain());
    });
    dispatch_activate(source);
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_async(group, serial, bump);
    dispatch_group_notify(group, wide, ^{
        bump();
        dispatch_after(dispatch_time(0, 1000000), GLOBAL, ^{
            bump();
            dispatch_source_merge_data(source, 1);
        });
    });
    CFRunLoopRun();

    NSOperation *first = [NSBlockOperation blockOperationWithBlock:bump];
    NSOperation *second = [NSBlockOperation blockOperationWithBlock:bump];
    [second addDependency:first];
    [[NSOperationQueue new] addOperations:@[ second, first ] waitUntilFinished:YES];
    bump();
}

/* The stack has room for more deallocs, one within another, than the sanitizer can record. */
static void long_chain(void)
{
    dispatch_semaphore_t released = dispatch_semaphore_create(0);
    NSThread *thread = [[NSThread alloc] initWithBlock:^{
        Holder *head = nil;
        for (int i = 0; i < 200000; i++) {
            Holder *link = [Holder new];
            link.next = head;
            head = link;
        }
        head = nil;
        dispatch_semaphore_signal(released);
    }];
    thread.stackSize = 256 << 20;
    [thread start];
    dispatch_semaphore_wait(released, DISPATCH_TIME_FOREVER);
}

int main(int argc, char **argv)
{
    @autoreleasepool {
        locks();
        queues();
        long_chain();
        if (argc > 1)
            on_two_threads(^{
                racy++;
            });
    }
    puts("finished");
}
