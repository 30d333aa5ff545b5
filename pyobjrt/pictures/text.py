"""Diagrams as text for a terminal. A line that changed starts with an asterisk."""

from collections.abc import Iterator, Sequence

from pyobjrt.pictures.model import Card, Diagram, Link, Row, Strip
from pyobjrt.pictures.words import columns, printable, shorten


def table(rows: Sequence[Row], indent: str) -> Iterator[str]:
    """A row of one cell runs across all the columns."""
    cells = [[shorten(cell, 120) for cell in each.cells] for each in rows]
    widths: dict[int, int] = {}
    for line in cells:
        for index, cell in enumerate(line[:-1]):
            widths[index] = max(widths.get(index, 0), columns(cell))
    for each, line in zip(rows, cells, strict=True):
        padded = (cell + " " * (widths.get(i, 0) - columns(cell)) for i, cell in enumerate(line))
        yield f"{'*' if each.changed else ' '}{indent}{'  '.join(padded)}".rstrip()


def card_lines(card: Card, links: list[Link], titles: dict[object, str]) -> Iterator[str]:
    yield from table([Row((card.title, card.note), changed=card.changed)], " ")
    yield from table(card.shown_rows(), "   ")
    # Where a link has no label, the row that it starts from has said it all.
    named = [link for link in links if link.source == card.key and link.label]
    arrows = [Row((link.label, "->", titles[link.target]), changed=link.changed) for link in named]
    yield from table(arrows, "   ")


def strip_lines(strip: Strip) -> Iterator[str]:
    yield f"  {printable(strip.title)}  {strip.word:#018x}"
    rows = []
    for field in strip.fields:
        high = field.low + field.width - 1
        bits = f"bits {high}-{field.low}" if field.width > 1 else f"bit {high}"
        rows.append(Row((bits, field.name, field.value), changed=field.changed))
    yield from table(rows, "   ")


def part_lines(diagram: Diagram) -> Iterator[str]:
    titles: dict[object, str] = {part.key: part.title for part in diagram.parts()}
    cards = (part for part in diagram.parts() if isinstance(part, Card))
    titles |= {card.key: card.full_name for card in cards if card.full_name}
    for part in diagram.parts():
        if isinstance(part, Card):
            yield from card_lines(part, diagram.links, titles)
        elif isinstance(part, Strip):
            yield from strip_lines(part)


def render(diagram: Diagram) -> str:
    heading = ": ".join(shorten(each, 160) for each in (diagram.title, diagram.summary) if each)
    notes = (f"  {shorten(note, 400)}" for note in diagram.notes)
    return "\n".join([heading, *part_lines(diagram), *notes])
