"""Makes gdb read ivars from their real places.

clang's debug information puts every ivar at offset zero, since its offset is settled only at run
time, and gdb believes it. So objects get a printer, and expressions are rewritten to use $ivar.
"""

from __future__ import annotations

import contextlib
import re
from typing import Any, Iterator

import gdb

from . import layouts, syntax
from .debugger import CommandError, Memory


def fields_of(kind: Any) -> list[tuple[Any, Any]]:
    """Each with the type that declares it, those of superclasses first."""
    kind, found = kind.strip_typedefs().unqualified(), []
    for field in kind.fields() if kind.code == gdb.TYPE_CODE_STRUCT else ():
        found += fields_of(field.type) if field.is_base_class else [(kind, field)]
    return found


def is_class_type(kind: Any) -> bool:
    """A C struct may start with an isa too, but its other fields are not all at the start."""
    fields = [field for _, field in fields_of(kind)]
    starts = [getattr(field, "bitpos", None) or 0 for field in fields]
    return len(fields) > 1 and fields[0].name == "isa" and max(starts) < 8


def ivars_of(memory: Memory, value: Any) -> Iterator[tuple[str, Any]]:
    address = int(value.address)
    offsets = layouts.ivar_offsets(memory, address)
    for owner, field in fields_of(value.type):
        if (offset := offsets.get((owner.name, field.name))) is not None:
            yield field.name, gdb.Value(address + offset).cast(owner.pointer()).dereference()[field]


class ObjectPrinter:
    def __init__(self, memory: Memory, value: Any) -> None:
        self.memory, self.value = memory, value

    def children(self) -> Iterator[tuple[str, Any]]:
        try:
            ivars = list(ivars_of(self.memory, self.value))
            name = next(layouts.ancestry(self.memory, int(self.value.address)), ("none",))[0]
        except CommandError as error:
            raise gdb.MemoryError(str(error)) from None
        return iter([("isa", name), *(each for each in ivars if each[0] != "isa")])


class IvarFunction(gdb.Function):
    """An object's ivar, from its real offset.
    Usage: $ivar(OBJECT, "NAME")"""

    def __init__(self, memory: Memory) -> None:
        super().__init__("ivar")
        self.memory = memory

    def invoke(self, value: Any, name: Any) -> Any:
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
            value = value.dereference()
        try:
            if not is_class_type(value.type) or value.address is None:
                return value[name.string()]
            if (ivar := dict(ivars_of(self.memory, value)).get(name.string())) is None:
                raise CommandError(f"the object at {value.address} has no ivar {name.string()}")
            return ivar
        except (CommandError, gdb.error) as error:
            raise gdb.GdbError(str(error)) from None


def ivar_names(block: Any) -> set[str]:
    """Those that stand for an ivar of self there."""
    self_variable = gdb.lookup_symbol("self", block)[0]
    kind = self_variable and self_variable.type.strip_typedefs()
    if not kind or kind.code != gdb.TYPE_CODE_PTR or not is_class_type(kind.target()):
        return set()
    names = {field.name for _, field in fields_of(kind.target())}
    while block and not block.is_static:
        names -= {symbol.name for symbol in block}
        block = block.superblock
    return names


def class_pointer_type(text: str) -> str | None:
    """gdb takes a class's name in a cast for a syntax error. This spells the type without it."""
    if found := re.fullmatch(r"\s*(\w+)\s*\*([\s*]*)", text):
        with contextlib.suppress(gdb.error):
            kind = gdb.lookup_type(f"struct {found[1]}")
            if [field.name for _, field in fields_of(kind)][:1] == ["isa"]:
                gdb.set_convenience_variable(f"_objc_{found[1]}", gdb.Value(0).cast(kind.pointer()))
                return f"__typeof__($_objc_{found[1]}){found[2]}"
    return None


def rewritten(text: str, ivars: set[str]) -> str:
    if spelled := class_pointer_type(text):
        return spelled
    done: list[str] = []
    pieces = syntax.pieces_of(text)
    for piece, following in zip(pieces, [*pieces[1:], ""]):
        name, before = piece.strip(), done[-1].strip() if done else ""
        if syntax.opens_with(piece, "([") and before != "sizeof":
            done.append(f"{name[0]}{rewritten(syntax.inside(piece), ivars)}{name[-1]}")
        elif (
            before in ("->", ".")
            and len(done) > 1
            and syntax.is_name(name)
            and following.strip()[:1] != "("
        ):
            start = syntax.operand_start(done[:-1])
            done[start:] = [" $ivar", f'({"".join(done[start:-1])}, "{name}")']
        elif name in ivars:
            done += [" $ivar", f'(self, "{name}")']
        else:
            done.append(piece)
    return "".join(done)


def with_real_ivars(text: str, pc: int | None = None) -> str:
    """For an expression that is evaluated at that address, or else in the selected frame."""
    with contextlib.suppress(RuntimeError, CommandError):  # gdb will say what is wrong
        block = gdb.block_for_pc(pc) if pc else gdb.selected_frame().block()
        is_cxx = (
            block
            and block.function
            and block.function.symtab.filename.endswith((".cc", ".cpp", ".cxx"))
        )
        if block and not is_cxx:  # where -> may be a function
            return rewritten(text, ivar_names(block))
    return text


def install(memory: Memory) -> None:
    def printer_for(value: Any) -> ObjectPrinter | None:
        is_object = is_class_type(value.type) and value.address is not None
        return ObjectPrinter(memory, value) if is_object else None

    IvarFunction(memory)
    gdb.pretty_printers.append(printer_for)
