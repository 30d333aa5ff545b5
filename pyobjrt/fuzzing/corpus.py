"""Keeps the corpus from one campaign to the next, in the compile cache, which is disposable."""

import json
from typing import Any

from pyobjrt.compiling import cache
from pyobjrt.compiling.dependencies import Dependencies
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.shared_memory import Operation, Program, Word, read_program, write_program

VERSION = 2  # it is part of the key, so another version's corpus is not found


def key_for(subject_name: str) -> str:
    return cache.key_for("corpus", VERSION, subject_name)


def load(subject_name: str, catalog: Catalog, commons: Any) -> None:
    """Calls are stored by name, so the programs outlast changes to the code."""
    entry = cache.fetch(key_for(subject_name))
    indexes = {call.name: i for i, call in enumerate(catalog.calls) if call.is_operation}
    for schedule, stored in json.loads(entry[0]) if entry else []:
        operations = tuple(
            Operation(indexes[call], name, place, False, tuple(Word(*word) for word in words))
            for call, name, place, words in stored
            if call in indexes
        )
        write_program(Program(schedule, operations), commons.seeds[commons.seed_count])
        commons.seed_count += 1


def save(subject_name: str, catalog: Catalog, commons: Any) -> int:
    """Returns how many programs there are. Those that there was no time to run again are kept."""
    kept = [commons.programs[i] for i in range(commons.program_count) if commons.features_owned[i]]
    kept += commons.seeds[commons.next_seed : commons.seed_count]
    programs = [
        (schedule, [(catalog.name_of(o.call), o.name, o.place, o.words) for o in operations])
        for schedule, operations in map(read_program, kept[: len(commons.seeds)])
    ]
    content = json.dumps(programs).encode()
    cache.store(key_for(subject_name), content, "", Dependencies({}, [], set(), []))
    return len(programs)
