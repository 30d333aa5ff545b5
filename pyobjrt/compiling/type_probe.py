"""Asks clang about the types of methods that take or return blocks, structs or C++ values.

A syntax tree only spells a type. So the source is compiled once more with a line appended for each
question, and the answers are read from the LLVM IR and from clang's listing of record layouts:

- a protocol that repeats a method gets its extended encoding, in which blocks have signatures;
- a struct that holds one value shows how the value is laid out, to compare with its encoding.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pyobjrt import _loading
from pyobjrt.compiling import process
from pyobjrt.compiling.compilation import Compilation
from pyobjrt.errors import CompileError

PROBE_FILE = "pyobjrt_probe"
PROBE_FLAGS = (
    *("-S", "-emit-llvm", "-g0", "-w", "-ferror-limit=0", "-fno-color-diagnostics"),
    *("-Xclang", "-disable-llvm-passes", "-Xclang", "-fdump-record-layouts"),
)
QUALIFIER = re.compile(
    r"\b(?:const|volatile|restrict|__restrict|__kindof|_Nonnull|_Nullable(?:_result)?"
    r"|_Null_unspecified|__strong|__weak|__autoreleasing|__unsafe_unretained)\b"
    r"|__attribute__\(\(noescape\)\)"
)
SCALAR = re.compile(
    r"(?:(?:void|_Bool|bool|char|short|int|long|float|double|signed|unsigned|id|Class|SEL|BOOL"
    r"|NSU?Integer|CGFloat) ?)+"
)
# Some versions of clang, such as 20, encode a pointer to BOOL as a C string.
POINTED_BOOL = re.compile(r"\bBOOL(?= \*)")
BLOCK_DECLARATOR = re.compile(r"\(\^[\w ]*\)\(")
# Where a macro gave a block its attribute, clang prints the macro's name, and doubles the brackets.
OWNERSHIP_ATTRIBUTE = re.compile(r"__attribute__\(\(ns_|\(\(\^[\w ]*\)\)\(")


class Type(NamedTuple):
    written: str
    plain: str  # without the typedefs at its top


class Layout(NamedTuple):
    size: int
    alignment: int
    offsets: list[int]  # of the fields that have no fields of their own
    listing: str


def masked(text: str, brackets: str) -> str:
    """Blanks the outermost brackets, given as pairs, and what is in them."""
    kept, depth = [], 0
    for character in text:
        depth += character in brackets[::2]
        kept.append(" " if depth else character)
        depth -= character in brackets[1::2]
    return "".join(kept)


def unqualified(text: str) -> str:
    return " ".join(QUALIFIER.sub("", text).split())


def is_object(text: str) -> bool:
    """ARC qualifies every parameter that is one. Without ARC, a class is told by its capital."""
    return "__strong" in text or bool(re.match(r"id\b|[A-Z]\w* ?[<*]", unqualified(text)))


def pointee_qualifiers(text: str) -> list[str]:
    """Those of the variable that a pointer points to; none if the type is no pointer."""
    text = masked(text, "<>")
    if block := re.match(r"[^(]*\(\^([\w ]*)\*[\w ]*\)\(", text):
        return block[1].split()
    parts = text.split("*")
    return parts[-2].split() if len(parts) > 1 and "(" not in text else []


def block_parts(text: str) -> list[str] | None:
    """The result and the arguments of a block type; None for any other type."""
    declarator = BLOCK_DECLARATOR.search(masked(text, "<>"))
    first = re.search(r"\([*^&][\w *]*\)[(\[]", masked(text, "<>"))
    if not declarator or not first or first.start() != declarator.start():
        return None
    start = declarator.end()
    depth = 1
    for end in range(start, len(text)):
        depth += (text[end] == "(") - (text[end] == ")")
        if depth == 0:
            break
    inside = text[start:end]
    commas = [match.start() for match in re.finditer(",", masked(inside, "<>()"))]
    pieces = [inside[a + 1 : b] for a, b in zip([-1, *commas], [*commas, len(inside)], strict=True)]
    result = text[: declarator.start()] + text[end + 1 :]
    return [piece.strip() for piece in [result, *pieces] if piece.strip()]


def values_in(text: str, typedefs: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """The types in need of a closer look that are passed by value, each with whether it is in the
    signature of a block."""
    resolved = typedefs.get(unqualified(text), text)
    if (parts := block_parts(resolved)) is not None:
        for part in parts:
            yield from ((value, True) for value, _ in values_in(part, typedefs))
        return
    outline = unqualified(masked(text, "<>"))
    is_pointer = outline.endswith("*") or bool(re.search(r"\([\^ ]*\*", outline))
    is_pointer &= not outline.endswith(("&", "::*"))
    if OWNERSHIP_ATTRIBUTE.search(resolved):
        yield resolved, False
    elif not (is_pointer or SCALAR.fullmatch(outline)):
        yield text, False


def needs_signature(kind: Type) -> bool:
    return block_parts(kind.plain) is not None or bool(POINTED_BOOL.search(kind.plain))


def signature_line(number: int, types: Sequence[Type]) -> str:
    name = f"pyobjrt_signature_{number}"
    boolean = f"enum {name}_bool"
    result, *arguments = (
        POINTED_BOOL.sub(boolean, plain) if POINTED_BOOL.search(plain) else written
        for written, plain in types
    )
    parts = "".join(f":({argument})a{index} " for index, argument in enumerate(arguments))
    use = f"void *{name}_use(void) {{ return (__bridge void *)@protocol({name}); }}"
    definition = f"{boolean} : signed char {{ {name}_no }};"
    return f"{definition} @protocol {name} - ({result})m{parts}; @end {use}"


def value_line(number: int, text: str, is_cxx: bool) -> str:
    name = f"pyobjrt_value_{number}"
    trivial = f"__is_trivially_copyable({name}_t)" if is_cxx else "1"
    return (
        f"typedef __typeof__({text}) {name}_t; struct {name} {{ {name}_t value; }}; "
        f"long {name}_size = sizeof(struct {name}), {name}_trivial = {trivial}; "
        f"char {name}_encoding[] = @encode({name}_t);"
    )


def ask(lines: list[str], unit: Compilation, scratch: Path) -> tuple[str, str]:
    """The IR and the layouts. A line that clang refuses is left out, and so goes unanswered."""
    output = scratch / "probe.ll"
    command = unit.command(*PROBE_FLAGS, "-o", str(output), appended=True)
    while any(lines):
        text = "\n".join([f'\n\n#line 1 "{PROBE_FILE}"', *lines, ""])
        try:
            layouts = process.run(command, scratch, unit.stdin + text.encode()).output
            return output.read_text(errors="replace"), layouts.decode(errors="replace")
        except CompileError as error:
            refused = {
                int(n) - 1 for n in re.findall(rf"{PROBE_FILE}:(\d+):\d+: error", str(error))
            }
            if not any(line for number, line in enumerate(lines) if number in refused):
                raise
            lines = ["" if number in refused else line for number, line in enumerate(lines)]
    return "", ""


class Answers:
    def __init__(self, ir: str, layouts: str) -> None:
        self.globals = dict(re.findall(r'^@"?([^ "]+)"? = (.*)', ir, re.MULTILINE))
        listed = re.findall(r"\| struct pyobjrt_value_(\d+)\n(.*?align=\d+)", layouts, re.DOTALL)
        self.layouts = {int(number): listing for number, listing in listed}

    def string(self, name: str) -> str:
        quoted = re.search(r'c"(.*)\\00"', self.globals[name])
        escaped = quoted[1].encode() if quoted else b""
        plain = re.sub(rb"\\(\w\w)", lambda code: bytes.fromhex(code[1].decode()), escaped)
        return plain.decode(errors="replace")

    def signature(self, number: int) -> str | None:
        table = self.globals.get(f"_OBJC_$_PROTOCOL_METHOD_TYPES_pyobjrt_signature_{number}", "")
        name = re.search(r"@(OBJC_METH_VAR_TYPE_[.\d]*)", table)
        return self.string(name[1]) if name else None

    def layout(self, number: int) -> Layout:
        listing = self.layouts[number]
        rows = re.findall(r"^ *(\d+)\S* \|( +)(.*)", listing, re.MULTILINE)
        depths = [*(len(indent) for _, indent, _ in rows[1:]), 0]
        offsets = [
            int(offset)
            for (offset, indent, text), next_depth in zip(rows, depths, strict=True)
            if next_depth <= len(indent) and not text.endswith("(empty)")
        ]
        size, alignment = map(int, re.findall(r"(?:\bsizeof|\balign)=(\d+)", listing))
        return Layout(size, alignment, offsets, listing)

    def objection(self, number: int, arc: bool) -> str | None:
        """Why an encoding does not describe how a value is passed."""
        name = f"pyobjrt_value_{number}"
        if number not in self.layouts or f"{name}_encoding" not in self.globals:
            return "a type that clang could not be asked about"
        if re.search(r"\bi64 0\b", self.globals[f"{name}_trivial"]):
            return "a C++ type that is not trivially copyable"
        encoding, real = self.string(f"{name}_encoding"), self.layout(number)
        encoded = _loading.encoded_layout(encoding)
        if encoded is None:
            return "a vector or another type that has no encoding"
        size, alignment, offsets, holds_objects = encoded
        if not encoding.lstrip("rA").startswith(("{", "(")):
            is_same = (size, alignment) == real[:2]
            return None if is_same else "a type that its encoding does not describe"
        is_unowned = "__unsafe_unretained" in real.listing or not arc
        if holds_objects and (re.search(r"__strong|__weak", real.listing) or not is_unowned):
            return "a struct that holds ARC's references to objects"
        if (size, alignment) == real[:2] and offsets in (None, real.offsets):
            return None
        if offsets is not None and len(offsets) < len(real.offsets):
            return "a struct with a vector or another field that has no encoding"
        if offsets is None:
            return "a struct whose bitfields are not laid out as its encoding says"
        is_packed = (real.size, real.alignment, real.offsets) < (size, alignment, offsets)
        return "a packed struct" if is_packed else "an over-aligned struct"


def evident_objection(text: str) -> str | None:
    if OWNERSHIP_ATTRIBUTE.search(text):
        return "a transfer of ownership"
    if text == "...":
        return "variable arguments"
    outline = masked(text, "<>")
    return "a C++ reference" if "&" in outline else None


def examine(
    methods: Sequence[Sequence[Type]], typedefs: dict[str, str], unit: Compilation, scratch: Path
) -> list[tuple[str | None, str | None]]:
    """For each method's result and arguments: its extended encoding if its own may not do, and the
    reason if no encoding describes the call."""
    signatures: dict[tuple[Type, ...], int] = {}
    values: dict[str, int] = {}
    for types in methods:
        if any(map(needs_signature, types)):
            signatures.setdefault(tuple(types), len(signatures))
        for kind in types:
            for text, _ in values_of(kind, typedefs):
                if not evident_objection(text):
                    values.setdefault(text, len(values))
    lines = [signature_line(number, types) for types, number in signatures.items()]
    lines += [value_line(n, text, unit.language.endswith("++")) for text, n in values.items()]
    answers = Answers(*ask(lines, unit, scratch))

    def reason(types: Sequence[Type]) -> str | None:
        for index, kind in enumerate(types):
            for text, is_in_block in values_of(kind, typedefs):
                if objection := evident_objection(text) or answers.objection(
                    values[text], unit.arc
                ):
                    subject = f"its argument {index}" if index else "its result"
                    verb = "is a block whose signature has" if is_in_block else "is"
                    return f"{subject} {verb} {objection} ({text})"
        return None

    return [
        (answers.signature(signatures.get(tuple(types), -1)), reason(types)) for types in methods
    ]


def values_of(kind: Type, typedefs: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """A value goes by its written name, which an anonymous struct or an aligned typedef needs."""
    for text, is_in_block in values_in(kind.plain, typedefs):
        yield (text if is_in_block or evident_objection(text) else kind.written), is_in_block
