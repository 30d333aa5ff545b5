"""Finds what to call the addresses in a snapshot: a literal, a variable's name or a function's."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import TypeVar

from pyobjrt import Weak, _inspect, _testing, address_of
from pyobjrt.inspect._debug_variables import Variable, symbol_at
from pyobjrt.inspect._memory import read_word
from pyobjrt.inspect._snapshot import RECORDS, Label, Snapshot
from pyobjrt.inspect._variables import locals_of

__all__ = ["Variable", "labelled", "naming"]

S = TypeVar("S", bound=Snapshot | None)

_in_scope: ContextVar[tuple[Variable, ...]] = ContextVar("variables", default=())
_expressions: ContextVar[tuple[tuple[int, str], ...]] = ContextVar("expressions", default=())
_lasting: Callable[[], Iterable[Variable]] = tuple


@contextmanager
def naming(variables: Iterable[Variable], values: dict[int, str] | None = None) -> Iterator[None]:
    """Snapshots taken inside know these compiled variables, and these names for addresses."""
    tokens = _in_scope.set(tuple(variables)), _expressions.set(tuple((values or {}).items()))
    try:
        yield
    finally:
        _in_scope.reset(tokens[0])
        _expressions.reset(tokens[1])


def name_lasting_variables(provider: Callable[[], Iterable[Variable]]) -> None:
    """Every snapshot from now on knows the compiled variables that this gives."""
    global _lasting
    _lasting = provider


def compiled_variables() -> dict[int, list[Variable]]:
    """By the address that each points to."""
    found = defaultdict(list)
    for variable in dict.fromkeys([*_in_scope.get(), *_lasting()]):
        found[read_word(variable.address)].append(variable)
    return found


def python_names() -> Iterator[tuple[int, str]]:
    """Those of the code that asked for the snapshot. A Weak stands for its own variable."""
    frame = sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith("pyobjrt."):
        frame = frame.f_back
    for name, value in [*locals_of(frame), *list(frame.f_globals.items())]:
        if (target := _testing.native_target(value)) and not str(name).startswith("_"):
            yield address_of(value) if type(value) is Weak else target[0], str(name)


def variable_names() -> dict[int, str]:
    """The first name of each object, and the name of each variable by its own address."""
    pairs = list(_expressions.get())
    for target, variables in compiled_variables().items():
        pairs += [(target, variables[0].name), *((each.address, each.name) for each in variables)]
    return dict(reversed([*pairs, *python_names()]))


def labelled(snapshot: S) -> S:
    """The snapshot with a label for each address that it shows."""
    if snapshot is None:
        return snapshot
    names = variable_names()
    labels = {at: Label(symbol=name) for at in snapshot._symbols() if (name := symbol_at(at))}
    for address in set(snapshot._pointers()) - {0}:
        label = _inspect.label(RECORDS, address)
        labels[address] = replace(label, variable=names[address]) if address in names else label
    return replace(snapshot, labels=labels)
