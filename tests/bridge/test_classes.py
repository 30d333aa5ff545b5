"""Class statements, and the attributes of classes and instances."""

import ctypes
import functools
import inspect
import pydoc

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_classmethod, objc_ivar, objc_method, objc_property


class Person(NSObject):
    name = objc_property(copy=True)
    age = objc_property(int)
    friend = objc_property(weak=True)
    badge = objc_property(int, readonly=True)
    visits = objc_ivar(int)
    species = "human"

    @objc_method
    def initWithName_age_(self, name, age: int):
        self = super().init()
        self.name, self.age = name, age
        return self

    @objc_method
    def greet_(self, other):
        """Says hello."""
        return f"{self.name} greets {other}"

    @objc_method(selector="moveTo:at:", encoding="d@:id")
    def move(self, x, speed):
        return x * speed

    @objc_classmethod
    def named_(cls, name):
        return cls.alloc().initWithName(name, age=0)

    def helper(self, *values, scale=1):
        return [value * scale for value in values]


def types_of(cls, selector):
    return cls.instanceMethodForSelector(selector).encoding


def test_every_spelling_of_a_send():
    people = [
        Person.alloc().initWithName("Ada", age=36),
        Person.alloc().initWithName_age_("Ada", 36),
        rt.send(rt.send(Person, "alloc"), rt.SEL("initWithName:age:"), "Ada", 36),
    ]
    assert [(p.name, p.age, p.retainCount()) for p in people] == [("Ada", 36, 1)] * 3
    assert people[0].greet("Bob") == people[0].greet_("Bob") == "Ada greets Bob"
    assert people[0].move(3, 0.5) == rt.send(people[0], "moveTo:at:", 3, 0.5) == 1.5
    assert Person.named("Eve").name == "Eve"
    assert rt.send(None, "age") is None
    assert rt.send("text", "length") == 4


def test_a_hot_send_still_follows_changes():
    class Hot(NSObject):
        @objc_method
        def value(self) -> int:
            return 1

    class Hotter(Hot):
        def value(self):
            return 2

    def total(objects):
        return sum([each.value() for each in objects])

    hot = Hot()
    assert total([hot] * 100 + [Hotter()] * 100) == 300

    class Faster(rt.Category, of=Hot):
        def value(self):
            return 3

    assert total([hot] * 200) == 600
    hot.value = lambda: 4
    assert total([hot, Hot()] * 100) == 700


def test_the_names_that_rubicon_has():
    person = Person()
    assert (person.ptr.value, person.objc_class) == (rt.address_of(person), Person)
    assert rt.SEL(b"greet:") is rt.SEL("greet:") and rt.ObjCClass(b"NSObject") is NSObject


def test_kind_and_membership():
    def answers(receiver, cls):
        return receiver.isKindOfClass(cls), receiver.isMemberOfClass(cls)

    assert answers(NSObject, NSObject) == (True, False)
    assert answers(Person, Person) == (False, False)
    assert answers(NSObject(), NSObject) == answers(Person(), Person) == (True, True)
    assert rt.ObjCClass("NSObject") is NSObject is Person.superclass()


def test_annotations_give_the_encoding():
    class Typed(NSObject):
        @objc_method
        def a_b_c_d_(self, a: int, b: float, c: bool, d: list) -> None: ...

        @objc_method
        def e_f_g_(self, e: "ctypes.c_ushort", f: rt.SEL, g: "Later") -> "float": ...  # noqa: F821

    assert types_of(Typed, "a:b:c:d:") == "v@:qdc@"
    assert types_of(Typed, "e:f:g:") == "d@:S:@"


def test_only_overrides_are_methods_without_a_decorator():
    class Child(Person):
        def hash(self):
            return 7

        def setAge_(self, age):
            super().setAge_(age + 1)

        def named_(cls, name):
            return cls

    child = Child()
    child.age = 1
    assert (rt.send(child, "hash"), hash(child), child.age) == (7, 7, 2)
    assert types_of(Child, "setAge:") == "v@:q"
    assert Child.named("x") is Child
    assert child.helper(1, 2, scale=3) == [3, 6]
    assert not child.respondsToSelector("helper")


def test_properties_and_ivars():
    ada, bob = Person(), Person()
    assert (ada.name, ada.age, ada.friend, ada.visits) == (None, 0, None, 0)
    text = rt.ObjCClass("NSMutableString").stringWithString("a long enough name")
    ada.name, ada.friend, ada.visits, ada._badge = text, bob, 3, 9
    text.appendString("!")
    assert (ada.name, ada.friend, ada.visits, ada.badge) == ("a long enough name", bob, 3, 9)
    assert vars(ada) == {}
    assert not ada.respondsToSelector("visits")
    del bob
    assert ada.friend is None
    with pytest.raises(AttributeError, match="read-only"):
        ada.badge = 1


def test_the_runtime_lists_members_in_the_order_declared():
    from pyobjrt import runtime

    properties = runtime.class_copyPropertyList(Person)
    assert [runtime.property_getName(p) for p in properties] == ["name", "age", "friend", "badge"]
    selectors = [runtime.method_getName(m) for m in runtime.class_copyMethodList(Person)]
    assert selectors[-3:] == ["initWithName:age:", "greet:", "moveTo:at:"]


def test_a_c_string_property_outlives_its_source():
    class Labelled(NSObject):
        label = objc_property(ctypes.c_char_p)

    labelled = Labelled()
    labelled.label = b"first" * 20
    assert [bytes(100) for _ in range(100)] and labelled.label == b"first" * 20


def test_key_value_coding_and_observing_see_properties():
    from pyobjrt.foundation import observe

    ada, changes = Person(), []
    with observe(ada, "age", lambda change: changes.append((change.old, change.new))):
        ada.age = 1
        ada.setValue(2, forKey="age")
        assert type(ada) is Person
    assert changes == [(0, 1), (1, 2)]
    assert ada.valueForKey("age") == 2


def test_compiled_properties_and_ivars(native):
    shape, other = native.Shape.alloc().initWithName("square", sides=4), NSObject()
    shape.filled, shape._secret, shape._strongly, shape._weakly = True, 5, other, other
    assert (shape.name, shape.sides, shape.filled, shape.isFilled()) == ("square", 4, True, True)
    assert (shape._secret, shape._weakly, other.retainCount()) == (5, other, 2)
    shape._strongly = other = None
    assert shape._weakly is None
    native.Shape.made = 12
    assert native.Shape.made == 12
    assert shape.with_underscore(1) == shape.with_underscore_(1) == 2
    assert "Shape" in str(shape.description())


def test_python_and_compiled_classes_override_each_other(native):
    class Circle(native.Shape):
        def area(self):
            return super().area() * 3

    circle = native.Caller.make(Circle)
    assert (type(circle), circle.doubledArea(), circle.superSaysClass()) == (Circle, 6, Circle)


def test_super_class_names_the_receivers_class():
    class Base(NSObject):
        @objc_method
        def viaSuper(self):
            return super().class_()

    class Derived(Base): ...

    assert Derived().viaSuper() is Derived


def test_super_in_decorated_functions_helpers_and_class_methods(native):
    def logged(function):
        @functools.wraps(function)
        def wrapper(*args):
            return function(*args)

        return wrapper

    class Square(native.Shape):
        def __init__(self):
            super().__init__()
            self.ready = True

        @logged
        def area(self):
            return super().area() + 1

        @property
        def inherited(self):
            return super().label(), super().sides, super(Square, self).area()  # noqa: UP008

        def alloc(cls):
            return super().alloc()

    square = Square()
    assert (square.doubledArea(), square.inherited, square.ready) == (4, ("shape", 0, 1), True)
    assert native.Shape.area(square) == rt.send_super(Square, square, "area") == 1


def test_each_level_of_super_runs_once_whatever_happens_to_the_parent():
    from pyobjrt.foundation import observe

    calls = []

    class Top(NSObject):
        level = objc_property(int)

        @objc_method
        def run(self) -> None:
            calls.append("top")

    class Middle(Top):
        def run(self):
            calls.append("middle")
            super().run()

    class Bottom(Middle):
        def run(self):
            calls.append("bottom")
            super().run()

    def order():
        calls.clear()
        bottom.run()
        return " ".join(calls)

    bottom = Bottom()
    with observe(bottom, "level", print):
        assert order() == "bottom middle top"

        class Changed(rt.Category, of=Middle):
            def run(self):
                calls.append("category")
                super().run()

            def spy(self) -> None:
                calls.append("spy")
                self.spy()

        assert order() == "bottom category top"
        rt.swizzle(Middle, "run", "spy")
        assert order() == "bottom spy category top"


def test_a_plain_python_class_can_be_mixed_in(native):
    class Loud:
        def label(self):
            return f"{super().label()}!"

        @objc_method
        def work(self):
            return self.label()

    class Siren(Loud, native.Shape): ...

    assert native.Caller.work(Siren()) == "shape!"


def test_load_and_initialize():
    calls = []

    class Lazy(NSObject):
        def load(cls):
            calls.append(("load", cls.__name__))

        def initialize(cls):
            calls.append(("initialize", cls.__name__))

    class Lazier(Lazy): ...

    assert calls == [("load", "Lazy")]
    Lazier()
    assert calls[1:] == [("initialize", "Lazy"), ("initialize", "Lazier")]


def test_type_follows_class_and_super_survives_a_disguise():
    class Disguised(Person):
        def class_(self):
            return Person

        def description(self):
            return f"really {super().class_().__name__}"

    disguised = Disguised()
    assert type(disguised) is Person
    assert str(disguised) == "really Disguised"


def test_equality_follows_is_equal():
    class Point(NSObject):
        x = objc_property(int)

        def isEqual_(self, other):
            return self.x == other.x

        def hash(self):
            return self.x

    assert len({Point(), Point()}) == 1
    assert NSObject() != NSObject()


def test_defining_a_class_again():
    def define(answer):
        class Again(NSObject):
            @objc_method
            def answer(self) -> int:
                return answer

        return Again

    old = define(1)

    class Extra(rt.Category, of=old):
        def extra(self): ...

    instance, new = old(), define(2)
    assert rt.ObjCClass("Again") is new
    assert (instance.answer(), new().answer()) == (1, 2)
    assert hasattr(instance, "extra") and not hasattr(new(), "extra")


def test_dir_help_and_repr_follow_changes(native):
    class Helped(Person): ...

    assert {"greet_", "name", "visits", "retainCount", "class_", "helper"} <= set(dir(Helped()))
    assert {"named_", "alloc", "greet_"} <= set(dir(Helped))
    with rt.scope():

        class Later(rt.Category, of=Helped):
            def lateComer(self): ...

        assert "lateComer" in dir(Helped()) and hasattr(Helped(), "lateComer")
    assert "lateComer" not in dir(Helped()) and not hasattr(Helped(), "lateComer")

    text = pydoc.render_doc(Person, renderer=pydoc.plaintext)
    assert "Says hello." in text and "copy property" in text and "isKindOfClass_" in text
    assert "-[Shape doubledArea]" in pydoc.render_doc(native.Shape, renderer=pydoc.plaintext)
    assert list(inspect.signature(Person().initWithName_age_).parameters) == ["name", "age"]
    person = Person()
    assert repr(person) == f"<Person: {rt.address_of(person):#x}>"
    assert rt.from_address(rt.address_of(person)) is person


def test_a_method_is_overridden_by_its_python_name():
    class Base(NSObject):
        @objc_method(selector="join:with:")
        def combine(self, a, b):
            return "base"

    class Derived(Base):
        def combine(self, a, b):
            return "derived"

    assert rt.send(Derived(), "join:with:", 1, 2) == "derived"


def test_a_python_property_overrides_inherited_accessors():
    class Base(NSObject):
        size = objc_property(int)

    class Derived(Base):
        @property
        def size(self):
            return self._size + 1

        @size.setter
        def size(self, value):
            self._size = 2 * value

    derived = Derived()
    rt.send(derived, "setSize:", 10)
    assert derived.size == rt.send(derived, "size") == 21
