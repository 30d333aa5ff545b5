// Key-value coding, observing and forwarding: one source for this project and for GNUstep Base.
// It is built without ARC, and keeps to the Objective-C that gcc accepts.
// A second thread has run before anything is timed.
#include "rows.h"
#import <Foundation/Foundation.h>

@interface Model : NSObject {
    int count;
    double averageWeight;
    long bare;
    NSRange range;
    id title;
    Model *next;
}
@property (nonatomic) int count;
@property (nonatomic) double averageWeight;
@property (nonatomic) NSRange range;
@property (nonatomic, retain) id title;
@property (nonatomic, retain) Model *next;
- (long)step:(long)x;
@end

@implementation Model
@synthesize count, averageWeight, range, title, next;
- (long)step:(long)x
{
    return x + 1;
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
    bare++;
}
@end

@interface Forwarder : NSObject {
  @public
    id target;
}
@end

@implementation Forwarder
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector
{
    return [target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation
{
    [invocation invokeWithTarget:target];
}
@end

enum { BATCH = 1000, CROWD = 10000 };
enum { OLD_AND_NEW = NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew };

// The time includes draining a pool after each batch.
#define REPEAT_IN_POOLS(statement)                                                                 \
    for (long i = 0; i < n;) {                                                                     \
        NSAutoreleasePool *pool = [NSAutoreleasePool new];                                         \
        for (long end = i + BATCH; i < end; i++)                                                   \
            statement;                                                                             \
        [pool release];                                                                            \
    }

static Model *model, *observer, *crowd[CROWD];

static void kvc_get(long n)
{
    [model setCount:123456];
    REPEAT_IN_POOLS(KEEP([model valueForKey:@"count"]))
}

static void kvc_set(long n)
{
    NSNumber *value = [NSNumber numberWithInt:123456];
    REPEAT_IN_POOLS([model setValue:value forKey:@"count"])
}

static void kvc_get_object(long n)
{
    REPEAT_IN_POOLS(KEEP([model valueForKey:@"title"]))
}

static void kvc_set_object(long n)
{
    REPEAT_IN_POOLS([model setValue:crowd[i & 1] forKey:@"title"])
}

static void kvc_get_struct(long n)
{
    REPEAT_IN_POOLS(KEEP([model valueForKey:@"range"]))
}

static void kvc_get_ivar(long n)
{
    REPEAT_IN_POOLS(KEEP([model valueForKey:@"bare"]))
}

static void kvc_get_heap_key(long n)
{
    NSString *key = NSStringFromSelector(@selector(averageWeight));
    REPEAT_IN_POOLS(KEEP([model valueForKey:key]))
}

static void kvc_get_path(long n)
{
    REPEAT_IN_POOLS(KEEP([model valueForKeyPath:@"next.count"]))
}

static void kvo_setter(long n)
{
    [model addObserver:observer forKeyPath:@"count" options:OLD_AND_NEW context:NULL];
    REPEAT_IN_POOLS([model setCount:(int)i])
    [model removeObserver:observer forKeyPath:@"count"];
}

static void kvo_setter_no_values(long n)
{
    [model addObserver:observer forKeyPath:@"count" options:0 context:NULL];
    REPEAT_IN_POOLS([model setCount:(int)i])
    [model removeObserver:observer forKeyPath:@"count"];
}

// Per observer: it is added, told of one change, and removed.
static void kvo_10000_observers(long n)
{
    for (long i = 0; i < n; i++)
        [model addObserver:crowd[i] forKeyPath:@"count" options:OLD_AND_NEW context:NULL];
    [model setCount:1];
    for (long i = 0; i < n; i++)
        [model removeObserver:crowd[i] forKeyPath:@"count"];
}

static void forward_invocation(long n)
{
    Forwarder *forwarder = [[Forwarder new] autorelease];
    forwarder->target = model;
    REPEAT_IN_POOLS(KEEP([(Model *)forwarder step:i]))
}

static const struct row rows[] = {
    ROW(kvc_get, 100000),
    ROW(kvc_set, 100000),
    ROW(kvc_get_object, 100000),
    ROW(kvc_set_object, 100000),
    ROW(kvc_get_struct, 100000),
    ROW(kvc_get_ivar, 50000),
    ROW(kvc_get_heap_key, 100000),
    ROW(kvc_get_path, 50000),
    ROW(kvo_setter, 30000),
    ROW(kvo_setter_no_values, 30000),
    ROW(kvo_10000_observers, CROWD),
    ROW(forward_invocation, 30000),
};

int main(int argc, char **argv)
{
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    model = [Model new];
    observer = [Model new];
    [model setNext:observer];
    for (int i = 0; i < CROWD; i++)
        crowd[i] = [Model new];
    [model setTitle:crowd[0]];

    NSThread *other = [[NSThread alloc] initWithTarget:model
                                              selector:@selector(setTitle:)
                                                object:observer];
    [other start];
    while (![other isFinished])
        [NSThread sleepForTimeInterval:0.001];

    int status = RUN_ROWS(rows, argc, argv);
    [pool release];
    return status;
}
