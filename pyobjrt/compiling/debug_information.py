"""Turns addresses in an image into functions and lines, from its symbols and DWARF."""

import bisect
import io
import os
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import Any


class DebugInformation:
    """Offsets are addresses as the file numbers them. It needs pyelftools."""

    def __init__(self, content: bytes) -> None:
        from elftools.elf.elffile import ELFFile

        elf: Any = ELFFile(io.BytesIO(content))
        self.elf = elf
        table: Any = elf.get_section_by_name(".symtab") or elf.get_section_by_name(".dynsym")
        self.symbols = sorted(
            (symbol["st_value"], symbol["st_size"], symbol.name)
            for symbol in table.iter_symbols()
            if symbol["st_info"]["type"] in ("STT_FUNC", "STT_OBJECT") and symbol["st_value"]
        )
        self.lines = cache(self.read_lines)
        self.blocks = cache(self.read_blocks)

    def function(self, offset: int) -> str:
        index = bisect.bisect(self.symbols, offset, key=lambda symbol: symbol[0])
        start, size, name = self.symbols[index - 1] if index else (0, 0, "")
        return str(name) if offset < start + size else ""

    @cached_property
    def units(self) -> list[Any]:
        has_lines = self.elf.get_section_by_name(".debug_line")
        return list(self.elf.get_dwarf_info().iter_CUs()) if has_lines else []

    def read_lines(self, unit: Any) -> list[tuple[range, str, int]]:
        program = unit.dwarfinfo.line_program_for_CU(unit)
        first = 0 if program["version"] >= 5 else 1
        compiled_in = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
        base = compiled_in.value if compiled_in else b""
        folders = [base] * first + list(program["include_directory"])
        states = [entry.state for entry in program.get_entries() if entry.state]
        paths = [
            os.fsdecode(os.path.join(base, folders[each.dir_index], each.name))
            for each in program["file_entry"]
        ]
        return [
            (range(state.address, following.address), paths[state.file - first], state.line)
            for state, following in pairwise(states)
            if not state.end_sequence
        ]

    def candidates(self, offset: int) -> Iterator[Any]:
        """The units that may hold it. One whose code is scattered has no simple bounds."""
        scattered = []
        for unit in self.units:
            attributes = unit.get_top_DIE().attributes
            if "DW_AT_high_pc" not in attributes:
                scattered.append(unit)
            elif 0 <= offset - attributes["DW_AT_low_pc"].value < attributes["DW_AT_high_pc"].value:
                yield unit
        yield from scattered

    def place(self, offset: int) -> tuple[str, int]:
        rows = (row for unit in self.candidates(offset) for row in self.lines(unit))
        return next(((path, line) for span, path, line in rows if offset in span), ("", 0))

    def read_blocks(self, unit: Any) -> dict[int, Any]:
        """The parameter by which each block's function gets the block, by the function's offset."""
        return {
            function.attributes["DW_AT_low_pc"].value: entry
            for entry in unit.iter_DIEs()
            if name_of(entry) == ".block_descriptor"
            and "DW_AT_low_pc" in (function := entry.get_parent()).attributes
        }

    def captures(self, offset: int) -> dict[int, str]:
        """The names of what the block with this function captures, by their offsets in it."""
        for unit in self.candidates(offset):
            if entry := self.blocks(unit).get(offset):
                while "DW_AT_type" in entry.attributes:
                    entry = entry.get_DIE_from_attribute("DW_AT_type")
                return {
                    member.attributes["DW_AT_data_member_location"].value: name_of(member)
                    for member in entry.iter_children()
                }
        return {}


def name_of(entry: Any) -> str:
    name = entry.attributes.get("DW_AT_name")
    return os.fsdecode(name.value) if name else ""
