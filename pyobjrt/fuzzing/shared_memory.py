"""Programs, and the memory that is shared with the fuzzing processes: see csrc/fuzzer/program.h."""

import ctypes
import enum
import mmap
from ctypes import Structure, c_uint8, c_uint16, c_uint32, c_uint64
from pathlib import Path
from typing import Any, NamedTuple

MOST_WORDS, MOST_OPERATIONS, MOST_PROGRAMS = 32, 40, 4096
MOST_CALLS_LISTED, MOST_COUNTERS, COUNT_BUCKETS, TALLIES = 1 << 16, 1 << 19, 6, 1 << 16
MOST_KNOWN_CYCLES, BLOCKS_NOTED = 64, 4
ROOM_FOR_RACES = 1 << 20  # after the desk
NO_CALL = 2**32 - 1

WordKind = enum.IntEnum("WordKind", "CHOICE INTEGER REAL TEXT REFERENCE", start=0)
Place = enum.IntEnum("Place", "ON_MAIN IN_CALLBACK IN_PARALLEL", start=0)
Status = enum.IntEnum("Status", {"DONE": 0, "SUSPECT": 10, "TOO_COSTLY": 11, "NEEDS_WATCHING": 12})


class Word(NamedTuple):
    value: int
    key: int
    kind: int


class Operation(NamedTuple):
    call: int
    name: int
    place: int
    only_prepares: int
    words: tuple[Word, ...]


class Program(NamedTuple):
    schedule: int
    operations: tuple[Operation, ...]


def structure(name: str, /, **fields: Any) -> Any:
    return type(name, (Structure,), {"_fields_": list(fields.items())})


WORD = structure("word", value=c_uint64, key=c_uint32, kind=c_uint8, is_used=c_uint8)
OPERATION = structure(
    "operation",
    call=c_uint16,
    name=c_uint16,
    is_undecided=c_uint8,
    **dict.fromkeys(["place", "word_count", "makes_callback", "only_prepares"], c_uint8),
    words=WORD * MOST_WORDS,
)
PROGRAM = structure(
    "program", schedule=c_uint64, count=c_uint64, operations=OPERATION * MOST_OPERATIONS
)
DESK = structure(
    "desk",
    seed=c_uint64,
    **dict.fromkeys(["search_ms", "uses_threads", "order", "repeats", "narrates"], c_uint32),
    **dict.fromkeys(["ignores_survivors", "is_watched", "resumes"], c_uint32),
    **dict.fromkeys(["calls_made", "programs_run"], c_uint64),
    **dict.fromkeys(["current_call", "is_rejected", "results_begun"], c_uint32),
    **dict.fromkeys(["has_threads", "was_idle"], c_uint32),
    program=PROGRAM,
)
TALLY = structure(
    "call_tally", **dict.fromkeys(["tried", "begun", "returned", "endings"], c_uint64)
)
COMMONS = structure(
    "commons",
    **dict.fromkeys(["counter_count", "blocks_covered", "seed_count", "next_seed"], c_uint32),
    **dict.fromkeys(["program_count", "newest"], c_uint32),
    known_cycles=c_uint32 * BLOCKS_NOTED * MOST_KNOWN_CYCLES,
    calls=TALLY * MOST_CALLS_LISTED,
    offsets=c_uint32 * MOST_COUNTERS,
    is_covered=c_uint8 * MOST_COUNTERS,
    features=c_uint32 * (2 * COUNT_BUCKETS * MOST_COUNTERS),
    tallies=c_uint32 * TALLIES,
    features_owned=c_uint32 * MOST_PROGRAMS,
    programs=PROGRAM * MOST_PROGRAMS,
    seeds=PROGRAM * MOST_PROGRAMS,
)


def in_new_file(layout: Any, path: Path, spare_bytes: int = 0) -> Any:
    """The file is sparse, so only what is used takes room."""
    with path.open("w+b") as file:
        file.truncate(ctypes.sizeof(layout) + spare_bytes)
        return layout.from_buffer(mmap.mmap(file.fileno(), 0))


def read_program(stored: Any) -> Program:
    operations = (
        Operation(
            *(each.call, each.name, each.place, each.only_prepares),
            tuple(Word(word.value, word.key, word.kind) for word in each.words[: each.word_count]),
        )
        for each in stored.operations[: stored.count]
        if not each.is_undecided
    )
    return Program(stored.schedule, tuple(operations))


def write_program(program: Program, stored: Any) -> None:
    stored.schedule, stored.count = program.schedule, min(len(program.operations), MOST_OPERATIONS)
    for (call, name, place, only_prepares, words), each in zip(
        program.operations, stored.operations, strict=False
    ):
        each.call, each.name, each.place, each.only_prepares = call, name, place, only_prepares
        each.is_undecided, each.word_count = False, len(words)
        each.words[: len(words)] = words
