"""Makes a failing program as short and plain as it can be."""

import struct
import time
from collections.abc import Callable, Iterator
from itertools import combinations

from pyobjrt.fuzzing.shared_memory import Operation, Place, Program, Word, WordKind

Operations = tuple[Operation, ...]
FEW = 8  # operations, so that every pair can be tried
FIRST_STRING = 128  # the piece of text that stands for "a"
ONE = struct.unpack("Q", struct.pack("d", 1))[0]


def simpler_values(word: Word) -> Iterator[int]:
    if word.kind == WordKind.TEXT:
        pieces = [word.value & 0xFFFF << shift for shift in range(0, 64, 16)]
        if sum(map(bool, pieces)) > 1:
            yield from (word.value - piece for piece in pieces if piece)
        yield from (each for each in (FIRST_STRING, FIRST_STRING + 1) if each < word.value)
    elif word.kind == WordKind.REFERENCE:  # zero means the newest variable
        yield from [0] if word.value else []
    elif word.kind == WordKind.REAL:
        yield from (each for each in (0, ONE) if each != word.value != 0)
    else:
        smaller = (0, 1, 2, word.value // 2, word.value - 1) if word.value < 2**63 else (0, 1)
        yield from (each for each in dict.fromkeys(smaller) if 0 <= each < word.value)


def simpler_operations(operation: Operation) -> Iterator[Operation]:
    if operation.place != Place.ON_MAIN:
        yield operation._replace(place=Place.ON_MAIN)
    if not operation.only_prepares:
        yield operation._replace(only_prepares=True)
    for kinds in ((WordKind.TEXT,), (WordKind.TEXT, WordKind.REFERENCE)):
        kept = tuple(word for word in operation.words if word.kind in kinds)
        if any(word.value for word in operation.words if word not in kept):
            yield operation._replace(words=kept)


def with_value(operations: Operations, old: Word, value: int, at: int | None) -> Operations:
    """With no `at`, wherever the old value is, since equal arguments often have to stay so."""

    def changed(word: Word, index: int) -> Word:
        is_same = (word.kind, word.value) == (old.kind, old.value) if at is None else word == old
        return word._replace(value=value) if is_same and at in (None, index) else word

    return tuple(
        each._replace(words=tuple(changed(word, index) for word in each.words))
        for index, each in enumerate(operations)
    )


def shrink(program: Program, fails: Callable[[Program], Program | None], seconds: float) -> Program:
    """`fails` gives the program back if it does, perhaps with another schedule."""
    best, deadline = program, time.monotonic() + seconds
    tried: set[Operations] = {program.operations}

    def accept(operations: Operations) -> bool:
        nonlocal best
        if operations in tried or time.monotonic() > deadline:
            return False
        tried.add(operations)
        failing = fails(best._replace(operations=operations))
        best = failing or best
        return bool(failing)

    def drop_operations() -> None:
        size = max(len(best.operations) // 2, 1)
        while size:
            for end in range(len(best.operations), 0, -size):
                accept(best.operations[: max(end - size, 0)] + best.operations[end:])
            size //= 2

    def drop_a_pair() -> bool:
        """One may only undo the other, as when it drops what the other made."""
        operations = best.operations
        pairs = combinations(range(len(operations)), 2) if len(operations) <= FEW else ()
        return any(
            accept(tuple(each for index, each in enumerate(operations) if index not in pair))
            for pair in pairs
        )

    def simplify(index: int) -> None:
        before, after = best.operations[:index], best.operations[index + 1 :]
        while any(
            accept((*before, it, *after)) for it in simpler_operations(best.operations[index])
        ):
            continue

    def lower(index: int, position: int) -> bool:
        word = best.operations[index].words[position]
        places = [index] if word.kind == WordKind.CHOICE else [None, index]
        return any(
            accept(with_value(best.operations, word, value, at))
            for value in simpler_values(word)
            for at in places
        )

    previous = None
    while best.operations != previous:
        previous = best.operations
        drop_operations()
        for index in reversed(range(len(best.operations))):
            simplify(index)
        if best.operations == previous and not drop_a_pair():
            for index, operation in enumerate(previous):
                for position in range(len(operation.words)):
                    while lower(index, position):
                        continue
    return best
