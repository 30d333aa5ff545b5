"""Makes a failing schedule shorter."""

import time
from collections.abc import Callable, Iterator, Sequence

Turn = tuple[int, ...]  # a thread, its steps, and perhaps some finer points after them

MOST_TRIES = 500
MOST_SECONDS = 5.0
STARTS_TRIED = (8, 64, 512)


def without_turn(schedule: list[Turn], index: int) -> Iterator[list[Turn]]:
    """The turn is dropped, or its steps go to the same thread's next or previous turn."""
    thread, steps = schedule[index][:2]
    own = [at for at, turn in enumerate(schedule) if turn[0] == thread and at != index]
    for at in [at for at in own if at > index][:1] + [at for at in own if at < index][-1:]:
        merged = (thread, schedule[at][1] + steps, *schedule[max(at, index)][2:])
        yield [merged if i == at else turn for i, turn in enumerate(schedule) if i != index]
    yield schedule[:index] + schedule[index + 1 :]


def shrink(schedule: Sequence[Turn], fails: Callable[[list[Turn]], bool]) -> list[Turn]:
    """Past a schedule's end the threads take turns to finish, so its tail is cut first."""
    best, tries, deadline = list(schedule), 0, time.monotonic() + MOST_SECONDS

    def accept(candidate: list[Turn]) -> bool:
        nonlocal best, tries
        tries += 1
        is_better = tries <= MOST_TRIES and time.monotonic() < deadline and fails(candidate)
        best = candidate if is_better else best
        return is_better

    length = len(best) + 1
    while len(best) < length and tries < MOST_TRIES and time.monotonic() < deadline:
        length = cut = len(best)
        while cut:
            if not (cut <= len(best) and accept(best[:-cut])):
                cut //= 2
        for index in reversed(range(min(len(best), MOST_TRIES))):
            any(map(accept, without_turn(best, index)))
    return best


def cut_short(schedule: Sequence[Turn], fails: Callable[[list[Turn]], bool]) -> list[Turn]:
    """For a run that does not end, of which each replay takes seconds."""
    starts = (list(schedule[:length]) for length in STARTS_TRIED if length < len(schedule))
    return next(filter(fails, starts), list(schedule))
