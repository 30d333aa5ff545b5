"""Strings as str and as paths, data as a buffer, and copying and pickling."""

import bisect
import copy
import ctypes
import hashlib
import io
import operator
import os
import pathlib
import pickle

import pytest

import pyobjrt as rt
from pyobjrt import foundation
from pyobjrt.foundation import NSData, NSMutableData, NSNumber, NSString, NSValue, ns_from_py

TEXT = " a/é 😀,b {} "
CALLS = [
    ("split",), ("split", ","), ("strip",), ("upper",), ("find", "b"), ("count", " "),
    ("startswith", ("x", " a")), ("replace", "a", "c"), ("encode", "utf-16"), ("format", 3),
    ("join", ["x", "y"]), ("center", 30, "-"), ("partition", "/"), ("isdigit",),
]  # fmt: skip


@pytest.mark.parametrize("call", CALLS, ids=str)
def test_a_string_has_the_methods_of_str(call):
    name, *args = call
    wanted = getattr(TEXT, name)(*args)
    converted = [tuple(ns_from_py(a)) if isinstance(a, tuple) else ns_from_py(a) for a in args]
    for given in (args, converted):
        result = getattr(ns_from_py(TEXT), name)(*given)
        assert result == wanted and type(result) is type(wanted)


def test_a_string_formats_and_is_a_path():
    text = ns_from_py("/a/%s")
    assert text % ns_from_py("b") == "/a/b" and text.split(sep=ns_from_py("/"))[1] == "a"
    assert os.fspath(text) == str(pathlib.Path(text)) == "/a/%s"
    assert {"splitlines", "length"} <= set(dir(text)) and not hasattr(text, "decode")


@pytest.mark.parametrize("value", ["abcé", b"abcd", (1, 2, 3, 4), [1, 2, 3, 4]], ids=ascii)
def test_strings_data_and_arrays_are_sequences_to_c(value):
    obj = ns_from_py(value)
    assert list(reversed(obj)) == list(reversed(value))
    assert bisect.bisect(obj, value[1]) == 2
    assert list(operator.concat(obj, value)) == list(value) * 2
    with pytest.raises(IndexError, match=r"index 4 is out of range for an? \w+ of 4"):
        obj[4]
    with pytest.raises(TypeError, match="'tuple' object cannot be interpreted as an integer"):
        obj[1,]


def test_a_category_comes_before_a_method_of_str():
    with rt.scope():

        class Titles(rt.Category, of=NSString):
            def title(self):
                return "category"

        assert ns_from_py("ab").title() == "category"
    assert ns_from_py("ab").title() == "Ab"


def test_data_is_a_buffer_with_the_methods_of_bytes():
    data = ns_from_py(b"abc")
    view = memoryview(data)
    assert view.readonly and view == b"abc" and b"".join([data, data]) == b"abcabc"
    assert hashlib.md5(data).digest() == hashlib.md5(b"abc").digest()
    assert (data.decode(), data.hex()) == ("abc", "616263")
    with pytest.raises(TypeError):
        io.BytesIO(b"xyz").readinto(data)
    data.release()
    assert view == b"abc" and memoryview(ns_from_py(b"")) == b""


def test_a_view_shares_mutable_data_until_its_length_changes():
    data = ns_from_py(bytearray(b"abc"))
    before, view, other = data.copy(), memoryview(data), memoryview(data)
    view[0] = ord("x")
    data.replaceBytesInRange_withBytes_((1, 1), b"y")
    other.release()
    ctypes.memmove(data.mutableBytes + 2, b"z", 1)
    assert data == view.tobytes() == b"xyz" and before == b"abc"
    data.length = 1_000_000
    view[0] = 0
    assert data[:3] == b"xyz" and view == b"\0yz"
    assert io.BytesIO(b"new").readinto(data) == 3 and data[:3] == b"new"
    del data
    assert view == b"\0yz"


def test_a_view_of_a_subclass_is_a_copy():
    class Digits(NSData):
        contents = ctypes.create_string_buffer(b"123")

        def length(self):
            return 3

        def bytes(self):
            return ctypes.addressof(self.contents)

    view = memoryview(Digits())
    Digits.contents[0] = b"x"
    assert view == b"123"
    with pytest.raises(rt.ObjCException):
        memoryview(rt.ObjCClass("Abstract", (NSMutableData,), {})())


def pickled(value):
    return pickle.loads(pickle.dumps(value))


COPIERS = [copy.copy, copy.deepcopy, pickled]
VALUES = [
    "ns_from_py('é\\ud800')",
    "NSMutableString.stringWithString_('abc')",
    "ns_from_py(b'abc')",
    "ns_from_py(bytearray(b'abc'))",
    "ns_from_py(True)",
    "ns_from_py(2**64 - 1)",
    "NSNumber.numberWithFloat_(0.1)",
    "NSNumber.numberWithChar_(1)",
    "NSNull.null()",
    "NSValue.valueWithRect_(((1, 2), (3, 4)))",
    "NSDate.dateWithTimeIntervalSinceReferenceDate_(1.5)",
    "ns_from_py((1, None, ['a']))",
    "ns_from_py([1, {'a': (2.5,)}])",
    "ns_from_py({(1, 2): {3}})",
    "ns_from_py({'a': None}).copy()",
    "ns_from_py(frozenset({1}))",
    "NSCountedSet.setWithArray_([1, 1, 2])",
    "NSMakeRange(1, 2)",
    "NSMakeRect(1, 2, 3, 4)",
    "NSMakeRect(1, 2, 3, 4).size",
]


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("source", VALUES)
def test_a_value_copies_and_pickles(source, copier):
    value = eval(source, {name: getattr(foundation, name) for name in foundation.__all__})
    again = copier(value)
    assert again == value and type(again) is type(value)
    if isinstance(value, NSNumber):
        assert again.objCType == value.objCType


def test_copies_are_as_deep_as_they_are_asked_to_be():
    outer = ns_from_py([[1]])
    outer.append(outer)
    shallow = copy.copy(outer)
    assert shallow is not outer and shallow[0] is outer[0]
    for deep in (copy.deepcopy(outer), pickled(outer)):
        assert deep[1] is deep and deep[0] is not outer[0] and deep[0] == [1]
        deep.clear()
    outer.clear()


class Span(foundation.NSRange): ...


def test_structs_and_unions_keep_their_class():
    class Holder(rt.NSObject):
        either = rt.objc_ivar(encoding="(Either=id)")
        linked = rt.objc_ivar(encoding="{Linked=i^i}")

    either, linked = Holder().either, Holder().linked
    either.field1 = 1.5
    assert pickled(either).field1 == 1.5 and type(pickled(Span(1, 2))) is Span
    assert copy.deepcopy(linked).field0 == 0
    with pytest.raises(TypeError, match="holds an address"):
        pickled(linked)


def test_what_could_not_be_made_again_is_refused():
    class Squares(foundation.NSArray):
        def count(self):
            return 0

    for value in (Squares(), NSValue.valueWithPointer_(8), ns_from_py([rt.NSObject()])):
        with pytest.raises(TypeError, match="cannot pickle"):
            pickled(value)
