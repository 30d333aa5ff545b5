import gc
import os
from pathlib import Path

import pytest

import pyobjrt as rt

SCOPES = int(os.environ.get("SCOPES", "3000"))


def resident_bytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def experiment():
    with rt.scope():

        class Subject(rt.NSObject):
            name = rt.objc_property()

        class Louder(rt.Category, of=rt.NSObject):
            def loud(self) -> int:
                return 2

            def quiet(self) -> int:
                return 1

        rt.swizzle(rt.NSObject, "loud", "quiet")
        assert Subject().loud() == 1


def repeat_experiment(count):
    for index in range(count):
        # Python's types are cycles, and the free-threaded collector lets thousands pile up.
        if index % 500 == 0:
            gc.collect()
        experiment()


def test_scopes_that_define_and_swizzle_leave_memory_flat():
    repeat_experiment(1000)
    before = resident_bytes()
    repeat_experiment(SCOPES)
    assert resident_bytes() - before < 1_500_000
    rt.check()


class Link(rt.NSObject):
    next = rt.objc_property()


def test_a_native_cycle_is_reported_without_a_full_collection(monkeypatch):
    generations = []
    monkeypatch.setattr(gc, "collect", generations.append)
    with rt.scope() as world:
        link = Link()
        link.next = [link, 1]
        del link
    assert len(world.leaked) == 2
    assert 2 not in generations
    next(each for each in world.leaked if isinstance(each, Link)).next = None


@pytest.mark.parametrize("beside_a_cycle", [False, True])
def test_what_only_old_garbage_holds_is_no_leak(beside_a_cycle):
    garbage = []
    garbage.append(garbage)
    gc.collect()
    with rt.scope() as world:
        garbage.append(rt.NSObject())
        link = Link()
        link.next = link if beside_a_cycle else None
        del garbage, link
    assert [type(each) for each in world.leaked] == [Link] * beside_a_cycle
    for each in world.leaked:
        each.next = None


class Holder:
    def __init__(self, held):
        self.held = held


def with_attribute(held):
    link = Link()
    link.extra = held
    return link


def with_property(held):
    link = Link()
    link.next = [held]
    return link


@pytest.mark.parametrize(
    "wrap",
    [
        lambda held: held,
        lambda held: {"key": [(held,)]},
        lambda held: lambda: held,
        lambda held: rt.Block(lambda: held),
        Holder,
        with_attribute,
        with_property,
    ],
)
def test_what_a_variable_holds_is_listed_without_a_full_collection(monkeypatch, wrap):
    generations = []
    monkeypatch.setattr(gc, "collect", generations.append)
    with rt.scope() as world:
        variable = wrap(rt.NSObject())
    assert rt.NSObject in map(type, world.leaked) and variable is not None
    assert 2 not in generations


def test_looking_at_variables_keeps_nothing_alive():
    with rt.scope():
        variable = rt.NSObject()
    weak = rt.Weak(variable)
    del variable
    assert weak() is None


def test_old_garbage_is_collected_beside_what_a_variable_holds():
    garbage = []
    garbage.append(garbage)
    gc.collect()
    with rt.scope() as world:
        garbage.append(Link())
        variable, weak = rt.NSObject(), rt.Weak(garbage[1])
        del garbage
    assert world.leaked == [variable] and weak() is None
