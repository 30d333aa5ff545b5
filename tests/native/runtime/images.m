// Several images: +load, fix-ups, categories, sliding, and future, stub, missing and twin classes.
// MEMORY: mrc
// IMAGE: _library.m
// PLUGIN: _plugin.m _inner_plugin.m
// OUTPUT: Class Twice is implemented in both .*_library.so .* and .*_inner_plugin.so
#include "_images.h"
#include "_support.h"
#include <dlfcn.h>
#include <objc/objc-gdb.h>
#include <objcrt/define.h>

@interface Middle : Base {
  @public
    long own;
}
@end

@interface Leaf : Middle
@end

/* In the reverse of the order in which they must load. */
@implementation Leaf (Category)
+ (void)load
{
    log_load("category");
}
@end

@implementation Leaf
+ (void)load
{
    log_load("Leaf");
    [[Counted new] autorelease];
}
@end

@implementation Middle
+ (void)load
{
    log_load("Middle");
}
@end

__attribute__((constructor(101))) static void construct(void)
{
    log_load("executable");
}

@interface Orphan : Absent
@end
@implementation Orphan
+ (void)load
{
    log_load("Orphan");
}
@end

@implementation Absent (Category)
+ (void)load
{
    log_load("Absent");
}
@end

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void test_start(void)
{
    CHECK_STR(load_log, "Base library Middle Leaf category executable");
    CHECK_EQ(live_count, 0); /* +load has a pool of its own */
    load_log[0] = 0;
    CHECK_EQ([Base sharedSelector], @selector(origin));
    CHECK_EQ([Base sharedProtocol], @protocol(Shared));
    CHECK_EQ(objc_getProtocol("Shared"), @protocol(Shared));
    CHECK(![Absent class] && ![Orphan class] && !objc_getClass("Orphan"));
    extern Class listed[] __asm__("__start_objc_classlist");
    extern Class end_of_list[] __asm__("__stop_objc_classlist");
    size_t ignored = 0;
    for (Class *place = listed; place < end_of_list; place++)
        ignored += *place == Nil;
    CHECK_EQ(ignored, 1);
    CHECK(gdb_class_getClass((Class)&ignored) == Nil);
}

static void test_ivars_slide(void)
{
    Leaf *leaf = [Leaf new];
    CHECK_EQ((char *)&leaf->own - (char *)leaf, 32);
    CHECK_EQ(ivar_getOffset(class_getInstanceVariable([Leaf class], "own")), 32);
    CHECK_EQ(class_getInstanceSize([Leaf class]), 40);
    [leaf release];
}

static objc_hook_getImageName next_name_hook;

static BOOL rename_leaf_image(Class cls, const char **name)
{
    if (cls != [Leaf class])
        return next_name_hook(cls, name);
    *name = "renamed";
    return YES;
}

static void test_image_queries(void)
{
    objc_setHook_getImageName(rename_leaf_image, &next_name_hook);
    CHECK_STR(class_getImageName([Leaf class]), "renamed");
    CHECK(ends_with(class_getImageName([Middle class]), "/images"));
    const char *library = class_getImageName([Base class]);
    CHECK(ends_with(library, "/_library.so"));

    unsigned count, found = 0;
    const char **names = objc_copyImageNames(&count);
    for (unsigned i = 0; i < count; i++)
        found += strcmp(names[i], library) == 0;
    CHECK(found == 1 && !names[count]);
    free(names);

    names = objc_copyClassNamesForImage(library, &count);
    for (unsigned i = 0; i < count; i++)
        note(names[i]);
    CHECK_LOG("Base Lazy Twice");
    free(names);

    void (^visit)(Class, BOOL *) = ^(Class cls, BOOL *stop) {
        note(class_getName(cls));
    };
    objc_enumerateClasses(NULL, "Mid", @protocol(Shared), [Base class], visit);
    objc_enumerateClasses(dlopen(library, RTLD_NOW), "B", NULL, Nil, visit);
    objc_registerClassPair(objc_allocateClassPair([Leaf class], "Dynamic", 0));
    objc_enumerateClasses(OBJC_DYNAMIC_CLASSES, NULL, NULL, [Base class], visit);
    CHECK_LOG("Middle Base Dynamic");
}

static int images_seen;

static void count_image(const struct mach_header *header)
{
    CHECK(memcmp(header, "\177ELF", 4) == 0);
    images_seen++;
}

static int observer_entered;

static void wait_for_dlopen(const struct mach_header *header)
{
    INCREMENT(observer_entered);
    WAIT_UNTIL(READ(observer_entered) > 1);
}

static void check_category(id leaf)
{
    CHECK_STR([leaf origin], "category");
    CHECK_STR([Leaf origin], "category");
    CHECK_STR([[[Lazy new] autorelease] origin], "category");
    CHECK([leaf conformsToProtocol:@protocol(Late)]);
    CHECK_STR(property_getAttributes(class_getProperty([Leaf class], "added")), "Tq,R");
    CHECK(class_getProperty(object_getClass([Leaf class]), "shared"));

    /* The hidden method is still listed, after the one that hides it. */
    Method *methods = class_copyMethodList([Base class], NULL);
    for (Method *method = methods; *method; method++)
        if (method_getName(*method) == @selector(origin))
            note(((const char *(*)(id, Method))method_invoke)(leaf, *method));
    CHECK_LOG("category class");
    free(methods);
}

static void note_if_future_is_listed(const struct mach_header *header,
                                     struct _dyld_section_location_info_s *sections)
{
    struct objcrt_section list = ((struct objcrt_image_record *)sections)->classlist;
    for (void **place = list.start; place < list.stop; place++)
        if (*place == objc_getClass("Awaited"))
            note("listed");
}

static void test_plugin(void)
{
    id leaf = [[Leaf new] autorelease];
    CHECK_STR([leaf origin], "class");
    CHECK_STR([Leaf origin], "class");
    Class future = objc_getFutureClass("Awaited");
    CHECK(_class_isFutureClass(future) && !objc_getClass("Awaited"));
    objc_addLoadImageFunc(count_image);
    int images_before = images_seen;
    CHECK(images_before >= 3);

    /* An observer that is being told of old images does not hold up the loading of a new one. */
    on_threads(2, ^(int thread) {
        if (thread == 0)
            return objc_addLoadImageFunc(wait_for_dlopen);
        WAIT_UNTIL(READ(observer_entered));
        CHECK(dlopen("./_plugin.so", RTLD_NOW));
    });
    CHECK_STR(load_log, "opening opened Inner");
    CHECK_EQ(images_seen, images_before + 2);
    check_category(leaf);
    CHECK(objc_getClass("Awaited") == future && !_class_isFutureClass(future));
    CHECK_EQ(SEND(Class, future, "reference"), future);
    CHECK_EQ(class_getSuperclass(objc_getClass("Opener")), future);
    Class vacated = dlsym(dlopen("./_plugin.so", RTLD_NOW), "OBJC_CLASS_$_Awaited");
    CHECK_FATAL("class Awaited has moved", class_getInstanceSize(vacated));
    objc_addLoadImageFunc2(note_if_future_is_listed);
    CHECK_LOG("listed");
    CHECK(ends_with(class_getImageName(objc_getClass("Twice")), "/_library.so"));
}

/* A class that no image lists, and that has no name until one is asked for, as Swift makes them. */
static Class realize_unlisted(void *stub, void *unused)
{
    static struct objcrt_class_ro ro = {.instance_start = 8, .instance_size = 8};
    static struct objcrt_class_ro meta_ro = {OBJCRT_RO_META, 40, 40};
    static struct objc_class cls, meta;
    Class root_meta = object_getClass([NSObject class]);
    meta = (struct objc_class){root_meta, root_meta, &_objc_empty_cache, .data = &meta_ro};
    cls = (struct objc_class){&meta, [NSObject class], &_objc_empty_cache, .data = &ro};
    note("realized");
    return _objc_realizeClassFromSwift(&cls, stub);
}

static const char *name_lazily(Class cls)
{
    return strdup("Unlisted");
}

static const char *origin_from_stub_category(id self, SEL cmd)
{
    return "stub category";
}

static struct {
    uintptr_t isa;
    Class (*initializer)(void *, void *);
} stub = {1, realize_unlisted};

static struct objc_category stub_category = {
    "OnStub", (Class)(void *)&stub,
    OBJCRT_METHODS(OBJCRT_METHOD("origin", "*@:", origin_from_stub_category))};
static struct objc_category *listed_stub_category OBJCRT_IN_SECTION(catlist2) = &stub_category;

static void test_stub_class(void)
{
    objc_hook_lazyClassNamer previous;
    objc_setHook_lazyClassNamer(name_lazily, &previous);
    Class reference = (Class)((uintptr_t)&stub | 1), cls = objc_loadClassref(&reference);
    CHECK(reference == cls && objc_loadClassref(&reference) == cls);
    CHECK_LOG("realized");
    CHECK_STR(class_getName(cls), "Unlisted");
    CHECK_EQ(objc_getClass("Unlisted"), cls);
    CHECK_STR([(Base *)[[cls new] autorelease] origin], "stub category");
}

int main(void)
{
    @autoreleasepool {
        test_start();
        test_ivars_slide();
        test_image_queries();
        test_plugin();
        test_stub_class();
    }
}
