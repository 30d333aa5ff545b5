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
        self.functions = sorted(
            (symbol["st_value"], symbol["st_size"], symbol.name)
            for symbol in table.iter_symbols()
            if symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_value"]
        )
        self.lines = cache(self.read_lines)

    def function(self, offset: int) -> str:
        index = bisect.bisect(self.functions, offset, key=lambda function: function[0])
        start, size, name = self.functions[index - 1] if index else (0, 0, "")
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
