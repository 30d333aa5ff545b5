"""What a replay shows to be wrong."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from pyobjrt.compiling import symbolizer
from pyobjrt.compiling.process import ending
from pyobjrt.exploring.server import Run, TurnEnd
from pyobjrt.exploring.wording import Wording
from pyobjrt.fuzzing.worker import Outcome
from pyobjrt.pictures.words import printable

# As in objcrt/fault.h. The fuzzer's own is for a block that was not copied.
FAULT_KINDS = {-1: "dead object", 2: "dead object", 3: "over-release", 6: "deadlock"}
DEAD_OBJECT = re.compile(r"-\[(\w+) (\S+)\]: message sent to deallocated instance")
BLOCK_MARK = re.compile("\x02block\x1f[^\x1f]*\x1f(\\d+)")
WAITS_BY_NAME = re.compile(r"^[-+]\[\S+ (lock|acquire|wait|enter|take)(?![a-z])")
LOCK_WAIT = re.compile(r"_sync|once|(?<!Condition)[Ll]ock")
DEEP_STACK = 32
ADDRESS = re.compile(r"0x[0-9a-f]+")
# Each may be the caller's fault, until the same calls in another arrangement show that it is not.
OPEN_WAIT, EXCEPTION = "open wait", "exception"


@dataclass(frozen=True)
class Symptom:
    kind: str
    key: object  # equal for what one fix would end
    family: object = field(default=None, compare=False)  # equal for what it might
    detail: object = field(default=None, compare=False)  # a leak's text, or a conflict


def is_open_ended(turn: TurnEnd, outcome: Outcome, wording: Wording) -> bool:
    """Whether it waits for what some later call might do, and not for a lock of the code's own."""
    if WAITS_BY_NAME.search(wording.frames(turn.stack)[-1][2]):
        return True
    is_for_lock = turn.thread in outcome.run.holders or LOCK_WAIT.search(turn.what)
    return not is_for_lock and all(n.first != turn.thread for n in outcome.noted("waits for lock"))


def in_users_code(turns: Iterable[TurnEnd], wording: Wording) -> list[TurnEnd]:
    return [turn for turn in turns if wording.frames(turn.stack)]


def stuck_turns(run: Run, wording: Wording) -> list[TurnEnd]:
    last = {turn.thread: turn for turn in run.turns}.values()
    return in_users_code((turn for turn in last if turn.how in ("waits", "stops")), wording)


def dangling_ivars(outcome: Outcome) -> list[str]:
    return sorted({note.text for note in outcome.noted("dangles")})


def is_recursion(functions: list[str]) -> bool:
    """Only the top of a stack is known, so a long way round may show just twice."""
    return len(functions) > (1.5 if len(functions) > DEEP_STACK else 4) * len(set(functions))


def failure(outcome: Outcome, wording: Wording) -> Symptom | None:
    """What ended the process."""
    run = outcome.run
    if run.ending == "use after free":
        freed = run.conflicts[-1]
        return Symptom("dead object", wording.place(freed.earlier.stack), detail=freed)
    # Whichever call comes back in, the cause of its deadlock is that a lock was held meanwhile.
    calling_out = tuple(note.first for note in outcome.noted("calls out")[-1:] if note.first)
    if run.ending == "deadlock":
        stuck = stuck_turns(run, wording)
        is_open = any(is_open_ended(turn, outcome, wording) for turn in stuck)
        kind = OPEN_WAIT if is_open and not outcome.noted("waits for own work") else "deadlock"
        places = frozenset(wording.place(turn.stack) for turn in stuck)
        return Symptom(kind, calling_out or places, "deadlock") if stuck else None
    if run.ending or run.status >= 0:
        return None
    stack = next((turn.stack for turn in run.turns if turn.how == "signal"), ())
    faults = outcome.noted("fault")
    kind = FAULT_KINDS.get(faults[0].first, "crash") if faults else "crash"
    if dead := DEAD_OBJECT.search(faults[0].text if faults else run.output):
        kind = "over-release" if dead[2] in ("release", "autorelease") else "dead object"
        elsewhere = outcome.call if dead[2] == "retain" else dead[1]  # of a result, or by a pool
        # Every use of one dangling ivar has the same cause.
        dangling = frozenset(dangling_ivars(outcome) if kind == "dead object" else ())
        return Symptom(kind, dangling or wording.place(stack) or elsewhere, dead[1])
    cause = wording.place(stack) or (faults and ADDRESS.sub("", faults[0].text)) or outcome.call
    if kind == "deadlock":
        return Symptom(kind, calling_out or cause, "deadlock")
    functions = [frame[2] for frame in wording.frames(stack)]
    if is_recursion(functions):  # where endless recursion stops is chance
        if outcome.noted("may own a cycle", "passes what is held", "class closes a cycle"):
            return None
        cause = min(each for each in functions if functions.count(each) > 1)
    return Symptom(kind, cause, (functions[:1] and functions[0]) or kind)


def symptoms(outcome: Outcome, wording: Wording) -> Iterator[Symptom]:
    for thrown in outcome.noted("exception"):
        if thrown.second:
            yield Symptom(EXCEPTION, ADDRESS.sub("", thrown.text), thrown.first, thrown.text)
    if outcome.is_rejected:
        return
    for race in outcome.run.conflicts:
        if race.kind == "race":
            yield Symptom("data race", wording.cause(race), detail=race)
    if ended := failure(outcome, wording):
        yield ended
    for leak in outcome.noted("leak"):
        kind = "retain cycle" if leak.text.startswith("A retain cycle") else "leak"
        blocks = frozenset(map(int, BLOCK_MARK.findall(leak.text))) if kind != "leak" else None
        # A method that makes its argument hold the receiver was given one that the receiver held.
        if kind == "leak" or blocks or not outcome.noted("passes what is held"):
            yield Symptom(kind, blocks or leak.first, kind, leak.text)


def resolved(text: str, wording: Wording) -> str:
    """A mark names the program by a process that has ended."""
    return symbolizer.resolve(re.sub(r"/proc/\w+/exe", lambda _: wording.program, text))


def explanation(symptom: Symptom, outcome: Outcome, wording: Wording) -> Iterator[str]:
    run = outcome.run
    if symptom.kind in ("leak", "retain cycle"):
        text = re.sub(r"the block at 0x\w+", "the caller's block", str(symptom.detail))
        yield from resolved(text, wording).splitlines()
    elif symptom.kind == EXCEPTION:
        yield "Calls on several threads raise an exception that they raise in no order on one:"
        yield f"  {symptom.detail}"
    elif run.conflicts and symptom.detail in run.conflicts:
        yield from wording.conflict_lines(run.conflicts[run.conflicts.index(symptom.detail)])
    elif run.ending == "deadlock":
        yield from wording.deadlock_lines(replace(run, turns=stuck_turns(run, wording)))
    else:
        yield from crash_lines(outcome, wording)
    turns = in_users_code(run.turns, wording)
    is_of_moment = symptom.kind not in ("leak", "retain cycle", "data race")
    if is_of_moment and len({turn.thread for turn in turns}) > 1:
        yield "The turns that led there:"
        yield from wording.timeline(replace(run, turns=turns))


def crash_lines(outcome: Outcome, wording: Wording) -> Iterator[str]:
    run, faults = outcome.run, outcome.noted("fault")
    history = re.search(r"^History of the dead .*", run.output, re.MULTILINE | re.DOTALL)
    if faults:
        yield faults[0].text.removeprefix("*** ")
        for name in dangling_ivars(outcome):
            yield f"  {printable(name)} still points to it, but does not own it"
    else:
        yield f"The program {ending(run.status)}"
        yield from (f"  {printable(line)}" for line in run.output.splitlines()[-3:] if not history)
    for turn in run.turns:
        if turn.how == "signal" and not history:
            yield from wording.stack_lines(turn.stack)
    if history:
        yield from resolved(history[0], wording).splitlines()
