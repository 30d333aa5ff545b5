"""A class's @interface, written from what the runtime knows of it."""

from collections.abc import Iterator
from html import escape
from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._snapshot import RECORDS, Record, Snapshot
from pyobjrt.pictures.model import Card, Diagram, row
from pyobjrt.pictures.words import printable


class Declaration(Record):
    kind: str  # "ivar", "weak ivar", "protocol", "property", "class method" or "method"
    category: str | None
    name: str
    text: str


def interface(heading: str, declarations: list[Declaration]) -> Iterator[str]:
    def texts(kind: str) -> list[str]:
        # The runtime's order of methods is that of their selectors' addresses. Names that start
        # with a dot are the compiler's own.
        chosen = [each for each in declarations if each.kind == kind and each.name[:1] != "."]
        if kind.endswith("method"):
            chosen.sort(key=lambda each: each.name)
        return list(dict.fromkeys(each.text for each in chosen))

    protocols = texts("protocol")
    yield f"@interface {heading}" + f" <{', '.join(protocols)}>" * bool(protocols)
    if ivars := [each for each in declarations if each.kind.endswith("ivar")]:
        yield "{"
        yield from (f"    {'__weak ' * (each.kind != 'ivar')}{each.text};" for each in ivars)
        yield "}"
    for kind in ("property", "class method", "method"):
        yield from texts(kind)
    yield "@end"


class Header(Snapshot):
    name: str
    superclass: str | None
    declarations: tuple[Declaration, ...]

    def _lines(self) -> list[str]:
        categories: dict[str | None, list[Declaration]] = {None: []}
        for each in self.declarations:
            categories.setdefault(each.category, []).append(each)
        heading = self.name + f" : {self.superclass}" * bool(self.superclass)
        lines = list(interface(heading, categories.pop(None)))
        for category, declarations in categories.items():
            lines += ["", *interface(f"{self.name} ({category})", declarations)]
        return [printable(line) for line in lines]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"

    def _diagram(self) -> Diagram:
        rows = [row(line) for line in self._lines()]
        card = Card("header", f"{self.name}.h", rows, most_rows=48, longest=110)
        return Diagram(f"Header of {self.name}", [[card]])


def header(cls: object) -> Header:
    """The @interface of a class and of each of its categories, which prints as source text."""
    return cast(Header, _inspect.header(RECORDS, cls))
