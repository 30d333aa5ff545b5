"""What clang reads of compiled code's declarations, as the table of contracts then has it."""

import re
import struct
import subprocess

import pytest

import pyobjrt as rt
from pyobjrt import _loading, runtime
from pyobjrt.compiling import LoadError, Source, build, contracts
from pyobjrt.foundation import ns_from_py

LENT, OWNED, INITIALIZED = 1, 2, 3
FORMAT, LIST, OTHER = 1, 2, 3

HEADER = """
#import <Foundation/Foundation.h>
typedef struct __attribute__((packed)) { char kind; int size; } Packed;
typedef struct { double x; } __attribute__((aligned(32))) Aligned;
typedef struct { long a; char b; short c __attribute__((packed)); } Shifted;
typedef struct { id object; } Owning;
typedef struct { Owning inner[2]; } OwningMany;
typedef struct { __unsafe_unretained id object; int n[3]; union { int i; float f; } u; } Plain;
typedef struct { unsigned a : 3, b : 5; } Bits;
typedef float Four __attribute__((vector_size(16)));
typedef struct { Four lanes; } Lanes;
typedef NS_ENUM(short, Way) { Up };
typedef void (^Reply)(BOOL);
typedef void (^Done)(int, Reply);
typedef void (^Sink)(Packed);

@protocol Source
- (id)thing NS_RETURNS_RETAINED;
@optional
+ (void)notify:(void (^)(float))block;
@end

@interface Base : NSObject
- (id)inherited NS_RETURNS_RETAINED;
@end

NS_ASSUME_NONNULL_BEGIN
@interface Declared<__covariant Item : NSString *> : Base <Source>
typedef Item _Nullable (^Maker)(Item);
@property (nonatomic, copy, nullable) Done done;
@property (nonatomic, getter=packedValue) Packed packed;
@property (readonly) id newName NS_RETURNS_NOT_RETAINED;
- (id)newLent NS_RETURNS_NOT_RETAINED;
- (id)duplicate __attribute__((objc_method_family(copy)));
- (id)copyright __attribute__((objc_method_family(none)));
- (id)newsItem;
- (instancetype)setUp __attribute__((objc_method_family(init)));
- (void)finish __attribute__((ns_consumes_self));
- (void)keep:(id)a take:(id) __attribute__((ns_consumed)) b;
- (void)log:(NSString *)format, ... NS_FORMAT_FUNCTION(1, 2);
- (void)print:(const char *)format, ... __attribute__((format(printf, 1, 2)));
- (void)add:(id)first, ... NS_REQUIRES_NIL_TERMINATION;
- (void)each:(void (NS_NOESCAPE ^)(Item, NSUInteger, BOOL *))block;
- (void)forwarded:(double (^)(NSRange))block;
- (void)get:(BOOL *)flag;
- (void (^)(id, NSUInteger, BOOL *))stopper;
@end
NS_ASSUME_NONNULL_END

@interface Declared (Extra)
+ (id)extra NS_RETURNS_RETAINED;
@end
"""

SOURCE = """
#import "Declared.h"
@implementation Base
- (void)make:(void (^)(Maker))block with:(Maker)maker {}
- (id)inherited { return nil; }
@end
@interface Declared ()
- (id)hidden NS_RETURNS_RETAINED;
@end
@implementation Declared
- (id)thing { return nil; }
- (id)inherited { return nil; }
- (id)hidden { return nil; }
- (id)newLent { return nil; }
- (id)duplicate { return nil; }
- (id)copyright { return nil; }
- (id)newsItem { return nil; }
- (instancetype)setUp { return self; }
- (void)finish {}
- (void)keep:(id)a take:(id) __attribute__((ns_consumed)) b {}
- (void)log:(NSString *)format, ... {}
- (void)print:(const char *)format, ... {}
- (void)add:(id)first, ... {}
- (void)each:(void (NS_NOESCAPE ^)(id, NSUInteger, BOOL *))block {}
- (void)get:(BOOL *)flag { *flag = YES; }
- (void (^)(id, NSUInteger, BOOL *))stopper {
    return ^(id each, NSUInteger index, BOOL *stop) { [each addObject:@(index)]; *stop = YES; };
}
- (void (^(^)(char))(long))maker { return nil; }
- (void)error:(NSError **)a strong:(__strong id *)b array:(const id[])c weak:(__weak id *)d {}
- (void)list:(va_list)list block:(Reply *)out {}
- (void)aligned:(Aligned)value {}
- (void)shifted:(Shifted)value {}
- (Owning)owning { return (Owning){}; }
- (void)many:(OwningMany)value {}
- (void)four:(Four)value {}
- (void)lanes:(Lanes)value {}
- (void)deep:(void (^)(Sink))block {}
- (void)giving:(id (^)(id __attribute__((ns_consumed))))block {}
typedef id (^Factory)(void) NS_RETURNS_RETAINED;
- (void)taking:(Factory)block {}
- (void)offering:(void (^)(Factory))block {}
- (Plain)plain:(CGRect)a bits:(Bits)b way:(Way)c to:(Packed *)d call:(int (*)(Packed))e
           wide:(long double)f array:(NSArray<Sink> *)g { return (Plain){}; }
@end
@implementation Declared (Extra)
+ (id)extra { return nil; }
@end
"""

CXX_SOURCE = """
#import <Foundation/Foundation.h>
#include <memory>
namespace geo { struct Point { double x, y; }; }
struct Counted { int n; Counted(const Counted &); };
@interface Mixed : NSObject
@property (nonatomic) std::shared_ptr<int> engine;
@end
@implementation Mixed
- (void)counted:(Counted)value {}
- (void)reference:(const geo::Point &)value {}
- (void)inBlock:(void (^)(int, std::shared_ptr<int>))block {}
- (geo::Point)point:(std::shared_ptr<int> *)pointer then:(bool (^)(geo::Point))block { return {}; }
@end
"""


def contract(cls, selector):
    side = runtime.object_getClass(cls) if selector[0] == "+" else cls
    found = _loading.contract(rt.address_of(side), selector.lstrip("+"))
    return found | {"types": found["types"] and re.sub(r'\d|".*?"', "", found["types"])}


@pytest.fixture(scope="module", params=["", "ziglang"], ids=["default", "ziglang"])
def image(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("it's here, <é>")
    (folder / "Declared.h").write_text(HEADER)
    (folder / "Declared.m").write_text(SOURCE)
    (folder / "Mixed.mm").write_text(CXX_SOURCE)
    with pytest.MonkeyPatch.context() as patch:
        if request.param:
            patch.setenv("PYOBJRT_CC", request.param)
        sources = [folder / "Declared.m", folder / "Mixed.mm"]
        return rt.load(build(sources, folder / "image.so", shared=True, flags=["-w"]))


@pytest.mark.parametrize(
    ("selector", "facts"),
    [
        ("thing", {"result": OWNED}),
        ("inherited", {"result": OWNED}),
        ("hidden", {"result": OWNED}),
        ("+extra", {"result": OWNED}),
        ("duplicate", {"result": OWNED}),
        ("newLent", {"result": LENT}),
        ("newName", {"result": LENT}),
        ("newsItem", {"result": LENT}),
        ("copyright", {"result": LENT}),
        ("setUp", {"result": INITIALIZED, "consumes": 0}),
        ("finish", {"consumes": 1 << 0}),
        ("keep:take:", {"consumes": 1 << 3}),
        ("log:", {"variadic": FORMAT}),
        ("print:", {"variadic": OTHER}),
        ("add:", {"variadic": LIST}),
        ("error:strong:array:weak:", {"out": 1 << 2, "strong_out": 1 << 3, "raw": 1 << 5}),
        ("list:block:", {"raw": 1 << 2, "out": 1 << 3}),
        ("setDone:", {"types": "v@:@?<v@?i@?<v@?c>>"}),
        ("done", {"types": "@?<v@?i@?<v@?c>>@:"}),
        ("each:", {"types": "v@:@?<v@?@Q^c>"}),
        ("make:with:", {"types": "v@:@?<v@?@?<@@?@>>@?<@@?@>"}),
        ("maker", {"types": "@?<@?<v@?q>@?c>@:"}),
        ("forwarded:", {"types": "v@:@?<d@?{_NSRange=QQ}>", "has_imp": False}),
        ("+notify:", {"types": "v@:@?<v@?f>", "has_imp": False}),
        ("plain:bits:way:to:call:wide:array:", {"types": None}),
    ],
)
def test_a_method_has_the_facts_that_were_declared(image, selector, facts):
    expected = {"is_declared": True, "has_imp": True, "unsupported": None} | facts
    found = contract(image.Declared, selector)
    assert {name: found[name] for name in expected} == expected


def test_a_pointer_to_bool_takes_a_ref_whatever_clang_encodes_it_as(image):
    flag = rt.Ref()
    image.Declared().get_(flag)
    assert flag.value is True


def test_a_compiled_block_with_a_pointer_to_bool_can_be_called_and_passed_on(image):
    stopper, flag = image.Declared().stopper(), rt.Ref()
    first, second = ns_from_py([]).mutableCopy(), ns_from_py([]).mutableCopy()
    stopper(first, 7, flag)
    assert flag.value is True
    ns_from_py([first, second]).enumerateObjectsUsingBlock_(stopper)
    assert (list(first), list(second)) == ([7, 0], [])
    signatures = map(rt.ObjCClass("NSMethodSignature").signatureWithObjCTypes_, ["v@:*", "v@:^c"])
    assert len({each.hash() for each in signatures}) == 1


@pytest.mark.parametrize(
    ("name", "selector", "reason"),
    [
        ("Declared", "packedValue", "its result is a packed struct (Packed)"),
        ("Declared", "setPacked:", "its argument 1 is a packed struct"),
        ("Declared", "aligned:", "over-aligned struct"),
        ("Declared", "shifted:", "packed struct"),
        ("Declared", "owning", "holds ARC's references"),
        ("Declared", "many:", "holds ARC's references"),
        ("Declared", "four:", "a vector"),
        ("Declared", "lanes:", "a vector"),
        ("Declared", "deep:", "a block whose signature has a packed struct"),
        ("Declared", "giving:", "a block whose signature has a transfer of ownership"),
        ("Declared", "taking:", "a transfer of ownership"),
        ("Declared", "offering:", "a block whose signature has a transfer of ownership"),
        ("Mixed", "engine", "not trivially copyable"),
        ("Mixed", "counted:", "not trivially copyable"),
        ("Mixed", "reference:", "a C++ reference"),
        ("Mixed", "inBlock:", "a block whose signature has a C++ type"),
    ],
)
def test_a_call_that_no_encoding_describes_has_its_reason(image, name, selector, reason):
    assert reason in contract(image.classes[name], selector)["unsupported"]


def test_plain_cxx_values_are_no_obstacle(image):
    found = contract(image.Mixed, "point:then:")
    assert found["unsupported"] is None
    assert found["types"].endswith("@?<B@?{Point=dd}>")


OWNER = """
#import <objc/NSObject.h>
@interface Owner : NSObject
@property (retain) id newValue;
@end
@implementation Owner
- (id)made NS_RETURNS_RETAINED { return [NSObject new]; }
- (id)initPlainly { return self; }
@end
"""


def test_without_arc_a_synthesized_getter_lends_whatever_its_name():
    owner = rt.compile(OWNER, arc=False, flags=["-w"]).Owner
    results = [contract(owner, name)["result"] for name in ("newValue", "made", "initPlainly")]
    assert results == [LENT, OWNED, INITIALIZED]


def test_a_contract_follows_its_imp_when_load_swaps_it():
    swap = """
    #import <objc/runtime.h>
    @implementation Owner (Swap)
    - (id)lent { return nil; }
    + (void)load {
        method_exchangeImplementations(class_getInstanceMethod(self, @selector(made)),
                                       class_getInstanceMethod(self, @selector(lent)));
    }
    @end"""
    owner = rt.compile(OWNER + swap, arc=False, flags=["-w"]).Owner
    assert [contract(owner, name)["result"] for name in ("lent", "made")] == [OWNED, LENT]


def test_declarations_survive_separate_compiling_and_stripping(tmp_path):
    part = build([Source(OWNER)], tmp_path / "part.o", arc=False, flags=["-c", "-w"])
    path = build([part], tmp_path / "whole.so", shared=True)
    subprocess.run(["strip", path], check=True)
    assert contract(rt.load(path).Owner, "made")["result"] == OWNED


def test_our_own_headers_are_left_out_even_when_they_are_not_precompiled(tmp_path):
    source = Source(f"#define FIRST\n#import <Foundation/Foundation.h>\n{OWNER}")
    path = build([source], tmp_path / "image.so", arc=False, shared=True, flags=["-w"])
    methods = contracts.read(contracts.elf.SharedObject(path.read_bytes()))
    assert {method.owner for method in methods} == {"Owner"}


def test_declarations_of_another_version_or_damaged_ones_are_refused(tmp_path):
    path = build([Source(OWNER)], tmp_path / "image.so", arc=False, shared=True, flags=["-w"])
    whole = path.read_bytes()
    start = contracts.elf.SharedObject(whole).sections[contracts.SECTION].offset
    for offset, cause in ((8, "another version of pyobjrt"), (24, "damaged")):
        at = start + offset
        path.write_bytes(whole[:at] + struct.pack("<I", 99) + whole[at + 4 :])
        with pytest.raises(LoadError, match=cause):
            rt.load(path)
