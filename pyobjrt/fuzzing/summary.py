"""What a campaign reached: the lines of each file, and the methods that it could not call."""

import bisect
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pyobjrt.compiling.debug_information import DebugInformation
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.pictures.words import counted, printable


def line_coverage(image: DebugInformation, commons: Any) -> dict[str, dict[int, bool]]:
    """For each file, whether each line with code ran. A basic block ends where the next begins."""
    count = commons.counter_count
    blocks = sorted(zip(commons.offsets[:count], commons.is_covered[:count], strict=True))
    starts = [start for start, _ in blocks]
    files: dict[str, dict[int, bool]] = defaultdict(dict)
    for unit in image.units:
        for span, path, line in image.lines(unit):
            if line and span and (index := bisect.bisect(starts, span.start)):
                ran = any(
                    each[1] for each in blocks[index - 1 : bisect.bisect_left(starts, span.stop)]
                )
                files[path][line] = files[path].get(line, False) or ran
    return {os.path.realpath(path): lines for path, lines in files.items()}


def coverage_lines(files: dict[str, dict[int, bool]], sources: Sequence[str]) -> Iterator[str]:
    own = {path: files[real] for path in sources if (real := os.path.realpath(path)) in files}
    folder = os.path.commonpath([os.path.dirname(path) for path in own]) if own else ""
    rows = [
        (os.path.relpath(p, folder), sum(ran.values()), len(ran)) for p, ran in sorted(own.items())
    ]
    if len(rows) > 1:
        rows.append(("in all", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    if rows:
        yield "Lines that ran:"
    for name, ran, total in rows:
        yield f"  {100 * ran // total:3}%  {ran:>5,} of {total:<5,}  {printable(name)}"


def uncalled_lines(catalog: Catalog, commons: Any) -> Iterator[str]:
    reasons = dict(catalog.left_out)
    for call, tally in zip(catalog.calls, commons.calls, strict=False):
        if call.is_operation and call.entry and call.entry.is_listed and not tally.returned:
            if tally.begun:
                reasons[call.name] = "each call raised an exception, crashed or took too long"
            elif not catalog.api.is_implemented(call.entry):
                reasons[call.name] = "it is declared, but not implemented"
            elif tally.tried:
                reasons[call.name] = "an object that it needs was never made"
            else:
                reasons[call.name] = "the search ended first"
    by_reason = defaultdict(list)
    for name, reason in reasons.items():
        by_reason[reason].append(name)
    if reasons:
        yield f"{counted(len(reasons), 'method')} could not be called:"
    for reason, names in sorted(by_reason.items()):
        yield f"  {reason}"
        yield from (f"    {name}" for name in sorted(names))
