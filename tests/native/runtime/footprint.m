// How much memory an instance gets, and that the side tables give theirs back.
// MEMORY: mrc
// ENV: GLIBC_TUNABLES=glibc.malloc.tcache_count=0
#include "_support.h"
#include <malloc.h>
#include <malloc/malloc.h>

/* A sanitizer knows the size that was asked for. glibc adds 16 rather than leave a sliver free. */
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
size_t __sanitizer_get_current_allocated_bytes(void);
#define HEAP_IN_USE() __sanitizer_get_current_allocated_bytes()
enum { SLACK = 0 };
#else
#define HEAP_IN_USE() mallinfo2().uordblks
enum { SLACK = 16 };
#endif

static void check_size_and_release(id object, size_t expected, size_t slack)
{
    size_t size = malloc_size(object);
    CHECK(size == expected || size == expected + slack);
    CHECK(size <= malloc_usable_size(object));
    [object release];
}

static void test_instances_own_what_darwin_would_give(void)
{
    for (size_t words = 1; words < 9000; words += words < 140 ? 1 : 499) {
        size_t size = 8 + 8 * words, granule = size <= 1008 ? 16 : size <= 32768 ? 512 : 4096;
        size_t expected = (size + granule - 1) / granule * granule;
        Class cls = objc_allocateClassPair([NSObject class], "Sized", 0);
        class_addIvar(cls, "words", 8 * words, 3, "?");
        objc_registerClassPair(cls);
        check_size_and_release([cls new], expected, 0);
        id reused = [cls new];
        check_size_and_release(object_copy(reused, 0), expected, 0);
        check_size_and_release(reused, expected, 0);
        check_size_and_release(class_createInstance([NSObject class], 8 * words), expected, SLACK);
        objc_disposeClassPair(cls);
    }
}

static void test_emptied_side_table_is_freed(void)
{
    id object = [NSObject new];
    size_t before = HEAP_IN_USE();
    for (int i = 0; i < 300; i++)
        [object retain];
    CHECK(HEAP_IN_USE() > before);
    for (int i = 0; i < 300; i++)
        [object release];
    CHECK_EQ(HEAP_IN_USE(), before);
    [object release];
}

static void test_disposed_classes_leave_little(void)
{
    enum { COUNT = 5000 };
    static Class classes[COUNT];
    size_t before = HEAP_IN_USE() + mallinfo2().hblkhd;
    for (int i = 0; i < COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "Brief%d", i);
        objc_registerClassPair(classes[i] = objc_allocateClassPair([NSObject class], name, 0));
    }
    for (int i = 0; i < COUNT; i++)
        objc_disposeClassPair(classes[i]);
    CHECK(HEAP_IN_USE() + mallinfo2().hblkhd < before + 64 * 1024);
}

int main(void)
{
    test_disposed_classes_leave_little();
    test_instances_own_what_darwin_would_give();
    test_emptied_side_table_is_freed();
}
