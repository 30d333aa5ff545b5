"""scope(): a world for one experiment."""

import gc
from collections import Counter, deque
from types import TracebackType
from typing import Any, Self

from pyobjrt import _core
from pyobjrt.errors import RuntimeFault

_open_scopes: list["scope"] = []

# Classes that outlived their scopes because they had instances. Each exit tries a few again.
_lingering: deque[_core.ObjCClass] = deque()
_EXTRA_TRIES = 8


class scope:
    """A context manager that pushes a pool, and on leaving undoes what was defined or changed.

    Classes, categories and protocols lose their names, and methods get their old IMPs back. Objects
    that were made inside and are still alive keep working, and are listed in `leaked`.
    """

    __module__ = "pyobjrt"

    def __init__(self) -> None:
        self.leaked: list[Any] = []

    def __enter__(self) -> Self:
        if self in _open_scopes:
            raise RuntimeFault("this scope is already open")
        self._generation = len(_open_scopes) + 2  # the first is for what is outside all scopes
        self._mark = _core.scope_begin(self._generation)
        _open_scopes.append(self)
        self._pool = _core.autoreleasepool().__enter__()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self not in _open_scopes[-1:]:
            raise RuntimeFault("scopes must be left in order, innermost first")
        had_survivors = True
        try:
            self._pool.__exit__(None, None, None)
            had_survivors = self._collect()
        finally:
            classes = _core.scope_undo(self._mark)
            try:
                # What was undone may have held objects too: a method's closure, for one.
                self.leaked = _core.scope_survivors(self._generation) if had_survivors else []
            finally:
                _core.scope_end(self._generation)
                _open_scopes.pop()
        _discard(classes)

    def _collect(self) -> bool:
        """A full collection takes milliseconds, so it is made only if it might free something."""
        for generation in (1, 2):
            survivors = tuple(map(_core.address_of, _core.scope_survivors(self._generation)))
            if not survivors:
                return False
            if generation == 2 and _hold_only_one_another(survivors):
                break
            gc.collect(generation)
        return True


def _hold_only_one_another(addresses: tuple[int, ...]) -> bool:
    """Whether native references among these objects and their blocks make up all their counts."""
    from pyobjrt import _testing

    nodes, edges = _testing.scan(addresses)
    held = Counter(target for _, target, _, strength, _, _ in edges if strength == "strong")
    return all(0 < count <= held[address] for address, _, _, count, _, _ in nodes)


def _discard(classes: list[_core.ObjCClass]) -> None:
    for _ in range(min(len(_lingering), len(classes) + _EXTRA_TRIES)):
        classes.append(_lingering.popleft())
    _lingering.extend(cls for cls in classes if _core.scope_discard(cls))
