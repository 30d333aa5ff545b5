// The runtime's operations, from one source that builds without ARC against any Objective-C
// runtime.
#include "rows.h"
#include "subjects.h"
#include <dlfcn.h>

@interface Base : NSObject {
    long count, spare;
}
@property (atomic, retain) id held;
@end
@implementation Base
@end
enum { BATCH = 1000 };
static id fresh(void)
{
    return [[Base alloc] init];
}
static char key;
static id shared;

static void c_malloc(long n)
{
    REPEAT
    {
        void *p = calloc(1, 32);
        KEEP(p);
        free(p);
    }
}
static void retain_release(long n)
{
    id o = fresh();
    REPEAT objc_release(objc_retain(o));
}
static void retain_release_shared(long n)
{
    REPEAT objc_release(objc_retain(shared));
}
static void alloc_release(long n)
{
    REPEAT objc_release(fresh());
}
static void autorelease(long n)
{
    for (long done = 0; done < n; done += BATCH) {
        void *pool = objc_autoreleasePoolPush();
        for (int i = 0; i < BATCH; i++)
            objc_autorelease(fresh());
        objc_autoreleasePoolPop(pool);
    }
}
static void weak_load(long n)
{
    id slot;
    objc_initWeak(&slot, fresh());
    REPEAT objc_release(objc_loadWeakRetained(&slot));
    objc_destroyWeak(&slot);
}
static void weak_store(long n)
{
    id slot, pair[2] = {fresh(), fresh()};
    objc_initWeak(&slot, nil);
    REPEAT objc_storeWeak(&slot, pair[i & 1]);
    objc_destroyWeak(&slot);
}
static void weak_lifetime(long n)
{
    REPEAT
    {
        id o = fresh(), slot;
        objc_initWeak(&slot, o);
        objc_release(o);
        if (objc_loadWeakRetained(&slot))
            abort();
        objc_destroyWeak(&slot);
    }
}
static void assoc_get(long n)
{
    id o = fresh(), value = fresh();
    objc_setAssociatedObject(o, &key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    REPEAT if (objc_getAssociatedObject(o, &key) != value) abort();
}
static void assoc_lifetime(long n)
{
    id value = fresh();
    REPEAT
    {
        id o = fresh();
        objc_setAssociatedObject(o, &key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        objc_release(o);
    }
}
static void atomic_set(long n)
{
    Base *o = fresh();
    id pair[2] = {fresh(), fresh()};
    REPEAT o.held = pair[i & 1];
}
static void synchronize(long n)
{
    id o = fresh();
    REPEAT @synchronized(o) {
        KEEP(i);
    }
}
static void block_copy(long n)
{
    REPEAT
    {
        long (^block)(void) = ^{
            return i;
        };
        _Block_release(_Block_copy(block));
    }
}
static void selector(long n)
{
    REPEAT KEEP(sel_registerName("initWithName:age:"));
}
static void class_create(long n)
{
    REPEAT objc_release([[make_class([Base class]) alloc] init]);
}

// The first send of each of 100 inherited selectors to a new class.
static void cache_miss(long n)
{
    for (long done = 0; done < n; done += 100) {
        Wide *o = [[make_class([Wide class]) alloc] init];
        HUNDRED(SEND, a)
    }
}
// An exchange and then a send, in a class that has that many subclasses in use.
static void swizzle_above(long subclasses, long n)
{
    Class cls = make_class([Wide class]);
    SEL names[] = { @selector(a00), @selector(a01) };
    for (int i = 0; i < 2; i++) {
        Method inherited = class_getInstanceMethod(cls, names[i]);
        class_addMethod(cls, names[i], method_getImplementation(inherited),
                        method_getTypeEncoding(inherited));
    }
    Wide *o = [[cls alloc] init];
    while (subclasses--)
        [[[make_class(cls) alloc] init] a00];
    Method one = class_getInstanceMethod(cls, @selector(a00));
    Method other = class_getInstanceMethod(cls, @selector(a01));
    REPEAT
    {
        method_exchangeImplementations(one, other);
        KEEP([o a00]);
    }
}
static void swizzle(long n)
{
    swizzle_above(0, n);
}
static void swizzle_100_subclasses(long n)
{
    swizzle_above(100, n);
}
__attribute__((noinline)) static void thrower(id o)
{
    @throw o;
}
static void throw_catch(long n)
{
    id o = fresh();
    REPEAT @try {
        thrower(o);
    } @catch (Base *caught) {
        KEEP(caught);
    }
}

static void (*both_body)(long);
static void *both_main(void *n)
{
    both_body((long)n);
    return NULL;
}
static void on_two_threads(void (*body)(long), long n)
{
    pthread_t other;
    both_body = body;
    pthread_create(&other, NULL, both_main, (void *)n);
    body(n);
    pthread_join(other, NULL);
}
static void weak_load_2threads(long n)
{
    on_two_threads(weak_load, n);
}
static void alloc_release_2threads(long n)
{
    on_two_threads(alloc_release, n);
}
static void retain_contended_2threads(long n)
{
    on_two_threads(retain_release_shared, n);
}
static void *make_shared(void *unused)
{
    shared = fresh();
    return unused;
}

static const struct row rows[] = {
    ROW(c_malloc, 2000000),
    ROW(retain_release, 3000000),
    ROW(retain_release_shared, 3000000),
    ROW(alloc_release, 1000000),
    ROW(autorelease, 1000000),
    ROW(weak_load, 1000000),
    ROW(weak_store, 500000),
    ROW(weak_lifetime, 300000),
    ROW(assoc_get, 1000000),
    ROW(assoc_lifetime, 5000),
    ROW(atomic_set, 1000000),
    ROW(synchronize, 1000000),
    ROW(block_copy, 1000000),
    ROW(selector, 500000),
    ROW(class_create, 300),
    ROW(weak_load_2threads, 300000),
    ROW(alloc_release_2threads, 1000000),
    ROW(retain_contended_2threads, 500000),
    ROW(cache_miss, 10000),
    ROW(swizzle, 100000),
    ROW(swizzle_100_subclasses, 20000),
    ROW(throw_catch, 10000),
};

// An image loads once, so this row has a process to itself. It ends with one message to each class.
static int load_image(const char *path)
{
    double start = now_ns();
    void *image = dlopen(path, RTLD_NOW);
    if (image == NULL)
        return fprintf(stderr, "%s\n", dlerror());
    double loaded = now_ns();
    long classes = ((long (*)(void))dlsym(image, "message_each_class"))();
    printf("image_load\t%.2f\n", (loaded - start) / classes);
    printf("image_load_and_use\t%.2f\n", (now_ns() - start) / classes);
    return 0;
}

int main(int argc, char **argv)
{
    pthread_t other;
    pthread_create(&other, NULL, make_shared, NULL);
    pthread_join(other, NULL);
    if (argc == 3 && strcmp(argv[1], "--load") == 0)
        return load_image(argv[2]);
    return RUN_ROWS(rows, argc, argv);
}
