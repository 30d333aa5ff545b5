"""Proxies of Foundation's objects behave as Python's own do."""

import operator
import tracemalloc
from collections import abc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import ns_from_py, py_from_ns

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
numbers = st.integers(-(2**63), 2**64 - 1) | st.floats(allow_nan=False) | st.booleans()
small = st.integers(-6, 6)
slices = st.builds(slice, st.none() | small, st.none() | small, st.none() | small)


def outcome(function, *operands):
    try:
        return repr(py_from_ns(function(*operands)))
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        return type(error)


@quick
@given(numbers, numbers)
def test_numbers(a, b):
    x, y = ns_from_py(a), ns_from_py(b)
    for name in ["eq", "ne", "lt", "ge", "add", "sub", "mul", "truediv", "floordiv", "mod"]:
        function = getattr(operator, name)
        assert {outcome(function, *pair) for pair in [(x, y), (x, b), (a, y)]} == {
            outcome(function, a, b)
        }
    for function in (hash, bool, int, float, str, abs, round, "{:.3f}".format):
        assert outcome(function, x) == outcome(function, a)
    assert x.compare_(y) == (a > b) - (a < b)
    assert a != b or x.hash() == y.hash()


@quick
@given(st.text("ab😀é", max_size=14), st.text("ab😀é", max_size=3), small)
def test_strings(a, b, index):
    x = ns_from_py(a)
    for function in (hash, bool, len, list, str, "{:>9}".format, operator.itemgetter(index)):
        assert outcome(function, x) == outcome(function, a)
    for function in (operator.eq, operator.lt, operator.add, operator.contains):
        assert function(x, b) == function(x, ns_from_py(b)) == function(a, b)
    assert b + x == b + a and {a: 1}[x] == 1 and x != 5
    if b:
        assert x.componentsSeparatedByString_(b) == a.split(b)
        assert x.stringByReplacingOccurrencesOfString(b, withString="-") == a.replace(b, "-")


@quick
@given(st.text("a😀é", max_size=8), small | slices)
def test_strings_and_data_are_indexed_as_python_does(text, index):
    get = operator.itemgetter(index)
    for string in (ns_from_py(text), ns_from_py(text).mutableCopy(), f.literal(text)):
        assert (len(string), outcome(get, string)) == (len(text), outcome(get, text))
    assert outcome(get, ns_from_py(text.encode())) == outcome(get, text.encode())


@quick
@given(st.lists(st.tuples(small, small, st.sampled_from(["", "a", "😀", "\ud83d", "\ude00"]))))
def test_a_mutable_string_keeps_count_as_pairs_are_joined_and_parted(edits):
    string = f.NSMutableString.stringWithString_("😀a😀")
    for start, stop, text in edits:
        span = range(string.length)[start:stop]
        string.replaceCharactersInRange((span.start, len(span)), withString=text)
        assert [string[i] for i in range(len(string))] == list(str(string))


@pytest.mark.parametrize("character", ["é", "😀"])
def test_measuring_and_indexing_do_not_convert_the_whole_string(character):
    string = ns_from_py(character * 100_000)
    assert string[0] == character
    tracemalloc.start()
    try:
        assert (len(string), string[-1], string[5:7]) == (100_000, character, character * 2)
        assert tracemalloc.get_traced_memory()[1] < 50_000
    finally:
        tracemalloc.stop()


def test_a_numeral_converts():
    assert int(ns_from_py(" 12")) == 12 and float(ns_from_py("1.5")) == 1.5


@quick
@given(st.lists(small, max_size=3), st.lists(small, max_size=3))
def test_arrays_compare_and_join(a, b):
    for function in (operator.eq, operator.ne, operator.lt, operator.ge, operator.add):
        assert function(ns_from_py(a), b) == function(a, ns_from_py(b)) == function(a, b)
    assert ns_from_py(a) != [2**64]


def test_data():
    data = ns_from_py(b"abc")
    assert (bytes(data), len(data), data[1], data[-2:], list(data)) == (
        b"abc",
        3,
        98,
        b"bc",
        [97, 98, 99],
    )
    assert data == b"abc" and hash(data) == hash(b"abc") and data.mutableCopy() == data


def calls(name, *arguments):
    return st.builds(lambda *values: operator.methodcaller(name, *values), *arguments)


def act_alike(value, steps):
    obj = ns_from_py(value)
    for step in steps:
        assert outcome(step, obj) == outcome(step, value)
        assert obj == value and len(obj) == len(value)
    return obj


@quick
@given(
    st.lists(
        st.one_of(
            calls("append", small | st.none()),
            calls("insert", small, small),
            calls("extend", st.lists(small)),
            calls("pop", small),
            calls("remove", small),
            calls("index", small),
            calls("reverse"),
            calls("__contains__", small | st.none()),
            calls("__getitem__", small | slices),
            calls("__delitem__", small | slices),
            calls("__setitem__", small, small),
            calls("__setitem__", slices, st.lists(small, max_size=3)),
        )
    )
)
def test_a_mutable_array_is_like_a_list(steps):
    act_alike([1, 2, 3], steps)


@quick
@given(
    st.lists(
        st.one_of(
            calls("__setitem__", small, small),
            calls("__getitem__", small),
            calls("__delitem__", small),
            calls("get", small),
            calls("pop", small, small),
            calls("setdefault", small, small),
            calls("update", st.dictionaries(small, small)),
        )
    )
)
def test_a_mutable_dictionary_is_like_a_dict(steps):
    model = {1: 2}
    assert list(act_alike(model, steps).items()) == list(model.items())


@quick
@given(st.sets(small), st.sets(small))
def test_sets(a, b):
    for name in ["and_", "or_", "sub", "xor", "le", "gt", "eq", "ior", "iand", "isub", "ixor"]:
        function = getattr(operator, name)
        assert function(ns_from_py(a), b) == function(set(a), ns_from_py(b)) == function(set(a), b)


def test_only_what_cannot_change_is_hashable():
    for value in [(1, "a", (2.5,)), frozenset({1, "a"})]:
        assert hash(ns_from_py(value)) == hash(value)
    for value in [[], {}, set(), bytearray()]:
        with pytest.raises(TypeError, match="unhashable"):
            hash(ns_from_py(value))


def test_abstract_base_classes_and_patterns():
    assert isinstance(ns_from_py([]), abc.MutableSequence)
    assert not isinstance(ns_from_py(()), abc.MutableSequence)
    assert dict(ns_from_py({"a": 1})) == {"a": 1}
    match ns_from_py({"a": [1, 2]}):
        case {"a": [first, _]}:
            assert first == 1
        case _:
            pytest.fail("no match")


def test_mutation_during_a_loop_raises():
    array, dictionary = ns_from_py([1, 2]), ns_from_py({1: 2, 3: 4})
    for index, key in enumerate(dictionary):
        dictionary[key] += array[index]
    for index, member in enumerate(array):
        array[index] = -member
    assert (array, dictionary) == ([-1, -2], {1: 3, 3: 6})
    with pytest.raises(rt.ObjCException, match="mutated while being enumerated"):
        for member in array:
            array.append(member)


def test_looking_keeps_nothing_alive():
    with rt.autoreleasepool():
        array = ns_from_py([rt.NSObject()])
        weak = rt.Weak(array[0])
        assert list(array) == [array.lastObject] and "NSObject" in repr(array)
        del array
        assert weak() is None


def test_repr_shows_the_class_and_the_value():
    assert repr(ns_from_py("a")).startswith("<NSTaggedPointerString: 0x")
    assert repr(ns_from_py({"a": list(range(9))})).endswith(
        " {'a': [0, 1, 2, 3, 4, 5, ...3 more]}>"
    )
    assert repr(f.NSArray.alloc()).startswith("<__NSPlaceholderArray: 0x")


def test_python_subclasses_need_only_the_primitives():
    class Squares(f.NSArray):
        def count(self):
            return 3

        def objectAtIndex_(self, index):
            return index * index

    class Shout(f.NSString):
        def length(self):
            return 2

        def characterAtIndex_(self, index):
            return ord("A")

    assert list(Squares()) == py_from_ns(Squares()) == [0, 1, 4] == Squares()
    assert Squares().componentsJoinedByString_(Shout()) == "0AA1AA4"
    assert str(Shout()) == "AA" and hash(Shout()) == hash("AA")
