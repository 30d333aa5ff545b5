"""The classes that LifetimeMachine tests when it is given none, and what it does to them."""

import ctypes
from collections.abc import Callable
from typing import Any

from pyobjrt import (
    NSObject,
    RuntimeFault,
    Weak,
    _core,
    address_of,
    objc_property,
    runtime,
)
from pyobjrt.testing._machine import expect
from pyobjrt.testing._properties import object_properties

_LIBRARIES = ctypes.CDLL(_core.__file__)


# By the address of a witness.
on_dealloc: dict[int, Callable[[Any], None]] = {}


class FuzzedSpecimen(NSObject):
    strong = objc_property()
    atomic = objc_property(atomic=True)
    copied = objc_property(copy=True)
    weak = objc_property(weak=True)


class FuzzedWitness(FuzzedSpecimen):
    weak_too = objc_property(weak=True)

    def dealloc(self) -> None:
        if notify := on_dealloc.get(address_of(self)):
            notify(self)


CLASSES = (FuzzedSpecimen, FuzzedWitness, NSObject)
PROPERTIES = {cls: object_properties(cls, ()) for cls in CLASSES}


def initialize_weak(by: str, empty: Weak[Any], source: Weak[Any]) -> None:
    """Calls objc_copyWeak or objc_moveWeak itself, as pyobjrt.runtime's safer forms do not."""
    function = getattr(_LIBRARIES, f"objc_{by}Weak")
    function(ctypes.c_void_p(address_of(empty)), ctypes.c_void_p(address_of(source)))


def store_weak(dying: Any) -> None:
    slot = Weak()
    try:
        slot.store(dying)
    except RuntimeFault:
        expect(slot() is None, "a refused weak store left something in the variable")
    else:
        raise AssertionError("a weak reference was formed to an object in its dealloc")


def retain_and_release(dying: Any) -> None:
    dying.retain()
    dying.release()


def associate(dying: Any, value: Any) -> None:
    runtime.objc_setAssociatedObject(dying, "late", value, runtime.OBJC_ASSOCIATION_RETAIN)


def set_property(dying: Any, value: Any) -> None:
    dying.strong = value
