"""Reads LLVM's text form: its functions, and what its debug information says of the source."""

import os
import re
from collections.abc import Iterator
from functools import cache

from pyobjrt.stepping.variables import size_of

STRING = r'"[^"]*"'
GLOBAL = rf"@(?:{STRING}|[-\w.$]+)"
NODE = re.compile(r"^(!\d+) = (?:distinct )?!(\w*)[({](.*)[)}]$", re.MULTILINE)
FIELD = re.compile(rf"(\w+): ({STRING}|[^,]*)")
FUNCTION = re.compile(r"^(define [^\n]*\{\n)(.*?)^\}$", re.MULTILINE | re.DOTALL)
# The clauses of an invoke, a landingpad or a switch are on lines of their own.
INSTRUCTION = re.compile(r"^[^\n]+(?:\n(?: {4}(?!#dbg)|  \])[^\n]*)*", re.MULTILINE)

OBJECTIVE_C_TYPES = {"id": "@", "Class": "#", "SEL": ":", "BOOL": "B"}
TRANSPARENT = ("typedef", "const_type", "volatile_type", "restrict_type", "atomic_type")
NUMBERS = {  # by their sizes in bits
    "signed": {8: "c", 16: "s", 32: "i", 64: "q"},
    "unsigned": {8: "C", 16: "S", 32: "I", 64: "Q"},
    "float": {32: "f", 64: "d"},
    "boolean": {8: "B"},
}


def unquoted(text: str) -> str:
    data = re.sub(
        rb"\\([0-9A-F]{2}|\\)",
        lambda escape: b"\\" if escape[1] == b"\\" else bytes.fromhex(escape[1].decode()),
        text.removeprefix("@").strip('"').encode(),
    )
    return os.fsdecode(data).removeprefix("\x01")


def quoted(data: bytes) -> str:
    plain = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%02X" % byte[0][0], data)
    return f'c"{plain.decode()}"'


def leading_type(text: str) -> str:
    """The type with which a global's definition begins: `[2 x i32]` in `[2 x i32] [i32 1, ...]`."""
    depth = 0
    for token in re.finditer(rf"{STRING}|[][{{}}()<>]| (?![(*])", text):
        depth += (token[0] in "[{(<") - (token[0] in "]})>")
        if token[0] == " " and not depth:
            return text[: token.start()]
    return text


def debug_reference(instruction: str) -> str | None:
    found = re.search(r"!dbg (!\d+)", instruction)
    return found[1] if found else None


class Metadata:
    def __init__(self, ir: str) -> None:
        self._texts = {number: text for number, _, text in NODE.findall(ir)}
        self.fields = cache(self._fields)

    def _fields(self, node: str | None) -> dict[str, str]:
        return dict(FIELD.findall(self._texts.get(node or "", "")))

    def name(self, node: str | None) -> str:
        return unquoted(self.fields(node).get("name", ""))

    def number(self, node: str | None, field: str) -> int:
        text = self.fields(node).get(field, "")
        return int(text) if text.isdigit() else 0

    def members(self, node: str | None) -> list[str]:
        return re.findall(r"!\d+", self._texts.get(self.fields(node).get("elements", ""), ""))

    def scopes(self, node: str | None) -> Iterator[str]:
        """Those around a location or a variable, innermost first."""
        while node := self.fields(node).get("scope"):
            yield node

    def file(self, node: str | None) -> tuple[str, str]:
        """The folder that a name is relative to, and the name."""
        files = (self.fields(each).get("file") for each in [node, *self.scopes(node)])
        fields = self.fields(next(filter(None, files), None))
        return unquoted(fields.get("directory", "")), unquoted(fields.get("filename", ""))

    def _tag(self, node: str | None) -> str:
        return self.fields(node).get("tag", "").removeprefix("DW_TAG_")

    def _base(self, node: str | None) -> str | None:
        return self.fields(node).get("baseType")

    def _bare(self, node: str | None) -> str | None:
        while self._tag(node) in TRANSPARENT and self.name(node) not in OBJECTIVE_C_TYPES:
            node = self._base(node)
        return node

    def _pointer_encoding(self, target: str | None) -> str:
        fields = self.fields(target)
        is_object = "ObjC" in fields.get("runtimeLang", "") or self.name(target) == "objc_object"
        if is_object or "DIFlagAppleBlock" in fields.get("flags", ""):
            return "@"
        return "*" if self.name(target) == "char" else "^v"

    def encoding(self, node: str | None) -> str:
        """A type's Objective-C encoding, with its fields' names; empty if it cannot be shown."""
        node = self._bare(node)
        tag, fields, members = self._tag(node), self.fields(node), self.members(node)
        if tag == "typedef":
            return OBJECTIVE_C_TYPES[self.name(node)]
        if tag == "pointer_type":
            return self._pointer_encoding(self._bare(self._base(node)))
        if tag == "enumeration_type":
            return self.encoding(self._base(node)) or "i"
        if tag == "array_type":
            encoding = self.encoding(self._base(node))
            for count in (self.number(each, "count") for each in reversed(members)):
                encoding = f"[{count}{encoding}]" if encoding and count else ""
            return encoding
        if tag in ("structure_type", "class_type"):
            return self._struct_encoding(node, members)
        kind = fields.get("encoding", "").removeprefix("DW_ATE_").removesuffix("_char")
        return NUMBERS.get(kind, {}).get(self.number(node, "size"), "")

    def _struct_encoding(self, node: str | None, members: list[str]) -> str:
        """An encoding implies its fields' places, so it serves only if they are the real ones."""
        members = [each for each in members if self._tag(each) in ("member", "inheritance")]
        parts = [(self.name(each), self.encoding(self._base(each))) for each in members]
        has_bits = any("BitField" in self.fields(each).get("flags", "") for each in members)
        if has_bits or not parts or not all(name and encoding for name, encoding in parts):
            return ""
        encoding = "{?=" + "".join(f'"{name}"{part}' for name, part in parts) + "}"
        return encoding if size_of(encoding) * 8 == self.number(node, "size") else ""
