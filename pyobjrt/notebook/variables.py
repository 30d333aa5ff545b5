"""The variables that live on after their cell, and their faces in Python.

Python's names are withdrawn while statements run, and made anew afterwards. So they never hold an
object that the statements have let go, and never show in a retain count there.
"""

import contextlib
import ctypes
import re
from collections.abc import Container, Iterator, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any

from pyobjrt import SEL, ObjCError, Weak, _loading, from_address
from pyobjrt._ctypes import class_for
from pyobjrt.compiling import loader
from pyobjrt.compiling.syntax_tree import Node
from pyobjrt.compiling.type_probe import SCALAR, block_parts, masked, unqualified
from pyobjrt.inspect import _labels
from pyobjrt.inspect._memory import c_string
from pyobjrt.notebook.declarations import moved_symbol

TABLE = "pyobjrt_variables"


class Record(ctypes.Structure):
    """objcrt_snippet_variable"""

    _fields_ = [
        ("address", ctypes.c_size_t),
        ("former_address", ctypes.c_size_t),
        ("size", ctypes.c_size_t),
        ("encoding", ctypes.c_char_p),
    ]


def own_qualifiers(node: Node) -> str:
    """The part of a type in which the variable's own ownership stands."""
    plain = masked(node.plain_type, "<>")
    block = re.match(r"[^(]*\(\^([\w ]*)\)", plain)
    return block[1] if block else "" if "[" in plain else plain.rpartition("*")[2]


def keeping(node: Node, number: int, *, is_local: bool, arc: bool, cxx: bool) -> str:
    """The statement that records a variable, having moved it if it is local."""
    bare = unqualified(masked(node.plain_type, "<>"))
    is_class = cxx and not SCALAR.fullmatch(bare) and not re.search(r"[*^\[]", bare)
    if not is_local:
        how = "GLOBAL"
    elif node.first("BlocksAttr"):
        how = "SHARED"
    elif "__weak" in own_qualifiers(node):
        how = "WEAK"
    elif not arc and block_parts(node.plain_type) is not None:
        how = "BLOCK"
    else:
        how = "CXX" if is_class else "MOVED"
    return f"OBJCRT_KEEP_{how}({TABLE}[{number}], {node.name});\n"


class Words(str):
    def __repr__(self) -> str:
        return str(self)


@dataclass
class Variable:
    node: Node
    address: int
    size: int
    encoding: str
    is_moved: bool

    @property
    def is_weak(self) -> bool:
        return "__weak" in own_qualifiers(self.node)

    @property
    def is_owned(self) -> bool:
        """Whether ARC keeps its object valid, or sets it to nil."""
        return self.is_weak or "__strong" in own_qualifiers(self.node)

    def value(self, trusts_unowned: bool = True) -> Any:
        """Raises ValueError or ObjCError if Python cannot have it."""
        code = self.encoding[:1]
        if code in ("@", "#", "*", ":"):
            pointer = ctypes.c_size_t.from_address(self.address).value
            if code in "*:":
                text = c_string(pointer)
                return SEL(text) if text and code == ":" else text
            if code == "@" and not self.is_owned and not trusts_unowned:
                raise ValueError("its object may have been freed")
            return from_address(pointer)
        kind = class_for(self.encoding) if self.encoding else None
        if kind is None or ctypes.sizeof(kind) != self.size:
            raise ValueError("its encoding does not describe it")
        copy = kind.from_buffer_copy(ctypes.string_at(self.address, self.size))
        if re.fullmatch(r"char ?\[\d+\]", unqualified(self.node.plain_type)):
            return bytes(copy).partition(b"\0")[0].decode(errors="replace")
        if unqualified(self.node.type) == "BOOL":
            return bool(copy.value)
        return copy if code in "^{([" else copy.value

    def shown(self, trusts_unowned: bool) -> Any:
        """As the value of a last expression, where None would show nothing."""
        try:
            value = self.value(trusts_unowned)
        except (ValueError, ObjCError) as error:
            return Words(f"<a value of type {self.node.type}: {error}>")
        return Words("nil" if self.encoding[0] in "@#" else "NULL") if value is None else value

    def clear(self) -> None:
        if self.is_moved and self.is_owned and self.encoding.startswith("@"):
            _loading.clear_variable(self.address, self.is_weak)


def read_table(address: int, kept: Sequence[tuple[Node, bool]]) -> Iterator[Variable]:
    """Gives nothing if the statements returned early. A pointer into one of them follows it."""
    records = [each for each in (Record * len(kept)).from_address(address) if each.address]
    for record, (node, is_local) in zip(records, kept, strict=False):
        encoding = record.encoding.decode(errors="replace").lstrip("rA")
        if encoding.startswith(("^", "*")) and is_local:
            pointer = ctypes.c_size_t.from_address(record.address)
            for other in records:
                if 0 <= pointer.value - other.former_address < other.size:
                    pointer.value += other.address - other.former_address
                    break
        yield Variable(node, record.address, record.size, encoding, is_local)


class Variables:
    def __init__(self, namespace: MutableMapping[str, Any]) -> None:
        self._namespace = namespace
        self._variables: dict[str, Variable] = {}
        self._faces: dict[str, Any] = {}
        _labels.name_lasting_variables(self._for_pictures)

    def _for_pictures(self) -> list[_labels.Variable]:
        """An object goes by the first variable that points to it, so weak ones come last."""
        objects = [each for each in self._variables.values() if each.encoding.startswith("@")]
        objects.sort(key=lambda each: each.is_weak)
        return [_labels.Variable(each.node.name, each.address) for each in objects]

    def places(self, names: Container[str]) -> dict[str, tuple[str, int]]:
        """The encoding and address of each of these that is a variable."""
        variables = self._variables.items()
        return {name: (each.encoding, each.address) for name, each in variables if name in names}

    def add(self, variable: Variable) -> None:
        self._variables[variable.node.name] = variable
        if variable.is_moved:
            loader.provide(moved_symbol(variable.node.name), variable.address)

    def discard(self, name: str) -> None:
        if name in self._faces and self._faces.pop(name) is self._namespace.get(name, self):
            del self._namespace[name]
        if variable := self._variables.pop(name, None):
            variable.clear()

    def follow_python(self) -> None:
        """`del p` sets the variable to nil. A name that Python assigns to becomes Python's own."""
        for name in list(self._faces):
            if name not in self._namespace:
                self.discard(name)
            elif self._namespace[name] is not self._faces[name]:
                del self._faces[name], self._variables[name]

    def withdraw(self) -> None:
        self.follow_python()
        while self._faces:
            del self._namespace[self._faces.popitem()[0]]

    def publish(self, *, trusts_unowned: bool) -> None:
        for name, variable in self._variables.items():
            with contextlib.suppress(ValueError, ObjCError):
                value = variable.value(trusts_unowned)
                self._namespace[name] = self._faces[name] = (
                    Weak(value) if variable.is_weak else value
                )
