"""Arguments and results of every kind, in both directions."""

import ctypes
import gc
import weakref

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_method


class Wide(ctypes.Structure):
    _fields_ = [*((name, ctypes.c_double) for name in "abc"), ("tag", ctypes.c_int)]


def test_scalars(native):
    caller = native.Caller
    assert caller.char(-1, short=65535, int=3, long=2**20, float=0.5, big=0.25, flag=True) == (
        65538.75 + 2**20
    )
    assert caller.echoUnsigned(2**64 - 1) == 2**64 - 1
    assert [caller.echoChar(value) for value in (-128, 127)] == [-128, 127]
    assert caller.echoChar(1) is True
    assert caller.echoText("é") == "é".encode() and caller.echoText(None) is None
    assert caller.echoSelector("a:b:") is rt.SEL("a:b:")
    assert caller.echoUnsigned(ctypes.c_ulong(5)) == 5


def test_objects(native):
    echo = native.Caller.echo
    for value in ("text", 5, 2.5, b"bytes", [1, "two"], {"key": [3]}):
        assert isinstance(echo(value), NSObject) and echo(value) == value
    assert echo(NSObject) is NSObject and echo(None) is None


def test_other_values_travel_in_a_box_and_are_let_go(native):
    class Plain: ...

    value = Plain()
    alive = weakref.ref(value)
    array = native.Caller.echo([value])
    assert array.objectAtIndex(0) is value and array.containsObject(value)
    del value
    assert alive() is not None
    del array
    assert alive() is None


def test_a_python_method_gets_what_a_compiled_caller_would_give():
    class Echo(NSObject):
        @objc_method
        def object_float_(self, value, number: ctypes.c_float):
            return [isinstance(value, NSObject), number]

    assert Echo().object("text", float=0.1) == [True, ctypes.c_float(0.1).value]


def test_structs(native):
    class Widener(NSObject):
        @objc_method
        def widen_by_(self, wide: Wide, factor: ctypes.c_float) -> Wide:
            return Wide(wide.a * factor, wide.b, wide.c, wide.tag + 1)

    for wide in (Wide(1, 2, 3, 4), (1, 2, 3, 4)):
        assert native.Caller.widen(wide, through=Widener()) == (2, 2, 3, 5)
    assert Widener().widen((1, 2, 3, 4), by=3).a == 3
    shifted = native.Caller.shift(native.Caller.shift((1, 5)))
    assert (shifted.location, shifted.length) == (3, 5)
    with pytest.raises(TypeError, match=r"shift:.*has 2 members, not 3"):
        native.Caller.shift((1, 2, 3))
    with pytest.raises(TypeError, match="_NSRange"):
        native.Caller.shift(Wide())


def test_pointers_and_out_parameters(native):
    number, ref, error = ctypes.c_int(2), rt.Ref(21), rt.Ref()
    native.Caller.twice(ctypes.byref(number))
    native.Caller.twice(ctypes.pointer(number))
    native.Caller.twice(ref)
    assert (number.value, ref.value) == (8, 42)
    assert native.Caller.total([1, 2, 3], count=3) == 6
    assert native.Caller.total((ctypes.c_long * 2)(4, 5), count=2) == 9
    assert not native.Caller.fail(None) and not native.Caller.fail(error)
    assert (rt.send(error.value, "code"), error.value.retainCount()) == (7, 1)
    for wrong in (ctypes.byref(ctypes.c_char()), ctypes.byref(ctypes.c_float()), 4096, "text"):
        with pytest.raises(TypeError, match="twice:"):
            native.Caller.twice(wrong)


def test_python_methods_with_pointers(native):
    class Saver(NSObject):
        @objc_method
        def save_(self, error: rt.Ref) -> bool:
            error.value = rt.ObjCClass("NSError").errorWithDomain("Python", code=1, userInfo=None)
            return False

        @objc_method
        def fill_(self, out: ctypes.POINTER(ctypes.c_int)) -> None:
            out[0] += 10

        @objc_method
        def text(self) -> ctypes.c_char_p:
            return b"x" * int("300")

    saver, error = Saver(), rt.Ref()
    assert native.Caller.saveError(saver) == "Python"
    assert (native.Caller.filledBy(saver), native.Caller.textLength(saver)) == (11, 300)
    assert not saver.save(error) and rt.send(error[0], "code") == 1


def test_variadics(native):
    string = rt.ObjCClass("NSString")
    assert string.stringWithFormat("%@ %d %.1f %s", "a", 2, 3, "d") == "a 2 3.0 d"
    assert rt.ObjCClass("NSArray").arrayWithObjects(*range(20)) == list(range(20))
    pairs = [1, 0.5, ctypes.c_long(2), ctypes.c_float(0.25)]
    assert rt.send(native.Caller, "sumOfPairs:", 2, varargs=pairs) == 3.75


def test_python_functions_as_blocks(native):
    def scale(a: int, b: float) -> int:
        return int(a * b)

    blocks = [
        scale,
        rt.Block(scale),
        rt.Block(lambda a, b: int(a * b), int, int, float),
        rt.Block(lambda a, b: int(a * b), encoding="q@?qd"),
    ]
    assert [native.Caller.apply(block) for block in blocks] == [30] * 4
    assert blocks[1](4, 0.5) == 2 and blocks[1].encoding == "q@?qd"
    assert native.Caller.apply(lambda a, b: int(a * b)) == 30
    with pytest.raises(TypeError, match="takes 1 argument, but would be called with 2"):
        native.Caller.apply(lambda untyped: 0)


def test_foundation_types_a_plain_function(native):
    seen = []

    def visit(item, index, stop):
        seen.append((item, index))
        stop[0] = index == 1

    array = native.Caller.echo(["a", "b", "c"])
    array.enumerateObjectsUsingBlock(visit)
    assert seen == [("a", 0), ("b", 1)]
    with pytest.raises(TypeError, match="expected a block of type"):
        array.enumerateObjectsUsingBlock(rt.Block(visit))


def test_compiled_blocks_as_callables(native):
    class Taker(NSObject):
        @objc_method
        def take_(self, block: rt.Block) -> None:
            self.block = block

    add = native.Caller.adder(5)
    assert isinstance(add, rt.Block) and add(2) == 7
    taker = Taker()
    native.Caller.lendBlockTo(taker)
    assert taker.block() == 5
    with pytest.raises(TypeError, match=r"takes 1 argument \(0 given\)"):
        add()


def test_a_block_owns_its_function(native):
    def function(value: ctypes.c_int) -> ctypes.c_int:
        return -value

    shape, alive = native.Shape(), weakref.ref(function)
    shape.transform = function
    del function
    assert shape.transform(3) == -3
    del shape
    assert alive() is None


def test_a_cycle_through_a_block_and_an_attribute_is_collected():
    def make():
        owner = NSObject()
        owner.callback = rt.Block(lambda: owner)
        return rt.Weak(owner)

    weak = make()
    gc.collect()
    assert weak() is None


@pytest.mark.parametrize(
    "call",
    [
        lambda f: f.NSData.dataWithBytes_length_(b"abc", 4),
        lambda f: f.NSData.dataWithBytes_length_(None, 1),
        lambda f: f.NSData.dataWithBytes_length_(NSObject(), 4096),
        lambda f: f.NSArray.arrayWithObjects_count_([1, 2], 3),
        lambda f: f.NSArray.arrayWithObjects_count_([1, 2], 2**63),
        lambda f: f.NSDictionary.dictionaryWithObjects_forKeys_count_([1, 2], ["a"], 2),
        lambda f: f.ns_from_py([1, 2]).getObjects_range_(rt.Ref(), (0, 2)),
        lambda f: f.ns_from_py(b"abcd").getBytes_length_(ctypes.create_string_buffer(2), 4),
        lambda f: f.ns_from_py("abcd").getCString_maxLength_encoding_(bytearray(2), 9, 4),
        lambda f: f.NSValue.valueWithBytes_objCType_(bytes(8), "{P=dd}"),
        lambda f: f.NSValue.valueWithRange((1, 2)).getValue(bytearray(15)),
        lambda f: f.NSString.stringWithUTF8String(bytearray(b"no end")),
    ],
)
def test_memory_that_is_too_short_for_foundation_is_refused(call):
    with pytest.raises(ValueError, match=r"argument \d: .*(but it has|NUL)"):
        call(rt.foundation)


def test_memory_that_is_long_enough_is_used():
    f, place = rt.foundation, bytearray(16)
    f.NSValue.valueWithRange((1, 2)).getValue(place)
    assert memoryview(place).cast("Q").tolist() == [1, 2]
    assert f.NSArray.arrayWithObjects_count_([1, 2, 3], 2) == [1, 2]
    text = ctypes.c_char_p(b"longer than a pointer")
    assert f.NSData.dataWithBytes_length_(text, 11) == b"longer than"


def test_a_format_cannot_change_between_its_two_readings():
    formats = iter(["%ld"])

    class Fickle(rt.foundation.NSString):
        def length(self):
            self.text = next(formats, "%@ ")
            return 3

        def characterAtIndex_(self, index):
            return ord(self.text[index])

    assert rt.foundation.NSString.stringWithFormat_(Fickle(), 1) in ("1", "1 ")


def test_a_stop_flag_can_be_kept_and_iterated_over():
    flags = []

    def visit(item, index, stop):
        flags.append(stop)
        assert list(stop) == [False]
        stop.contents.value = index == 1

    rt.foundation.ns_from_py([1, 2, 3]).enumerateObjectsUsingBlock(visit)
    assert [flag[0] for flag in flags] == [False, True]


@pytest.fixture(scope="module")
def keeper():
    source = """
        #import <objc/NSObject.h>
        @interface Keeper : NSObject
        @property const char *text;
        @end
        @implementation Keeper
        - (void)doubleFirst:(int *)numbers { numbers[0] *= 2; }
        - (int)apply:(int (^)(int))block { return block(20); }
        @end
    """
    return rt.compile(source).Keeper()


def test_a_compiled_c_string_property_outlives_its_source(keeper):
    keeper.text = "x" * 300_000
    assert keeper.text == b"x" * 300_000


def test_a_list_gets_what_was_written_into_it(keeper):
    numbers = [21, True]
    keeper.doubleFirst(numbers)
    assert numbers[0] == 42 and numbers[1] is True


def test_a_plain_function_gets_a_compiled_blocks_signature(keeper):
    assert keeper.apply(lambda number: -number) == -20
