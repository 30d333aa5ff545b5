"""What the state machines share: a sandbox for each example, and a script for each failure."""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar

from hypothesis import Phase, currently_in_test_context, note, settings
from hypothesis.stateful import RuleBasedStateMachine

from pyobjrt import ObjCClass
from pyobjrt.testing._checking import Sandbox
from pyobjrt.testing._hypothesis import wrap_rules

DEFAULT_STEPS = 30  # the time to shrink a failure grows with the square of this


def _counted(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def count_and_call(machine: "Machine", /, **arguments: Any) -> Any:
        machine.rules_run[function.__name__] += 1
        return function(machine, **arguments)

    return count_and_call


class Machine(RuleBasedStateMachine):
    """Hypothesis prints a failure as calls on a machine. With an import, that is a script."""

    # How often each rule has run and each situation has arisen, over all examples.
    rules_run: ClassVar[Counter[str]] = Counter()
    situations: ClassVar[Counter[str]] = Counter()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.rules_run, cls.situations = Counter(), Counter()
        defaults = cls.TestCase.settings
        cls.TestCase.settings = settings(
            defaults,
            stateful_step_count=min(defaults.stateful_step_count, DEFAULT_STEPS),
            phases=[phase for phase in defaults.phases if phase != Phase.explain],
        )
        wrap_rules(cls, _counted)

    def __init__(self) -> None:
        super().__init__()
        if currently_in_test_context():
            note(_import_line(type(self)))
        self._outer_error = sys.exception()
        self._sandbox = Sandbox()

    def saw(self, situation: str) -> None:
        """Counts something worth knowing was exercised, for the summary of `pyobjrt fuzz`."""
        self.situations[situation] += 1

    def teardown(self) -> None:
        """Hypothesis calls this after a failure too, which a second error must not hide."""
        try:
            if sys.exception() is self._outer_error:
                self._make_last_checks()
        finally:
            try:
                self._abandon()
            finally:
                self._sandbox.close()

    def _make_last_checks(self) -> None:
        """Makes the last checks of an example that has passed so far."""

    def _abandon(self) -> None:
        """Lets go of whatever the example still holds."""


class ClassMachine(Machine):
    """A machine that a subclass can point at the user's own classes."""

    classes: ClassVar[Sequence[ObjCClass]] = ()
    ignored_properties: ClassVar[Collection[str]] = ()

    def __init__(self) -> None:
        # Before the sandbox opens: a machine that fails to start gets no teardown.
        classes: object = self.classes
        if not isinstance(classes, Sequence) or not all(isinstance(c, ObjCClass) for c in classes):
            raise TypeError(f"classes must be a list of Objective-C classes, not {classes!r}")
        super().__init__()


def _import_line(machine: type) -> str:
    module, name = machine.__module__, machine.__name__
    if module.startswith("pyobjrt.testing"):
        return f"from pyobjrt.testing import {name}"
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or machine.__qualname__ != name:
        return f"# Run this where {name} is defined."
    if getattr(sys.modules[module], "__package__", None) and "." in module:
        return f"from {module} import {name}"
    return f"import runpy; {name} = runpy.run_path({str(Path(file).resolve())!r})[{name!r}]"


def expect(condition: object, message: str) -> None:
    """An assertion that `python -O` keeps."""
    if not condition:
        raise AssertionError(message)
