"""Python's values to Foundation's objects and back, and formats."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import NSString, literal, ns_from_py, py_from_ns

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)

json_scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
)
json_values = st.recursive(
    json_scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=12
)


@quick
@given(json_values | st.binary() | st.sets(st.integers(0, 99) | st.tuples(st.text())))
def test_values_survive_a_round_trip(value):
    back = py_from_ns(ns_from_py(value))
    assert back == value and type(back) is type(value)
    assert ns_from_py(value) == value


@pytest.mark.parametrize(
    ("value", "cls"),
    [
        ("a", "NSTaggedPointerString"),
        ("é", "__NSCFString"),
        (True, "__NSCFBoolean"),
        ([], "__NSArrayM"),
        ((1, 2), "__NSArrayI"),
        ({}, "__NSDictionaryM"),
        (set(), "__NSSetM"),
        (frozenset(), "__NSSetI"),
        (b"", "NSConcreteData"),
        (bytearray(), "NSConcreteMutableData"),
    ],
)
def test_mutability_carries_over(value, cls):
    assert type(ns_from_py(value)).__name__ == cls


@pytest.mark.parametrize("text", ["\ufeffa", "a\0b", "\ud800", "\udc00😀"])
def test_odd_text_is_kept(text):
    assert str(ns_from_py(text)) == text


def test_other_values_come_back_as_themselves():
    thing, obj = object(), rt.NSObject()
    back = py_from_ns(ns_from_py([thing, obj, rt.NSObject]))
    assert back[0] is thing and back[1] is obj and back[2] is rt.NSObject


@pytest.mark.parametrize("number", [2**64, -(2**63) - 1])
def test_an_integer_out_of_range_is_refused(number):
    with pytest.raises(OverflowError, match="NSNumber holds"):
        ns_from_py([number])


def test_a_collection_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(RecursionError):
        ns_from_py(loop)
    array = ns_from_py([])
    array.append(array)
    with pytest.raises(RecursionError):
        py_from_ns(array)
    with pytest.raises(rt.ObjCException, match="contains itself"):
        str(array)
    assert repr(array).endswith("[[[...1 more]]]>")
    array.clear()


def test_the_three_kinds_of_string():
    constant, tagged, heap = literal("ab"), ns_from_py("ab"), ns_from_py("ab").mutableCopy()
    assert type(constant) is f.NSConstantString and constant is literal("ab")
    assert rt.address_of(tagged) & 1 and not rt.address_of(constant) & 1
    assert constant.hash() == tagged.hash() == heap.hash()
    assert constant.isEqual_(tagged) and constant.UTF8String == tagged.UTF8String == b"ab"
    assert literal("é😀").length == 3
    assert NSString.stringWithUTF8String_(b"\xff") is None


@quick
@given(
    st.from_regex(r"\A%[-+0]?[1-9]?(\.[1-9])?[feg]\Z").flatmap(
        lambda spec: st.tuples(st.just(spec), st.floats(-1e9, 1e9))
    )
    | st.tuples(st.from_regex(r"\A%[-+0]?[1-9]?l?d\Z"), st.integers(-(2**31), 2**31 - 1))
)
def test_numbers_are_formatted_as_python_formats_them(case):
    spec, value = case
    assert NSString.stringWithFormat_(spec, value) == spec % value


def test_format_arguments_are_typed_by_their_specifiers():
    obj = rt.NSObject()
    text = NSString.stringWithFormat_("%@ %f %s %x %lu %@ %p", 1, 2, "é", -1, 2**63, None, obj)
    assert text == f"1 2.000000 é ffffffff {2**63} (null) {rt.address_of(obj):#x}"
    assert NSString.stringWithFormat_("%2$@ %1$*3$d", 1, "a", 3) == "a   1"
    assert f.NSArray.arrayWithObjects_(1, "b") == [1, "b"]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (["%@ %@", 1], TypeError, "takes 2 arguments, not 1"),
        (["plain", 1], TypeError, "takes 0 arguments, not 1"),
        (["%d", "text"], TypeError, "stringWithFormat:"),
        (["%s", 5], TypeError, "stringWithFormat:"),
        (["%d", 2**40], OverflowError, "stringWithFormat:"),
        (["%n", 1], rt.ObjCException, "%n is not allowed"),
        ([None], rt.ObjCException, "nil argument"),
    ],
)
def test_a_wrong_format_is_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        NSString.stringWithFormat_(*arguments)


def test_nslog_writes_one_line(capfd):
    f.NSLog("%@ is %d%%", "é", 5)
    assert re.fullmatch(r"[\d:. -]{23} \S+\[\d+:\d+\] é is 5%\n", capfd.readouterr().err)
