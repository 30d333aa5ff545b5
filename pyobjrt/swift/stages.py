"""The compiler's stages for a cell, cut down to what the cell's own lines became."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from pyobjrt.swift.toolchain import MODULE, Toolchain

SYMBOL = re.compile(r'"(\$[sS][\w$.]+)"|(?<=@)(\$[sS][\w$.]+)')
SIL_LOCATION = re.compile(r', loc (\* )?"([^"]*)":(\d+):\d+')
SIL_REMARK = re.compile(r"\s*(//|debug_value )|\[(%\d+|global):")
IR_DEBUG_COPY = re.compile(r"%[\w.]+\.debug\b")
# Metadata, both kinds of witness table, and what objc4 reads of a class.
IR_DATA = re.compile(rf'@(?:"\$s{len(MODULE)}{MODULE}\w*(?:Mf|Mm|WV|WP)"|_[A-Z_]+__Tt\S*) = ')


@dataclass
class Listings:
    """Texts by their titles, side by side in a notebook."""

    texts: dict[str, str]

    def __repr__(self) -> str:
        return "\n\n".join(f"== {title}\n{text}" for title, text in self.texts.items())

    def _repr_html_(self) -> str:
        columns = "".join(
            f'<div style="flex:1;min-width:0"><b>{escape(title)}</b>'
            f'<pre style="overflow:auto;white-space:pre;max-height:40em">{escape(text)}</pre></div>'
            for title, text in self.texts.items()
        )
        return f'<div style="display:flex;gap:1em">{columns}</div>'


def with_source_lines(
    lines: Iterable[tuple[str, int]], source: Sequence[str], comment: str
) -> Iterator[str]:
    """Puts each line of the source above the instructions made of it. Line 0 is no line."""
    current = 0
    for text, number in lines:
        if number != current and 0 < number <= len(source):
            current = number
            yield f"  {comment} line {number}: {source[number - 1].strip()}"
        yield text


def own_syntax_tree(dump: str) -> str:
    """Leaves out the declarations that the compiler made up, and gives places as line numbers."""
    kept: list[str] = []
    skipped_depth = None
    for line in dump.splitlines():
        depth = len(line) - len(line.lstrip())
        if skipped_depth is not None and depth > skipped_depth:
            continue
        is_made_up = re.match(r"\s*\((\w+_decl implicit|original_init=)", line)
        skipped_depth = depth if is_made_up else None
        if not is_made_up and line:
            line = re.sub(r" range=\[cell:(\d+):.*?\]", r" line=\1", line)
            line = re.sub(r" location=cell:\d+:\d+|@cell:\d+:\d+|\w+\.\(file\)\.", "", line)
            kept.append(re.sub(r"\)+$", ")", line))
    # Closing parentheses went with what was left out, so indentation alone gives the shape.
    return "\n".join(re.sub(r"^(\s*)\((.*?)\)?$", r"\1\2", line) for line in kept)


def is_written(heading: str, numbers: Iterable[int], source: Sequence[str]) -> bool:
    """An initializer or deinitializer that the compiler supplies has the line of its type."""
    lines = [source[number - 1] for number in numbers if 0 < number <= len(source)]
    if supplied := re.search(r'@"?\$s\w+f([cCdD])\b', heading):
        word = "init" if supplied[1] in "cC" else "deinit"
        return any(re.search(rf"\b{word}\b", line) for line in lines)
    return bool(lines)


def own_sil(sil: str, source: Sequence[str]) -> str:
    def placed(line: str) -> tuple[str, int]:
        location = SIL_LOCATION.search(line)
        is_own = location and location[2] == "cell" and not location[1]
        text = re.sub(
            r", scope \d+.*|\s+// (?:users?|id|Preds): .*", "", SIL_LOCATION.sub("", line)
        )
        return text, int(location[3]) if location and is_own else 0

    parts = []
    for function in re.findall(r"^sil [^\n]*\{\n.*?^\}", sil, re.MULTILINE | re.DOTALL):
        lines = [placed(line) for line in function.splitlines() if not SIL_REMARK.match(line)]
        heading, numbers = lines[0][0], [number for _, number in lines]
        if "[transparent]" not in heading and is_written(heading, numbers, source):
            parts.append("\n".join(with_source_lines(lines, source, "//")))
    tables = re.findall(r"^sil_(?:vtable|witness_table) .*?^\}", sil, re.MULTILINE | re.DOTALL)
    return "\n\n".join(parts + [re.sub(r"\t//.*", "", table) for table in tables])


def own_ir(ir: str, source: Sequence[str]) -> str:
    nodes = dict(re.findall(r"^!(\d+) = (.*)", ir, re.MULTILINE))

    def field(node: str, name: str) -> str:
        found = re.search(rf"\b{name}: !?(\d+)", nodes.get(node, ""))
        return found[1] if found else "0"

    def cell_line(node: str) -> int:
        scope = node if field(node, "file") != "0" else field(node, "scope")
        is_in_cell = 'filename: "cell"' in nodes.get(field(scope, "file"), "")
        return int(field(node, "line")) if is_in_cell else 0

    def placed(line: str) -> tuple[str, int]:
        node = re.search(r"!dbg !(\d+)", line)
        return re.sub(r",? ![\w.]+ !\d+| #\d+", "", line), cell_line(node[1]) if node else 0

    parts = []
    for function in re.findall(r"^define .*?^\}", ir, re.MULTILINE | re.DOTALL):
        (heading, number), *body = (
            placed(line) for line in function.splitlines() if not IR_DEBUG_COPY.search(line)
        )
        if is_written(heading, [number], source):
            parts.append("\n".join([heading, *with_source_lines(body, source, ";")]))
    return "\n\n".join(parts + [line for line in ir.splitlines() if IR_DATA.match(line)])


def demangled(text: str, toolchain: Toolchain) -> str:
    names = toolchain.demangle(quoted or bare for quoted, bare in SYMBOL.findall(text))
    return SYMBOL.sub(lambda match: f'"{names[match[1] or match[2]]}"', text)


def stage(option: str, toolchain: Toolchain, path: Path, flags: Sequence[str]) -> Listings:
    source = path.read_text(encoding="utf-8").split("\n")

    def listing(cut: Callable[[str, Sequence[str]], str], *stage_flags: str) -> str:
        return demangled(cut(toolchain.translate(path, [*flags, *stage_flags]), source), toolchain)

    if option == "--ast":
        dump = toolchain.translate(path, [*flags, "-dump-ast"])
        return Listings({"Syntax tree, with types": own_syntax_tree(dump)})
    if option == "--ir":
        return Listings({"LLVM IR": listing(own_ir, "-emit-ir", "-gline-tables-only")})
    locations = ("-Xllvm", "-sil-print-debuginfo")
    return Listings(
        {
            "Raw SIL": listing(own_sil, "-Onone", "-emit-silgen", *locations),
            "Optimized SIL": listing(own_sil, "-O", "-emit-sil", *locations),
        }
    )
