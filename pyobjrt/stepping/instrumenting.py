"""Puts calls of objcrt_step (objcrt/stepping.h) into the LLVM IR of a source.

It is done to the IR, and not to the source, so that macros, blocks and all that ARC adds are
covered, and the program's own code stays as clang made it. Nothing may come between a call and the
claim of its result, or after the tail call that offers one: either would spoil the handshake.
"""

import json
import re
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pyobjrt.compiling.dependencies import SYSTEM_FOLDERS, stamp_of
from pyobjrt.compiling.selectors import loaded_selectors, selectors_by_reference
from pyobjrt.compiling.snippets.snippet import END, FUNCTION, START
from pyobjrt.compiling.symbolizer import demangled
from pyobjrt.compiling.toolchain import Kit
from pyobjrt.stepping import ir
from pyobjrt.stepping.ir import GLOBAL, Metadata, debug_reference

# Variables and lines are read from the debug information, and must be where the source has them.
FLAGS = ("-g", "-O0")
POOL = "the pool around the statements"
EXCEPTION = "An exception arrives."  # it stands for a function, where one is caught or passes
UNWRITTEN = (START, END, POOL)  # these stand for files, and have no lines

DECLARATION = re.compile(
    r"(?:@llvm\.dbg\.declare\(metadata|#dbg_declare\() ?(?P<address>.*? %[\w.]+), (?:metadata )?"
    r"(?P<variable>!\d+), (?:metadata )?!DIExpression\((?P<path>[^)]*)\)\)?, (?:!dbg )?(?P<at>!\d+)"
)
CALL = re.compile(rf"  (?:%\S+ = )?(?:\w*tail )?(?:call|invoke) .*?({GLOBAL}|%\w+)(?:\(| to )")
CLAIM = re.compile(r"objc_(retain|claim|unsafeClaim)AutoreleasedReturnValue")
ENDS_FUNCTION = re.compile(r" musttail call | tail call .*[aA]utoreleaseReturnValue")
IS_PADDING = re.compile(r"\S|  %\S+ = bitcast |  call void asm ")  # it makes no code, or a marker
DOES_SOMETHING = re.compile(r"  (%\S+ = )?(\w*tail )?(call|invoke|store|ret|resume|br label)\b")
INITIALIZES = re.compile(r"  (store |(%\S+ = )?call )")
STAYS_FIRST = re.compile(r"\S|    #dbg|  %\S+ = (phi|landingpad) |  call void @llvm\.dbg")


class Hook(IntEnum):
    """objcrt_step_kind"""

    ENTER, LINE, CALL, CLAIMED, LEAVE = range(5)


class Place(NamedTuple):
    file: str
    line: int


def users_path(folder: str, name: str) -> str | None:
    """None for a header of ours, of the system's or of a compiler's."""
    path = Path(folder, name).resolve()
    others = [str(Kit().package), *SYSTEM_FOLDERS, "/usr/lib", sysconfig.get_path("purelib")]
    is_others = any(map(path.is_relative_to, others)) or "/include/c++/" in str(path)
    return str(path) if path.is_file() and not is_others else None


def callee_of(instruction: str) -> str | None:
    """Empty for a call through a pointer, and None for what is no call to a function."""
    found = CALL.match(instruction)
    if not found or " asm " in found[0]:
        return None
    name = ir.unquoted(found[1]) if found[1][0] == "@" else ""
    if name.startswith("llvm.objc.") and ".clang." not in name:
        return name.removeprefix("llvm.").replace(".", "_")
    return None if name.startswith("llvm.") else name


def path_of(expression: str) -> list[int | None] | None:
    """The offsets to add on the way to a variable, with None where a pointer is followed."""
    steps = re.findall(r"DW_OP_(\w+)(?:, (\d+))?", expression)
    if any(name not in ("deref", "plus_uconst") for name, _ in steps):
        return None
    return [int(offset) if offset else None for _, offset in steps]


@dataclass(frozen=True)
class Instrumenter:
    """An `IREditor`. `files` renames sources that are no files, and so marks them as the user's."""

    files: Mapping[str, str] = field(default_factory=dict)

    @property
    def facts(self) -> object:
        return [dict(self.files), *(stamp_of(path) for path in (__file__, ir.__file__))]

    def __call__(self, text: str) -> str:
        return Module(text, self.files).instrumented()


class Module:
    def __init__(self, text: str, files: Mapping[str, str]) -> None:
        self.text, self.metadata = text, Metadata(text)
        self.selectors = selectors_by_reference(text)
        self.has_opaque_pointers = bool(re.search(r"^  %\S+ = alloca ptr\b|\(ptr ", text, re.M))
        self.files, self.users_path = {START: START, END: END, **files}, cache(users_path)
        self.sites: dict[object, str] = {}
        self.definitions: list[str] = []
        pattern = rf"^({GLOBAL}) = (?!.*thread_local).*?\b(?:global|constant) (.*), !dbg (!\d+)$"
        self.globals = {
            name: (rest, self.metadata.fields(node).get("var"))
            for name, rest, node in re.findall(pattern, text, re.MULTILINE)
        }

    def pointer(self, pointee: str) -> str:
        return "ptr" if self.has_opaque_pointers else f"{pointee}*"

    def users_place(self, node: str | None) -> Place | None:
        (folder, file), line = self.metadata.file(node), self.metadata.number(node, "line")
        name = self.files.get(file) or self.users_path(folder, file)
        return Place(name, 0 if name in UNWRITTEN else line) if name and line else None

    def site(self, key: object, line: int, facts: dict[str, Any]) -> str:
        """The address of an objcrt_step_site, as a constant."""
        if key not in self.sites:
            data = json.dumps(facts, separators=(",", ":")).encode() + b"\0"
            name, characters = f"@pyobjrt.site.{len(self.sites)}", f"[{len(data)} x i8]"
            kind = f"{{ i32, i32, i32, {characters} }}"
            value = f"{{ i32 0, i32 0, i32 {line}, {characters} {ir.quoted(data)} }}"
            self.definitions.append(f"{name} = private global {kind} {value}\n")
            self.sites[key] = f"ptrtoint ({self.pointer(kind)} {name} to i64)"
        return self.sites[key]

    def instrumented(self) -> str:
        text = ir.FUNCTION.sub(lambda found: Function(self, *found.groups()).text(), self.text)
        return "".join([text, "\ndeclare void @objcrt_step(i32, i64, i64)\n", *self.definitions])


class Function:
    def __init__(self, module: Module, heading: str, body: str) -> None:
        self.module, self.metadata, self.heading = module, module.metadata, heading
        self.subprogram = debug_reference(heading)
        self.name = self.metadata.name(self.subprogram)
        self.instructions: list[str] = ir.INSTRUCTION.findall(body)
        self.callees = [callee_of(each) for each in self.instructions]
        self.first = next(
            i for i, each in enumerate(self.instructions) if not re.match(r"\S|.* alloca ", each)
        )
        self.selectors = loaded_selectors(body, module.selectors)
        self.added: dict[int, list[str]] = defaultdict(list)  # before each instruction
        self.added_last: dict[int, list[str]] = defaultdict(list)  # and after those
        self.variables: list[dict[str, Any]] = []

    def text(self) -> str:
        start = self.module.users_place(self.subprogram)
        if self.name == "objcrt_snippet_run":
            self.hook_pool()
        elif start and self.is_written(start):
            self.note_variables()
            self.hook_lines(start)
        lines = (
            line
            for index, instruction in enumerate(self.instructions)
            for line in [*self.added[index], *self.added_last[index], instruction]
        )
        return self.heading + "\n".join(lines) + "\n}"

    def is_written(self, start: Place) -> bool:
        """Not so an accessor that the compiler makes, or the `main` that a snippet is given."""
        is_artificial = "Artificial" in self.metadata.fields(self.subprogram).get("flags", "")
        return self.name == FUNCTION or bool(start.line and self.name and not is_artificial)

    def hook(self, index: int, kind: Hook, site: str = "0") -> None:
        self.added[index].append(
            f"  call void @objcrt_step(i32 {kind.value}, i64 %pyobjrt.frame, i64 {site})"
        )

    def slot_store(self, slot: int, value: str) -> str:
        return f"  store i64 {value}, {self.module.pointer('i64')} %pyobjrt.slot.{slot}"

    def enter(self, index: int, start: Place) -> str:
        """The slots come after the other variables, whose order in memory a puzzle may rely on."""
        first = self.first
        count, pointer = len(self.variables) + 1, self.module.pointer("i64")
        later, self.added[first] = self.added[first], []
        self.added[first] += [
            f"  %pyobjrt.slots = alloca i64, i32 {count}",
            f"  %pyobjrt.frame = ptrtoint {pointer} %pyobjrt.slots to i64",
        ]
        for slot in range(count):
            self.added[first].append(
                f"  %pyobjrt.slot.{slot} = getelementptr i64, {pointer} %pyobjrt.slots, i32 {slot}"
            )
            self.added[first].append(self.slot_store(slot, "0"))
        self.added[first] += later
        is_block = "_block_invoke" in self.name
        name = "" if self.name == FUNCTION or start.file == POOL else self.name
        facts = {
            "file": start.file,
            "name": f"the block at line {start.line}" if is_block else name,
            "variables": self.variables,
        }
        site = self.module.site((self.heading, start), start.line, facts)
        self.hook(max(index, first), Hook.ENTER, site)
        return site

    def call_site(self, index: int) -> str:
        name = self.callees[index] or ""
        used = re.findall(r"%[\w.]+", self.instructions[index]) if "msgSend" in name else []
        selector = next((self.selectors[each] for each in used if each in self.selectors), None)
        facts = {"function": "SHOW" if "objcrt_show" in name else demangled(name)}
        return self.module.site((name, selector), 0, {**facts, "selector": selector})

    def hook_pool(self) -> None:
        index = self.callees.index("objc_autoreleasePoolPop")
        self.enter(index, Place(POOL, 0))
        self.hook(index, Hook.CALL, self.call_site(index))
        self.hook(index + 1, Hook.LEAVE)

    def padding_before(self, index: int) -> Iterator[int]:
        while IS_PADDING.match(self.instructions[index := index - 1]):
            yield index

    def exits(self) -> dict[int, int]:
        """Where each way out begins and ends. It begins at any call that must stay last."""
        exits = {}
        for index, instruction in enumerate(self.instructions):
            if instruction.startswith(("  ret ", "  resume ")):
                before = min([index, *self.padding_before(index)]) - 1
                is_tail = ENDS_FUNCTION.search(self.instructions[before])
                exits[before if is_tail else index] = index
        return exits

    def line_starts(self, start: Place, closed: set[int]) -> Iterator[tuple[int, Place]]:
        """A statement of several lines goes to and fro among them, often only to load something."""
        runs: list[tuple[int, Place, list[str]]] = []
        place: Place | None = start
        for index, instruction in enumerate(self.instructions):
            if instruction[0] != " " and index:  # a label, which any line may jump to
                place = None
            if index in closed or STAYS_FIRST.match(instruction):
                continue
            here = self.module.users_place(debug_reference(instruction))
            if here and here != place:
                runs.append((index, place := here, []))
            if runs and place == runs[-1][1]:
                runs[-1][2].append(instruction)
        seen = set()
        for index, place, instructions in runs:
            has_branch = instructions[-1].startswith(("  br ", "  switch "))
            if place not in seen or has_branch or any(map(DOES_SOMETHING.match, instructions)):
                yield index, place
            seen.add(place)

    def hook_lines(self, start: Place) -> None:
        claims = [index for index, name in enumerate(self.callees) if CLAIM.match(name or "")]
        exits = self.exits()
        closed = {each for index in claims for each in [index, *self.padding_before(index)]}
        closed |= {each for first, last in exits.items() for each in range(first + 1, last + 1)}
        own_site = self.enter(0, start)
        for index in claims:
            self.hook(index + 1, Hook.CLAIMED, self.call_site(index))
        for index, place in self.line_starts(start, closed):
            site = self.module.site((self.heading, place), place.line, {"file": place.file})
            self.hook(index, Hook.LINE, own_site if place == start else site)
        for index, name in enumerate(self.callees):
            if index and " = landingpad " in self.instructions[index - 1]:
                facts = {"function": EXCEPTION, "selector": None}
                self.hook(index, Hook.CALL, self.module.site(EXCEPTION, 0, facts))
            if name is not None and index not in closed and index not in exits:
                self.hook(index, Hook.CALL, self.call_site(index))
        for index in exits:
            self.hook(index, Hook.LEAVE)

    def add_variable(self, node: str | None, path: list[int | None] | None, **more: Any) -> int:
        """Returns its slot, or zero if it is not to be shown."""
        name = self.metadata.name(node)
        if path is None or not name or name.startswith((".", "pyobjrt_", "__")) or name == "_cmd":
            return 0
        fields = self.metadata.fields(node)
        self.variables.append(
            {
                "name": name,
                "encoding": self.metadata.encoding(fields.get("type")),
                "path": path,
                **more,
            }
            | {"is_parameter": "arg" in fields}
        )
        return len(self.variables)

    def note_variables(self) -> None:
        """A variable's address goes into its slot once it has its first value."""
        lines_in: dict[str, list[int]] = defaultdict(list)
        for node in set(map(debug_reference, self.instructions)):
            if place := self.module.users_place(node):
                for scope in self.metadata.scopes(node):
                    lines_in[scope].append(place.line)
        for index, instruction in enumerate(self.instructions):
            if found := DECLARATION.search(instruction):
                scope = self.metadata.fields(found["variable"]).get("scope", "")
                is_inner = not {"name", "discriminator"} & self.metadata.fields(scope).keys()
                lines = lines_in[scope] if is_inner else []
                span = [min(lines), max(lines)] if lines else None
                if slot := self.add_variable(found["variable"], path_of(found["path"]), lines=span):
                    self.note_local(slot, found["address"], index, found["at"])
        for name in dict.fromkeys(re.findall(GLOBAL, "\n".join(self.instructions))):
            if name in self.module.globals:
                self.note_global(name, *self.module.globals[name])

    def initialization(self, declared: int, place: str) -> int | None:
        """The last store or call that has the variable's own line and column."""
        last = None
        for index in range(declared + 1, len(self.instructions)):
            instruction = self.instructions[index]
            if " = landingpad " in instruction or DECLARATION.search(instruction):
                break
            if debug_reference(instruction) == place and INITIALIZES.match(instruction):
                last = index
        return last

    def note_local(self, slot: int, address: str, declared: int, place: str) -> None:
        variable, value = self.variables[-1], f"%pyobjrt.address.{slot}"
        has_value = variable["is_parameter"] or variable["path"][:1] == [None]  # or it is captured
        last = declared if has_value else self.initialization(declared, place)
        self.added[declared].append(self.slot_store(slot, "0"))  # a loop has been here before
        # Failing that, it waits at least until its own line has begun.
        lines = self.added_last[declared + 1] if last is None else self.added[last + 1]
        lines += [f"  {value} = ptrtoint {address} to i64", self.slot_store(slot, value)]

    def note_global(self, name: str, definition: str, node: str | None) -> None:
        kind = ir.leading_type(definition)
        if self.module.users_place(node) and (slot := self.add_variable(node, [])):
            address = f"ptrtoint ({self.module.pointer(kind)} {name} to i64)"
            self.added[self.first].append(self.slot_store(slot, address))
