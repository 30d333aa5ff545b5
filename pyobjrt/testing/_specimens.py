"""The classes that LifetimeMachine tests when it is given none, and what it does to them."""

import ctypes
from collections.abc import Callable
from typing import Any

from pyobjrt import (
    NSObject,
    ObjCClass,
    RuntimeFault,
    Weak,
    _core,
    address_of,
    objc_property,
    runtime,
)
from pyobjrt.testing._machine import expect

_LIBRARIES = ctypes.CDLL(_core.__file__)


def define_specimen() -> ObjCClass:
    class Specimen(NSObject):
        strong = objc_property()
        atomic = objc_property(atomic=True)
        copied = objc_property(copy=True)
        weak = objc_property(weak=True)

    return Specimen


def define_witness(specimen: ObjCClass, on_dealloc: Callable[[Any], None]) -> Any:
    class Witness(specimen):  # type: ignore[misc,valid-type]
        weak_too = objc_property(weak=True)

        def dealloc(self) -> None:
            on_dealloc(self)

    return Witness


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


def associate(dying: Any) -> None:
    runtime.objc_setAssociatedObject(dying, "late", NSObject(), runtime.OBJC_ASSOCIATION_RETAIN)


def set_property(dying: Any) -> None:
    dying.strong = NSObject()
