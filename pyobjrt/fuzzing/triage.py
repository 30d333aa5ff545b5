"""Turns what a search stopped on into findings: confirms it, shrinks it, and drops repeats."""

import random
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pyobjrt.exploring.wording import Wording
from pyobjrt.fuzzing import symptoms
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.recipes import Action
from pyobjrt.fuzzing.reproducer import Reproducer
from pyobjrt.fuzzing.shared_memory import Place, Program, Status
from pyobjrt.fuzzing.shrinking import shrink
from pyobjrt.fuzzing.symptoms import EXCEPTION, OPEN_WAIT, Symptom
from pyobjrt.fuzzing.worker import Manner, Outcome, Worker

LEAKS = ("leak", "retain cycle")
SHRINKING_SECONDS = 8.0
# How many schedules a program with threads is given, to confirm it and for each step of shrinking.
SCHEDULES_TO_CONFIRM, SCHEDULES_TO_SHRINK = 60, 25
ORDERS, SCHEDULES_IN_ORDER = 6, 3  # the orders of three parallel calls, and the tries of each
# What stops growing within this many runs has a bound, and is no leak.
REPEATS = 130


@dataclass
class Finding:
    number: int
    kind: str
    symptom: Symptom
    calls: frozenset[str]
    explanation: list[str]
    test: list[str]
    seconds: float = 0  # into the campaign, when the search met it

    def is_like(self, symptom: Symptom, calls: frozenset[str]) -> bool:
        ours, theirs = self.symptom.key, symptom.key
        is_cycle = self.kind == symptom.kind == "retain cycle"
        if is_cycle and isinstance(ours, frozenset) and isinstance(theirs, frozenset):
            return ours <= theirs or theirs <= ours  # another way round the same blocks
        is_related = self.symptom.family == symptom.family is not None
        is_part = self.calls <= calls or calls <= self.calls
        return is_related and is_part and (self.calls == calls or bool(self.calls & calls))


class Triage:
    """Any worker's thread may call `examine`."""

    def __init__(self, catalog: Catalog, wording: Wording, historian: Worker) -> None:
        self.catalog, self.wording, self.historian = catalog, wording, historian
        self.lock = threading.RLock()  # for the rest, and for reading debug information
        self.findings: list[Finding] = []
        self.known: set[Symptom] = set()
        self.endings = Counter[object]()
        self.unconfirmed = Counter[str]()

    def symptoms_of(self, outcome: Outcome) -> list[Symptom]:
        with self.lock:
            return list(symptoms.symptoms(outcome, self.wording))

    def is_due(self, stop: Outcome) -> bool:
        """The same ending in the same call is looked into ever more rarely."""
        run = stop.run
        if run.status == Status.SUSPECT:
            return True
        if stop.is_rejected or (
            run.status >= 0 and run.ending not in ("deadlock", "use after free")
        ):
            return False
        stacks = tuple(turn.stack[:1] for turn in run.turns)
        with self.lock:
            self.endings[key := (run.ending, run.status, stacks, stop.call)] += 1
            return self.endings[key].bit_count() == 1

    def is_codes_fault(self, worker: Worker, symptom: Symptom, program: Program) -> bool:
        """An exception or an endless wait is, only if the same calls one by one are without it."""
        if symptom.kind not in (EXCEPTION, OPEN_WAIT):
            return True
        if all(operation.place != Place.IN_PARALLEL for operation in program.operations):
            return False
        manners = (Manner(seeks_leaks=False, order=n + 1) for n in range(ORDERS))
        outcomes = (
            it for each in manners for it in self.runs(worker, program, SCHEDULES_IN_ORDER, each)
        )
        return not any(each.is_rejected or each.run.ending for each in outcomes)

    def runs(
        self, worker: Worker, program: Program, most: int, manner: Manner
    ) -> Iterator[Outcome]:
        """Under its own schedule, and then under others if it has threads."""
        seeds = random.Random(program.schedule)
        for _ in range(most):
            outcome = worker.run_program(program, manner)
            yield outcome
            if not outcome.has_threads:
                return
            program = program._replace(schedule=seeds.getrandbits(64))

    def reproduce(
        self, worker: Worker, symptom: Symptom, program: Program, most: int, *, is_final: bool
    ) -> tuple[Symptom, Outcome] | None:
        manner = Manner(symptom.kind in LEAKS, repeats=REPEATS * is_final, narrates=is_final)
        for outcome in self.runs(worker, program, most, manner):
            if same := [each for each in self.symptoms_of(outcome) if each == symptom]:
                is_real = self.is_codes_fault(worker, symptom, outcome.program)
                return (same[0], outcome) if is_real else None
        return None

    def first_symptoms(self, worker: Worker, stop: Outcome) -> tuple[list[Symptom], Program]:
        """A fault may need what an earlier run left in a static variable."""
        is_certain = stop.run.status != Status.SUSPECT or stop.is_rejected or stop.run.conflicts
        doubled = stop.program._replace(operations=stop.program.operations * 2)
        schedules = SCHEDULES_TO_CONFIRM if is_certain else 2
        has_recurred = False
        for program in (stop.program, doubled) if is_certain else (stop.program,):
            for outcome in self.runs(worker, program, schedules, Manner(not is_certain)):
                if found := self.symptoms_of(outcome):
                    return found, outcome.program
                has_recurred |= outcome.run.status < 0  # and was the caller's fault
        if stop.run.status < 0 and not has_recurred:
            self.unconfirmed[self.catalog.name_of(stop.call)] += 1
        return [], stop.program

    def examine(self, worker: Worker, stop: Outcome) -> Iterator[Finding]:
        found, program = self.first_symptoms(worker, stop)
        for symptom in found:
            if symptom in self.known or not self.is_codes_fault(worker, symptom, program):
                continue
            with self.lock:
                is_new = symptom not in self.known
                self.known.add(symptom)
            told = is_new and self.shrunk(worker, symptom, program)
            if finding := told and self.add_finding(*told):
                yield finding

    def shrunk(
        self, worker: Worker, symptom: Symptom, program: Program
    ) -> tuple[Symptom, Outcome] | None:
        others = (program._replace(schedule=seed) for seed in range(3))
        is_steady = all(self.reproduce(worker, symptom, it, 1, is_final=False) for it in others)

        def fails(candidate: Program) -> Program | None:
            schedules = 1 if is_steady else SCHEDULES_TO_SHRINK
            again = self.reproduce(worker, symptom, candidate, schedules, is_final=False)
            return again[1].program if again else None

        def narrated(by: Worker) -> tuple[Symptom, Outcome] | None:
            plain = self.reproduce(by, symptom, program._replace(schedule=0), 1, is_final=True)
            return plain or self.reproduce(
                by, symptom, program, SCHEDULES_TO_CONFIRM, is_final=True
            )

        program = shrink(program, fails, SHRINKING_SECONDS)
        if symptom.kind in ("dead object", "over-release"):
            with self.lock:
                if with_history := narrated(self.historian):
                    return with_history
        return narrated(worker)

    def add_finding(self, symptom: Symptom, outcome: Outcome) -> Finding | None:
        kind = "deadlock" if symptom.kind == OPEN_WAIT else symptom.kind
        calls = (self.catalog.calls[note.first] for note in outcome.noted("call"))
        names = frozenset(c.name for c in calls if c.is_operation and c.action == Action.SEND)
        addresses = symptoms.ADDRESS.findall(str(symptom.detail)) if kind in LEAKS else []
        with self.lock:
            if any(each.is_like(symptom, names) for each in self.findings):
                return None
            number = len(self.findings) + 1
            explanation = list(symptoms.explanation(symptom, outcome, self.wording))
            leaked = [int(each, 16) for each in addresses]
            test = list(Reproducer(self.catalog, outcome, leaked, f"Finding{number}").file(kind))
            self.findings.append(Finding(number, kind, symptom, names, explanation, test))
            return self.findings[-1]
