"""Makes a failing program as short as deleting steps and lowering choices can."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from pyobjrt.testing._choices import Choice
from pyobjrt.testing._programs import Failure, Step, Unrepeatable, replay

if TYPE_CHECKING:
    from pyobjrt.testing._machine import Machine

MOST_SECONDS = 60.0
LOWEST_TRIED = 8  # numbers, or earliest variables


def shrink(machine: type["Machine"], failure: Failure) -> Failure:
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
        return self._best

    def _accept(self, program: list[Step]) -> bool:
        with suppress(Unrepeatable):
            failure = replay(self._machine, program) if time.monotonic() < self._deadline else None
            if failure and failure.cause() == self._cause:
                self._best = failure
                return True
        return False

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
    for each in simpler:
        changed = replace(steps[index], choices=[*choices[:place], each, *choices[place + 1 :]])
        yield [*steps[:index], changed, *steps[index + 1 :]]
