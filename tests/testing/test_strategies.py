import ctypes
from functools import partial

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

import pyobjrt as rt
from pyobjrt import runtime
from pyobjrt.testing import no_leaks, strategies

quick = settings(max_examples=30, derandomize=True, deadline=None)


def plain(value):
    if isinstance(value, ctypes.Structure):
        return tuple(plain(getattr(value, field[0])) for field in value._fields_)
    return tuple(map(plain, value)) if isinstance(value, ctypes.Array) else value


@quick
@given(strategies.selectors(arguments=1), strategies.encoded_values())
@no_leaks()
def test_a_value_survives_a_method_of_its_type(selector, pair):
    encoding, value = pair

    class Echo(rt.NSObject):
        pass

    runtime.class_addMethod(Echo, selector, lambda self, cmd, x: x, f"{encoding}@:{encoding}")
    assert plain(rt.send(Echo(), selector, value)) == value


@quick
@given(strategies.class_hierarchies())
@no_leaks()
def test_hierarchies_dispatch_as_they_say(hierarchy):
    selectors = {name for names in hierarchy.methods for name in names}
    for index, cls in enumerate(hierarchy.build()):
        for name in selectors:
            found = rt.send(cls(), name) if cls.instancesRespondToSelector_(name) else None
            assert found == hierarchy.implementer(index, name)


@quick
@given(strategies.object_graphs(cycles=False))
@no_leaks()
def test_a_graph_without_cycles_is_freed(graph):
    assert rt.find_cycles(*graph.build()) == []


@quick
@given(strategies.operation_sequences())
@no_leaks()
def test_operations_leave_an_arena_sound(operations):
    arena = strategies.Arena()
    arena.run(operations)
    arena.verify()


@quick
@given(st.data(), st.integers(0, 4))
def test_selectors_have_the_arguments_asked_for(data, count):
    assert data.draw(strategies.selectors(arguments=count)).count(":") == count


def test_what_they_shrink_to():
    simplest = partial(find, settings=settings(quick, phases=[Phase.generate, Phase.shrink]))
    assert simplest(strategies.selectors(), lambda name: True) == "doA"
    assert simplest(strategies.encoded_values(), lambda pair: True) == ("q", 0)
    assert simplest(strategies.schedules(), bool) == [(0, 1)]


@pytest.mark.parametrize(
    "make",
    [
        lambda: strategies.selectors(arguments=-1),
        lambda: strategies.values("^v"),
        lambda: strategies.class_hierarchies(max_classes=0),
        lambda: strategies.object_graphs(kinds=["glue"]),
        lambda: strategies.schedules(steps=[]),
    ],
)
def test_bad_arguments(make):
    with pytest.raises(InvalidArgument):
        make()
