"""Writes a failing program as Python."""

import inspect
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hypothesis.stateful import MultipleResults

from pyobjrt.testing._checking import recording_origins
from pyobjrt.testing._hypothesis import reporting_to, spell
from pyobjrt.testing._programs import Failure, Step, Unrepeatable, replay, reproduce, values_of
from pyobjrt.testing._shrinking import shrink

if TYPE_CHECKING:
    from pyobjrt.testing._machine import Machine

NOT_REPEATED = (
    "# It did not fail when it ran again in this process, so it depends on more than these steps."
)


def explain(
    machine: type["Machine"], failure: Failure, *, shrinks: bool
) -> tuple[BaseException, list[str]]:
    """The error to raise, and the lines between `state = Machine()` and `state.teardown()`."""
    if shrinks:
        with suppress(Unrepeatable):
            # The first run may have checked less often, or have met what happens only once.
            if again := reproduce(machine, failure.program):
                failure = shrink(machine, again)
    writer, again = _Writer(), None
    with reporting_to(writer.add_note), recording_origins(), suppress(Unrepeatable):
        again = replay(machine, failure.program, listener=writer)
    return (
        (again.error, writer.lines()) if again else (failure.error, [NOT_REPEATED, *writer.lines()])
    )


def import_line(machine: type) -> str:
    module, name = machine.__module__, machine.__name__
    if module.startswith("pyobjrt.testing"):
        return f"from pyobjrt.testing import {name}"
    members: dict[str, Any] = getattr(sys.modules.get(module), "__dict__", {})
    key = next((key for key, value in members.items() if value is machine), None)
    if key is None or "__file__" not in members:
        return f"# Run this where {name} is defined."
    if members.get("__package__") and "." in module:
        return f"from {module} import {key}" + f" as {name}" * (key != name)
    path = str(Path(members["__file__"]).resolve())
    return f"import runpy; {name} = runpy.run_path({path!r})[{key!r}]"


@dataclass
class _Line:
    text: str
    variables: list[str] = field(default_factory=list)
    unpacks: bool = False


class _Writer:
    """A variable gets its name when it is first used, so one that is never used has none."""

    def __init__(self) -> None:
        self._lines: list[_Line] = []
        self._call = _Line("")
        self._bundles: dict[str, str] = {}  # by variable, as are the names
        self._names: dict[str, str] = {}
        self._counts = Counter[str]()
        self._by_id: dict[int, Callable[[], str]] = {}

    def _name(self, variable: str) -> str:
        if variable not in self._names:
            bundle = self._bundles[variable]
            self._names[variable] = f"{bundle}_{self._counts[bundle]}"
            self._counts[bundle] += 1
        return self._names[variable]

    def will_call(self, step: Step, arguments: dict[str, Any]) -> None:
        operation = step.operation
        picked = dict(zip((name for name, _, _ in operation.picked), step.choices, strict=False))
        declared = inspect.signature(operation.function).parameters.values()
        defaults = [(each.name, each.default) for each in declared if operation.is_built_in]
        spelled = []
        for name in operation.parameters:
            variable = picked.get(name, 0)
            if not isinstance(variable, int):
                spelled.append(f"{name}={self._name(variable.name)}")
            elif (name, arguments[name]) not in defaults:
                spelled.append(f"{name}={spell(arguments[name], self._by_id)}")
        self._call = _Line(f"state.{operation.name}({', '.join(spelled)})")
        self._lines.append(self._call)

    def did_call(self, step: Step, result: Any) -> None:
        self._call.unpacks = isinstance(result, MultipleResults)
        for variable, value in zip(step.results, values_of(result), strict=False):
            self._call.variables.append(variable.name)
            self._bundles[variable.name] = step.operation.targets[0]
            if not isinstance(value, int | str | bytes | None):  # equal ones may share an id
                self._by_id.setdefault(id(value), partial(self._name, variable.name))

    def add_note(self, note: object) -> None:
        self._lines += (_Line(f"# {line}") for line in str(note).splitlines())

    def lines(self) -> list[str]:
        return [self._assignment(line) + line.text for line in self._lines]

    def _assignment(self, line: _Line) -> str:
        if not any(variable in self._names for variable in line.variables):
            return ""
        names = ", ".join(self._names.get(variable, "_") for variable in line.variables)
        return f"[{names}] = " if line.unpacks else f"{names} = "
