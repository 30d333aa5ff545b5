// Classes: the root loop, making and changing them at run time, their methods and their caches.
// MEMORY: mrc
#include "_support.h"
#include <objcrt/check.h>
#include <objcrt/lookup.h>
#include <objcrt/redefine.h>

@interface Animal : NSObject
@end
@implementation Animal
+ (long)one
{
    return 1;
}
+ (long)two
{
    return 2;
}
- (long)legs
{
    return 4;
}
- (double)scale:(float)factor by:(struct
{
    signed char c;
    long l;
})amount
{
    return 0;
}
@end

@interface Bird : Animal
@end
@implementation Bird
- (long)legs
{
    return [super legs] - 2;
}
- (Class)classAskedOfSuper
{
    return [super class];
}
@end

@interface Wren : Bird
@end
@implementation Wren
@end

__attribute__((objc_runtime_name("_TtC4Farm4Goat")))
@interface Goat : Animal
@end
@implementation Goat
@end

static long give_7(id self, SEL cmd)
{
    return 7;
}
static long give_8(id self, SEL cmd)
{
    return 8;
}
static SEL give_selector(id self, SEL cmd)
{
    return cmd;
}

static Class make_class(Class superclass, const char *name)
{
    Class cls = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(cls);
    return cls;
}

static void test_root_loop(void)
{
    Class root = [NSObject class], root_meta = object_getClass(root);
    CHECK_EQ(object_getClass(root_meta), root_meta);
    CHECK_EQ(class_getSuperclass(root_meta), root);
    CHECK_EQ(object_getClass(objc_getMetaClass("Wren")), root_meta);
    CHECK(class_isMetaClass(root_meta) && object_isClass(root_meta) && !object_isClass(nil));
    CHECK_EQ(class_getInstanceSize(root), 8);

    CHECK([(id)root isKindOfClass:root] && ![(id)root isMemberOfClass:root]);
    CHECK(![(id)[Bird class] isKindOfClass:[Bird class]]);
    CHECK(![(id)[Bird class] isMemberOfClass:[Bird class]]);
    id object = [[NSObject new] autorelease], wren = [[Wren new] autorelease];
    CHECK([object isKindOfClass:root] && [object isMemberOfClass:root]);
    CHECK([wren isKindOfClass:[Wren class]] && [wren isMemberOfClass:[Wren class]]);
    CHECK([wren isKindOfClass:[Bird class]] && ![wren isMemberOfClass:[Bird class]]);
    CHECK_EQ([wren classAskedOfSuper], [Wren class]);
    CHECK(objc_opt_isKindOfClass(wren, [Animal class]) && !objc_opt_isKindOfClass(nil, root));
    CHECK(objc_opt_respondsToSelector(wren, @selector(legs)));
    CHECK_EQ(objc_opt_class(objc_opt_self(wren)), [Wren class]);

    /* The root class's instance methods are every class's class methods. */
    class_addMethod(root, sel_registerName("seven"), (IMP)give_7, "q@:");
    CHECK_EQ(SEND(long, [Wren class], "seven"), 7);
}

static void test_selectors(void)
{
    char name[] = "legs";
    CHECK_EQ(sel_registerName(name), @selector(legs));
    CHECK(sel_isMapped(sel_getUid(name)) && !sel_isMapped((SEL)name));
    CHECK_EQ(sel_lookUpByName("never registered"), NULL);
    CHECK_STR(sel_getName(NULL), "<null selector>");

    /* Code that wrongly takes the order of registration for that of addresses must not get by. */
    uintptr_t first = (uintptr_t)sel_registerName("new1"),
              second = (uintptr_t)sel_registerName("new2");
    CHECK(second < first || (uintptr_t)sel_registerName("new3") < second);
}

static void test_class_list(void)
{
    unsigned count, found = 0;
    Class *list = objc_copyClassList(&count);
    CHECK_EQ(objc_getClassList(NULL, 0), count);
    CHECK_EQ(list[count], Nil);
    for (unsigned i = 0; i < count; i++) {
        CHECK(!class_isMetaClass(list[i]));
        found += list[i] == objc_lookUpClass("Wren");
    }
    CHECK_EQ(found, 1);
    list[1] = Nil;
    CHECK_EQ(objc_getClassList(list, 1), count);
    CHECK_EQ(list[1], Nil);
    free(list);

    CHECK(!objc_getClass("Missing") && !objc_getClass(NULL) && !objc_lookUpClass(NULL));
    CHECK_EQ(objc_getClass("Farm.Goat"), [Goat class]);
    CHECK_EQ(objc_getClass("_TtC4Farm4Goat"), [Goat class]);
    CHECK_EQ(objc_getClass("Goat"), Nil);
    CHECK_STR(class_getName(Nil), "nil");
    CHECK_FATAL("link error: class 'Missing' not found", objc_getRequiredClass("Missing"));
}

static objc_hook_getClass next_class_hook;

static BOOL supply_class(const char *name, Class *cls)
{
    if (strcmp(name, "Supplied") != 0)
        return next_class_hook(name, cls);
    note("asked");
    CHECK_EQ(objc_getClass(name), Nil); /* and the hook is not entered again */
    *cls = make_class([Animal class], name);
    return YES;
}

static void test_class_hook(void)
{
    objc_setHook_getClass(supply_class, &next_class_hook);
    CHECK(objc_getClass("Supplied") && objc_getClass("Supplied") && !objc_getClass("Missing"));
    CHECK_LOG("asked");
}

static void test_class_pairs(void)
{
    CHECK_EQ(objc_allocateClassPair([NSObject class], "Bird", 0), Nil);
    Class cls = objc_allocateClassPair([Bird class], "Made", 24);
    CHECK_EQ(objc_getClass("Made"), Nil);
    CHECK(class_addIvar(cls, "flag", 1, 0, "c") && class_addIvar(cls, "wide", 16, 4, "D"));
    CHECK(!class_addIvar(cls, "flag", 1, 0, "c"));
    CHECK(!class_addIvar(object_getClass(cls), "shared", 8, 3, "q"));
    objc_registerClassPair(cls);
    CHECK(!class_addIvar(cls, "late", 8, 3, "q"));
    CHECK(!class_addIvar([Bird class], "late", 8, 3, "q"));
    CHECK_EQ(ivar_getOffset(class_getInstanceVariable(cls, "wide")), 16);
    CHECK_EQ(class_getInstanceSize(cls), 32);
    memset(object_getIndexedIvars(cls), 0xff, 24);
    class_setVersion(cls, 3);
    CHECK_EQ(class_getVersion(cls), 3);

    id object = [objc_getClass("Made") new];
    CHECK_EQ([object legs], 2);
    [object release];
    objc_disposeClassPair(cls);
    CHECK_EQ(objc_getClass("Made"), Nil);

    Class root = make_class(Nil, "Made");
    CHECK_EQ(class_getSuperclass(object_getClass(root)), root);
    CHECK_EQ(class_getInstanceSize(root), 8);
    objc_disposeClassPair(root);
}

static void test_changing_classes(void)
{
    Class copy = objc_duplicateClass([Bird class], "BirdCopy", 0);
    CHECK_EQ(object_getClass(copy), object_getClass([Bird class]));
    Method theirs = class_getInstanceMethod([Bird class], @selector(legs));
    Method its_own = class_getInstanceMethod(copy, @selector(legs));
    CHECK(its_own != theirs && method_getTypeEncoding(its_own) == method_getTypeEncoding(theirs));
    class_replaceMethod(copy, @selector(legs), (IMP)give_7, "q@:");

    id bird = [Bird new];
    __weak id weak = [bird retain];
    CHECK_EQ([bird legs], 2);
    CHECK_EQ(object_setClass(bird, copy), [Bird class]);
    CHECK_EQ([bird legs], 7);
    CHECK_EQ([bird retainCount], 2);

    Class leaf = make_class([Bird class], "Leaf");
    object_setClass(bird, leaf);
    CHECK_EQ([bird legs], 2);
    CHECK_EQ(class_setSuperclass(leaf, [Animal class]), [Bird class]);
    CHECK_EQ([bird legs], 4);
    CHECK_EQ(class_getSuperclass(object_getClass(leaf)), object_getClass([Animal class]));
    CHECK_FATAL("that would make a loop", class_setSuperclass([Animal class], leaf));
    CHECK_FATAL("that would make a loop", class_setSuperclass([Bird class], copy));
    CHECK_FATAL("belongs to its original", class_setSuperclass(copy, [Bird class]));
    objcrt_class_set_dependent(leaf, NULL);
    CHECK_FATAL("it belongs to its superclass", class_setSuperclass(leaf, [Bird class]));
    [bird release];
    [bird release];
    CHECK_EQ(weak, nil);
}

static void test_method_changes_reach_caches(void)
{
    id wren = [[Wren new] autorelease];
    CHECK([Animal one] == 1 && [Wren one] == 1 && [Wren two] == 2);
    method_exchangeImplementations(class_getClassMethod([Animal class], @selector(one)),
                                   class_getClassMethod([Animal class], @selector(two)));
    CHECK([Animal one] == 2 && [Wren one] == 2 && [Wren two] == 1);

    CHECK_EQ([wren legs], 2);
    CHECK(!class_addMethod([Bird class], @selector(legs), (IMP)give_7, "q@:"));
    Method legs = class_getInstanceMethod([Animal class], @selector(legs));
    IMP original = method_setImplementation(legs, (IMP)give_8);
    CHECK_EQ([wren legs], 6);
    method_setImplementation(legs, original);
    CHECK_EQ(class_replaceMethod([Wren class], @selector(legs), (IMP)give_7, "q@:"), NULL);
    CHECK_EQ([wren legs], 7);
    CHECK_EQ(((long (*)(id, Method))method_invoke)(wren, legs), 4);

    /* A cached "no such method" goes too. */
    SEL fly = sel_registerName("fly");
    CHECK(![wren respondsToSelector:fly]);
    class_addMethod([Animal class], fly, (IMP)give_8, "q@:");
    CHECK_EQ(SEND(long, wren, "fly"), 8);
}

static bool is_cached(Class cls, SEL selector)
{
    return objcrt_cached_imp(cls, selector) != NULL;
}

static void test_swizzle_spares_overriding_subclass(void)
{
    Class parent = make_class([NSObject class], "Swizzled"), child = make_class(parent, "Spared");
    class_addMethod(parent, @selector(legs), (IMP)give_7, "q@:");
    class_addMethod(child, @selector(legs), (IMP)give_7, "q@:");
    [[[parent new] autorelease] legs];
    [[[child new] autorelease] legs];
    class_replaceMethod(parent, @selector(legs), (IMP)give_8, "q@:");
    CHECK(!is_cached(parent, @selector(legs)) && is_cached(child, @selector(legs)));
}

static void test_null_imp_hides_inherited_method(void)
{
    Class cls = make_class([Animal class], "Legless");
    CHECK(class_addMethod(cls, @selector(legs), NULL, "q@:"));
    CHECK(!class_addMethod(cls, @selector(legs), (IMP)give_7, "q@:"));
    CHECK_EQ(class_getMethodImplementation(cls, @selector(legs)), _objc_msgForward);
    CHECK_EQ(objcrt_check(NULL, NULL), 0);
    CHECK(objcrt_class_seal(cls));
    CHECK_EQ(class_getMethodImplementation(cls, @selector(legs)), _objc_msgForward);
}

static void test_method_types(void)
{
    Method method = class_getInstanceMethod([Wren class], @selector(scale:by:));
    CHECK_EQ(method_getDescription(method)->name, @selector(scale:by:));
    CHECK_EQ(method_getNumberOfArguments(method), 4);
    char type[16];
    method_getArgumentType(method, 3, type, sizeof type);
    CHECK_STR(type, "{?=cq}");
    method_getReturnType(method, type, sizeof type);
    CHECK_STR(type, "d");
}

static SEL *add_many_methods(Class cls, int count)
{
    SEL *selectors = calloc(count, sizeof(SEL));
    for (int i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "method%d", i);
        selectors[i] = sel_registerName(name);
        CHECK(class_addMethod(cls, selectors[i], (IMP)give_selector, ":@:"));
    }
    return selectors;
}

static void send_each(id object, const SEL *selectors, int count)
{
    for (int i = 0; i < count; i++)
        CHECK_EQ(((SEL(*)(id, SEL))objc_msgSend)(object, selectors[i]), selectors[i]);
}

static void test_sends_during_growth_and_flushes(void)
{
    Class cls = make_class([NSObject class], "Busy");
    SEL *selectors = add_many_methods(cls, 500);
    id object = [[cls new] autorelease];
    on_threads(3, ^(int thread) {
        for (int round = 0; round < 30; round++) {
            send_each(object, selectors, 500);
            if (thread == 0)
                _objc_flush_caches(cls);
        }
    });
    free(selectors);
}

static void test_sealed_caches(void)
{
    Class parent = make_class([NSObject class], "SealedParent"), cls = make_class(parent, "Sealed");
    SEL *selectors = add_many_methods(parent, 40);
    id object = [[cls new] autorelease];
    CHECK(objcrt_class_seal(cls) && objcrt_class_is_sealed(cls));
    send_each(object, selectors, 40);
    CHECK(![object respondsToSelector:@selector(legs)] && objcrt_class_is_sealed(cls));

    class_replaceMethod(parent, selectors[0], (IMP)give_7, "q@:");
    CHECK(!objcrt_class_is_sealed(cls));
    CHECK_EQ(SEND(long, object, "method0"), 7);
    send_each(object, selectors + 1, 39);
    free(selectors);
}

static void test_bulk_methods(void)
{
    Class cls = make_class([Animal class], "Bulk");
    SEL names[] = { @selector(legs), @selector(one) };
    IMP imps[] = {(IMP)give_7, (IMP)give_8};
    const char *types[] = {"q@:", "q@:"};
    uint32_t failures;
    CHECK_EQ(class_addMethodsBulk(cls, names, imps, types, 1, &failures), NULL);
    SEL *failed = class_addMethodsBulk(cls, names, imps, types, 2, &failures);
    CHECK(failures == 1 && failed[0] == names[0]);
    free(failed);
    class_replaceMethodsBulk(cls, names, imps + 1, types, 1);
    CHECK_EQ([[[cls new] autorelease] legs], 8);
}

static void attach_legs(Class cls, IMP imp)
{
    struct objc_method method = { @selector(legs), "q@:", imp };
    objcrt_class_attach_category(
        cls, &(objcrt_category_spec){.name = "Legs", .methods = &method, .method_count = 1});
}

/* As when +initialize replaces a category: ASan sees a rollback touch the freed methods. */
static void test_rollback_spares_permanent_category(void)
{
    Class cls = make_class([Animal class], "Categorized");
    id object = [[cls new] autorelease];
    size_t mark = objcrt_journal_mark();
    attach_legs(cls, (IMP)give_7);
    class_replaceMethod(cls, @selector(legs), (IMP)give_selector, "q@:");
    objcrt_journal_pause();
    attach_legs(cls, (IMP)give_8);
    objcrt_journal_resume();
    objcrt_journal_rollback(mark);
    CHECK_EQ([object legs], 8);
}

static void test_superclass_loop_halts(void)
{
    Class cls = make_class([Animal class], "Looped");
    id object = [[cls new] autorelease];
    CHECK_FATAL("Memory corruption in class list", ((Class *)cls)[1] = cls;[object legs]);
}

static void test_many_ivars(void)
{
    enum { COUNT = 50000 };
    Class cls = objc_allocateClassPair([NSObject class], "Crowded", 0);
    char name[16];
    for (int i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "ivar%d", i);
        CHECK(class_addIvar(cls, name, 1, 0, "c") && class_addIvar(cls, NULL, 1, 0, "c"));
        CHECK(!class_addIvar(cls, name, 1, 0, "c") && !class_addIvar(cls, "ivar0", 1, 0, "c"));
    }
    objc_registerClassPair(cls);
    for (int i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "ivar%d", i);
        CHECK_EQ(ivar_getOffset(class_getInstanceVariable(cls, name)), 8 + 2 * i);
    }
    CHECK(class_getInstanceVariable(cls, "isa") && !class_getInstanceVariable(cls, "ivar"));
    objc_disposeClassPair(cls);
}

int main(void)
{
    @autoreleasepool {
        test_root_loop();
        test_selectors();
        test_class_list();
        test_class_hook();
        test_class_pairs();
        test_many_ivars();
        test_changing_classes();
        test_method_changes_reach_caches();
        test_swizzle_spares_overriding_subclass();
        test_null_imp_hides_inherited_method();
        test_method_types();
        test_sealed_caches();
        test_bulk_methods();
        test_rollback_spares_permanent_category();
        test_superclass_loop_halts();
        test_sends_during_growth_and_flushes();
    }
}
