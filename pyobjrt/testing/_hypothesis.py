"""The only uses of names that Hypothesis does not document. Check these on each upgrade of it.

There are two more. Machine overrides `check_invariants`, which Hypothesis calls before any step.
And a strategy that holds a bundle reads the machine's `bundles` and `names_to_values`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from random import Random
from typing import Any, NoReturn

from hypothesis import Phase, control, reporting, settings
from hypothesis.errors import StopTest
from hypothesis.internal.conjecture.data import ConjectureData, DataObserver, Status
from hypothesis.internal.conjecture.engine import ConjectureRunner, RunIsComplete
from hypothesis.internal.escalation import InterestingOrigin
from hypothesis.stateful import Bundle, RuleBasedStateMachine
from hypothesis.vendor.pretty import RepresentationPrinter

__all__ = ["StopTest"]

_STEP_LABEL = 0x0B1C_57E9


def reporting_to(report: Callable[[Any], object]) -> AbstractContextManager[object]:
    """Sends what Hypothesis would print to a function."""
    with_reporter: Callable[..., AbstractContextManager[object]] = reporting.with_reporter
    return with_reporter(report)


def definitions_of(machine: type[RuleBasedStateMachine]) -> tuple[list[Any], list[Any], list[Any]]:
    """Its initializers, its rules and its invariants."""
    state = machine.setup_state()
    return state.initializers, state.rules, state.invariants


def is_whole_bundle(strategy: object) -> bool:
    return isinstance(strategy, Bundle) and not getattr(strategy, "_transformations", ())


def is_consumed(bundle: object) -> bool:
    return "consume=True" in repr(bundle)  # the attribute has moved between versions


def spell(value: object, names: Mapping[int, Callable[[], str]]) -> str:
    """As Hypothesis would print it, but that the objects with these ids have names."""
    printer = RepresentationPrinter(context=control._current_build_context.value)
    for key, name in names.items():
        printer.singleton_pprinters[key] = lambda _, p, __, name=name: p.text(name())  # type: ignore[misc]
    printer.pretty(value)
    return printer.getvalue()


class Example:
    """The example that Hypothesis is running now."""

    def __init__(self) -> None:
        context = control.current_build_context()
        self._data, self.is_final = context.data, context.is_final
        self.test: Any = context.wrapped_test  # a new function for each run of a machine
        self.draw = self._data.draw

    def allow_other_outcomes(self) -> None:
        """Hypothesis would call it flaky if the same choices once ended in another way."""
        self._data.observer = DataObserver()

    def run_for(self, machine: object) -> None:
        """Strategies that hold bundles will draw from this machine's."""
        self._data.hypothesis_runner = machine

    def is_repeat_of(self, choices: Sequence[Any]) -> bool:
        return list(self._data.prefix or ()) == choices

    def below(self, limit: int) -> int:
        return self._data.draw_integer(0, limit - 1)

    def begin_step(self, number: int, must_stop: bool) -> bool:
        """The choice to stop is nearly never made. It is there for the shrinker."""
        data = self._data
        # With one label for all steps, most examples would be another with one step copied.
        data.start_span(_STEP_LABEL + number)
        must_stop = must_stop or data.length > 0.8 * data.max_length
        return not data.draw_boolean(p=2**-16, forced=True if must_stop else None)

    def end_step(self) -> None:
        self._data.stop_span()

    def position(self) -> int:
        return len(self._data.nodes)

    def choices_since(self, position: int) -> list[Any]:
        return [node.value for node in self._data.nodes[position:]]

    def conclude(self) -> NoReturn:
        """Ends it as one that has passed."""
        self._data.conclude_test(Status.VALID)

    def discard(self) -> NoReturn:
        """Ends it so that the shrinker expects nothing of the choices that it has made."""
        self._data.mark_overrun()


@contextmanager
def repeating(choices: Sequence[Any], *, is_final: bool = False) -> Iterator[Example]:
    """An example that makes these choices, and raises StopTest if it is asked for more."""
    data = ConjectureData.for_choices(choices)
    with control.BuildContext(data, is_final=is_final, wrapped_test=repeating):
        yield Example()


def shrink_choices(choices: Sequence[Any], fails: Callable[[Example], bool]) -> Sequence[Any]:
    """The simplest that Hypothesis can find which still fail."""
    origin = InterestingOrigin.from_exception(AssertionError())

    def test(data: ConjectureData) -> None:
        with control.BuildContext(data, wrapped_test=test):
            has_failed = fails(Example())
        if has_failed and not data.frozen:
            data.mark_interesting(origin)

    chosen = settings(phases=[Phase.shrink], database=None, backend="hypothesis")
    runner = ConjectureRunner(test, settings=chosen, random=Random(0))
    result: Any = runner.cached_test_function(choices)
    if result.status != Status.INTERESTING:
        return choices
    with suppress(RunIsComplete):
        result = runner.shrink(result, lambda each: each.status == Status.INTERESTING)
    return list(result.choices)
