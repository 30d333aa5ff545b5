"""Every kind of picture, for a small and a large input.

`python tests/picture_gallery.py sheet.html` writes them all to a page, in both themes.
"""

import ctypes
import sys
from contextlib import ExitStack
from pathlib import Path

import pyobjrt as rt
from pyobjrt import NSObject, inspect, objc_method, objc_property, runtime
from pyobjrt.foundation import ns_from_py, observe

SOURCE = """
#import <Foundation/Foundation.h>
#pragma clang diagnostic ignored "-Warc-retain-cycles"
@protocol Named <NSObject>
@property(copy) NSString *name;
@optional
+ (id)anonymous;
@end
@protocol Pet <Named, NSCopying>
- (void)sit;
@end
@interface Animal : NSObject <Named> { char _legs; double _weight; }
@property(copy) NSString *name;
@property(weak) id owner;
@property id toy;
@property(copy) void (^onCall)(void);
@end
@implementation Animal
- (id)speak { return @"..."; }
- (void)tangle { _legs = 4; _weight = 12.5; self.onCall = ^{ [self speak]; }; }
@end
@interface Dog : Animal <Pet> @end
@implementation Dog
- (void)sit {}
- (void)fetch {}
- (id)copyWithZone:(NSZone *)zone { return self; }
@end
@implementation Dog (Tricks)
- (void)roll {}
@end
@interface Relay : NSObject
@property id next;
@end
@implementation Relay
- (id)forwardingTargetForSelector:(SEL)selector { return self.next; }
@end
@interface Sponge : NSObject @end
@implementation Sponge
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [NSMethodSignature signatureWithObjCTypes:"v@:"];
}
- (void)forwardInvocation:(NSInvocation *)invocation {}
@end
static void nothing(id self, SEL _cmd) {}
@interface Lazy : NSObject @end
@implementation Lazy
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    return class_addMethod(self, selector, (IMP)nothing, "v@:");
}
@end
"""

BLOCKS = """
#import <Foundation/Foundation.h>
void show_blocks(void (*look)(void *)) {
    __block int calls = 5;
    id toy = [[NSObject alloc] init];
    int step = 2;
    void (^block)(void) = ^{ calls += step; [toy self]; };
    look(block);
    void (^copy)(void) = [block copy];
    copy();
    look(block);
    look(copy);
    [copy release];
    __block id a = toy, b = nil, c = nil, d = nil, e = nil, f = nil;
    copy = [^{ a = b = c = d = e = f = toy; } copy];
    look(copy);
    [copy release];
    [toy release];
}
"""

AWKWARD = '犬の名前は<b>"ポチ"</b>&$x$ Ελληνικά العربية 🐕\x1b'


def block_snapshots():
    """A stack block before and after its copy, the copy, and a block with many variables."""
    seen = []
    look = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(
        lambda at: seen.append(inspect.block(address=at))
    )
    rt.compile(BLOCKS, arc=False).library.show_blocks(look)
    return seen


def subclass(name, base=NSObject, **members):
    return rt.ObjCClass(name, (base,), members)


def class_pictures():
    image = rt.compile(SOURCE)
    before = inspect.class_data("Dog")
    yield "hierarchy unrealized", inspect.hierarchy("Dog")
    dog = image.Dog()
    yield "class data", inspect.compare(before, inspect.class_data("Dog"))
    yield "hierarchy", inspect.hierarchy(dog)
    deep = image.Dog
    for level in range(40):
        deep = subclass(f"犬{level}", deep)
    yield "hierarchy large", inspect.hierarchy(deep())

    before = inspect.cache(dog)
    dog.sit(), dog.fetch(), dog.roll()
    yield "cache", inspect.compare(before, inspect.cache(dog))
    names = [f"method{n}" for n in range(3000)]
    big = subclass("Big", **{name: objc_method(lambda self: None) for name in names})()
    for name in names:
        rt.send(big, name)
    yield "cache large", inspect.cache(big)

    class Manners(rt.Category, of=image.Dog):
        def sit(self): ...

    yield "methods", inspect.methods(dog)
    for name in (AWKWARD, "long" * 60, *names[:30]):
        runtime.class_addMethod(type(big), name + "x", lambda self, cmd: None, "v@:")
    yield "methods large", inspect.methods(big, inherited=True)
    yield "class data large", inspect.class_data(big)
    yield "protocol", inspect.protocol("Pet")
    traits = [f"Trait{n}" for n in range(30)]
    source = "".join(f"@protocol {name} <Named> - (void)do{name}; @end\n" for name in traits)
    source += f"@protocol Everything <{', '.join(traits)}> @end\n"
    everything = rt.compile(f"{SOURCE}{source}id use(void) {{ return @protocol(Everything); }}")
    yield "protocol large", inspect.protocol(everything.Everything)
    dog.name, dog.owner = "Rex", big
    dog.tangle()
    yield "layout", inspect.layout(dog)
    wide = subclass("Wide", **{f"field{n}": objc_property(int) for n in range(200)})
    yield "layout large", inspect.layout(wide)
    with ExitStack() as observers:
        watched = wide()
        for number in range(100):
            observers.enter_context(observe(watched, f"field{number}", lambda change: None))
        yield "kvo large", inspect.kvo(watched)
    before = inspect.kvo(dog)
    with observe(dog, "name", lambda change: None):
        yield "kvo", inspect.compare(before, inspect.kvo(dog))
    dog.onCall = None


def memory_pictures():
    image = rt.compile(SOURCE)
    dog = image.Dog()
    before = inspect.isa(dog)
    weaks = [rt.Weak(dog)]
    puppy = image.Dog()
    puppy.owner = dog
    runtime.objc_setAssociatedObject(dog, "collar", NSObject(), runtime.OBJC_ASSOCIATION_RETAIN)
    yield "isa", inspect.compare(before, inspect.isa(dog))
    yield "isa raw", inspect.isa(image.Dog)
    yield "tagged number", inspect.tagged(ns_from_py(-42))
    yield "tagged string", inspect.tagged(ns_from_py("hello"))
    for cpu in ("arm64", "arm64e"):
        yield f"isa {cpu}", inspect.isa(dog, cpu=cpu)
    yield (
        "tagged arm64",
        inspect.tagged(0xC000000000000007 ^ 0x1000, obfuscator=0x1000, cpu="arm64"),
    )
    yield "tagged old iOS", inspect.tagged(ns_from_py("hello"), before_ios14=True)
    yield "weak entry", inspect.weak_entry(dog)
    yield "weak table", inspect.weak_table(dog)
    yield "selectors", inspect.selectors()
    yield "sections", inspect.sections(image)
    yield "header", inspect.header(image.Animal)
    crowd = ns_from_py([dog] * 300)
    weaks += [rt.Weak(dog) for _ in range(5)]
    yield "weak entry out of line", inspect.weak_entry(dog)
    weaks += [rt.Weak(dog) for _ in range(500)]
    yield "side table large", inspect.side_table(dog)
    yield "side tables", inspect.side_table()
    yield "holders large", inspect.holders(dog)
    del crowd
    yield "associations", inspect.associations(dog)
    for key in (AWKWARD, *range(1, 100)):
        runtime.objc_setAssociatedObject(puppy, key, "value", runtime.OBJC_ASSOCIATION_COPY)
    yield "associations large", inspect.associations(puppy)
    with rt.autoreleasepool():
        dog.retain().autorelease()
        with rt.autoreleasepool():
            NSObject().retain().autorelease()
            yield "pool", inspect.pool()
            kennel = {"dogs": [dog]}  # noqa: F841
            yield "holders", inspect.holders(dog)
            yield "why alive", inspect.why_alive(dog)
            for _ in range(4000):
                NSObject().retain().autorelease()
            yield "pool large", inspect.pool()
    stack, forwarding, _, large = block_snapshots()
    yield "block", inspect.compare(stack, forwarding)
    yield "block large", large
    table = runtime.NXCreateMapTable(runtime.NXStrValueMapPrototype, 0)
    for key in ("one", "two", "three", "four", AWKWARD):
        runtime.NXMapInsert(table, key, len(key))
    yield "table", inspect.table(table)
    for number in range(1000):
        runtime.NXMapInsert(table, f"key {number}", dog)
    yield "table large", inspect.table(table)
    members = runtime.NXCreateHashTable(runtime.NXStrPrototype, 0)
    for count, name in ((13, "hash table"), (1000, "hash table large")):
        for number in range(count):
            runtime.NXHashInsert(members, f"member {number**3}")
        yield name, inspect.table(members)


def graph_pictures():
    image = rt.compile(SOURCE)
    owner, dog = image.Animal(), image.Dog()
    owner.toy, dog.owner, dog.toy = dog, owner, [NSObject(), dog]
    dog.tangle()
    owner.owner = owner
    yield "graph", inspect.graph(owner)
    dogs = [image.Dog() for _ in range(600)]
    for number, each in enumerate(dogs):
        each.toy, each.owner = dogs[(number + 1) % 600], owner
    owner.toy = [dog, *dogs]
    yield "graph large", inspect.graph(owner)
    owner.toy = dog.toy = dog.onCall = None
    for each in dogs:
        each.toy = None


def message_pictures():
    image = rt.compile(SOURCE)
    yield "explain class", rt.explain(image.Dog, "new")
    dog = image.Dog()
    yield "explain found", rt.explain(dog, "speak")
    yield "explain cached", rt.explain(dog, "speak")
    yield "explain resolved", rt.explain(image.Lazy(), "wake")
    yield "explain forwarded", rt.explain(image.Sponge(), "soak")
    yield "explain unrecognized", rt.explain(dog, AWKWARD)
    yield "explain nil", rt.explain(None, "speak")
    target = dog
    for _ in range(30):
        relay = image.Relay()
        relay.next, target = target, relay
    yield "explain large", rt.explain(target, "roll")
    with rt.trace() as events:
        weak = rt.Weak(image.Dog())  # noqa: F841
    yield "trace", events
    yield "trace step", events.step(5)
    with rt.trace(limit=1000) as events:
        for _ in range(2000):
            dog.sit()
    yield "trace large", events


GROUPS = (class_pictures, memory_pictures, graph_pictures, message_pictures)
THEMES = ("color:#1f2328;background:#fff", "color:#e6edf3;background:#111")


def sheet(pictures, themes=THEMES):
    cells = (
        f'<div style="{theme};padding:8px">{picture._repr_html_()}</div>'
        for picture in pictures
        for theme in themes
    )
    return f'<!doctype html><meta charset="utf-8"><body style="margin:0">{"".join(cells)}'


if __name__ == "__main__":
    everything = [picture for group in GROUPS for _, picture in group()]
    Path(sys.argv[1]).write_text(sheet(everything), encoding="utf-8")
