"""The invariant check, live objects and leaks."""

import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pyobjrt import InvariantError, ObjCClass, ObjCError, _core, _testing, scope
from pyobjrt.testing._cycles import find_cycles
from pyobjrt.testing._history import history_note
from pyobjrt.testing._native_holders import NativeHolders
from pyobjrt.testing._source_names import compiled_line
from pyobjrt.testing.graph import object_graph

LINES_SHOWN = 20


class LeakError(ObjCError, AssertionError):
    """Objects outlived the code that made them."""

    __module__ = "pyobjrt.testing"
    _addresses: Sequence[int] = ()  # of the objects, unless they are in a cycle


def listing(heading: str, lines: Sequence[str]) -> str:
    rest = [f"and {len(lines) - LINES_SHOWN} more"] if len(lines) > LINES_SHOWN else []
    return "\n  ".join([heading, *lines[:LINES_SHOWN], *rest])


def check() -> None:
    """Verifies the live runtime, and raises InvariantError with whatever is broken.

    It compares counts with side tables, weak entries with their variables, isa flags with the
    tables, and each cache entry with a search. It walks the class graph and this thread's pools.
    """
    check_except(())


def check_except(known: Collection[str]) -> None:
    if problems := [problem for problem in _testing.problems() if problem not in known]:
        raise InvariantError(listing("the runtime's invariants are broken:", problems))


def live_objects(cls: ObjCClass | None = None) -> list[Any]:
    """Every live instance, or those of one class and its subclasses. The list keeps them alive.

    Heap blocks count. Other blocks, classes, constant strings and tagged pointers do not.
    """
    if cls is not None and not isinstance(cls, ObjCClass):
        raise TypeError(f"live_objects() takes an Objective-C class, not {type(cls).__name__}")
    objects = _core.live_objects()
    return objects if cls is None else [obj for obj in objects if issubclass(type(obj), cls)]


@contextmanager
def zombies() -> Iterator[None]:
    """Objects that die inside keep their memory, and a message from any code raises ZombieError."""
    were_enabled = _testing.set_zombies(True)
    try:
        yield
    finally:
        _testing.set_zombies(were_enabled)


@contextmanager
def recording_origins() -> Iterator[None]:
    _testing.record_origins(True)
    try:
        yield
    finally:
        _testing.record_origins(False)


def origin_lines(objects: Sequence[Any]) -> list[str]:
    made = Counter((type(obj).__name__, _testing.origin(_core.address_of(obj))) for obj in objects)
    return [
        f"{count} {name} made at {line}"
        for (name, origin), count in made.most_common(LINES_SHOWN)
        if (line := compiled_line(origin))
    ]


def holds_strongly(holder: int, held: int, *, or_might: bool = False) -> bool:
    """Whether these addresses are the same, or strong references lead from one to the other.
    Without ARC, an ivar that seems unretained might be strong."""
    strengths = ("strong", "unretained") if or_might else ("strong",)
    edges = [edge for edge in object_graph([holder]).edges if edge.strength in strengths]
    reached, size = {holder}, 0
    while size < len(reached):
        size = len(reached)
        reached |= {edge.target for edge in edges if edge.source in reached}
    return held in reached


def raise_for_leaks(leaked: Sequence[Any], *, has_origins: bool = False) -> None:
    if not leaked:
        return
    addresses = [_core.address_of(obj) for obj in leaked]
    # A cycle is explanation enough, and shrinking a failure asks many times.
    holders = NativeHolders(addresses if find_cycles(*leaked) else ())
    excused = holders.kept_on_purpose(addresses)
    leaked = [obj for obj in leaked if _core.address_of(obj) not in excused]
    if not leaked:
        return
    counts = Counter(type(obj).__name__ for obj in leaked)
    classes = ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))
    cycles = [f"cycle: {cycle}" for cycle in find_cycles(*leaked)]
    paths = [f"held by {path}" for path in holders.paths_to(set(addresses) - excused)]
    origins = origin_lines(leaked) if has_origins else []
    error = LeakError(listing(f"leaked {classes}", [*cycles, *paths, *origins]))
    error._addresses = () if cycles else [*map(_core.address_of, leaked)]
    if note := history_note(_core.address_of(leaked[0])):
        error.add_note(note)
    raise error


@contextmanager
def no_leaks() -> Iterator[scope]:
    """A scope() that raises LeakError if an object made inside survives it. It also decorates."""
    with recording_origins(), scope() as world:
        yield world
    raise_for_leaks(world.leaked, has_origins=True)


class Sandbox:
    """The world of one example: a scope, with zombies, in which no error goes unnoticed."""

    def __init__(self, known_problems: frozenset[str] | None = None) -> None:
        # Damage from an earlier example must not make every later one fail.
        is_known = known_problems is not None
        self.known_problems = frozenset(known_problems or () if is_known else _testing.problems())
        self.errors: list[BaseException] = []
        self._outer_hook, self._had_zombies = sys.unraisablehook, _testing.set_zombies(True)
        sys.unraisablehook = self._keep_unraisable
        self.is_open = False
        try:
            self.scope = scope().__enter__()
        except BaseException:
            self._restore()
            raise
        self.is_open = True

    def _restore(self) -> None:
        sys.unraisablehook = self._outer_hook
        _testing.set_zombies(self._had_zombies)

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            try:
                self.scope.__exit__(None, None, None)
            finally:
                self._restore()

    def _keep_unraisable(self, unraisable: "sys.UnraisableHookArgs") -> None:
        self.errors.append(unraisable.exc_value or unraisable.exc_type())

    def check(self) -> None:
        if self.errors:
            raise self.errors.pop(0)
        check_except(self.known_problems)
