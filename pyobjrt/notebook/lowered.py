"""Shows what the compiler makes of a cell: the runtime calls of each line, or clang's C++."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pyobjrt.compiling import translate
from pyobjrt.compiling.selectors import loaded_selectors, selectors_by_reference
from pyobjrt.errors import CompileError
from pyobjrt.notebook.units import CELL_NAME, Unit

START_MARK = "pyobjrt_start_of_cell"
FLAGS = ["-S", "-emit-llvm", "-O0", "-gline-tables-only", "-w"]
CALL = re.compile(r"\b(?:call|invoke)\b.*?@(?:llvm\.objc\.|objc_|(?=_Block_))(\w+)(?![\w.])(.*)")


def cell_lines_by_location(ir: str) -> dict[str, int]:
    """Leaves out locations in headers. Those that the compiler made up have line 0."""
    files = re.findall(rf'^!(\d+) = !DIFile\(filename: "{CELL_NAME}"', ir, re.MULTILINE)
    scopes = dict(re.findall(r"^!(\d+) = .*\bfile: !(\d+)", ir, re.MULTILINE))
    locations = re.findall(r"^!(\d+) = !DILocation\(line: (\d+).*?scope: !(\d+)", ir, re.MULTILINE)
    return {
        number: int(line)
        for number, line, scope in locations
        if line == "0" or scopes.get(scope) in files
    }


def runtime_calls(ir: str) -> Iterator[tuple[int | str, str]]:
    """Each call, with its line or, if it has none, its function."""
    selectors, lines = selectors_by_reference(ir), cell_lines_by_location(ir)
    functions = r'^define .*?@"?(?:\\01)?([^"(]*(?:\(\w+\)[^"(]*)?)"?\((.*?)^}'
    ir = re.sub(r"\n\s+to label", " to label", ir)
    for name, body in re.findall(functions, ir, re.MULTILINE | re.DOTALL):
        loaded = loaded_selectors(body, selectors)
        for block in body.split("\n\n"):
            if "exn" in block or "landingpad" in block:
                continue  # the same releases again, for when an exception passes
            for function, rest in CALL.findall(block):
                call = function if function.startswith("_Block") else f"objc_{function}"
                if function.startswith("msgSend"):
                    used = [loaded[r] for r in re.findall(r"%[\w.]+", rest) if r in loaded]
                    call += f"({used[0]})" if used else ""
                location = re.search(r"!dbg !(\d+)", rest)
                line = lines.get(location[1]) if location else 0
                if line is not None:
                    yield line or name, call


def describe_lowering(unit: Unit, cell: str) -> str:
    # ARC's cleanups for exceptions would list every release twice.
    flags = [*unit.flags, *FLAGS, "-fno-objc-arc-exceptions"]
    calls: dict[int | str, list[str]] = defaultdict(list)
    for place, call in runtime_calls(translate(unit.plain_source(), flags, arc=unit.arc)):
        calls[place].append(call)

    output = []
    for number, line in enumerate(cell.rstrip().split("\n"), start=unit.snippet.first_line):
        output.append(f"{number:3}  {line}".rstrip())
        indent = " " * (len(line) - len(line.lstrip()))
        output += [f"     {indent}  → {call}" for call in calls.pop(number, [])]
    for function, made in calls.items():
        output += [f"     {function}, added by the compiler", *(f"       → {c}" for c in made)]
    return "\n".join(output)


def rewritten(unit: Unit) -> str:
    """The output of `-rewrite-objc`, less that for the headers and the earlier cells."""
    marked = replace(unit, preface=f"{unit.preface}int {START_MARK}(void) {{ return 0; }}\n")
    try:
        text = translate(
            marked.plain_source(), [*unit.flags, "-rewrite-objc", "-w", "-g0"], arc=unit.arc
        )
    except CompileError as error:
        if "not compiled in" in str(error):
            return (
                "This compiler was built without -rewrite-objc; --lowered shows its runtime calls."
            )
        return (
            f"clang's rewriter, which knows only older Objective-C, failed on this cell:\n{error}"
        )
    lines = text.partition(START_MARK)[2].splitlines()[1:]
    return "\n".join(line for line in lines if not re.match(r"#(line| \d+) ", line)).strip()
