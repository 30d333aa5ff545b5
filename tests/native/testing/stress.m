// MEMORY: mrc
// FLAGS: -O1 -Wno-deprecated-declarations

/* Real threads race sends, swizzles, weak loads and stores, associations and last releases, while
 * another checks the invariants. STRESS_SECONDS sets how long. It is meant for the tsan variant. */
#include "check.h"
#import <objc/NSObject.h>
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <objcrt/check.h>
#include <objcrt/instances.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 4, PLACES = 4, ALIVE = 0x11fe, OVERFLOWING_RETAINS = 300 };

static atomic_long births, deaths, operations;
static atomic_bool is_over;

@interface Item : NSObject {
  @public
    int state;
}
@property (atomic, weak) Item *peer;
@end

@implementation Item
- (id)init
{
    births++;
    state = ALIVE;
    return self;
}
- (long)left
{
    return -1;
}
- (long)right
{
    return 1;
}
- (void)dealloc
{
    CHECK_EQ(state, ALIVE);
    state = 0;
    deaths++;
    [super dealloc];
}
@end

@interface SubItem : Item
@end
@implementation SubItem
@end

@interface Place : NSObject
@property (atomic, retain) Item *item;
@end
@implementation Place
@end

static Place *places[PLACES];
static id weak_variables[PLACES];
static const char keys[PLACES];
static long synchronized_count;

static void use(Item *item)
{
    if (item) {
        CHECK_EQ(item->state, ALIVE);
        CHECK_EQ(labs([item left]), 1);
    }
}

static Item *make_item(unsigned choice)
{
    return [choice % 2 ? [SubItem class] : [Item class] new];
}

static void replace_item(unsigned a, unsigned b)
{
    Item *item = make_item(b);
    objc_storeWeak(&weak_variables[b], item);
    places[a].item = item;
    [item release];
}

static void copy_and_move_weak(unsigned a)
{
    id copy, moved;
    objc_copyWeak(&copy, &weak_variables[a]);
    objc_moveWeak(&moved, &copy);
    use(objc_loadWeak(&moved));
    objc_destroyWeak(&moved);
}

static void overflow_count(Item *item)
{
    for (int i = 0; i < OVERFLOWING_RETAINS; i++)
        [item retain];
    for (int i = 0; i < OVERFLOWING_RETAINS; i++)
        [item release];
}

static void use_short_lived_class(unsigned thread)
{
    char name[32];
    snprintf(name, sizeof name, "ShortLived%u", thread);
    Class cls = objc_allocateClassPair([Item class], name, 0);
    objc_registerClassPair(cls);
    Item *item = [cls new];
    use(item);
    [item release];
    objc_disposeClassPair(cls);
}

static void operate(unsigned thread, unsigned choice, unsigned a, unsigned b)
{
    switch (choice) {
    case 0 ... 11:
        return replace_item(a, b);
    case 12 ... 15:
        places[a].item = nil;
        return;
    case 16 ... 29:
        return use(objc_loadWeak(&weak_variables[a]));
    case 30 ... 35:
        objc_storeWeak(&weak_variables[a], places[b].item);
        return;
    case 36 ... 38:
        return copy_and_move_weak(a);
    case 39 ... 42:
        places[a].item.peer = places[b].item;
        return use(places[b].item.peer);
    case 43 ... 48:
        return objc_setAssociatedObject(places[a].item, &keys[b], [make_item(b) autorelease],
                                        OBJC_ASSOCIATION_RETAIN);
    case 49 ... 54:
        return use(objc_getAssociatedObject(places[a].item, &keys[b]));
    case 55:
        return objc_removeAssociatedObjects(places[a].item);
    case 56 ... 58:
        return method_exchangeImplementations(
            class_getInstanceMethod([Item class], @selector(left)),
            class_getInstanceMethod([Item class], @selector(right)));
    case 59:
        return _objc_flush_caches([Item class]);
    case 60:
        return overflow_count(places[a].item);
    case 61:
        return use_short_lived_class(thread);
    default:
        @synchronized(places[0]) {
            synchronized_count++;
        }
    }
}

static void *race(void *argument)
{
    unsigned thread = (unsigned)(uintptr_t)argument, seed = thread;
    long done = 0;
    for (; !is_over; done++) {
        @autoreleasepool {
            unsigned bits = (unsigned)rand_r(&seed) >> 4;
            operate(thread, bits % 64, bits / 64 % PLACES, bits / 64 / PLACES % PLACES);
        }
    }
    operations += done;
    return NULL;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The last release has a faster path while instances are not tracked, so both get a turn. */
static void run_for(double seconds)
{
    pthread_t threads[THREADS];
    is_over = false;
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, race, (void *)i), 0);
    for (double end = now() + seconds; now() < end; usleep(5000))
        CHECK_EQ(objcrt_check(NULL, NULL), 0);
    is_over = true;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    for (int i = 0; i < PLACES; i++)
        places[i].item = nil;
    for (int i = 0; i < PLACES; i++)
        CHECK(weak_variables[i] == nil);
    CHECK(births > 0);
    CHECK_EQ(deaths, births);
    CHECK_EQ(objcrt_check(NULL, NULL), 0);
}

int main(void)
{
    const char *setting = getenv("STRESS_SECONDS");
    double seconds = setting ? strtod(setting, NULL) : 1;
    for (int i = 0; i < PLACES; i++)
        places[i] = [Place new];
    run_for(seconds / 2);
    objcrt_track_instances();
    run_for(seconds / 2);
    printf("%ld operations and %ld objects in %g s\n", operations, births, seconds);
}
