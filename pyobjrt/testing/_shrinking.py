"""Makes a failing program as short and simple as it can.

Deleting steps is done here, where it costs a few dozen runs and not thousands. Hypothesis then
shrinks what its strategies drew for the steps that remain.
"""

import gc
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from pyobjrt.testing._choices import Choice
from pyobjrt.testing._hypothesis import Example, repeating, shrink_choices
from pyobjrt.testing._programs import Failure, Step, Unrepeatable, reproduce

if TYPE_CHECKING:
    from pyobjrt.testing._machine import Machine

MOST_SECONDS = 60.0
LOWEST_TRIED = 8  # numbers, or earliest variables


def shrink(machine: type["Machine"], failure: Failure) -> Failure:
    with ExitStack() as stack:
        if not gc.get_freeze_count():  # each run that leaks would collect the whole heap
            gc.freeze()
            stack.callback(gc.unfreeze)
        return _Shrinker(machine, failure).run()


class _Shrinker:
    def __init__(self, machine: type["Machine"], failure: Failure) -> None:
        self._machine, self._best, self._cause = machine, failure, failure.cause()
        self._deadline = time.monotonic() + MOST_SECONDS

    def run(self) -> Failure:
        previous = None
        while self._best is not previous:
            previous = self._best
            self._delete_steps()
            self._lower_choices()
            if self._best is previous:
                self._shrink_draws()
        return self._best

    def _attempt(self, program: list[Step], example: Example | None = None) -> Failure | None:
        if time.monotonic() < self._deadline:
            with suppress(Unrepeatable):
                failure = reproduce(self._machine, program, example)
                return failure if failure and failure.cause() == self._cause else None
        return None

    def _accept(self, program: list[Step], example: Example | None = None) -> bool:
        failure = self._attempt(program, example)
        self._best = failure or self._best
        return failure is not None

    def _shrink_draws(self) -> None:
        program = self._best.program
        if draws := [choice for step in program for choice in step.draws]:
            simplest = shrink_choices(draws, lambda example: bool(self._attempt(program, example)))
            if list(simplest) != draws:
                with repeating(simplest) as example:
                    self._accept(program, example)

    def _delete_steps(self) -> None:
        """Initializers stay, since a machine that has not had them may fail for that alone."""
        size = len(self._best.program)
        while size:
            start = len(self._best.program) - size
            while start > -size:
                steps, run = self._best.program, range(start, start + size)
                kept = [
                    step
                    for index, step in enumerate(steps)
                    if index not in run or step.operation.kind == "initializer"
                ]
                if len(kept) < len(steps):
                    self._accept(kept)
                start -= size
            size //= 2

    def _lower_choices(self) -> None:
        for index in range(len(self._best.program)):
            place = 0
            while index < len(steps := self._best.program) and place < len(steps[index].choices):
                any(map(self._accept, _with_simpler_choice(steps, index, place)))
                place += 1


def _with_simpler_choice(steps: list[Step], index: int, place: int) -> Iterator[list[Step]]:
    choices = steps[index].choices
    choice = choices[place]
    simpler: list[Choice]
    if isinstance(choice, int):
        simpler = [*range(min(choice, LOWEST_TRIED)), *[choice // 2] * (choice >= 2 * LOWEST_TRIED)]
    else:
        variables = [variable for step in steps[:index] for variable in step.results]
        simpler = [*variables[: min(variables.index(choice), LOWEST_TRIED)]]
    # A simpler kind of value may need fewer of the choices that follow.
    changes = [(each, 1) for each in simpler] + [(0, width) for width in (2, 3, 4) if 0 in simpler]
    for each, width in changes:
        changed = replace(steps[index], choices=[*choices[:place], each, *choices[place + width :]])
        yield [*steps[:index], changed, *steps[index + 1 :]]
        if not isinstance(each, int):  # or everywhere, which may leave its maker with no use
            yield [
                replace(step, choices=[each if old is choice else old for old in step.choices])
                for step in steps
            ]
