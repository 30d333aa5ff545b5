"""Weak references across the bridge, in both directions."""

import gc
import weakref

import pytest

import pyobjrt as rt
from pyobjrt import NSObject, objc_property
from pyobjrt.foundation import NSHashTable, NSMutableArray, observe


class Holder(NSObject):
    strong = objc_property()
    delegate = objc_property(weak=True)
    target = objc_property(assign=True)


class Plain:
    pass


def test_a_weakref_lasts_as_long_as_the_object():
    holder, deaths = Holder(), []
    holder.strong = NSObject()
    reference = weakref.ref(holder.strong, deaths.append)
    gc.collect()
    assert reference() is holder.strong and holder.strong.retainCount() == 2
    assert not deaths
    holder.strong = None
    assert reference() is None and deaths == [reference]


@pytest.mark.parametrize("generation", [0, 1, 2])
@pytest.mark.parametrize("is_old", [False, True])
def test_a_weakref_outlasts_a_garbage_cycle_that_refers_to_the_object(generation, is_old):
    holder, thing = Holder(), Holder()
    holder.strong, thing.note = thing, "the collector tracks what has attributes"
    reference, cycle = weakref.ref(thing), [thing]
    cycle.append(cycle)
    if is_old:
        gc.collect()
    del thing, cycle
    gc.collect(generation)
    gc.collect()
    assert reference() is holder.strong
    holder.strong = None
    assert reference() is None


def test_a_weakref_does_not_keep_a_cycle_alive():
    thing, functions = Holder(), []
    thing.itself = thing
    functions.append(rt.Block(lambda kept=functions: None, None))
    references = [weakref.ref(thing), weakref.ref(functions[0])]
    del thing, functions
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_what_a_weakref_gives_keeps_the_object_alive():
    holder = Holder()
    holder.strong = NSObject()
    reference = weakref.ref(holder.strong)
    thing = reference()
    holder.strong = None
    assert thing.retainCount() == 1
    del thing
    assert reference() is None


def test_weak_containers_follow_the_object():
    array, notes = NSMutableArray(), weakref.WeakKeyDictionary()
    array.addObject(Holder())
    notes[array[0]] = "kept"
    assert notes[array[0]] == "kept"
    array.removeAllObjects()
    assert not notes


@pytest.mark.parametrize("way", ["assignment", "coding", "observed"])
def test_a_weak_property_holds_a_plain_python_object(way):
    holder, plain = Holder(), Plain()
    if way == "coding":
        holder.setValue(plain, forKey="delegate")
    elif way == "observed":
        with observe(holder, "delegate", lambda change: None):
            holder.delegate = plain
    else:
        holder.delegate = plain
    holder.target = plain
    gc.collect()
    assert holder.delegate is holder.target is plain
    del plain
    assert holder.delegate is None
    with pytest.raises(rt.ZombieError):
        print(holder.target)


def test_a_strong_reference_still_keeps_such_an_object():
    holder, plain = Holder(), Plain()
    holder.delegate = plain
    holder.strong = plain
    del plain
    assert isinstance(holder.delegate, Plain)
    holder.strong = None
    assert holder.delegate is None


def test_other_weak_holders_take_plain_objects_too():
    plain, table = Plain(), NSHashTable.weakObjectsHashTable()
    weak = rt.Weak(plain)
    table.addObject(plain)
    assert weak() is plain and list(table) == [plain]
    del plain
    assert weak() is None and list(table) == []
