// Each argument picks a correct use of some way to synchronize. None may give a finding.
#import <Foundation/Foundation.h>
#import <os/lock.h>
#import <pthread.h>
#import <semaphore.h>
#import <stdatomic.h>

@interface Tally : NSObject
@property (nonatomic) long count;
@property (atomic, copy) NSString *name;
@property (nonatomic) NSMutableArray *log;
@end

@implementation Tally
- (void)add
{
    self.count += 1;
    [self.log addObject:@(self.count)];
}
@end

static void twice_at_once(dispatch_block_t block)
{
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_async(group, dispatch_get_global_queue(0, 0), block);
    dispatch_group_async(group, dispatch_get_global_queue(0, 0), block);
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
}

#define GUARDED(enter, leave)                                                                      \
    twice_at_once(^{                                                                               \
        enter;                                                                                     \
        [tally add];                                                                               \
        leave;                                                                                     \
    })

int main(int argc, char **argv)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
    static os_unfair_lock unfair = OS_UNFAIR_LOCK_INIT;
    static atomic_flag flag;
    static sem_t posix;
    NSString *way = @(argv[1]);
    Tally *tally = [Tally new];
    tally.log = [NSMutableArray array];
    NSLock *lock = [NSLock new];
    dispatch_semaphore_t permit = dispatch_semaphore_create(1);
    dispatch_queue_t queue = dispatch_queue_create("tally", NULL);
    sem_init(&posix, 0, 1);

    if ([way isEqual:@"mutex"])
        GUARDED(pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex));
    if ([way isEqual:@"rwlock"])
        GUARDED(pthread_rwlock_wrlock(&rwlock), pthread_rwlock_unlock(&rwlock));
    if ([way isEqual:@"sem"])
        GUARDED(sem_wait(&posix), sem_post(&posix));
    if ([way isEqual:@"unfair"])
        GUARDED(os_unfair_lock_lock(&unfair), os_unfair_lock_unlock(&unfair));
    if ([way isEqual:@"NSLock"])
        GUARDED([lock lock], [lock unlock]);
    if ([way isEqual:@"semaphore"])
        GUARDED(dispatch_semaphore_wait(permit, DISPATCH_TIME_FOREVER),
                dispatch_semaphore_signal(permit));
    if ([way isEqual:@"spin"])
        GUARDED(while (atomic_flag_test_and_set(&flag)) sched_yield(), atomic_flag_clear(&flag));
    if ([way isEqual:@"synchronized"])
        twice_at_once(^{
            @synchronized(tally) {
                [tally add];
            }
        });
    if ([way isEqual:@"queue"])
        twice_at_once(^{
            dispatch_sync(queue, ^{
                [tally add];
            });
        });
    if ([way isEqual:@"once"])
        twice_at_once(^{
            static dispatch_once_t once;
            dispatch_once(&once, ^{
                [tally add];
                [tally add];
            });
            tally.name = [NSString stringWithFormat:@"a long name, of %ld", tally.count];
            assert(tally.name.length > 10);
        });
    if ([way isEqual:@"operations"]) {
        NSOperation *first = [NSBlockOperation blockOperationWithBlock:^{
            [tally add];
        }];
        NSOperation *second = [NSBlockOperation blockOperationWithBlock:^{
            [tally add];
        }];
        [second addDependency:first];
        [[NSOperationQueue new] addOperations:@[ second, first ] waitUntilFinished:YES];
    }
    if ([way isEqual:@"captures"]) { /* whoever lets go last destroys what the other has read */
        __block Tally *shared = tally;
        dispatch_async(queue, ^{
            [shared add];
            [tally add];
        });
        sleep(1);
    }
    if ([way isEqual:@"captures"])
        dispatch_sync(queue, ^{
                      });
    if ([way isEqual:@"cancel"]) {
        NSOperation *operation = [NSOperation new];
        dispatch_async(queue, ^{
            [tally add];
            [operation cancel];
        });
        while (!operation.isCancelled)
            usleep(1000);
        [tally add];
    }
    if ([way isEqual:@"pipe"]) {
        NSPipe *pipe = [NSPipe pipe];
        dispatch_async(queue, ^{
            [tally add];
            [pipe.fileHandleForWriting writeData:[NSData dataWithBytes:"a" length:1]];
        });
        [pipe.fileHandleForReading readDataOfLength:1];
        [tally add];
    }
    if ([way isEqual:@"clock"]) {
        NSDate *start = [NSDate date];
        dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 60 * NSEC_PER_SEC), queue, ^{
            [tally add];
            dispatch_async(dispatch_get_main_queue(), ^{
                [tally add];
            });
        });
        [NSThread detachNewThreadWithBlock:^{
            sleep(30);
        }];
        [[NSRunLoop mainRunLoop] runUntilDate:[start dateByAddingTimeInterval:3600]];
        assert(-start.timeIntervalSinceNow >= 3600);
    }
    assert(tally.count == 2 && tally.log.count == 2);
}
