"""Arguments for rules, made from small numbers, so that they can be drawn without Hypothesis."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import methodcaller
from typing import Any, Generic, TypeVar

from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


class Variable:
    """Names a step's result in bundles. Each run of that step has the same one."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


@cache
def variable_for(step: int, result: int) -> Variable:
    return Variable(f"{step}.{result}")


# A number, or the variable that was picked from a bundle. Zero is the simplest number.
Choice = int | Variable


class NoChoice(Exception):
    """There is nothing to pick, so the step is left out."""


class Chooser:
    """Makes the choices for the steps of one example, and notes those of the latest in `made`."""

    def __init__(self, machine: Any, source: Callable[[int], int]) -> None:
        self.machine, self.source = machine, source
        self.made: list[Choice] = []

    def below(self, limit: int) -> int:
        return self.among(range(limit))

    def among(self, values: Sequence[T]) -> T:
        number = self.source(len(values))
        self.made.append(number)
        return values[number]

    def pick(self, variables: Sequence[Variable]) -> Variable:
        """The newest is the simplest, which lets the shrinker delete what came before it."""
        if not variables:
            raise NoChoice
        variable = variables[~self.source(len(variables))]
        self.made.append(variable)
        return variable


class Repeater(Chooser):
    """Makes the choices in `wanted` again, as far as they still fit."""

    def __init__(self, machine: Any) -> None:
        super().__init__(machine, self._next_number)
        self.wanted: Sequence[Choice] = ()

    def _next(self) -> Choice:
        return self.wanted[len(self.made)] if len(self.made) < len(self.wanted) else 0

    def _next_number(self, limit: int) -> int:
        number = self._next()
        return min(number, limit - 1) if isinstance(number, int) else 0

    def pick(self, variables: Sequence[Variable]) -> Variable:
        variable = self._next()
        if isinstance(variable, int) or variable not in variables:
            raise NoChoice
        self.made.append(variable)
        return variable


class Chosen(SearchStrategy[T], Generic[T]):
    """The strategy of a built-in rule's argument. The machines call `function` themselves."""

    def __init__(self, function: Callable[[Chooser], T]) -> None:
        super().__init__()
        self.function = function


def among(*values: T) -> Chosen[T]:
    return Chosen(methodcaller("among", values))


def some_of(*values: T) -> Chosen[list[T]]:
    return Chosen(lambda chooser: [value for value in values if chooser.below(3) == 2])
