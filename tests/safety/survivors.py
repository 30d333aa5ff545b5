"""Judges each object that outlives its example. Nothing here sends a message.

A survivor is explained if every reference to it has a holder that can be shown. So a cycle that
the steps made is no leak, but one reference too many is, even to a member of that cycle.
"""

import gc
import sys
from collections import Counter
from contextlib import suppress
from types import ModuleType

import steps

import pyobjrt as rt
from pyobjrt import _testing, runtime
from pyobjrt.foundation import dispatch
from pyobjrt.testing import object_graph

LONGEST_PYTHON_PATH = 8


def singletons():
    """What the class properties of the built-in classes give."""
    for cls in steps.FOUNDATION_CLASSES.values():
        for each in runtime.class_copyPropertyList(runtime.object_getClass(cls)):
            with suppress(rt.ObjCException):  # it is abstract
                yield getattr(cls, runtime.property_getName(each))


# An immortal object is in no registry, so a scan finds what it holds only through its proxy.
ROOTS = [*singletons(), dispatch.dispatch_get_main_queue(), dispatch.dispatch_get_global_queue()]


def every_holder():
    """Classes hold objects too, by association."""
    classes = runtime.objc_copyClassList()
    sides = [*classes, *map(runtime.object_getClass, classes)]
    return (*(node[0] for node in _testing.scan(None)[0]), *map(rt.address_of, sides))


def over_retained(addresses, roots):
    """Those with more references than their proxy's, and the strong ones among the roots."""
    nodes, edges = _testing.scan(roots)
    held = Counter(target for _, target, _, strength, _, _ in edges if strength == "strong")
    counts = {address: count for address, _, _, count, _, _ in nodes}
    return {each for each in addresses if counts.get(each, 0) > held[each] + 1}


def held_by_an_object(roots):
    """What the Python attributes and blocks of native objects lead to."""
    edges = object_graph(roots).edges
    return {edge.target for edge in edges if edge.kind in ("attribute", "capture")}


def is_held_by_a_class_or_module(survivors, index):
    """It looks backwards, so it passes over the whole heap for each link."""
    gc.unfreeze()
    frontier = [survivors[index]]
    seen = {id(survivors), id(sys._getframe())}
    for _ in range(LONGEST_PYTHON_PATH):
        seen.add(id(frontier))
        holders = gc.get_referrers(*frontier)
        frontier = [each for each in holders if id(each) not in seen]
        seen.update(map(id, frontier))
        del holders
        if not frontier or any(issubclass(type(each), type | ModuleType) for each in frontier):
            return bool(frontier)
    return False


def unexplained(survivors):
    """The class names, by address, of those that fail. The list must be the caller's only hold."""
    addresses = tuple(map(rt.address_of, survivors))
    lost = over_retained(addresses, addresses)
    if lost:
        lost = over_retained(lost, every_holder())

    in_list_and_call = 2
    shared = {
        addresses[index]: index
        for index in range(len(survivors))
        if sys.getrefcount(survivors[index]) > in_list_and_call
    }
    for roots in (addresses, None):
        for address in shared.keys() & held_by_an_object(roots) if shared else ():
            del shared[address]
    lost.update(a for a, i in shared.items() if not is_held_by_a_class_or_module(survivors, i))
    return {
        a: type(each).__name__ for a, each in zip(addresses, survivors, strict=True) if a in lost
    }
