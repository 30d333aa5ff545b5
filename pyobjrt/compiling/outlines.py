"""The outline that travels inside an image, from which `testing.machine_for` learns its interfaces.

An outline is clang's dump of a source's own declarations, with no addresses, folders or lines, and
with nothing of the code but its literals and, without ARC, where its arguments go. Each object file
has one ELF note, whose type is the format's version. Its content is a byte that says whether ARC
was on, and the compressed outline.
"""

import bisect
import os
import re
import zlib
from collections.abc import Iterator, Sequence

from pyobjrt.compiling import argument_flows, elf, syntax_tree
from pyobjrt.compiling.contracts import OUTLINES
from pyobjrt.compiling.declarations import ENDS_AT_NAME, FILE_LOCATION, IMPLEMENTATIONS

VERSION = 1
LOCATED = (
    r"(?:ObjC\w+|Typedef|(?:CXX)?Record|Field|Enum(?:Constant)?|ParmVar|Function|Var)Decl|\w+Attr"
    r"|ConstantExpr|(?:String|Integer|Floating|Character)Literal|ObjC(?:Selector|Message)Expr"
)
UNLOCATED = r"(?:super )?ObjCInterface|ObjCProtocol|setter ObjCMethod"
LINE = re.compile(rf"\n([| ]*[|`]-)(?:({LOCATED}) 0x\w+ |({UNLOCATED}) 0x\w+ |(?=value: Int ))(.*)")


def file_before(dump: str, end: int) -> str:
    """The name in the location that has its first colon at `end`."""
    line = dump[dump.rfind("\n", 0, end) : end].removesuffix(">")  # as in <source>
    return re.split(r"<|, |> ", line)[-1]


def outline_of(dump: str, kit: str, has_arc: bool = True) -> str:
    """The dump names a file only when it differs from the last one named."""
    named = [match.start() for match in FILE_LOCATION.finditer(dump)]
    lines, literals = [], set()
    for kind, start, end in syntax_tree.top_level(dump):
        last = bisect.bisect(named, dump.find("\n", start + 1))
        path = file_before(dump, named[last - 1]) if last else kit
        if path.startswith((kit, "/usr/include", "/usr/lib")):
            continue
        for indent, located, unlocated, rest in LINE.findall(dump, start, end):
            if located:
                place = f"{os.path.basename(path)}:1:1" if len(indent) == 2 else "col:1"
                has_body = located == "ObjCProtocolDecl" and not ENDS_AT_NAME.search(rest)
                rest = (
                    f"{located} 0x0 <{place}> col:{1 + has_body} {syntax_tree.Node('', rest).text}"
                )
            elif unlocated:
                rest = f"{unlocated} 0x0 {rest}"
            if rest not in literals:
                lines.append(f"\n{indent}{rest}")
            if located.endswith(("Literal", "SelectorExpr", "MessageExpr")):
                literals.add(rest)
        if kind in IMPLEMENTATIONS and not has_arc:
            lines += argument_flows.listing(dump[start:end])
    return "".join(lines) + "\n"


def embed(dump: str, kit: str, has_arc: bool, object_file: bytes) -> bytes:
    outline = outline_of(dump, kit, has_arc)
    if "-ObjC" not in outline or not object_file.startswith(b"\x7fELF"):  # -flto gives bitcode
        return object_file
    content = bytes([has_arc]) + zlib.compress(outline.encode())
    return elf.with_note(object_file, OUTLINES, VERSION, content)


def read(notes: Sequence[tuple[int, bytes]]) -> Iterator[tuple[str, bool]]:
    """The outline of each source, and whether it has ARC."""
    for version, content in notes:
        if version != VERSION:
            raise elf.FormatError("has outlines from another version of pyobjrt: rebuild it")
        try:
            yield zlib.decompress(content[1:]).decode(), bool(content[0])
        except (zlib.error, UnicodeError):
            raise elf.FormatError("is damaged: its outlines cannot be read") from None
