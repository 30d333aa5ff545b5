"""Asks the preprocessor which branches of a cell's conditionals it takes."""

import re
from collections.abc import Callable
from itertools import pairwise

from pyobjrt.notebook.declarations import code_of

CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(?:if|elif|else|endif)(?:\\\n|.)*\n?", re.MULTILINE)
MARKER = "pyobjrt_branch_"


def taken_branches(cell: str, first_line: int, preprocess: Callable[[str], str]) -> str:
    """The cell without the branches that are skipped. Its macros are left unexpanded."""
    ends = [match.end() for match in CONDITIONAL.finditer(code_of(cell))]
    if not ends:
        return cell
    parts = {start: cell[start:end] for start, end in pairwise([0, *ends, len(cell)])}
    marked = ""
    for start, text in parts.items():
        line = first_line + cell.count("\n", 0, start)
        marked += f"\n{MARKER}{start}\n#line {line}\n{text}"
    taken = re.findall(rf"{MARKER}(\d+)", preprocess(marked))
    return "".join(parts[int(start)] for start in taken)
