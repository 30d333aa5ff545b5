// Protocols and declared properties, compiled and made at run time.
// MEMORY: mrc
#include "_support.h"
#include <objcrt/define.h>
#include <objcrt/redefine.h>
#include <objcrt/snapshot.h>

@protocol Named <NSObject>
@property (nonatomic, copy, getter=title) Counted *name;
@end

@protocol Greeter <Named>
@property (class, readonly) int population;
- (void)greet:(Counted *)whom then:(void (^)(int))done;
+ (void)announce;
@optional
- (void)wave;
+ (void)bow;
@end

__attribute__((objc_runtime_name("_TtP4Farm7Grazing_")))
@protocol Grazing
@end

#pragma clang diagnostic ignored "-Wprotocol"
#pragma clang diagnostic ignored "-Wobjc-property-implementation"
@interface Host : NSObject <Greeter, Grazing>
@property (nonatomic, copy, getter=title) Counted *name;
@end
@implementation Host
@end

@interface Guest : Host
@end
@implementation Guest
@end

/* An old compiler's protocol ends before its extended types; what follows is not its own. */
static struct objcrt_protocol short_protocol = {
    .name = "Short",
    .methods = OBJCRT_METHODS(OBJCRT_METHOD("wave", "v16@0:8", NULL)),
    .size = offsetof(struct objcrt_protocol, extended_types),
    .extended_types = (const char **)8,
    .demangled_name = (const char *)8,
    .class_properties = (struct objcrt_list *)8};
static struct objcrt_protocol *listed OBJCRT_IN_SECTION(protolist) = &short_protocol;

static void note_methods(Protocol *protocol)
{
    for (int kind = 0; kind < 4; kind++) {
        unsigned count;
        struct objc_method_description *list =
            protocol_copyMethodDescriptionList(protocol, kind < 2, kind % 2 == 0, &count);
        note(count ? sel_getName(list[0].name) : "-");
        CHECK(count ? !list[count].name : !list);
        free(list);
    }
}

static void test_compiled(void)
{
    Protocol *greeter = @protocol(Greeter);
    CHECK_STR(object_getClassName(greeter), "Protocol");
    CHECK_EQ([[(id)greeter retain] autorelease], objc_getProtocol("Greeter"));
    CHECK(protocol_conformsToProtocol(greeter, @protocol(NSObject)));
    CHECK(!protocol_conformsToProtocol(@protocol(Named), greeter));
    CHECK(class_conformsToProtocol([Host class], @protocol(Named)));
    CHECK(!class_conformsToProtocol([Guest class], greeter) && [Guest conformsToProtocol:greeter]);

    id stranger = [[NSObject new] autorelease], tagged = _objc_makeTaggedPointer(OBJC_TAG_1, 5);
    CHECK(![Guest conformsToProtocol:stranger] && ![Guest conformsToProtocol:tagged]);
    CHECK(!protocol_conformsToProtocol(stranger, greeter) && ![(id)greeter isEqual:tagged]);
    CHECK(!class_addProtocol([Guest class], stranger));

    note_methods(greeter);
    CHECK_LOG("greet:then: announce wave bow");
    CHECK_STR(protocol_getMethodDescription(greeter, @selector(title), YES, YES).types, "@16@0:8");
    CHECK(!protocol_getMethodDescription(greeter, @selector(wave), YES, YES).name);
    CHECK_STR(_protocol_getMethodTypeEncoding(greeter, @selector(greet:then:), YES, YES),
              "v32@0:8@\"Counted\"16@?<v@?i>24");
    CHECK(protocol_getProperty(greeter, "name", YES, YES));
    CHECK(protocol_getProperty(greeter, "population", YES, NO));
    CHECK(!protocol_getProperty(greeter, "population", YES, YES));

    Protocol **adopted = protocol_copyProtocolList(greeter, NULL);
    CHECK(adopted[0] == @protocol(Named) && !adopted[1]);
    free(adopted);

    CHECK_STR(protocol_getName(@protocol(Grazing)), "Farm.Grazing");
    CHECK_EQ(objc_getProtocol("Farm.Grazing"), objc_getProtocol("_TtP4Farm7Grazing_"));
}

static void test_short_structure(void)
{
    Protocol *protocol = objc_getProtocol("Short");
    CHECK_STR(protocol_getName(protocol), "Short");
    CHECK(protocol_getMethodDescription(protocol, @selector(wave), YES, YES).name);
    CHECK(!_protocol_getMethodTypeEncoding(protocol, @selector(wave), YES, YES));
    CHECK(!protocol_copyPropertyList2(protocol, NULL, YES, NO));
}

static const objc_property_attribute_t attributes[] = {{"T", "q"}, {"R", ""}, {"Long name", "x"}};

static void test_made_at_run_time(void)
{
    CHECK(!objc_allocateProtocol("Greeter"));
    Protocol *made = objc_allocateProtocol("Made");
    protocol_addProtocol(made, @protocol(Named));
    protocol_addProtocol((Protocol *)8, NULL); /* neither is touched if one is null */
    protocol_addMethodDescription(made, @selector(wave), "v@:", YES, YES);
    protocol_addMethodDescription(made, @selector(bow), "v@:", NO, NO);
    protocol_addProperty(made, "size", attributes, 2, YES, YES);
    CHECK(!objc_getProtocol("Made"));
    objc_registerProtocol(made);
    CHECK_EQ(objc_getProtocol("Made"), made);
    note_methods(made);
    CHECK_LOG("wave - - bow");
    CHECK_STR(property_getAttributes(protocol_getProperty(made, "size", YES, YES)), "Tq,R");
    CHECK_WARNS("protocol 'Made' is not under construction",
                protocol_addMethodDescription(made, @selector(bow), "v@:", YES, YES));

    CHECK(class_addProtocol([Counted class], made) && !class_addProtocol([Counted class], made));
    CHECK([Counted conformsToProtocol:@protocol(Named)]);
}

/* Old lists are kept for the sake of handles, so each new one is memory that never comes back. */
static void test_many_properties_take_few_lists(void)
{
    Protocol *protocol = objc_allocateProtocol("Wide");
    protocol_addProperty(protocol, "first", attributes, 1, YES, YES);
    objc_property_t oldest = protocol_getProperty(protocol, "first", YES, YES), newest = oldest;
    unsigned moves = 0, count;
    for (int i = 1; i < 1024; i++) {
        protocol_addProperty(protocol, "later", attributes, 2, YES, YES);
        objc_property_t found = protocol_getProperty(protocol, "first", YES, YES);
        moves += found != newest;
        newest = found;
    }
    CHECK(moves <= 10);
    CHECK_STR(property_getName(oldest), "first");
    objc_property_t *all = protocol_copyPropertyList(protocol, &count);
    CHECK_EQ(count, 1024);
    CHECK_STR(property_getAttributes(all[1023]), "Tq,R");
    free(all);
}

static void test_snapshot_of_a_long_chain(void)
{
    enum { LENGTH = 100000 };
    Protocol *last = NULL;
    for (int i = 0; i < LENGTH; i++) {
        Protocol *next = objcrt_allocate_replacement_protocol("Link");
        protocol_addProtocol(next, last);
        objc_registerProtocol(last = next);
    }
    objcrt_snapshot snapshot = {0};
    objcrt_snapshot_protocols(&snapshot, last);
    size_t records = 0;
    for (size_t i = 0; i < snapshot.count; i++)
        records += snapshot.items[i].kind == OBJCRT_ITEM_RECORD;
    CHECK_EQ(records, LENGTH);
    objcrt_snapshot_clear(&snapshot);
}

static void test_properties(void)
{
    objc_property_t name = class_getProperty([Guest class], "name");
    CHECK_STR(property_getAttributes(name), "T@\"Counted\",C,N,Gtitle,V_name");
    char *getter = property_copyAttributeValue(name, "G");
    CHECK_STR(getter, "title");
    free(getter);
    CHECK(!property_copyAttributeValue(name, "W"));

    CHECK(class_addProperty([Guest class], "size", attributes, 3));
    CHECK(!class_addProperty([Guest class], "size", attributes, 1));
    objc_property_t size = class_getProperty([Guest class], "size");
    CHECK_STR(property_getAttributes(size), "Tq,R,\"Long name\"x");
    unsigned count;
    objc_property_attribute_t *parsed = property_copyAttributeList(size, &count);
    CHECK_EQ(count, 3);
    for (unsigned i = 0; i < count; i++) {
        CHECK_STR(parsed[i].name, attributes[i].name);
        CHECK_STR(parsed[i].value, attributes[i].value);
    }
    free(parsed);
    class_replaceProperty([Guest class], "size", attributes, 1);
    CHECK_STR(property_getAttributes(class_getProperty([Guest class], "size")), "Tq");
}

int main(void)
{
    @autoreleasepool {
        test_compiled();
        test_short_structure();
        test_made_at_run_time();
        test_many_properties_take_few_lists();
        test_snapshot_of_a_long_chain();
        test_properties();
    }
}
