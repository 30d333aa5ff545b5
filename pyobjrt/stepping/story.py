"""Reads a journal into steps. A step is a stretch of one line, with the state that it left."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pyobjrt.compiling.snippets.snippet import END, START
from pyobjrt.pictures.model import Diagram
from pyobjrt.stepping.calls import Node, Tree
from pyobjrt.stepping.instrumenting import Hook
from pyobjrt.stepping.journal import Call, Ending, Entry, Frame, Happening, Record, State, Stop
from pyobjrt.stepping.naming import Moment, Names
from pyobjrt.stepping.variables import Value
from pyobjrt.tracing import EventKind


@dataclass(eq=False)
class Reading:
    """A state, and what its addresses stood for."""

    state: State
    moment: Moment


NOTHING = Reading(State({}, {}, False, None, [], {}), Moment())


@dataclass(eq=False)
class Step:
    thread: int
    frames: list[Frame]
    tree: Tree
    kind: Hook
    is_left_out: bool = False
    lines_left_out: int = 0
    events_left_out: int = 0
    happenings: list[Happening] = field(default_factory=list)
    has_calls: bool = False
    concerns_user: bool = (
        False  # some event is about a class of the program's, or an object it held
    )
    before: Reading = NOTHING
    after: Reading = NOTHING
    is_finished: bool = False  # or the program ended during it
    variables: dict[int, list[Value]] = field(default_factory=dict)  # the latest of each frame
    output_size: int = 0
    shown: list[list[Diagram]] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.frames[-1].line if self.frames else 0


@dataclass
class Thread:
    step: Step
    trees: dict[int, Tree] = field(default_factory=dict)  # of each frame's line, by its serial
    entry: Entry | None = None


class Story:
    """The steps are in the order in which they ended, so that state and output only go forwards.

    With `keeps_variables`, what follows a cell's last statement only moves them, and is not shown.
    """

    def __init__(
        self, records: Iterable[tuple[int, Record]], output_size: int, *, keeps_variables: bool
    ) -> None:
        self.steps: list[Step] = []
        self.names, self.ending = Names(), None
        self._hidden_files = (START, END) if keeps_variables else (START,)
        self._threads: dict[int, Thread] = {}
        self._latest, self._output_size = NOTHING, 0
        self._variables: dict[int, list[Value]] = {}
        for number, record in records:
            if number not in self._threads:
                self._threads[number] = Thread(Step(number, [], Tree(), Hook.LEAVE))
            self._take(self._threads[number], record)
        # The thread that wrote last is the likeliest to have ended the program.
        for thread in sorted(self._threads.values(), key=lambda each: each is self._writer):
            self._finish(thread.step, Stop(Hook.LEAVE, [], output_size=self._output_size))
        if self.steps:
            self.steps[-1].output_size = output_size

    def _take(self, thread: Thread, record: Record) -> None:
        step, self._writer = thread.step, thread
        if isinstance(record, Happening):
            step.happenings.append(record)
            moment = self.names.note_event(record.event)
            step.tree.add_event(record, moment, step)
            is_held = any(each.is_held for each in moment.objects.values())
            step.concerns_user |= record.concerns_user or is_held
            for tree in [step.tree, *thread.trees.values()] * (record.event.kind is EventKind.FREE):
                tree.end_dealloc(record.event.object)
        elif isinstance(record, Call):
            step.has_calls |= not record.is_claim
            step.tree.add_call(record, step)
        elif isinstance(record, Entry):
            thread.entry = record
        elif isinstance(record, Ending):
            self.ending = record
        else:
            self._begin(thread, record)
            step.is_finished = True
            self._finish(step, record)

    def _begin(self, thread: Thread, stop: Stop) -> None:
        last, top = thread.step, stop.frames[-1] if stop.frames else None
        thread.trees = {f.serial: thread.trees.get(f.serial, Tree()) for f in stop.frames}
        if top and stop.kind is not Hook.LEAVE:
            thread.trees[top.serial] = Tree()
        tree = thread.trees[top.serial] if top and not stop.is_left_out else Tree()
        thread.step = Step(last.thread, stop.frames, tree, stop.kind, stop.is_left_out)
        if thread.entry and top and top.function and last.frames:
            node = Node("function", last, top.function, target=thread.step)
            last.tree.add_function(node, thread.entry.calls)
            last.has_calls = True
        thread.entry = None

    def _finish(self, step: Step, stop: Stop) -> None:
        step.before = self._latest
        step.after = (
            Reading(stop.state, self.names.note_state(stop.state)) if stop.state else step.before
        )
        step.lines_left_out, step.events_left_out = stop.lines_left_out, stop.events_left_out
        step.output_size, step.shown = max(stop.output_size, self._output_size), stop.shown
        step.variables = self._variables | step.after.state.variables
        if step.frames and step.frames[-1].file in self._hidden_files:
            self._latest = step.after
        elif self._is_worth_showing(step):
            self._latest, self._output_size = step.after, step.output_size
            running = {f.serial for each in self._threads.values() for f in each.step.frames}
            self._variables = {s: values for s, values in step.variables.items() if s in running}
            self._add(step)

    def _add(self, step: Step) -> None:
        last = self.steps[-1] if self.steps else None
        if last and last.is_left_out and step.is_left_out and last.thread == step.thread:
            last.after, last.variables, last.output_size = (
                step.after,
                step.variables,
                step.output_size,
            )
            last.lines_left_out += step.lines_left_out
            last.events_left_out += step.events_left_out
        else:
            self.steps.append(step)

    def _is_worth_showing(self, step: Step) -> bool:
        if step.is_left_out or step.shown or step.output_size > self._output_size:
            return True
        if not step.line:
            return step.concerns_user
        if step.kind is not Hook.LEAVE or step.has_calls or step.happenings or not step.is_finished:
            return True
        before, after, serial = (
            step.before.state.objects,
            step.after.state.objects,
            step.frames[-1].serial,
        )
        return step.variables.get(serial) != self._variables.get(serial) or any(
            seen != before.get(address, seen) for address, seen in after.items()
        )
