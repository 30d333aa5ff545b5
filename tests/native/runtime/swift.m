// The runtime's half of Swift, with classes written by hand as swiftc would emit them.
// MEMORY: mrc
#include "_support.h"
#include <objcrt/define.h>
#include <objcrt/layouts.h>

struct swift_ro {
    struct objcrt_class_ro ro;
    _objc_swiftMetadataInitializer initializer;
};

struct metadata {
    uintptr_t before[2];
    struct objcrt_swift_class swift;
    uintptr_t vtable[3];
};

#define AS_CLASS(metadata) ((Class)(void *)&(metadata).swift)
#define ROOT ((Class)(void *)&objcrt_class_NSObject)
#define ROOT_META ((Class)(void *)&objcrt_metaclass_NSObject)

#define SWIFT_CLASS(name, text, function)                                                          \
    static struct swift_ro name##_ro = {{OBJCRT_RO_HAS_SWIFT_INITIALIZER, 0, 8, 0, NULL, text},    \
                                        function};                                                 \
    static struct objcrt_class_ro name##_meta_ro = {OBJCRT_RO_META, 40, 40, 0, NULL, text};        \
    static struct objc_class name##_meta = {ROOT_META, ROOT_META, &_objc_empty_cache,              \
                                            .data = &name##_meta_ro};                              \
    static struct metadata name = {{1, 2},                                                         \
                                   {{(Class)(void *)&name##_meta, ROOT, &_objc_empty_cache,        \
                                     .data = (char *)&name##_ro + OBJCRT_DATA_IS_SWIFT_STABLE},    \
                                    .class_size = sizeof(struct metadata),                         \
                                    .class_address_offset = 16,                                    \
                                    .description = &name##_ro},                                    \
                                   {3, 4, 5}}

#define LIST(section, name, ...)                                                                   \
    static void *listed_##name OBJCRT_IN_SECTION(section) = (void *)(__VA_ARGS__)

static Class initialize_in_place(Class cls, void *argument)
{
    note(class_getName(cls));
    return _objc_realizeClassFromSwift(cls, cls);
}

SWIFT_CLASS(in_place, "_TtC3Zoo3Cat", initialize_in_place);
LIST(classlist, in_place, &in_place.swift);

static void test_initializer_runs_once_at_first_use(void)
{
    CHECK_LOG("");
    Class cls = AS_CLASS(in_place);
    CHECK(_class_isSwift(cls) && !_class_isSwift([NSObject class]));
    [[cls new] release];
    CHECK_LOG("Zoo.Cat");
    CHECK(objc_getClass("Zoo.Cat") == cls && objc_getClass("_TtC3Zoo3Cat") == cls);
    CHECK_LOG("");
    CHECK(_class_isSwift(cls));
    CHECK_EQ(class_getInstanceSize(cls), 16);
    CHECK_STR(class_getName(object_getClass(cls)), "Zoo.Cat");
    CHECK_STR(objc_debug_class_getNameRaw(cls), "_TtC3Zoo3Cat");

    const char *name = class_getName(cls);
    const struct objcrt_class_rw *rw =
        (void *)((uintptr_t)in_place.swift.cls.data & OBJCRT_DATA_MASK);
    CHECK_EQ(((struct objcrt_class_rw_ext *)(rw->ro_or_rw_ext ^ 1))->demangled_name, name);
    CHECK_STR(class_getName(objc_allocateClassPair(Nil, "_TtC3Not5Swift", 0)), "_TtC3Not5Swift");
}

static Class copy_to_heap(const struct metadata *pattern, void *previously)
{
    struct metadata *copy = malloc(sizeof *copy);
    *copy = *pattern;
    note("copied");
    return _objc_realizeClassFromSwift(AS_CLASS(*copy), previously);
}

static Class initialize_elsewhere(Class cls, void *argument)
{
    return copy_to_heap((struct metadata *)((char *)cls - 16), cls);
}

static Class find_missing(Class cls, void *argument)
{
    return _objc_realizeClassFromSwift(Nil, cls);
}

static long answer(id self, SEL cmd)
{
    return 42;
}

SWIFT_CLASS(moving, "Moving", initialize_elsewhere);
LIST(classlist, moving, &moving.swift);
static Class volatile moving_reference OBJCRT_IN_SECTION(classrefs) = AS_CLASS(moving);
static struct objc_category on_moving = {"Extra", AS_CLASS(moving),
                                         OBJCRT_METHODS(OBJCRT_METHOD("answer", "q@:", answer))};
LIST(catlist, on_moving, &on_moving);

SWIFT_CLASS(missing, "Missing", find_missing);
LIST(classlist, missing, &missing.swift);

static void test_initializer_may_move_or_lose_its_class(void)
{
    Class cls = objc_getClass("Moving");
    CHECK_LOG("copied");
    CHECK(cls && cls != AS_CLASS(moving) && objc_getClass("Moving") == cls);
    CHECK_EQ(moving_reference, cls);
    id object = [cls new];
    CHECK_EQ(SEND(long, object, "answer"), 42);
    [object release];
    CHECK_FATAL("class Moving has moved", class_getInstanceSize(AS_CLASS(moving)));
    CHECK_EQ(objc_getClass("Missing"), Nil);
}

SWIFT_CLASS(pattern, "FromStub", NULL);

static Class make_from_stub(Class stub, void *argument)
{
    return copy_to_heap(&pattern, stub);
}

static struct objcrt_stub_class stub = {1, make_from_stub};
LIST(stublist, stub, &stub);

static int times_listed(Class *classes, const char *name)
{
    int count = 0;
    for (Class *each = classes; *each; each++)
        count += strcmp(class_getName(*each), name) == 0;
    free(classes);
    return count;
}

static void test_stubs_are_made_for_the_class_list(void)
{
    CHECK_EQ(times_listed(objc_copyRealizedClassList(NULL), "FromStub"), 0);
    CHECK_EQ(times_listed(objc_copyClassList(NULL), "FromStub"), 1);
    CHECK_EQ(times_listed(objc_copyClassList(NULL), "FromStub"), 1);
    CHECK_EQ(times_listed(objc_copyClassList(NULL), "Moving"), 1);
    CHECK_LOG("copied");
    Class first[2] = {Nil, Nil};
    CHECK_EQ(_objc_getRealizedClassList_trylock(first, 1), objc_getClassList(NULL, 0));
    CHECK(first[0] && first[1] == Nil);
}

static void fix_up(Class original, Class copy)
{
    CHECK_EQ(original, AS_CLASS(in_place));
    note(class_isMetaClass(copy) ? "metaclass" : "class");
}

static void test_subclass_copies_the_metadata(void)
{
    _objc_setClassCopyFixupHandler(fix_up);
    objc_disposeClassPair(objc_allocateClassPair([NSObject class], "NotSwift", 0));
    CHECK_LOG("");
    Class cls = objc_allocateClassPair(AS_CLASS(in_place), "Kitten", 0);
    CHECK_LOG("class metaclass");
    objc_registerClassPair(cls);
    const struct metadata *copy = (void *)((char *)cls - 16);
    CHECK(_class_isSwift(cls) && copy->before[1] == 2 && copy->vtable[2] == 5);
    CHECK_EQ(copy->swift.description, NULL);
    [[cls new] release];
    objc_disposeClassPair(cls);
    CHECK(_class_isSwift(objc_duplicateClass(AS_CLASS(in_place), "Twin", 0)));
    CHECK_LOG("class");
}

SWIFT_CLASS(unlisted, "Unlisted", NULL);

static void test_read_class_pair(void)
{
    static struct metadata twin;
    twin = unlisted;
    const objc_image_info info = {0, 0};
    CHECK_EQ(objc_getClass("Unlisted"), Nil);
    CHECK_EQ(objc_readClassPair(AS_CLASS(unlisted), &info), AS_CLASS(unlisted));
    CHECK_EQ(objc_getClass("Unlisted"), AS_CLASS(unlisted));
    CHECK_WARNS("Class Unlisted is implemented in both", {
        CHECK_EQ(objc_readClassPair(AS_CLASS(twin), &info), AS_CLASS(twin));
        CHECK_EQ(objc_getClass("Unlisted"), AS_CLASS(unlisted));
        CHECK_EQ(class_getInstanceSize(AS_CLASS(twin)), 16);
    });
    twin.swift.cls.superclass = Nil;
    CHECK_EQ(objc_readClassPair(AS_CLASS(twin), &info), Nil);
}

__attribute__((used)) static long relative_imp(id self, SEL cmd)
{
    return 7;
}

/* A read-only list, whose second method has no types. */
__asm__(".pushsection objc_selrefs,\"aw\"\n"
        ".p2align 3\n"
        "one_reference: .quad one_name\n"
        "two_reference: .quad two_name\n"
        ".popsection\n"
        ".pushsection .rodata\n"
        "one_name: .asciz \"one\"\n"
        "two_name: .asciz \"two\"\n"
        "one_types: .asciz \"q16@0:8\"\n"
        ".p2align 2\n"
        ".globl relative_list\n"
        "relative_list: .long 0x8000000c, 2\n"
        ".long one_reference - .\n.long one_types - .\n.long relative_imp - .\n"
        ".long two_reference - .\n.long 0\n.long relative_imp - .\n"
        ".popsection\n");
extern struct objcrt_list relative_list;

SWIFT_CLASS(relative, "Relative", NULL);
static struct objc_category relative_category = {"Relative", ROOT, NULL, &relative_list};
LIST(catlist, relative_category, &relative_category);
static struct objcrt_protocol relative_protocol = {
    .name = "Relative",
    .methods = &relative_list,
    .size = offsetof(struct objcrt_protocol, extended_types)};
LIST(protolist, relative_protocol, &relative_protocol);

static void test_relative_method_lists(void)
{
    SEL one = sel_registerName("one"), two = sel_registerName("two");
    relative_ro.ro.methods = &relative_list;
    id object = [AS_CLASS(relative) new]; /* which no image lists */
    CHECK_EQ(SEND(long, object, "one") + SEND(long, object, "two"), 14);
    Method method = class_getInstanceMethod(AS_CLASS(relative), one);
    CHECK_STR(method_getTypeEncoding(method), "q16@0:8");
    CHECK_EQ(method_getTypeEncoding(class_getInstanceMethod(AS_CLASS(relative), two)), NULL);
    CHECK_EQ(method_setImplementation(method, (IMP)answer), relative_imp);
    CHECK_EQ(SEND(long, object, "one"), 42);
    CHECK_EQ(SEND(long, [NSObject class], "one"), 7);
    CHECK_STR(protocol_getMethodDescription(objc_getProtocol("Relative"), one, YES, YES).types,
              "q16@0:8");
    [object release];
}

int main(void)
{
    test_initializer_runs_once_at_first_use();
    test_initializer_may_move_or_lose_its_class();
    test_stubs_are_made_for_the_class_list();
    test_subclass_copies_the_metadata();
    test_read_class_pair();
    test_relative_method_lists();
}
