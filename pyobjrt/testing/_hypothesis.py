"""The only uses of names that Hypothesis does not document. Check these on each upgrade of it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from hypothesis import control, reporting, stateful


def outside_any_test() -> AbstractContextManager[object]:
    """Hides the example that is running, inside which Hypothesis would refuse another test."""
    return control._current_build_context.with_value(None)


def reporting_to(report: Callable[[Any], object]) -> AbstractContextManager[object]:
    """Sends what Hypothesis would print to a function."""
    with_reporter: Callable[..., AbstractContextManager[object]] = reporting.with_reporter
    return with_reporter(report)


def wrap_rules(machine: type, wrap: Callable[[Callable[..., Any]], Callable[..., Any]]) -> None:
    """Decorates the function of each rule that the class itself defines."""
    for member in vars(machine).values():
        if rule := getattr(member, "__dict__", {}).get(stateful.RULE_MARKER):
            rule.function = wrap(rule.function)
