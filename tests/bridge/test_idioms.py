"""Constructor keywords, decorators, mock, enums and NumPy's scalars."""

import copy
import ctypes
import enum
import functools
import pickle
from unittest import mock

import numpy as np
import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_classmethod, objc_ivar, objc_method, objc_property
from pyobjrt.foundation import (
    NSError,
    NSIndexSet,
    NSJSONSerialization,
    NSMutableArray,
    NSString,
    NSValue,
    ns_from_py,
    py_from_ns,
)


def initializer(selector):
    def init(self, first, second):
        self.sent = selector, first, second
        return self

    return objc_method(init, selector=selector)


class Made(NSObject):
    a = initializer("initWithX:y:")
    b = initializer("initWithURL:in:")
    c = initializer("initFromLeft:right:")
    d = initializer("initWithUp:down:")
    e = initializer("initWithDown:up:")
    f = initializer("initWithItem:item:")


@pytest.mark.parametrize(
    ("keywords", "selector"),
    [
        ({"x": 1, "y": 2}, "initWithX:y:"),
        ({"y": 2, "x": 1}, "initWithX:y:"),
        ({"URL": 1, "in_": 2}, "initWithURL:in:"),
        ({"in_": 2, "URL": 1}, "initWithURL:in:"),
        ({"fromLeft": 1, "right": 2}, "initFromLeft:right:"),
        ({"up": 1, "down": 2}, "initWithUp:down:"),
        ({"down": 1, "up": 2}, "initWithDown:up:"),
        ({"item": 1, "item__2": 2}, "initWithItem:item:"),
    ],
)
def test_keywords_name_an_initializer(keywords, selector):
    assert Made(**keywords).sent == (selector, 1, 2)


def test_keywords_construct_built_in_classes():
    assert NSString(string="text") == "text" and NSMutableArray(array=[1]) == [1]
    assert NSError(code=3, domain="Test", userInfo=None).code == 3


def test_wrong_keywords_list_the_right_ones():
    with pytest.raises(TypeError, match=r"Made\(x=\) names no initializer; .*\(x=, y=\)"):
        Made(x=1)
    with pytest.raises(TypeError, match="no positional arguments"):
        Made(1, y=2)


def test_keywords_go_to_a_python_init_if_there_is_one():
    class Own(Made):
        def __init__(self, x, y):
            self.total = x + y

    assert vars(Own(x=1, y=2)) == {"total": 3}


def with_wraps(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args) * 2

    return wrapper


def without_wraps(function):
    return lambda *args: function(*args) * 2


class AsClass:
    def __init__(self, function):
        self.function = function

    def __call__(self, *args):
        return self.function(*args) * 2

    def __get__(self, instance, owner):
        return lambda *args: self.function.__get__(instance, owner)(*args) * 2


def cached(function):
    return functools.cache(with_wraps(function))


def stacked(function):
    return without_wraps(functools.lru_cache(function))


@pytest.mark.parametrize("decorator", [with_wraps, without_wraps, AsClass, cached, stacked])
def test_a_decorator_works_on_either_side(decorator):
    class Decorated(NSObject):
        @decorator
        def description(self):
            return "ab"

        @decorator
        @objc_method
        def add_to_(self, a: int, b: float) -> float:
            return a + b

        @objc_method
        @decorator
        def inner_(self, a):
            return a

        @decorator
        @objc_method(selector="other:")
        def renamed(self, a: int) -> int:
            return a

        @decorator
        @objc_classmethod
        def size(cls) -> int:
            return len(cls.__name__)

        @decorator
        def helper(self):
            return [1]

    obj = Decorated()
    assert obj.description() == rt.send(obj, "description") == obj.valueForKey("description")
    assert obj.description() == "abab"
    assert obj.add(1, to=0.25) == rt.send(obj, "add:to:", 1, 0.25) == 2.5
    assert obj.methodSignatureForSelector("add:to:").methodReturnType == b"d"
    assert rt.send(obj, "inner:", 2) == rt.send(obj, "other:", 2) == obj.renamed(2) == 4
    assert rt.send(Decorated, "size") == Decorated.size() == 18
    assert obj.helper() == [1, 1] and not obj.respondsToSelector("helper")


def test_the_descriptors_of_functools_override():
    class Base(NSObject):
        title = objc_property()

    class Derived(Base):
        description = functools.partialmethod(lambda self, text: text, "partial")

        @functools.singledispatchmethod
        def isEqual_(self, other):
            return True

        @functools.cached_property
        def title(self):
            return object()

        @functools.cache  # noqa: B019
        def debugDescription(self):
            return f"<{super().description()}>"

        @staticmethod
        def load(path):
            return path

    obj = Derived()
    assert rt.send(obj, "description") == "partial" and rt.send(obj, "isEqual:", None)
    assert rt.send(obj, "title") is obj.title and Derived.load(1) == 1
    assert str(rt.send(obj, "debugDescription")).startswith("<")


def test_a_category_takes_a_decorated_function():
    class Plain(NSObject): ...

    class Extras(rt.Category, of=Plain):
        @cached
        def twice_(self, number: int) -> int:
            return number

    assert rt.send(Plain(), "twice:", 4) == 8


class Dial(NSObject):
    level = objc_property(int)
    ratio = objc_property(float)
    on = objc_property(bool)
    anything = objc_property()
    turns = objc_ivar(int)


@pytest.mark.parametrize("name", ["level", "anything", "turns", "extra"])
def test_mock_restores_what_it_patched(name):
    dial = Dial()
    setattr(dial, name, 3)
    with mock.patch.object(dial, name, 5):
        assert getattr(dial, name) == 5
    assert getattr(dial, name) == 3
    assert vars(dial) == ({"extra": 3} if name == "extra" else {})


class Relay(NSObject):
    def forwardingTargetForSelector_(self, selector):
        return self.__dict__["real"]


class InvokingRelay(NSObject):
    def methodSignatureForSelector_(self, selector):
        return self.real.methodSignatureForSelector(selector)

    def forwardInvocation_(self, invocation):
        invocation.invokeWithTarget(self.real)


@pytest.mark.parametrize("kind", [Relay, InvokingRelay])
def test_mock_restores_a_forwarded_property(kind):
    dial, relay = Dial(), kind()
    dial.level = 3
    relay.real = dial
    with mock.patch.object(relay, "level", 5):
        assert dial.level == 5
    assert dial.level == 3 and vars(relay) == {"real": dial}


def test_a_forwarder_that_throws_for_unknown_selectors_still_takes_attributes():
    class Strict(NSObject):
        def forwardingTargetForSelector_(self, selector):
            raise rt.ObjCException("Unexpected", selector)

    strict = Strict()
    strict.note = 1
    assert vars(strict) == {"note": 1}


def test_mock_restores_a_compiled_property_and_a_method():
    thread = rt.foundation.NSThread()
    thread.name = "before"
    with mock.patch.object(thread, "name", "during"), mock.patch.object(thread, "hash"):
        assert rt.send(thread, "name") == "during" and isinstance(thread.hash, mock.Mock)
    assert thread.name == "before" and isinstance(thread.hash(), int)


def test_the_dictionary_of_attributes_acts_as_a_plain_one():
    dial = Dial()
    dial.extra = 1
    attributes = vars(dial)
    assert pickle.loads(pickle.dumps(attributes)) == copy.copy(attributes) == {"extra": 1}
    del dial
    with pytest.raises(KeyError, match="level"):
        attributes["level"]


class Level(enum.Enum):
    high = 8
    half = 0.5
    word = "word"


class Mask(enum.Flag):
    one = 1
    two = 2


NUMBERS = [
    (Level.high, 8),
    (Level.half, 0.5),
    (Mask.one | Mask.two, 3),
    (np.int8(-3), -3),
    (np.uint64(2**40), 2**40),
    (np.float16(0.5), 0.5),
    (np.float32(1.5), 1.5),
    (np.longdouble(2.5), 2.5),
    (np.True_, True),
]


@pytest.mark.parametrize(("value", "number"), NUMBERS)
def test_it_converts_wherever_a_number_does(value, number):
    dial, key = Dial(), {int: "level", float: "ratio", bool: "on"}[type(number)]
    setattr(dial, key, value)
    assert getattr(dial, key) == number
    dial = Dial()
    dial.setValue_forKey_(value, key)
    assert getattr(dial, key) == number
    assert ns_from_py(value) == number and value in ns_from_py([number])
    assert ns_from_py({number: "found"})[value] == ns_from_py({value: "found"})[number]
    assert repr(py_from_ns(ns_from_py([value]))) == repr([number]) or number is True
    assert NSValue.valueWithPoint_((value, 0)).pointValue.x == number
    written = NSJSONSerialization.dataWithJSONObject_options_error_
    assert written([value], 0, None) == written([number], 0, None)
    specifier = "%g %@" if isinstance(number, float) else "%lu %@"
    formatted = functools.partial(NSString.stringWithFormat_, specifier)
    assert formatted(value, value) == formatted(number, number)


def test_numbers_in_disguise_are_typed_as_variadic_arguments():
    image = rt.compile("""
        #import <Foundation/Foundation.h>
        @interface Summer : NSObject
        @end
        @implementation Summer
        + (double)sum:(int)first, ... {
            va_list rest;
            va_start(rest, first);
            long whole = va_arg(rest, long);
            return first + whole + va_arg(rest, double);
        }
        @end""")
    assert rt.send(image.Summer, "sum:", 1, varargs=[Level.high, np.float32(0.5)]) == 9.5


def test_an_enum_member_comes_back_as_itself():
    dial = Dial()
    for member in Level:
        dial.anything = member
        assert dial.anything is member
    assert Level.high in NSIndexSet.indexSetWithIndex_(8)
    assert "8" not in NSIndexSet.indexSetWithIndex_(8)


@pytest.mark.parametrize("value", [Level.word, Level.half, np.float32(1), np.str_("1"), ctypes])
def test_what_is_no_integer_is_refused(value):
    with pytest.raises(TypeError):
        Dial().level = value


def test_other_numpy_values_travel_in_a_box():
    for value in (np.timedelta64(1, "s"), np.complex64(1), np.arange(2)):
        assert ns_from_py([value])[0] is value
