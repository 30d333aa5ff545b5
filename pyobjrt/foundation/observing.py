"""Key-value observing with a function in place of an observer."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from pyobjrt._core import NSObject, ObjCInstance, Weak, send
from pyobjrt._foundation import read_change
from pyobjrt.foundation import constants


class Change(NamedTuple):
    """One notification. `old` and `new` are None for nil, and where the change has none."""

    old: Any
    new: Any
    kind: int
    indexes: Any
    is_prior: bool
    key_path: str
    object: Any


class Observation:
    """A registration, which lasts until `stop`, the end of a `with`, or its own last reference."""

    def __init__(self, obj: object, key_path: str, observer: object) -> None:
        self._observed = Weak(obj)
        self._key_path = key_path
        self._observer: object = observer

    def stop(self) -> None:
        observer, self._observer = self._observer, None
        if observer is not None:
            send(self._observed(), "removeObserver:forKeyPath:", observer, self._key_path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


class PyobjrtObserver(NSObject):
    function: Callable[[Change], object]

    def observeValueForKeyPath_ofObject_change_context_(
        self, key_path: Any, obj: Any, change: Any, context: Any
    ) -> None:
        old, new, kind, indexes, is_prior = read_change(change)
        fields = (old, new, int(kind), indexes, bool(is_prior), str(key_path), obj)
        self.function(tuple.__new__(Change, fields))


def observe(
    obj: object,
    key_path: str,
    function: Callable[[Change], object],
    *,
    initial: bool = False,
    prior: bool = False,
) -> Observation:
    """Calls `function(change)` after each change to the value at a key path.

        with observe(person, "friend.name", lambda change: print(change.old, change.new)):
            person.friend.name = "Ada"

    `initial` also calls it at once, and `prior` also before each change. The object is not
    retained, and may die while it is observed.
    """
    if not isinstance(obj, ObjCInstance):
        raise TypeError(f"only an Objective-C object can be observed, not {type(obj).__name__}")
    if not callable(function):
        raise TypeError(f"the observer must be callable, not {type(function).__name__}")
    options = constants.NSKeyValueObservingOptionNew | constants.NSKeyValueObservingOptionOld
    options |= constants.NSKeyValueObservingOptionInitial if initial else 0
    options |= constants.NSKeyValueObservingOptionPrior if prior else 0
    observer = PyobjrtObserver()
    observer.function = function
    observation = Observation(obj, key_path, observer)
    send(obj, "addObserver:forKeyPath:options:context:", observer, key_path, options, None)
    return observation
