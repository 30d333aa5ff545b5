// How time and memory grow. `scale NAME N` makes N items and then takes them away again. It prints
// nanoseconds per item for both together, bytes per item at the peak, and bytes left at the end.
#include "root.h"
#include "rows.h"
#include <malloc.h>
#include <stdlib.h>

static void **items;
static id owner;
static size_t peak;

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
static const char *numbered(const char *prefix, long number)
{
    static char name[32];
    snprintf(name, sizeof name, "%s%ld", prefix, number);
    return name;
}
static long answer(id self, SEL cmd)
{
    return 1;
}
static long other_answer(id self, SEL cmd)
{
    return 2;
}
static Class new_class(long number)
{
    Class cls = objc_allocateClassPair([NSObject class], numbered("Made", number), 0);
    class_addMethod(cls, @selector(hash), (IMP)answer, "q@:");
    objc_registerClassPair(cls);
    objc_release([[cls alloc] init]);
    return cls;
}

static void objects(long n)
{
    REPEAT items[i] = [[NSObject alloc] init];
    peak = heap_in_use();
    REPEAT objc_release(items[i]);
}
static void weak_slots_on_one_object(long n)
{
    REPEAT objc_initWeak((id *)&items[i], owner);
    peak = heap_in_use();
    REPEAT objc_destroyWeak((id *)&items[i]);
}
static void weakly_referenced_objects(long n)
{
    REPEAT objc_initWeak((id *)&items[i], [[NSObject alloc] init]);
    peak = heap_in_use();
    REPEAT objc_release(items[i]);
}
static void associations_on_one_object(long n)
{
    REPEAT objc_setAssociatedObject(owner, &items[i], owner, OBJC_ASSOCIATION_RETAIN);
    peak = heap_in_use();
    REPEAT objc_setAssociatedObject(owner, &items[i], nil, OBJC_ASSOCIATION_RETAIN);
}
static void objects_with_an_association(long n)
{
    REPEAT
    {
        items[i] = [[NSObject alloc] init];
        objc_setAssociatedObject(items[i], &owner, owner, OBJC_ASSOCIATION_RETAIN);
    }
    peak = heap_in_use();
    REPEAT objc_release(items[i]);
}
static void selectors(long n)
{
    REPEAT sel_registerName(numbered("selector", i));
    peak = heap_in_use();
}
static void pool_entries(long n)
{
    void *pool = objc_autoreleasePoolPush();
    REPEAT objc_autorelease(objc_retain(owner));
    peak = heap_in_use();
    objc_autoreleasePoolPop(pool);
}
static void classes(long n)
{
    REPEAT items[i] = new_class(i);
    peak = heap_in_use();
    REPEAT objc_disposeClassPair(items[i]);
}
static void short_lived_classes(long n)
{
    REPEAT objc_disposeClassPair(new_class(i));
    peak = heap_in_use();
}
static void swizzles(long n)
{
    id object = [[new_class(0) alloc] init];
    Method method = class_getInstanceMethod([object class], @selector(hash));
    REPEAT
    {
        method_setImplementation(method, i & 1 ? (IMP)answer : (IMP)other_answer);
        KEEP([object hash]);
    }
    peak = heap_in_use();
}

static const struct row rows[] = {
    ROW(objects, 1000000),
    ROW(weak_slots_on_one_object, 1000000),
    ROW(weakly_referenced_objects, 1000000),
    ROW(associations_on_one_object, 1000000),
    ROW(objects_with_an_association, 1000000),
    ROW(selectors, 1000000),
    ROW(pool_entries, 1000000),
    ROW(classes, 100000),
    ROW(short_lived_classes, 1000000),
    ROW(swizzles, 1000000),
};

// With no arguments it lists each name with its largest N.
int main(int argc, char **argv)
{
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        if (argc == 1)
            printf("%s\t%ld\n", row->name, row->n);
        if (argc != 3 || strcmp(argv[1], row->name) != 0)
            continue;
        long n = atol(argv[2]);
        items = memset(malloc(n * sizeof *items), 1, n * sizeof *items);
        owner = [[NSObject alloc] init];
        double before = heap_in_use(), start = now_ns();
        row->body(n);
        double each = (now_ns() - start) / n;
        printf("%.1f\t%.1f\t%.0f\n", each, (peak - before) / n, heap_in_use() - before);
    }
    return 0;
}
