"""What the state machines share: a sandbox for each example, and a script for each failure."""

import sys
import traceback
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import wraps
from typing import Any, ClassVar

from hypothesis import Phase, currently_in_test_context, note, settings
from hypothesis.stateful import RuleBasedStateMachine

from pyobjrt import ObjCClass
from pyobjrt.testing._checking import Sandbox, raise_for_leaks
from pyobjrt.testing._hypothesis import Example, reporting_to
from pyobjrt.testing._programs import Failure, Interpreter
from pyobjrt.testing._scripts import explain, import_line


def _followed_by_our_own(override: Callable[[Any], object]) -> Callable[[Any], None]:
    """Hypothesis's teardown is an empty hook, so an override need not call the inherited one."""

    @wraps(override)
    def teardown(machine: "Machine") -> None:
        if type(machine).teardown is not teardown:  # a subclass's is calling it
            override(machine)
        elif not machine._has_ended:
            try:
                override(machine)
            finally:
                Machine.teardown(machine)

    return teardown


def _clear_frames(error: BaseException, *, keeps_users: bool) -> None:
    """What they hold would otherwise die during some later example."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if not keeps_users or frame.f_globals.get("__package__") == __package__:
            with suppress(RuntimeError):  # it is still running
                frame.clear()


class Machine(RuleBasedStateMachine):
    """Runs its own steps, with choices that come from Hypothesis or from `pyobjrt fuzz`."""

    # How often each rule has run and each situation has arisen, over all examples.
    rules_run: ClassVar[Counter[str]] = Counter()
    situations: ClassVar[Counter[str]] = Counter()

    _weights: ClassVar[Mapping[str, int]] = {}  # of the rules that are chosen more often
    _campaign_steps: ClassVar[int] = 30  # in an example that Hypothesis has no part in
    _steps_between_checks = 1
    _is_for_report = False  # this run's error is the one shown, and origins are being recorded

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.rules_run, cls.situations = Counter(), Counter()
        defaults = cls.TestCase.settings
        phases = [phase for phase in defaults.phases if phase != Phase.explain]
        cls.TestCase.settings = settings(defaults, phases=phases)
        if cls.teardown is not Machine.teardown:
            cls.teardown = _followed_by_our_own(cls.teardown)  # type: ignore[method-assign,assignment]

    def __init__(self) -> None:
        super().__init__()
        if currently_in_test_context():
            note(import_line(type(self)))
        self._outer_error = sys.exception()
        self._has_ended = False
        self._unchecked_steps = 0
        self._sandbox = Sandbox()

    def saw(self, situation: str) -> None:
        """Counts something worth knowing was exercised, for the summary of `pyobjrt fuzz`."""
        self.situations[situation] += 1

    def check_invariants(
        self, settings: settings, output: Callable[[str], object], runtimes: object
    ) -> None:
        """Hypothesis calls this before its first step. The whole example runs here instead."""
        example = Example()
        example.allow_other_outcomes()
        choices, failure = vars(example.test).get("first_failure", ([], None))
        if failure is None:
            with reporting_to(lambda _: None) if example.is_final else nullcontext():
                failure = self._generate(example, settings) or example.conclude()
            example.test.first_failure = example.choices_since(0), failure
        # It is shrunk below, so until then Hypothesis need only see that these choices fail.
        elif not example.is_final and not (
            example.is_repeat_of(choices) and self._generate(example, settings)
        ):
            example.discard()
        if not example.is_final:
            raise failure.error
        with suppress(Exception):  # it has had no steps
            type(self).teardown(self)
        error, lines = explain(type(self), failure, shrinks=Phase.shrink in settings.phases)
        for line in lines:
            output(line)
        raise error

    def _generate(self, example: Example, settings: settings) -> Failure | None:
        return Interpreter(self).generate(example.below, settings.stateful_step_count, example)

    def _check_runtime(self) -> None:
        """For a machine whose steps are so quick that a campaign cannot check after each."""
        self._unchecked_steps += 1
        if self._sandbox.errors or self._unchecked_steps >= self._steps_between_checks:
            self._unchecked_steps = 0
            self._sandbox.check()

    def teardown(self) -> None:
        """It is called after a failure too, which a second error must not hide."""
        if self._has_ended:
            return
        self._has_ended = True
        try:
            if sys.exception() is self._outer_error:
                self._make_last_checks()
        finally:
            try:
                if (error := sys.exception()) and error is not self._outer_error:
                    _clear_frames(error, keeps_users=self._is_for_report)
                self._abandon()
                self._sandbox.errors.clear()
            finally:
                self._sandbox.close()
                self._sandbox.scope.leaked = []

    def _make_last_checks(self) -> None:
        """Makes the last checks of an example that has passed so far."""
        self._sandbox.check()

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

    def is_leak(self, obj: Any) -> bool:
        """Whether an object that outlives its example is a fault. Excuse a cache's objects here."""
        return True

    def _close_and_find_leaks(self) -> None:
        self._sandbox.close()
        leaked = [obj for obj in self._sandbox.scope.leaked if self.is_leak(obj)]
        raise_for_leaks(leaked, has_origins=self._is_for_report)


def expect(condition: object, message: str) -> None:
    """An assertion that `python -O` keeps."""
    if not condition:
        raise AssertionError(message)
