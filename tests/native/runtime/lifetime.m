// Counts, weak references, pools, associations, atomic properties and tagged pointers.
// MEMORY: mrc
#include "_support.h"
#include <objc/objc-sync.h>
#include <objcrt/abi.h>
#include <objcrt/host.h>

static void test_counts_overflow_and_return(void)
{
    id object = [Counted new];
    for (int i = 0; i < 100000; i++)
        [object retain];
    CHECK_EQ([object retainCount], 100001);
    for (int i = 0; i < 100000; i++)
        [object release];
    CHECK(objc_isUniquelyReferenced(object));

    on_threads(4, ^(int thread) {
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 300; i++)
                objc_retain(object);
            for (int i = 0; i < 300; i++)
                objc_release(object);
        }
    });
    CHECK_EQ([object retainCount], 1);
    [object release];
}

static void test_dealloc_may_retain_self(void)
{
    [new_with_last_words(^(id dying) {
        @autoreleasepool {
            [[dying retain] autorelease];
        }
        [[dying retain] release];
        note("dealloc");
    }) release];
    CHECK_LOG("dealloc");
}

static void test_thread_knows_what_it_deallocates(void)
{
    __block id outer = new_with_last_words(^(id dying) {
        [new_with_last_words(^(id inner) {
            CHECK(objcrt_is_deallocating_here(inner) && objcrt_is_deallocating_here(outer));
            on_threads(1, ^(int thread) {
                CHECK(!objcrt_is_deallocating_here(outer));
            });
            note("inner");
        }) release];
    });
    CHECK(!objcrt_is_deallocating_here(outer));
    [outer release];
    CHECK(!objcrt_is_deallocating_here(outer));
    CHECK_LOG("inner");
}

static void test_weak_slots(void)
{
    static id slots[1000];
    id object = [Counted new], other = [Counted new], copy, moved;
    for (size_t i = 0; i < COUNT(slots); i++)
        objc_initWeak(&slots[i], object);
    objc_storeWeak(&slots[0], other);
    objc_copyWeak(&copy, &slots[1]);
    objc_moveWeak(&moved, &slots[2]);
    CHECK(copy == object && moved == object);
    CHECK_EQ([object retainCount], 1);
    [object release];
    for (size_t i = 1; i < COUNT(slots); i++)
        CHECK_EQ(objc_loadWeakRetained(&slots[i]), nil);
    CHECK(!copy && !moved && slots[0] == other);

    objc_destroyWeak(&slots[0]);
    slots[0] = (id)slots;
    [other release];
    CHECK_EQ(slots[0], slots);
}

static void test_weak_to_dying(void)
{
    static id earlier, later;
    id object = new_with_last_words(^(id dying) {
        CHECK_EQ(objc_loadWeakRetained(&earlier), nil);
        CHECK(!objc_storeWeakOrNil(&later, dying) && !objc_initWeakOrNil(&later, dying));
        CHECK_FATAL("Cannot form weak reference to instance", objc_storeWeak(&later, dying));
    });
    objc_storeWeak(&earlier, object);
    [object release];

    CHECK_WARNS("This is probably incorrect use of objc_storeWeak() and objc_loadWeak()",
                id held = [Counted new];
                objc_storeWeak(&later, held); later = [NSObject class];[held release]);
}

static void test_weak_load_races_release(void)
{
    static id slot;
    static int done;
    on_threads(3, ^(int thread) {
        for (int i = 0; thread == 0 && i < 20000; i++) {
            id object = [Counted new];
            objc_storeWeak(&slot, object);
            [object release];
        }
        if (thread == 0)
            INCREMENT(done);
        while (!READ(done)) {
            id loaded = objc_loadWeakRetained(&slot);
            CHECK(!loaded || !_objc_rootIsDeallocating(loaded));
            [loaded release];
        }
    });
}

static id autoreleased_noting(const char *event)
{
    return [new_with_last_words(^(id dying) {
        note(event);
    }) autorelease];
}

static void test_pools(void)
{
    void *outer = objc_autoreleasePoolPush();
    autoreleased_noting("first");
    autoreleased_noting("second");
    void *inner = objc_autoreleasePoolPush();
    autoreleased_noting("third");
    objc_autoreleasePoolPop(outer);
    CHECK_LOG("third second first");
    CHECK_FATAL("Invalid or prematurely-freed autorelease pool", objc_autoreleasePoolPop(inner));

    @autoreleasepool {
        [new_with_last_words(^(id dying) {
            for (int i = 0; i < 2000; i++) /* about four pages */
                [[Counted new] autorelease];
        }) autorelease];
    }
    CHECK_EQ(live_count, 0);

    on_threads(1, ^(int thread) {
        autoreleased_noting("no pool");
        objc_autoreleasePoolPush();
        autoreleased_noting("never popped");
    });
    CHECK_LOG("never popped no pool");
}

static char key, other_key;

static void test_association_policies(void)
{
    const objc_AssociationPolicy policies[] = {
        OBJC_ASSOCIATION_ASSIGN, OBJC_ASSOCIATION_RETAIN_NONATOMIC, OBJC_ASSOCIATION_RETAIN,
        OBJC_ASSOCIATION_COPY_NONATOMIC, OBJC_ASSOCIATION_COPY};
    id value = [Counted new];
    for (size_t i = 0; i < COUNT(policies); i++) {
        bool retains = i == 1 || i == 2, copies = i > 2;
        id owner = [NSObject new];
        objc_setAssociatedObject(owner, &key, value, policies[i]);
        CHECK_EQ([value retainCount], 1 + retains);
        @autoreleasepool {
            id got = objc_getAssociatedObject(owner, &key);
            CHECK_EQ(got != value, copies);
            bool atomic = policies[i] >= OBJC_ASSOCIATION_RETAIN;
            CHECK_EQ([got retainCount], 1 + retains + atomic);
            CHECK_EQ(objc_getAssociatedObject(owner, &other_key), nil);
        }
        [owner release];
        CHECK(live_count == 1 && [value retainCount] == 1);
    }
    [value release];
}

static void associate(id owner, const void *where, id consumed, uintptr_t extra_policy)
{
    objc_setAssociatedObject(owner, where, consumed, OBJC_ASSOCIATION_RETAIN | extra_policy);
    [consumed release];
}

static void test_association_release_sets_more(void)
{
    id owner = [NSObject new];
    __block id unretained = owner;
    associate(owner, &key, new_with_last_words(^(id dying) {
                  note("first");
                  associate(unretained, &other_key, new_with_last_words(^(id later) {
                                note("second");
                            }),
                            0);
              }),
              0);
    [owner release];
    CHECK_LOG("first second");

    owner = [NSObject new];
    associate(owner, &key, [Counted new], _OBJC_ASSOCIATION_SYSTEM_OBJECT);
    associate(owner, &other_key, [Counted new], 0);
    objc_removeAssociatedObjects(owner);
    CHECK_EQ(live_count, 1);
    [owner release];
}

@interface Forbidding : NSObject
@end
@implementation Forbidding
@end

@interface ForbiddingChild : Forbidding
@end
@implementation ForbiddingChild
@end

static void test_forbidden_associations(void)
{
    extern struct objc_class unrealized __asm__("OBJC_CLASS_$_Forbidding");
    ((struct objcrt_class_ro *)unrealized.data)->flags |= OBJCRT_RO_FORBIDS_ASSOCIATED_OBJECTS;
    const char *refusal = "does not allow associated objects";
    CHECK_FATAL(refusal, associate([Forbidding new], &key, [NSObject new], 0));
    CHECK_FATAL(refusal, associate([ForbiddingChild new], &key, [NSObject new], 0));
    CHECK_FATAL(refusal, associate([objc_duplicateClass([Forbidding class], "Copy", 0) new], &key,
                                   [NSObject new], 0));
}

typedef struct {
    long a, b, c;
} Triple;

@interface Holder : NSObject
@property (retain) id first, second;
@property (copy) id copied;
@property Triple triple;
@end
@implementation Holder
@end

static void test_atomic_properties(void)
{
    Holder *holder = [Holder new];
    id old = new_with_last_words(^(id dying) {
        holder.second = holder.first;
        holder.first = nil;
        note("no deadlock");
    });
    holder.first = old;
    [old release];
    holder.first = nil;
    CHECK_LOG("no deadlock");

    on_threads(3, ^(int thread) {
        for (long i = 0; i < 3000; i++) {
            @autoreleasepool {
                holder.first = holder.copied = [[Counted new] autorelease];
                CHECK([holder.first retainCount] > 0 && [holder.copied retainCount] > 0);
                holder.triple = (Triple){i, i, i};
                Triple seen = holder.triple;
                CHECK(seen.a == seen.b && seen.b == seen.c);
            }
        }
    });
    holder.first = holder.copied = nil;
    [holder release];
}

static void test_synchronized(void)
{
    id lock = [Counted new];
    __block long total = 0;
    on_threads(4, ^(int thread) {
        for (int i = 0; i < 3000; i++) {
            @synchronized(lock) {
                @synchronized(lock) {
                    total++;
                }
            }
        }
    });
    CHECK_EQ(total, 12000);

    CHECK_EQ(objc_sync_enter(nil), OBJC_SYNC_SUCCESS);
    CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    CHECK(objc_sync_try_enter(lock));
    on_threads(1, ^(int thread) {
        CHECK(!objc_sync_try_enter(lock));
        CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    });
    CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
    [lock release];
}

static id note_retain(id self, SEL cmd)
{
    note("retain");
    return _objc_rootRetain(self);
}

static id note_alloc(Class cls, SEL cmd)
{
    note("alloc");
    return class_createInstance(cls, 0);
}

@interface Postponing : NSObject
@end
@implementation Postponing
- (void)_objc_initiateDealloc
{
    note("initiate");
    [self dealloc];
}
@end

static void test_fast_paths_notice_overrides(void)
{
    Class child = objc_allocateClassPair([Postponing class], "Overridden", 0);
    objc_registerClassPair(child);
    objc_release([child new]);
    class_addMethod([Postponing class], @selector(retain), (IMP)note_retain, "@@:");
    class_addMethod(object_getClass([Postponing class]), @selector(allocWithZone:), (IMP)note_alloc,
                    "@@:^v");
    _class_setCustomDeallocInitiation([Postponing class]);
    id object = objc_retain(objc_alloc_init(child));
    objc_release(object);
    objc_release(object);
    CHECK_LOG("alloc retain initiate");
}

/* A +0 result that the caller does not keep is not even retained. */
static void test_handshake_with_custom_retain(void)
{
    Class cls = objc_allocateClassPair([NSObject class], "Watched", 0);
    class_addMethod(cls, @selector(retain), (IMP)note_retain, "@@:");
    objc_registerClassPair(cls);
    id object = [cls new];
    for (int i = 0; i < 2; i++) { /* the first call binds the PLT entry */
        event_log[0] = 0;
        objc_unsafeClaimAutoreleasedReturnValue(objc_retainAutoreleaseReturnValue(object));
    }
    bool can_see_claim = TARGET_CPU_X86_64;
    CHECK(!can_see_claim || event_log[0] == 0);
    event_log[0] = 0;
    [object release];
}

static void test_memory_from_the_caller(void)
{
    id object = objc_constructInstance([NSObject class], calloc(1, 8)), slot;
    objc_initWeak(&slot, object);
    associate(object, &key, [Counted new], 0);
    free(objc_destructInstance(object));
    CHECK(!slot && live_count == 0);

    object = class_createInstance([NSObject class], 5);
    strcpy(object_getIndexedIvars(object), "four");
    CHECK_EQ(objc_retainedObject(objc_unretainedPointer(object)), objc_unretainedObject(object));
    free(objc_destructInstance(object));
}

static void test_tagged_pointers(void)
{
    CHECK(_objc_taggedPointersEnabled() && objc_debug_taggedpointer_obfuscator);
    const objc_tag_index_t tags[] = {OBJC_TAG_1, OBJC_TAG_First52BitPayload + 100};
    for (size_t i = 0; i < COUNT(tags); i++) {
        _objc_registerTaggedPointerClass(tags[i], [Holder class]);
        CHECK_EQ(_objc_getClassForTag(tags[i]), [Holder class]);
        id tagged = _objc_makeTaggedPointer(tags[i], -3), slot;
        CHECK_EQ(_objc_getTaggedPointerTag(tagged), tags[i]);
        CHECK_EQ(_objc_getTaggedPointerSignedValue(tagged), -3);
        CHECK_EQ(_objc_getTaggedPointerValue(tagged), (1UL << (i ? 52 : 60)) - 3);
        CHECK([tagged class] == [Holder class] && !object_isClass(tagged));
        objc_initWeak(&slot, tagged);
        @autoreleasepool {
            [[tagged autorelease] release];
        }
        CHECK_EQ(objc_loadWeakRetained(&slot), tagged);
        objc_destroyWeak(&slot);
    }
    CHECK_FATAL("tag index 1 used for two different classes",
                _objc_registerTaggedPointerClass(OBJC_TAG_1, [Counted class]));
    CHECK_FATAL("tag index 7 is invalid", _objc_registerTaggedPointerClass(7, [Counted class]));
}

int main(void)
{
    void (*const tests[])(void) = {test_forbidden_associations,
                                   test_counts_overflow_and_return,
                                   test_dealloc_may_retain_self,
                                   test_thread_knows_what_it_deallocates,
                                   test_weak_slots,
                                   test_weak_to_dying,
                                   test_weak_load_races_release,
                                   test_pools,
                                   test_association_policies,
                                   test_association_release_sets_more,
                                   test_atomic_properties,
                                   test_synchronized,
                                   test_fast_paths_notice_overrides,
                                   test_handshake_with_custom_retain,
                                   test_memory_from_the_caller,
                                   test_tagged_pointers};
    for (size_t i = 0; i < COUNT(tests); i++) {
        @autoreleasepool {
            tests[i]();
        }
        CHECK_EQ(live_count, 0);
    }
}
