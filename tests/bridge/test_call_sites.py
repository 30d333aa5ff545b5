"""A call acts the same wherever it is written, and however often it has run."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property, runtime
from pyobjrt.foundation import NSProxy

WARMING_CALLS = 80  # CPython specializes an instruction well within this many runs


def new_call_site():
    return eval("lambda subject: subject.probe()")


def outcome(site, subject):
    try:
        return site(subject)
    except (rt.ObjCError, TypeError) as error:
        return type(error)


def add_method(subject, scopes, number):
    runtime.class_replaceMethod(type(subject), "probe", lambda self, cmd: number, "q@:")


def add_property(subject, scopes, number):
    class Storage(rt.Category, of=type(subject)):
        probe = objc_property()

    subject.probe = lambda: number


def change_class(subject, scopes, number):
    class Child(type(subject)):
        def class_(self):
            return type(subject)

    runtime.class_addMethod(Child, "probe", lambda self, cmd: number, "q@:")
    runtime.object_setClass(subject, Child)


CHANGES = [
    add_method,
    add_property,
    change_class,
    lambda subject, scopes, number: setattr(subject, "probe", lambda: number),
    lambda subject, scopes, number: vars(subject).update(probe=lambda: number),
    lambda subject, scopes, number: vars(subject).pop("probe", None),
    lambda subject, scopes, number: setattr(type(subject), "probe", lambda self: number),
    lambda subject, scopes, number: scopes.enter_context(rt.scope()),
    lambda subject, scopes, number: scopes.close(),
    lambda subject, scopes, number: subject.release(),
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(0, 1)), max_size=8))
def test_a_warm_call_site_acts_as_a_cold_one(steps):
    class Subject(NSObject): ...

    subjects, warm = [Subject(), Subject()], new_call_site()
    with contextlib.ExitStack() as scopes:
        scopes.enter_context(rt.scope())
        add_method(subjects[0], scopes, -1)
        for number, (change, index) in enumerate(steps):
            for _ in range(WARMING_CALLS):
                outcome(warm, subjects[number % 2])
            with contextlib.suppress(rt.ObjCError, TypeError):  # the change may not apply
                change(subjects[index], scopes, number)
            for subject in subjects:
                assert outcome(warm, subject) == outcome(new_call_site(), subject)


@pytest.fixture
def lazy():
    class Lazy(NSObject):
        asked = []

        def resolveInstanceMethod_(cls, selector):
            cls.asked.append(str(selector))
            return selector == "add:to:" and runtime.class_addMethod(
                cls, selector, lambda self, cmd, a, b: a + b, "q@:qq"
            )

    return Lazy()


@pytest.mark.parametrize(
    "code",
    [
        "colours = ('red', 'green'); result = lazy.add(1, to=2)",
        "result = lazy.add(1, **{'to': 2})",
        "result = lazy.add(*[1], to=2)",
        "result = lazy.add(len([x for x in 'a']) if lazy else 0, to=max(1, 2, key=abs))",
        "add = lazy.add; result = add(1, to=2)",
        "def f():\n add = lazy.add\n return add(1, to=2)\nresult = f()",
        "if not lazy:\n from os import lazy\nresult = lazy.add(1, to=2)",
    ],
)
def test_a_resolver_is_asked_only_for_the_selector_that_was_written(lazy, code):
    names = {"lazy": lazy}
    exec(code, names)
    assert (names["result"], lazy.asked) == (3, ["add:to:"])


@pytest.mark.parametrize(
    "code", ["dict(lazy.add, to=2)", "lazy.add.real(1, to=2)", "lazy.add[0](1, to=2)", "lazy.add"]
)
def test_an_attribute_that_is_not_called_takes_no_keywords(lazy, code):
    with pytest.raises(rt.UnrecognizedSelector):
        eval(code)
    assert set(lazy.asked) == {"add", "add:"}


def test_hasattr_is_truthful(lazy):
    assert not hasattr(lazy, "add") and not hasattr(lazy, "subtract")
    assert hasattr(lazy, "add_to_")


class Person(NSObject):
    name = objc_property()

    @objc_method
    def greet(self): ...


def test_assignment_reaches_a_forwarding_target():
    class Front(NSObject):
        def forwardingTargetForSelector_(self, selector):
            return self.target

    outer, inner, person = Front(), Front(), Person()
    outer.target = inner
    inner.target = person
    outer.name, outer.note = "Ada", 1
    assert person.name == outer.name == "Ada"
    assert vars(outer) == {"target": inner, "note": 1} and not vars(person)


def test_assignment_is_forwarded_as_an_invocation():
    class Spy(NSProxy):
        def methodSignatureForSelector_(self, selector):
            return self.target.methodSignatureForSelector(selector)

        def forwardInvocation_(self, invocation):
            invocation.invokeWithTarget(self.target)

    spy, person = Spy.alloc(), Person()
    spy.target = person
    spy.name, spy.note = "Ada", 1
    assert person.name == "Ada" and set(vars(spy)) == {"target", "note"}
