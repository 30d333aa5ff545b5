"""Reads and edits 64-bit, little-endian ELF files in memory.

The dynamic loader trusts a file's offsets, and dies of SIGBUS on a truncated one, so they are all
checked here first.
"""

import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
SEGMENT = struct.Struct("<IIQQQQQQ")
SECTION = struct.Struct("<IIQQQQIIQQ")
SYMBOL = struct.Struct("<IBBHQQ")
DYNAMIC = struct.Struct("<qQ")
NOTE = struct.Struct("<III")

MACHINES = {"x86_64": 62, "aarch64": 183}
ET_DYN = 3
PT_LOAD = 1
SHT_SYMTAB, SHT_NOTE, SHT_NOBITS = 2, 7, 8
SHF_ALLOC = 2
SHN_LORESERVE, SHN_XINDEX = 0xFF00, 0xFFFF
SHN_UNDEF, SHN_ABS = 0, 0xFFF1
STB_LOCAL, STB_GLOBAL, STB_WEAK = 0, 1, 2
STT_FUNC, STT_TLS = 2, 6
STV_HIDDEN, STV_PROTECTED = 2, 3
DT_NEEDED, DT_SONAME, DT_RPATH, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, DT_RUNPATH = 1, 14, 15, 25, 27, 29
DT_CHECKSUM, DT_FLAGS_1 = 0x6FFFFDF8, 0x6FFFFFFB
DF_1_PIE = 0x8000000


class FormatError(ValueError):
    """The message completes the sentence "the file ..."."""


class Section(NamedTuple):
    address: int
    offset: int
    size: int


class Symbol(NamedTuple):
    position: int
    name: str
    binding: int
    is_defined: bool
    value: int


class Entry(NamedTuple):
    position: int
    value: int


class SharedObject:
    def __init__(self, content: bytes) -> None:
        self.content = bytearray(content)
        if not content.startswith(b"\x7fELF"):
            raise FormatError("is not an ELF shared object")
        ident, kind, machine, _, _, segments, sections, _, _, _, segment_count, _, count, names = (
            self.unpack(HEADER, 0)
        )
        if ident[4:6] != b"\2\1" or machine != MACHINES[os.uname().machine]:
            raise FormatError(f"was built for another CPU than {os.uname().machine}")
        self.mapping_count = self.memory_size = 0
        next_page = 0
        for index in range(segment_count):
            use, _, offset, address, _, size, span, _ = self.unpack(
                SEGMENT, segments + index * SEGMENT.size
            )
            self.require(offset, size)
            if use == PT_LOAD:  # a gap before it is mapped too, as AArch64's alignment leaves one
                self.mapping_count += 1 + (address // mmap.PAGESIZE > next_page)
                next_page = -(-(address + span) // mmap.PAGESIZE)
            self.memory_size = max(self.memory_size, address + span)
        self.sections = self.read_sections(sections, count, names)
        if kind != ET_DYN or any(e.value & DF_1_PIE for e in self.entries(DT_FLAGS_1)):
            raise FormatError("is not a shared object: build it with --shared")
        if not {".dynamic", ".dynsym", ".dynstr"} <= self.sections.keys():
            raise FormatError("lacks the section headers of a shared object")
        self.symbols = list(self.read_symbols())

    def require(self, offset: int, size: int) -> None:
        if offset + size > len(self.content):
            raise FormatError("is truncated")

    def unpack(self, layout: struct.Struct, offset: int) -> tuple[Any, ...]:
        self.require(offset, layout.size)
        return layout.unpack_from(self.content, offset)

    def text_at(self, offset: int) -> str:
        end = self.content.find(0, offset) if offset < len(self.content) else -1
        if end < 0:
            raise FormatError("is damaged: a name lies outside it")
        return self.content[offset:end].decode(errors="surrogateescape")

    def string(self, index: int) -> str:
        return self.text_at(self.sections[".dynstr"].offset + index)

    def read_sections(self, start: int, count: int, names_index: int) -> dict[str, Section]:
        headers = [self.unpack(SECTION, start + index * SECTION.size) for index in range(count)]
        sections = {}
        for name, kind, _, address, offset, size, *_ in headers if names_index < count else []:
            if kind != SHT_NOBITS:
                self.require(offset, size)
                name = self.text_at(headers[names_index][4] + name)
                sections[name] = Section(address, offset, size)
        return sections

    def positions(self, section_name: str, layout: struct.Struct) -> range:
        _, offset, size = self.sections.get(section_name, (0, 0, 0))
        return range(offset, offset + size, layout.size)

    def read_symbols(self) -> Iterator[Symbol]:
        """The global symbols that stand for one address."""
        for position in self.positions(".dynsym", SYMBOL):
            name, info, _, section, value, _ = self.unpack(SYMBOL, position)
            binding, kind = divmod(info, 16)
            if binding != STB_LOCAL and kind != STT_TLS:
                yield Symbol(position, self.string(name), binding, section != SHN_UNDEF, value)

    def function_at(self, address: int) -> str:
        """The name of the function that starts there, which may be a local one."""
        for position in self.positions(".symtab", SYMBOL):
            name, info, _, _, value, _ = self.unpack(SYMBOL, position)
            if value == address and info % 16 == STT_FUNC:
                return self.text_at(self.sections[".strtab"].offset + name)
        raise FormatError("has been stripped of its symbols")

    def entries(self, tag: int) -> list[Entry]:
        found = ((at, *self.unpack(DYNAMIC, at)) for at in self.positions(".dynamic", DYNAMIC))
        return [Entry(position, value) for position, its_tag, value in found if its_tag == tag]

    def strings(self, tag: int) -> list[str]:
        return [self.string(entry.value) for entry in self.entries(tag)]

    def notes(self, section_name: str) -> Iterator[tuple[int, bytes]]:
        """The type and the content of each note in a section."""
        _, position, size = self.sections.get(section_name, (0, 0, 0))
        end = position + size
        while position < end:
            name_size, content_size, kind = self.unpack(NOTE, position)
            start = position + NOTE.size + name_size + -name_size % 4
            self.require(start, content_size)
            yield kind, bytes(self.content[start : start + content_size])
            position = start + content_size + -content_size % 4

    def remove_entry(self, entry: Entry) -> None:
        DYNAMIC.pack_into(self.content, entry.position, DT_CHECKSUM, 0)  # a tag the loader ignores

    def bind_to_itself(self, symbol: Symbol) -> None:
        self.content[symbol.position + 5] |= STV_PROTECTED

    def bind_to_address(self, symbol: Symbol, address: int) -> None:
        """The loader looks no further for a hidden symbol, and adds no base to an absolute one."""
        name, info, *_ = self.unpack(SYMBOL, symbol.position)
        SYMBOL.pack_into(self.content, symbol.position, name, info, STV_HIDDEN, SHN_ABS, address, 0)


def undefined_symbols(object_file: bytes) -> Iterator[bytes]:
    """Of a relocatable object."""
    sections = section_headers(object_file)
    for _, kind, _, _, offset, size, names, *_ in sections:
        table = object_file[offset : offset + size] if kind == SHT_SYMTAB else b""
        for name, _, _, section, _, _ in SYMBOL.iter_unpack(table):
            if name and section == SHN_UNDEF:
                start = sections[names][4] + name
                yield object_file[start : object_file.index(0, start)]


def padded(content: bytes, alignment: int) -> bytes:
    return content + bytes(-len(content) % alignment)


def section_headers(object_file: bytes) -> list[list[int]]:
    """The first holds the numbers that do not fit in the file's header."""
    header = HEADER.unpack_from(object_file)
    start = header[6]
    count = header[12] or SECTION.unpack_from(object_file, start)[5]
    table = object_file[start : start + count * SECTION.size]
    return [list(each) for each in SECTION.iter_unpack(table)]


def with_weak_definitions(object_file: bytes) -> bytes:
    """Lets an object that is linked before this one define the same names."""
    content = bytearray(object_file)
    for _, kind, _, _, offset, size, *_ in section_headers(object_file):
        for position in range(offset, offset + size * (kind == SHT_SYMTAB), SYMBOL.size):
            name, info, other, section, *rest = SYMBOL.unpack_from(content, position)
            if info >> 4 == STB_GLOBAL and section != SHN_UNDEF:
                info = STB_WEAK << 4 | info & 15
                SYMBOL.pack_into(content, position, name, info, other, section, *rest)
    return bytes(content)


def with_note(object_file: bytes, section_name: str, kind: int, content: bytes) -> bytes:
    """Adds a section to a relocatable object. Linkers join notes, and neither they nor `strip`
    discard one."""
    header = list(HEADER.unpack_from(object_file))
    sections = section_headers(object_file)
    names_index = sections[0][6] if header[13] == SHN_XINDEX else header[13]
    offset, size = sections[names_index][4:6]
    names = object_file[offset : offset + size] + section_name.encode() + b"\0"
    owner = b"pyobjrt\0"
    note = padded(NOTE.pack(len(owner), len(content), kind) + owner + content, 4)

    body = padded(object_file, 8)
    sections.append([size, SHT_NOTE, SHF_ALLOC, 0, len(body), len(note), 0, 0, 4, 0])
    sections[names_index][4:6] = len(body) + len(note), len(names)
    body = padded(body + note + names, 8)
    fits = len(sections) < SHN_LORESERVE
    header[6], header[12], sections[0][5] = (
        len(body),
        len(sections) * fits,
        len(sections) * (not fits),
    )
    table = b"".join(SECTION.pack(*each) for each in sections)
    return HEADER.pack(*header) + body[HEADER.size :] + table
