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
