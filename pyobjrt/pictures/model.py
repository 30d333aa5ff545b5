"""What a picture says, with no sizes or positions.

A key identifies a part within its diagram, and a row within its card. Links refer to keys, and two
diagrams are compared key by key.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

from pyobjrt.pictures.words import LONGEST, shorten


class Tone(StrEnum):
    """Middle tones, which stand out on both white and near-black."""

    GREY = "#848d97"
    BLUE = "#3b8eea"
    GREEN = "#2ea45a"
    PURPLE = "#a371f7"
    TEAL = "#14a3a8"
    RED = "#ee5253"
    CHANGED = "#e39b0b"


@dataclass
class Row:
    cells: tuple[str, ...]
    key: Hashable = None  # the first cell, unless given
    tone: Tone | None = None
    faint: bool = False
    struck: bool = False
    changed: bool = False
    stands_for: int = 1  # how many things are left out if this row is

    def __post_init__(self) -> None:
        if self.key is None:
            self.key = self.cells[0]


def row(*cells: object, key: Hashable = None, tone: Tone | None = None, faint: bool = False) -> Row:
    return Row(tuple(map(str, cells)), key, tone, faint)


@dataclass
class Card:
    """A titled box with a table in it."""

    key: Hashable
    title: str
    rows: list[Row] = field(default_factory=list)
    tone: Tone = Tone.BLUE
    note: str = ""
    full_name: str = ""  # for text to refer to it by, if others have the same title
    header: tuple[str, ...] = ()
    absent: bool = False  # drawn in outline: it does not exist, or was not reached
    changed: bool = False
    most_rows: int = 20
    longest: int = LONGEST  # characters in a cell

    def shown_rows(self) -> list[Row]:
        """The header and the rows that there is room for, with their text made to fit."""
        header = [Row(self.header, faint=True)] if self.header and self.rows else []
        return [
            replace(each, cells=tuple(shorten(cell, self.longest) for cell in each.cells))
            for each in header + self._summarized_rows()
        ]

    def _summarized_rows(self) -> list[Row]:
        """The rows, or for a long card its ends and what stands out, with the gaps counted."""
        count = len(self.rows)
        if count <= self.most_rows:
            return self.rows

        def interest(index: int) -> tuple[bool, bool, int]:
            each = self.rows[index]
            from_end = min(index, 3 * (count - 1 - index))
            return not each.changed, each.tone is None and from_end > 1, from_end

        kept = set(sorted(range(count), key=interest)[: self.most_rows - 4])
        shown: list[Row] = []
        gap: list[Row] = []
        for index, each in enumerate([*self.rows, None]):
            if each is not None and index not in kept:
                gap.append(each)
                continue
            if len(gap) > 1:
                left_out = sum(hidden.stands_for for hidden in gap)
                changed = any(hidden.changed for hidden in gap)
                gap = [Row((f"… {left_out:,} more",), faint=True, changed=changed)]
            shown += [*gap, each] if each else gap
            gap = []
        return shown


@dataclass
class BitField:
    name: str
    low: int
    width: int
    value: str
    tone: Tone
    changed: bool = False


@dataclass
class Strip:
    """A 64-bit word, with its fields from the highest to the lowest."""

    key: Hashable
    title: str
    word: int
    fields: list[BitField]


@dataclass
class Tiles:
    """An overview of a table: a square for each place, shaded by how full it is, from 0 to 1."""

    key: Hashable
    title: str
    levels: list[float]
    across: int
    marked: int | None = None


Part = Card | Strip | Tiles


@dataclass
class Link:
    source: Hashable
    target: Hashable
    label: str = ""
    row: Hashable = None  # of the source, if the link starts from one
    tone: Tone = Tone.GREY
    line: Literal["solid", "dashed", "dotted"] = "solid"
    bold: bool = False
    goes_around: bool = False  # even to the next part of its column
    changed: bool = False


@dataclass
class Diagram:
    title: str
    columns: Sequence[Sequence[Part | None]]
    links: list[Link] = field(default_factory=list)
    summary: str = ""
    notes: list[str] = field(default_factory=list)
    legend: list[Link] = field(default_factory=list)
    # Parts stack freely in their columns, or line up in rows too, or are placed by their links.
    layout: Literal["columns", "grid", "network"] = "columns"

    def parts(self) -> Iterator[Part]:
        return (part for column in self.columns for part in column if part is not None)


def mark_changes(diagram: Diagram, other: Diagram) -> None:
    """Marks what is in the diagram and is missing or different in the other."""
    counterparts = {part.key: part for part in other.parts()}
    for part in diagram.parts():
        twin = counterparts.get(part.key)
        if isinstance(part, Card):
            is_card = isinstance(twin, Card)
            rows = twin.rows if isinstance(twin, Card) else []
            looks = {(each.key, each.cells, each.struck) for each in rows}
            for each in part.rows:
                each.changed = is_card and (each.key, each.cells, each.struck) not in looks
            part.changed = not isinstance(twin, Card) or any(
                getattr(part, name) != getattr(twin, name) for name in ("title", "note", "absent")
            )
        elif isinstance(part, Strip):
            values = {(f.name, f.value) for f in twin.fields} if isinstance(twin, Strip) else set()
            for bit_field in part.fields:
                bit_field.changed = (bit_field.name, bit_field.value) not in values
    ends = {(link.source, link.target, link.label) for link in other.links}
    for link in diagram.links:
        link.changed = (link.source, link.target, link.label) not in ends
