// objc4's structures, read through structs of the kind that articles declare for themselves.
// MEMORY: mrc
// ENV: OBJC_DISABLE_AUTORELEASE_COALESCING=NO
#include "_support.h"
#include <objcrt/layouts.h>

struct class_rw_t {
    uint32_t flags;
    uintptr_t ro_or_rw_ext;
    Class firstSubclass, nextSiblingClass;
};

struct class_t {
    Class isa, superclass;
    uintptr_t bucketsAndMask;
    uint32_t mask;
    uint16_t occupied, flags;
    uintptr_t bits;
};

#define CLASS(cls) ((struct class_t *)(cls))
#define RW(cls) ((struct class_rw_t *)(CLASS(cls)->bits & objc_debug_class_rw_data_mask))

@interface Plain : NSObject
@end
@implementation Plain
- (void)own
{
}
@end

@interface First : Plain
@end
@implementation First
@end

@interface Second : Plain {
    __weak id _watched;
}
@end
@implementation Second
- (instancetype)retain
{
    return [super retain];
}
@end

static void nothing(id self, SEL cmd) {}

static void test_class_words(void)
{
    extern struct class_t plain __asm__("OBJC_CLASS_$_Plain");
    CHECK_EQ(plain.bits & OBJCRT_DATA_IS_RW, 0);
    CHECK_EQ(RW(&plain)->flags, 0);
    uintptr_t ro = plain.bits, generation = objc_debug_realized_class_generation_count;
    CHECK_EQ(NXMapGet(gdb_objc_realized_classes, "Plain"), &plain);
    CHECK_STR(objc_debug_class_getNameRaw((Class)&plain), "Plain");

    Class cls = [Plain class], meta = object_getClass(cls);
    CHECK(objc_debug_realized_class_generation_count > generation);
    CHECK_EQ(plain.bits & ~OBJCRT_DATA_MASK, OBJCRT_DATA_IS_RW | OBJCRT_DATA_HAS_DEFAULT_RR);
    CHECK_EQ(RW(cls)->ro_or_rw_ext, ro);
    CHECK_EQ(RW(cls)->flags, 0x80080000);
    CHECK_EQ(RW(meta)->flags, 0xa0080001);
    CHECK_EQ(plain.flags, 0x8010);
    CHECK_EQ(CLASS(meta)->flags, 0xe031);

    Class first = [First class], second = [Second class];
    CHECK_EQ(RW(cls)->firstSubclass, second);
    CHECK_EQ(RW(second)->nextSiblingClass, first);
    CHECK_EQ(RW(first)->nextSiblingClass, Nil);
    CHECK_EQ(CLASS(second)->bits & OBJCRT_DATA_HAS_DEFAULT_RR, 0);
    CHECK_EQ(CLASS(second)->flags, 0x8018 | OBJCRT_FAST_HAS_CXX_DTOR);

    Class made = objc_allocateClassPair(cls, "Made", 0);
    CHECK_EQ(RW(made)->flags, 0x8c080000);
    class_addIvar(made, "large", 5000, 3, "[5000c]");
    CHECK_EQ(CLASS(made)->flags & OBJCRT_FAST_ALLOC_MASK, 0);
    objc_registerClassPair(made);
    CHECK_EQ(RW(made)->flags, 0x8a000000);
    CHECK(NXMapGet(gdb_objc_realized_classes, "Made") == made && gdb_class_getClass(made) == made);
    objc_disposeClassPair(made);
    CHECK_EQ(NXMapGet(gdb_objc_realized_classes, "Made"), NULL);
    CHECK_EQ(gdb_class_getClass((Class)16), Nil);
}

static SEL numbered(int number)
{
    char name[16];
    snprintf(name, sizeof name, "added%d", number);
    return sel_registerName(name);
}

static SEL first_name(const void *list)
{
    return ((const struct objc_method *)((const struct objcrt_list *)list + 1))->name;
}

static void test_list_arrays(void)
{
    Class cls = [Plain class], bare = [First class];
    class_addMethod(bare, numbered(0), (IMP)nothing, "v@:");
    const struct objcrt_class_rw_ext *ext = (void *)(RW(bare)->ro_or_rw_ext ^ 1);
    CHECK_EQ(first_name((void *)ext->methods), numbered(0));
    CHECK(ext->properties == 0 && ext->protocols == 0);

    class_setVersion(cls, 5);
    ext = (void *)(RW(cls)->ro_or_rw_ext ^ 1);
    CHECK_STR(ext->ro->name, "Plain");
    CHECK(ext->version == 5 && ext->methods == (uintptr_t)ext->ro->methods);
    for (int count = 1; count <= 20; count++) {
        class_addMethod(cls, numbered(count), (IMP)nothing, "v@:");
        const struct objcrt_list_array *array = (void *)(ext->methods ^ 1);
        CHECK_EQ(array->count, count + 1);
        for (int i = 0; i < count; i++)
            CHECK_EQ(first_name(array->lists[i]), numbered(count - i));
        CHECK_EQ(array->lists[count], ext->ro->methods);
    }
}

/* Under TSan, senders are always shown the empty cache. */
#if !__has_feature(thread_sanitizer)
static void test_cache_words(void)
{
    id object = class_createInstance([Plain class], 0);
    const struct class_t *cls = CLASS([Plain class]);
    const unsigned masks[] = {3, 3, 7, 7, 7, 7, 7, 15}, occupied[] = {1, 2, 1, 2, 3, 4, 5, 1};
    for (int i = 0; i < 8; i++) {
        ((void (*)(id, SEL))objc_msgSend)(object, numbered(i + 1));
        CHECK(cls->mask == masks[i] && cls->bucketsAndMask >> 48 == masks[i]);
        CHECK_EQ(cls->occupied, occupied[i]);
        const struct objcrt_bucket *buckets = (void *)(cls->bucketsAndMask << 16 >> 16);
        unsigned used = 0, found = 0;
        for (unsigned j = 0; j <= cls->mask; j++) {
            used += buckets[j].selector != NULL;
            found += buckets[j].selector == numbered(i + 1) && buckets[j].imp == (IMP)nothing;
        }
        CHECK(used == occupied[i] && found == 1);
    }
    [object release];
}
#endif

static const struct objcrt_weak_entry *weak_entry_of(id object)
{
    for (size_t stripe = 0; stripe < OBJCRT_SIDE_TABLE_COUNT; stripe++) {
        const struct objcrt_weak_table *table =
            (void *)((char *)objc_debug_side_tables_map + stripe * 64 + 32);
        for (size_t i = 0; table->count && i <= table->mask; i++)
            if (table->entries[i].referent == -(uintptr_t)object) {
                CHECK_EQ(table->mask, 63);
                return &table->entries[i];
            }
    }
    return NULL;
}

static void test_weak_entries(void)
{
    id object = [NSObject new], variables[7];
    for (int i = 0; i < 4; i++) {
        objc_initWeak(&variables[i], object);
        CHECK_EQ(weak_entry_of(object)->inline_referrers[i], -(uintptr_t)&variables[i]);
    }
    for (int count = 5; count <= 7; count++) {
        objc_initWeak(&variables[count - 1], object);
        const struct objcrt_weak_entry *entry = weak_entry_of(object);
        CHECK_EQ(entry->inline_referrers[1], count << 2 | 2);
        CHECK_EQ(entry->out_of_line.mask, count < 7 ? 7 : 15);
        int seen = 0;
        for (size_t i = 0; i <= entry->out_of_line.mask; i++)
            if (entry->out_of_line.referrers[i])
                seen |= 1 << ((id *)-entry->out_of_line.referrers[i] - variables);
        CHECK_EQ(seen, (1 << count) - 1);
    }
    objc_clear_deallocating(object);
    CHECK(weak_entry_of(object) == NULL && variables[0] == nil && variables[6] == nil);
    [object release];
}

static uintptr_t entry_for(id object, uintptr_t releases)
{
    return (uintptr_t)object | (releases - 1) << 48;
}

static void test_pool_pages(void)
{
    id objects[5];
    for (int i = 0; i < 5; i++)
        objects[i] = [Counted new];
    void *outer = objc_autoreleasePoolPush();
    uintptr_t *slots = (uintptr_t *)objc_autoreleasePoolPush() + 1;
    const struct objcrt_pool_page *page = (void *)((uintptr_t)slots & -4096UL);
    CHECK(page->magic[0] == 0xa1a1a1a1 && memcmp(page->magic + 1, "AUTORELEASE!", 12) == 0);
    CHECK(page->thread == (uintptr_t)pthread_self() && page->depth == 0 && page->parent == NULL);
    CHECK_EQ(page->next, slots);

    const int order[] = {0, 0, 1, 0, 2, 3, 4, 1};
    for (size_t i = 0; i < COUNT(order); i++)
        [[objects [order [i]] retain] autorelease];
    const uintptr_t expected[] = {entry_for(objects[1], 1), entry_for(objects[0], 3),
                                  entry_for(objects[2], 1), entry_for(objects[3], 1),
                                  entry_for(objects[4], 1), entry_for(objects[1], 1)};
    CHECK(page->next == slots + 6 && memcmp(slots, expected, sizeof expected) == 0);
    CHECK_WARNS("Counted  autorelease count 3", _objc_autoreleasePoolPrint());

    /* An entry is not shared across a boundary, and holds at most 65,536 releases. */
    uintptr_t *inner = objc_autoreleasePoolPush();
    for (int i = 0; i < 65537; i++)
        [[objects[1] retain] autorelease];
    CHECK(inner[1] == entry_for(objects[1], 65536) && inner[2] == entry_for(objects[1], 1));
    objc_autoreleasePoolPop(inner);
    CHECK_EQ([objects[1] retainCount], 3);

    for (int i = 0; i < 5; i++)
        [objects[i] release];
    for (int i = 0; i < 600; i++)
        [[Counted new] autorelease];
    CHECK(page->child->parent == page && page->child->depth == 1);
    objc_autoreleasePoolPop(outer);
    CHECK_EQ(live_count, 0);
}

static void test_forged_classes(void)
{
    static struct class_t copy;
    copy = *CLASS([Plain class]);
    Class forged = (Class)&copy;
    const char *unknown = "Attempt to use unknown class";
    CHECK_FATAL(unknown, class_getInstanceMethod(forged, @selector(own)));
    CHECK_FATAL(unknown, class_addMethod(forged, numbered(99), (IMP)nothing, "v@:"));
    CHECK_FATAL(unknown, class_copyPropertyList(forged, NULL));
    CHECK_FATAL(unknown, objc_allocateClassPair(forged, "OfForged", 0));
    CHECK_FATAL(unknown, objc_disposeClassPair(forged));
    CHECK_FATAL(unknown, SEND(void, (id)&forged, "own"));
    CHECK_EQ(gdb_class_getClass(forged), Nil);

    static struct objcrt_class_ro ro[2] = {{.flags = OBJCRT_RW_REALIZED}, {0}};
    static struct objc_class parent, child = {.superclass = (Class)&parent, .data = &ro[1]};
    parent.data = (void *)((uintptr_t)ro | OBJCRT_DATA_IS_RW);
    child.isa = (Class)&parent;
    CHECK_FATAL("has corrupt data pointer", _objc_realizeClassFromSwift((Class)&child, NULL));
}

int main(void)
{
    test_class_words();
    test_list_arrays();
#if !__has_feature(thread_sanitizer)
    test_cache_words();
#endif
    test_weak_entries();
    test_pool_pages();
    test_forged_classes();
}
