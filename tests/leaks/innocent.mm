// Many objects are alive at exit, and none has leaked.
#import <Foundation/Foundation.h>
#include <list>
#import <objc/runtime.h>
#include <pthread.h>
#include <sys/mman.h>

@interface Thing : NSObject
@property id other;
@end
@implementation Thing
+ (Thing *)shared
{
    static Thing *shared;
    static dispatch_once_t once;
    dispatch_once(&once, ^{
        shared = [Thing new];
        shared.other = shared;
    });
    return shared;
}
- (void)work:(id)argument
{
}
@end

static __thread void *perThread;
static std::list<id> *list;
static dispatch_semaphore_t started;

static void *holdForEver(void *unused)
{
    __attribute__((objc_precise_lifetime)) Thing *local = [Thing new];
    dispatch_semaphore_signal(started);
    for (;;)
        pause();
}

static void holdInRawMemory(void)
{
    struct Entry {
        const void *object;
        char padding[1000];
        void *link[4];
    } *entry = new Entry{CFBridgingRetain([Thing new])};
    static const void **volatile link, **volatile mapped, **volatile aligned;
    link = (const void **)entry->link;
    mapped =
        (const void **)mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    mapped[1000] = CFBridgingRetain([Thing new]);
    aligned = (const void **)aligned_alloc(64, 1 << 20);
    aligned[1000] = CFBridgingRetain([Thing new]);
}

static void awaitGroup(Thing *thing)
{
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_async(group, dispatch_get_main_queue(),
                         ^{
                         });
    dispatch_group_notify(group, dispatch_get_main_queue(), ^{
        [thing self];
    });
}

int main(int argc, char **argv)
{
    @autoreleasepool {
        [NSTimer scheduledTimerWithTimeInterval:100
                                         target:Thing.shared
                                       selector:@selector(work:)
                                       userInfo:nil
                                        repeats:YES];
        Thing *queued = [Thing new], *delayed = [Thing new], *inMethod = [Thing new];
        dispatch_async(dispatch_get_main_queue(), ^{
            [queued self];
        });
        dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 100 * NSEC_PER_SEC),
                       dispatch_get_global_queue(0, 0), ^{
                           [delayed self];
                       });
        [[Thing new] performSelector:@selector(work:) withObject:[Thing new] afterDelay:100];
        IMP method = imp_implementationWithBlock(^{
            return inMethod;
        });
        class_addMethod(Thing.class, sel_registerName("added"), method, "@@:");
        objc_setAssociatedObject(Thing.class, "key", [Thing new], OBJC_ASSOCIATION_RETAIN);
        NSThread.currentThread.threadDictionary[@"thing"] = [Thing new];
        [NSNotificationCenter.defaultCenter addObserver:[Thing new]
                                               selector:@selector(work:)
                                                   name:@"N"
                                                 object:nil];
        perThread = (__bridge_retained void *)[Thing new];
        pthread_key_t key;
        pthread_key_create(&key, NULL);
        pthread_setspecific(key, CFBridgingRetain([Thing new]));
        list = new std::list<id>{[Thing new], [Thing new]};
        holdInRawMemory();
        awaitGroup([Thing new]);

        [NSProcessInfo.processInfo environment];
        [NSBundle.mainBundle bundlePath];
        [NSCharacterSet.letterCharacterSet invertedSet];
        [[NSDateFormatter new] stringFromDate:[NSDate date]];
        [Thing.shared valueForKeyPath:@"other.other"];
        [NSOperationQueue.mainQueue addOperationWithBlock:^{
            [queued self];
        }];

        started = dispatch_semaphore_create(0);
        pthread_t thread;
        pthread_create(&thread, NULL, holdForEver, NULL);
        dispatch_semaphore_wait(started, DISPATCH_TIME_FOREVER);
        __attribute__((objc_precise_lifetime)) Thing *local = [Thing new];
        if (argc > 1)
            exit(0);
    }
}
