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
        self.inlined = cache(self.read_inlined)

    def function(self, offset: int) -> str:
        index = bisect.bisect(self.symbols, offset, key=lambda symbol: symbol[0])
        start, size, name = self.symbols[index - 1] if index else (0, 0, "")
        return str(name) if offset < start + size else ""

    @cached_property
    def units(self) -> list[Any]:
        has_lines = self.elf.get_section_by_name(".debug_line")
        return list(self.elf.get_dwarf_info().iter_CUs()) if has_lines else []

    def paths(self, unit: Any) -> dict[int, str]:
        program = unit.dwarfinfo.line_program_for_CU(unit)
        first = 0 if program["version"] >= 5 else 1
        compiled_in = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
        base = compiled_in.value if compiled_in else b""
        folders = [base] * first + list(program["include_directory"])
        return {
            number: os.fsdecode(os.path.join(base, folders[each.dir_index], each.name))
            for number, each in enumerate(program["file_entry"], first)
        }

    def read_lines(self, unit: Any) -> list[tuple[range, str, int]]:
        paths, program = self.paths(unit), unit.dwarfinfo.line_program_for_CU(unit)
        states = [entry.state for entry in program.get_entries() if entry.state]
        return [
            (range(state.address, following.address), paths[state.file], state.line)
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

    def capture(self, offset: int, place: int) -> str:
        """The name of the capture that a place in that block lies in."""
        before = [each for each in self.captures(offset).items() if each[0] <= place]
        return max(before)[1] if before else ""

    def read_inlined(self, unit: Any) -> list[tuple[list[range], str, str, int]]:
        """Each call that was inlined, outer ones first: its code, its function, and its place."""
        kinds = unit.get_abbrev_table()._abbrev_map.values()  # reading the entries is slow
        if not any(kind["tag"] == "DW_TAG_inlined_subroutine" for kind in kinds):
            return []
        paths = self.paths(unit)
        return [
            (
                code_of(entry),
                name_of(entry.get_DIE_from_attribute("DW_AT_abstract_origin")),
                paths[entry.attributes["DW_AT_call_file"].value],
                entry.attributes["DW_AT_call_line"].value,
            )
            for entry in unit.iter_DIEs()
            if entry.tag == "DW_TAG_inlined_subroutine" and "DW_AT_call_line" in entry.attributes
        ]

    def frames(self, offset: int) -> list[tuple[str, int, str]]:
        """The file, line and function at an offset, then of each call that it was inlined at."""
        place, frames = self.place(offset), []
        for unit in self.candidates(offset):
            for code, function, path, line in reversed(self.inlined(unit)):
                if any(offset in span for span in code):
                    frames.append((*place, function))
                    place = path, line
        return [*frames, (*place, self.function(offset))]


def code_of(entry: Any) -> list[range]:
    attributes, unit = entry.attributes, entry.cu
    if "DW_AT_high_pc" in attributes:
        start = attributes["DW_AT_low_pc"].value
        return [range(start, start + attributes["DW_AT_high_pc"].value)]
    if "DW_AT_ranges" not in attributes:
        return []
    spans, base = [], getattr(unit.get_top_DIE().attributes.get("DW_AT_low_pc"), "value", 0)
    lists = unit.dwarfinfo.range_lists()
    for each in lists.get_range_list_at_offset(attributes["DW_AT_ranges"].value, unit):
        if hasattr(each, "base_address"):
            base = each.base_address
        else:
            start = 0 if each.is_absolute else base
            spans.append(range(start + each.begin_offset, start + each.end_offset))
    return spans


def name_of(entry: Any) -> str:
    if "DW_AT_specification" in entry.attributes:  # a C++ method
        entry = entry.get_DIE_from_attribute("DW_AT_specification")
    name = entry.attributes.get("DW_AT_name")
    return os.fsdecode(name.value) if name else ""
