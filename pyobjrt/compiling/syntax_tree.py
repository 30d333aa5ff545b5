"""Reads the declarations in clang's dump of a syntax tree.

The dump has a line for each node, indented by its depth. That form is read, and not the JSON one,
because JSON is eight times as long and leaves out the arguments of attributes. Only the lines of
declarations and attributes are looked at, so the bodies of functions cost next to nothing.
"""

import contextlib
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyobjrt.compiling import process
from pyobjrt.compiling.arguments import Input
from pyobjrt.compiling.compilation import Compilation

DUMP_FLAGS = ("-fsyntax-only", "-w", "-fno-color-diagnostics", "-Xclang", "-ast-dump")
TOP_LEVEL = re.compile(r"\n[|`]-(\w+) ")
NODE = re.compile(r"\n([| ]*)[|`]-(\w+Decl|\w+Attr|ObjCInterface|CompoundStmt) 0x\w+ ?(.*)")
ANY_NODE = re.compile(r"\n([| ]*)[|`]-(\S+)(?: 0x\w+)? ?(.*)")
# Where it begins and ends, and where its name is. A file's own name may hold anything.
LOCATIONS = re.compile(
    r"(?:(?:parent|prev) 0x\w+ )*<.*?(?::\d+|<invalid sloc>)>"
    r"(?: (?:col:\d+|<invalid sloc>|.*?:\d+:\d+)(?= |$))? ?"
)
QUALITIES = re.compile(r"(?:(?:implicit|used|referenced|hidden|imported|constexpr|invalid) (?!'))*")
TYPE = re.compile(r"'(.*?)'(?::'(.*?)')?(?= |$)")


@dataclass
class Node:
    kind: str
    line: str
    children: list["Node"] = field(default_factory=list)

    @property
    def text(self) -> str:
        """What follows the locations."""
        match = LOCATIONS.match(self.line)
        return self.line[match.end() :] if match else self.line

    @property
    def is_implicit(self) -> bool:
        return self.text.startswith("implicit ")

    @property
    def heading(self) -> list[str]:
        """The words before its type, such as ["-", "initWithName:"] or ["struct", "Point"]."""
        words = QUALITIES.sub("", self.text, count=1).partition("'")[0].split()
        return [word for word in words if not word.endswith("-linkage")]  # from clang 23

    @property
    def name(self) -> str:
        return (self.heading or [""])[-1]

    @property
    def type(self) -> str:
        """As it was written."""
        match = TYPE.search(self.text)
        return match[1] if match else ""

    @property
    def plain_type(self) -> str:
        """Without the typedefs at its top."""
        match = TYPE.search(self.text)
        return (match[2] or match[1]) if match else ""

    @property
    def flags(self) -> list[str]:
        """The words after its type, such as "variadic" or "static"."""
        return self.text.rpartition("'")[2].split()

    def all(self, kind: str) -> list["Node"]:
        return [child for child in self.children if child.kind == kind]

    def first(self, kind: str) -> "Node | None":
        return next(iter(self.all(kind)), None)


@contextlib.contextmanager
def dumping(unit: Compilation, scratch: Path) -> Iterator[Callable[[], str]]:
    """Starts clang, and gives a function that waits for its dump, less what is precompiled."""
    with process.started(unit.command(*DUMP_FLAGS), scratch, unit.stdin) as wait:
        yield lambda: wait().output.decode(errors="replace")


def dump_of(source: Input, flags: Sequence[str], *, arc: bool) -> str:
    """Through the cache. It raises CompileError for a source with errors."""
    unit = Compilation(source, flags, arc=arc)

    def work(scratch: Path) -> tuple[bytes, str]:
        command = unit.command(*DUMP_FLAGS, *unit.dependency_flags(scratch))
        return zlib.compress(process.run(command, scratch, unit.stdin).output, 1), ""

    return zlib.decompress(unit.cached(work, "dump")[0]).decode(errors="replace")


def top_level(dump: str) -> Iterator[tuple[str, int, int]]:
    """The kind of each declaration at the top, and where its lines begin and end."""
    matches = list(TOP_LEVEL.finditer(dump))
    ends = [*(match.start() for match in matches[1:]), len(dump)]
    return ((match[1], match.start(), end) for match, end in zip(matches, ends, strict=False))


def read_node(dump: str, start: int, end: int, *, with_bodies: bool = False) -> Node:
    path: list[Node] = []
    for indent, kind, line in (ANY_NODE if with_bodies else NODE).findall(dump, start, end):
        depth = len(indent) // 2
        is_in_body = 0 < depth <= len(path) and path[depth - 1].kind == "CompoundStmt"
        if depth <= len(path) and (with_bodies or not is_in_body):
            node = Node(kind, line)
            if depth:
                path[depth - 1].children.append(node)
            path[depth:] = [node]
    return path[0]
