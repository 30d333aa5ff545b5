"""Programs: the steps of an example, noted as they are drawn so that they can be run again.

A step names the variables that it uses, so deleting one changes the meaning of no other.
"""

import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol
from unittest import SkipTest

from hypothesis.errors import HypothesisException
from hypothesis.stateful import MultipleResults

from pyobjrt import ObjCError, _testing
from pyobjrt.testing._checking import LeakError, zombies
from pyobjrt.testing._choices import Choice, Chooser, NoChoice, Repeater, Variable, variable_for
from pyobjrt.testing._hypothesis import Example, StopTest, repeating
from pyobjrt.testing._operations import Operation, operations_of

if TYPE_CHECKING:
    from pyobjrt.testing._machine import Machine


@dataclass(slots=True)
class Step:
    operation: Operation
    number: int = 0  # its results' variables are named for this
    choices: Sequence[Choice] = ()
    draws: Sequence[Any] = ()  # Hypothesis's own choices, for any other strategies
    results: Sequence[Variable] = ()


RERUNS_TO_PILE_UP = 16  # a short list of recent objects lets go of each within this many


class Failure(NamedTuple):
    error: BaseException
    program: list[Step]

    def cause(self) -> tuple[object, ...]:
        """The same for two runs that fail in the same way."""
        if isinstance(self.error, ObjCError):  # where the runtime notices is beside the point
            return (type(self.error),)
        frames = traceback.walk_tb(self.error.__traceback__)
        places = [(f.f_code, line) for f, line in frames if f.f_code.co_name != "expect"]
        return type(self.error), places[-1]


class Unrepeatable(Exception):
    """An assumption no longer holds, or a strategy wants other choices."""


class Rejected(Exception):
    """The code refused a built-in rule's call. The example goes on, but a failure then counts only
    if it happens without that step too, since an exception may leave anything half done."""


class Listener(Protocol):
    def will_call(self, step: Step, arguments: dict[str, Any]) -> None: ...
    def did_call(self, step: Step, result: Any) -> None: ...


def is_failure(error: BaseException | None) -> bool:
    """Hypothesis and the test runners also end examples by exceptions."""
    if isinstance(error, HypothesisException | SkipTest | Unrepeatable | Rejected):
        return False
    return isinstance(error, Exception | SystemExit) or type(error).__name__ == "Failed"  # pytest's


class Interpreter:
    """Runs one example on a new machine, and tears that down."""

    def __init__(self, machine: "Machine", listener: Listener | None = None) -> None:
        self._machine, self._listener = machine, listener
        self._operations = operations_of(type(machine))
        self._steps: list[Step] = []
        self._has_rejected = False
        self._bundles: dict[str, list[Any]] = defaultdict(list, machine.bundles)
        machine.bundles = self._bundles

    def generate(
        self, below: Callable[[int], int], most_steps: int, example: Example | None = None
    ) -> Failure | None:
        """Only built-in rules can do without Hypothesis's `example`."""
        try:
            failure = self._finish(lambda: self._generate(below, most_steps, example))
        except Rejected:  # by work that was still queued at the end
            return None
        if failure is None:
            return None
        failure = Failure(failure.error, list(self._with_invariants(failure.program)))
        if not (self._has_rejected or isinstance(failure.error, LeakError)):
            return failure
        try:  # this time, whatever code keeps on its first use is there already
            return reproduce(type(self._machine), failure.program, reruns=RERUNS_TO_PILE_UP)
        except Unrepeatable:
            return None if self._has_rejected else failure

    def repeat(self, program: Sequence[Step], example: Example | None = None) -> Failure | None:
        """Steps that have lost a variable or a precondition are left out. With an `example`, their
        strategies draw from that."""
        try:
            return self._finish(lambda: self._repeat(program, example))
        except (StopTest, HypothesisException, Rejected) as error:
            raise Unrepeatable from error

    def _finish(self, run_steps: Callable[[], None]) -> Failure | None:
        try:
            try:
                run_steps()
            finally:
                type(self._machine).teardown(self._machine)
        except BaseException as error:
            if not is_failure(error):
                raise
            trace = error.__traceback__
            while trace and trace.tb_next and trace.tb_frame.f_globals is globals():
                trace = trace.tb_next  # these frames explain nothing
            return Failure(error.with_traceback(trace), self._steps)
        return None

    def _generate(
        self, below: Callable[[int], int], most_steps: int, example: Example | None
    ) -> None:
        machine, invariants = self._machine, self._operations.invariants
        chooser, swarm = Chooser(machine, below), self._operations.swarm(below)
        initializers, counts = list(self._operations.initializers), machine.rules_run
        for number in range(most_steps + 1):
            for each in invariants:
                is_due = not initializers or each.runs_early
                if is_due and (not each.preconditions or each.can_run(machine)):
                    each.function(machine)
            is_last = number == most_steps
            if not example.begin_step(number, is_last) if example else is_last:
                break
            if initializers:
                operation: Operation | None = initializers.pop(below(len(initializers)))
            else:
                operation = swarm.choose(machine, below)
            if operation is None:
                break
            try:
                counts[operation.name] += self._perform(Step(operation, number), chooser, example)
            except Rejected:
                machine.saw(f"{operation.name} was rejected")
                self._steps.pop()
                self._has_rejected = True
            if example:
                example.end_step()

    def _with_invariants(self, steps: Sequence[Step]) -> Iterator[Step]:
        """They become steps, since a script needs only those that fail or have an effect."""
        for done in range(len(steps) + 1):
            is_ready = done >= len(self._operations.initializers)
            yield from (Step(i) for i in self._operations.invariants if is_ready or i.runs_early)
            yield from steps[done : done + 1]

    def _repeat(self, program: Sequence[Step], shared: Example | None) -> None:
        chooser, is_final = Repeater(self._machine), self._listener is not None
        for step in program:
            with (
                nullcontext(shared)
                if shared
                else repeating(step.draws, is_final=is_final) as example
            ):
                example.run_for(self._machine)
                if step.operation.can_run(self._machine):
                    chooser.wanted = step.choices
                    self._perform(Step(step.operation, step.number), chooser, example)

    def _perform(self, step: Step, chooser: Chooser, example: Example | None) -> bool:
        machine, operation, arguments = self._machine, step.operation, {}
        step.choices = chooser.made = []
        try:
            for name, bundle, consumes in operation.picked:
                variable = chooser.pick(self._bundles[bundle])
                arguments[name] = machine.names_to_values[variable.name]
                if consumes:
                    self._bundles[bundle].remove(variable)
            for name, choose in operation.chosen:
                arguments[name] = choose(chooser)
        except NoChoice:
            return False
        self._steps.append(step)
        if example:
            result = self._draw_and_call(step, arguments, example)
        else:
            result = operation.function(machine, **arguments)
        if operation.targets:
            self._keep(step, result)
        if self._listener:
            self._listener.did_call(step, result)
        return True

    def _draw_and_call(self, step: Step, arguments: dict[str, Any], example: Example) -> Any:
        start = example.position()
        try:
            for name, strategy in step.operation.drawn:
                arguments[name] = example.draw(strategy)
            if self._listener:
                self._listener.will_call(step, arguments)
            return step.operation.function(self._machine, **arguments)
        finally:  # the rule itself may draw
            step.draws = example.choices_since(start)

    def _keep(self, step: Step, result: Any) -> None:
        machine = self._machine
        variables: list[Variable] = []
        step.results = variables
        for value in values_of(result):
            variable = variable_for(step.number, len(variables))
            variables.append(variable)
            machine.names_to_values[variable.name] = value
            for bundle in step.operation.targets:
                self._bundles[bundle].append(variable)


def values_of(result: Any) -> Sequence[Any]:
    return result.values if type(result) is MultipleResults else (result,)


def replay(
    machine: type["Machine"],
    program: Sequence[Step],
    example: Example | None = None,
    listener: Listener | None = None,
) -> Failure | None:
    try:
        with repeating(()):
            fresh = machine()
    except (StopTest, Exception) as error:  # a factory may have given it arguments
        raise Unrepeatable from error
    fresh._is_for_report = listener is not None
    return Interpreter(fresh, listener).repeat(program, example)


def reproduce(
    machine: type["Machine"],
    program: Sequence[Step],
    example: Example | None = None,
    reruns: int = 1,
) -> Failure | None:
    """Objects that a later run replaces, as in a singleton's property, are no leak."""
    failure = replay(machine, program, example)
    if failure and isinstance(failure.error, LeakError) and failure.error._addresses:
        with zombies():  # so that no address is used again
            for _ in range(reruns):
                leaks_again = replay(machine, failure.program) is not None
                if not (leaks_again and any(map(_testing.is_live, failure.error._addresses))):
                    return None
    return failure
