// Blocks as objects, __block variables, and blocks as IMPs.
// MEMORY: both
#include "_support.h"
#include <Block_private.h>
#include <objcrt/check.h>
#include <objcrt/instances.h>

#define RAW(block) ((__bridge void *)(block))

typedef long (^Action)(void);

/* ARC would copy a block that it saw become an id. */
static void *send(void *block, const char *name)
{
    return ((void *(*)(void *, SEL))objc_msgSend)(block, sel_registerName(name));
}

static const char *class_of(const void *block)
{
    return object_getClassName((__bridge id)block);
}

/* A block on the heap that dies when its last holder lets go, with or without ARC. */
static void *copy_holding_an_object(long result)
{
    Counted *held = [Counted new];
    void *block = _Block_copy(RAW(^{
        return held ? result : -1;
    }));
#if !__has_feature(objc_arc)
    [held release];
#endif
    return block;
}

static void test_three_kinds(void)
{
    static Action global = ^{
        return 1L;
    };
    CHECK_STR(class_of(RAW(global)), "__NSGlobalBlock__");
    CHECK_EQ(_Block_copy(RAW(global)), RAW(global));
    _Block_release(RAW(global));
    __weak Action weak = global;
    CHECK_EQ(weak(), 1);

    long captured = 2;
    __unsafe_unretained Action stack = ^{
        note("invoked");
        return captured;
    };
    CHECK_STR(class_of(RAW(stack)), "__NSStackBlock__");
    CHECK_EQ(send(RAW(stack), "retain"), RAW(stack));
    void *heap = send(RAW(stack), "copy");
    CHECK_STR(class_of(heap), "__NSMallocBlock__");
    CHECK([(__bridge id)heap isKindOfClass:objc_getClass("NSBlock")]);
    send(heap, "invoke");
    CHECK_LOG("invoked");
    CHECK_EQ(_Block_copy(heap), heap);
    _Block_release(heap);
    _Block_release(heap);
    CHECK_FATAL("passes no arguments", send(RAW(^(id object){
                                            }),
                                            "invoke"));
    CHECK_FATAL("only a block literal can make a block", (void)[objc_getClass("NSBlock") alloc]);
}

static void test_large_counts_balance(void)
{
    void *block = copy_holding_an_object(0);
    for (int i = 0; i < 100000; i++)
        _Block_copy(block);
    for (int i = 0; i < 100000; i++)
        _Block_release(block);
    CHECK_EQ(live_count, 1);
    _Block_release(block);
}

static void test_shared_variables(void)
{
    void *outer, *reader;
    {
        __block long count = 10;
        long *on_stack = &count;
        Counted *held = [Counted new];
        __unsafe_unretained Action inner = ^{
            return held ? ++count : 0;
        };
        outer = _Block_copy(RAW(^{
            return inner == nil ? 0L : ++count;
        }));
        CHECK(&count != on_stack);
        count += 5;
        CHECK_EQ(inner(), 16);
        Action nested = ^{
            return held ? count : 0;
        };
        reader = _Block_copy(RAW(^{
            return nested();
        }));
#if !__has_feature(objc_arc)
        [held release];
#endif
    }
    CHECK_EQ(((__bridge Action)outer)(), 17);
    _Block_release(outer);
    CHECK_EQ(((__bridge Action)reader)(), 17);
    CHECK_EQ(live_count, 1);
    _Block_release(reader);
}

/* A __block variable owns its object only under ARC, and a weak one never does. */
static void test_variables_that_hold_objects(void)
{
    void *block;
    {
        __block id strong = [Counted new];
        __block __weak id weak = strong;
        block = _Block_copy(RAW(^{
#if !__has_feature(objc_arc)
            [strong release];
#endif
            strong = nil;
            return (long)(weak != nil);
        }));
    }
    CHECK_EQ(live_count, 1);
    CHECK_EQ(((__bridge Action)block)(), 0);
    _Block_release(block);
}

static void test_weak_references_and_associations(void)
{
    void *block = copy_holding_an_object(3);
    __weak Action weak = (__bridge Action)block;
    @autoreleasepool {
        CHECK_EQ(weak(), 3);
    }
    _Block_release(block);
    CHECK(weak == nil);

    block = copy_holding_an_object(0);
    void *value = copy_holding_an_object(0);
    objc_setAssociatedObject((__bridge id)block, "key", (__bridge id)value, OBJC_ASSOCIATION_COPY);
    _Block_release(value);
    CHECK_EQ(live_count, 2);
    _Block_release(block);
}

static void test_weak_load_races_last_release(void)
{
    static __weak Action weak;
    static int done;
    on_threads(3, ^(int thread) {
        for (int i = 0; thread == 0 && i < 20000; i++) {
            void *block = copy_holding_an_object(42);
            weak = (__bridge Action)block;
            _Block_release(block);
        }
        if (thread == 0)
            INCREMENT(done);
        while (!READ(done)) {
            @autoreleasepool {
                Action loaded = objc_loadWeak((id __autoreleasing *)(void *)&weak);
                CHECK(!loaded || (loaded() == 42 && READ(live_count) > 0));
            }
        }
    });
}

static void *release_block(void *block)
{
    _Block_release(block);
    return NULL;
}

/* On a small stack, since TSan cannot follow as many frames as half of a large one holds. */
static void test_long_chain_is_released(void)
{
    void *chain = copy_holding_an_object(0);
    for (int i = 0; i < 100000; i++) {
        void *rest = chain;
        Action inner = (__bridge Action)rest;
        chain = _Block_copy(RAW(^{
            return inner();
        }));
        _Block_release(rest);
    }
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    CHECK_EQ(pthread_create(&thread, &attributes, release_block, chain), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void keep_if_block(__unsafe_unretained id object, void *kept)
{
    if (strcmp(object_getClassName(object), "__NSMallocBlock__") == 0 &&
        _objc_rootTryRetain(object))
        *(void **)kept = RAW(object);
}

static void test_registry_has_heap_blocks(void)
{
    objcrt_track_instances();
    void *block = copy_holding_an_object(5), *kept = NULL;
    objcrt_each_instance(1, keep_if_block, &kept);
    CHECK_EQ(kept, block);
    CHECK_EQ(objcrt_check(NULL, NULL), 0);
    _Block_release(block);
    CHECK_EQ(((__bridge Action)kept)(), 5);
    _objc_rootRelease((__bridge id)kept);
    CHECK(!objcrt_instance_is_live(block));
}

static void test_visit_races_last_release(void)
{
    static void *latest;
    static int done;
    on_threads(2, ^(int thread) {
        for (int i = 0; thread == 0 && i < 20000; i++) {
            void *block = copy_holding_an_object(42);
            __atomic_store_n(&latest, block, __ATOMIC_RELAXED);
            _Block_release(block);
        }
        if (thread == 0)
            INCREMENT(done);
        while (!READ(done)) {
            void *kept = NULL;
            objcrt_visit_instance(READ(latest), keep_if_block, &kept);
            CHECK(!kept || ((__bridge Action)kept)() == 42);
            _Block_release(kept);
        }
    });
}

typedef struct {
    long words[4];
} Big;

static void test_signatures(void)
{
    id captured = [NSObject class];
    void *block = _Block_copy(RAW(^double(int n, id object) {
        return object == captured;
    }));
    CHECK_STR(_Block_signature(block), "d20@?0i8@12");
    CHECK_EQ(Block_size(block), sizeof(struct Block_layout) + sizeof captured);
    CHECK_EQ(_Block_extended_layout(block), 0x100); /* one strong capture */
    CHECK(_Block_has_signature(block) && !_Block_use_stret(block) && !_Block_layout(block));
    _Block_release(block);
    CHECK_EQ(_Block_use_stret(RAW(^{
                 return (Big){{0}};
             })),
             TARGET_CPU_X86_64);
}

static void check_no_page_is_writable_and_executable(IMP imp)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char rights[5];
    uintptr_t start, end;
    while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3)
        if (start <= (uintptr_t)imp && (uintptr_t)imp < end)
            note(rights);
    fclose(maps);
    CHECK_LOG("r-xp");
}

@interface NSObject (Added)
- (Big)big:(long)first scale:(double)scale;
@end

static void test_blocks_as_imps(void)
{
    static IMP imps[5000]; /* more than one bank */
    for (long i = 0; i < (long)COUNT(imps); i++)
        imps[i] = imp_implementationWithBlock(^(void *self, long n) {
            return (long)self + n + i;
        });
    check_no_page_is_writable_and_executable(imps[0]);
    for (size_t i = 0; i < COUNT(imps); i++) {
        CHECK_EQ(((long (*)(long, SEL, long))imps[i])(100, NULL, 20), 120 + i);
        CHECK_EQ(((long (^)(long, long))imp_getBlock(imps[i]))(0, 0), i);
        CHECK(imp_removeBlock(imps[i]));
        CHECK(!imp_removeBlock(imps[i]) && !imp_getBlock(imps[i]));
    }
    CHECK(!imp_getBlock((IMP)puts) && !imp_removeBlock(NULL) && !imp_implementationWithBlock(nil));
    CHECK_FATAL("called after imp_removeBlock", imps[0]());

    IMP imp = imp_implementationWithBlock(^(id self, long first, double scale) {
        return (Big){{first, (long)RAW(self), 0, first * scale}};
    });
    class_addMethod(object_getClass([Counted class]), @selector(big:scale:), imp, "");
    Big big = [(id)[Counted class] big:4 scale:2.5];
    CHECK(big.words[0] == 4 && big.words[1] == (long)[Counted class] && big.words[3] == 10);

    void *block = copy_holding_an_object(0);
    imp = imp_implementationWithBlock((__bridge id)block);
    _Block_release(block);
    CHECK_EQ(live_count, 1);
    imp_removeBlock(imp);
}

int main(void)
{
    void (*const tests[])(void) = {test_three_kinds,
                                   test_large_counts_balance,
                                   test_shared_variables,
                                   test_variables_that_hold_objects,
                                   test_weak_references_and_associations,
                                   test_signatures,
                                   test_blocks_as_imps,
                                   test_weak_load_races_last_release,
                                   test_long_chain_is_released,
                                   test_registry_has_heap_blocks,
                                   test_visit_races_last_release};
    for (size_t i = 0; i < COUNT(tests); i++) {
        @autoreleasepool {
            tests[i]();
        }
        CHECK_EQ(live_count, 0);
    }
}
