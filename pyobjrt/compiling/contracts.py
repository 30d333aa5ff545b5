"""The declarations that travel inside an image, and their entry into the table of contracts.

Each object file has one ELF note. The note's type is the format's version, and its content is a
compressed JSON list with the fields of each `Method` that differ from their defaults.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyobjrt import _loading
from pyobjrt.compiling import elf

SECTION = ".note.pyobjrt.declarations"
VERSION = 1
OUTLINES = ".note.pyobjrt.outlines"  # see outlines.py
# In the order of their enumerations in objcrt/contract.h.
RESULTS = ("", "lent", "owned", "initialized")
VARIADIC_FORMS = ("", "format", "list", "other")
MAX_ARGUMENTS = 16  # that a contract can say something about


@dataclass
class Method:
    """Arguments are numbered as in a signature, where self is 0."""

    owner: str  # a class or a protocol
    selector: str
    is_class_method: bool = False
    is_in_protocol: bool = False
    is_implemented: bool = False
    category: str = ""  # that implements it
    result: str = ""
    variadic: str = ""
    types: str | None = None
    unsupported: str | None = None
    consumes: list[int] = field(default_factory=list)
    out: list[int] = field(default_factory=list)
    strong_out: list[int] = field(default_factory=list)
    raw: list[int] = field(default_factory=list)


def embed(methods: Sequence[Method], object_file: bytes) -> bytes:
    if not methods or not object_file.startswith(b"\x7fELF"):  # -flto gives bitcode
        return object_file
    records = [{name: value for name, value in vars(each).items() if value} for each in methods]
    return elf.with_note(object_file, SECTION, VERSION, zlib.compress(json.dumps(records).encode()))


def read(binary: elf.SharedObject) -> list[Method]:
    """One declaration of each method: the one beside its implementation, if there is that."""
    methods: list[Method] = []
    for version, content in binary.notes(SECTION):
        if version != VERSION:
            raise elf.FormatError("has declarations from another version of pyobjrt: rebuild it")
        try:
            methods += (Method(**record) for record in json.loads(zlib.decompress(content)))
        except (zlib.error, ValueError, TypeError):
            raise elf.FormatError("is damaged: its declarations cannot be read") from None

    def name(method: Method) -> tuple[object, ...]:
        return method.owner, method.selector, method.is_class_method, method.is_in_protocol

    implemented = [method for method in methods if method.is_implemented]
    names = set(map(name, implemented))
    return [*{name(m): m for m in methods if name(m) not in names}.values(), *implemented]


def declare(methods: Sequence[Method], class_slots: range, category_slots: range) -> None:
    """Call this before the image's constructors, while its method lists are as compiled."""
    classes, imps = _loading.implementations(
        class_slots.start, len(class_slots), category_slots.start, len(category_slots)
    )
    for method in methods:
        owner = method.owner
        if not method.is_in_protocol and owner not in classes:
            classes[owner] = _loading.class_symbol("CLASS", owner, "")
        if not method.is_in_protocol and not classes[owner]:
            continue
        sets = [method.consumes, method.out, method.strong_out, method.raw]
        unsupported = method.unsupported
        if any(index >= MAX_ARGUMENTS for each in sets for index in each):
            unsupported = (
                f"it has rules of ownership beyond its first {MAX_ARGUMENTS - 2} arguments"
            )
        place = (owner, method.category, method.is_class_method, method.selector)
        _loading.declare(
            imps.get(place, 0) if method.is_implemented else 0,
            method.selector,
            0 if method.is_in_protocol else classes[owner],
            owner if method.is_in_protocol else None,
            method.is_class_method,
            method.types,
            unsupported,
            (RESULTS.index(method.result), VARIADIC_FORMS.index(method.variadic)),
            tuple(sum(1 << index for index in each) for each in sets),
        )
