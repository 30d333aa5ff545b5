"""Draws the parts of a diagram, each on a canvas of its own."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from pyobjrt.pictures.canvas import SMALL, Canvas, text_width
from pyobjrt.pictures.model import BitField, Card, Part, Row, Strip, Tiles, Tone
from pyobjrt.pictures.words import shorten

PADDING, CELL_GAP, TITLE_HEIGHT, ROW_HEIGHT, RADIUS = 10, 16, 26, 19, 5
BIT_WIDTH, BIT_HEIGHT = 10.5, 24
TILE = 14


@dataclass
class Shape:
    canvas: Canvas
    row_heights: dict[Hashable, float] = field(default_factory=dict)  # where links start
    x: float = 0
    y: float = 0

    @property
    def right(self) -> float:
        return self.x + self.canvas.width

    @property
    def bottom(self) -> float:
        return self.y + self.canvas.height

    @property
    def middle(self) -> float:
        return self.x + self.canvas.width / 2


def draw_row(canvas: Canvas, row: Row, y: float, starts: list[float], width: float) -> None:
    tone = Tone.CHANGED if row.changed else row.tone
    if tone:
        at = (1, y - ROW_HEIGHT / 2)
        canvas.box(at, (width - 2, ROW_HEIGHT), tone, fill=0.26 if row.changed else 0.14)
    if row.changed:  # so that a change does not show by colour alone
        canvas.box((1, y - ROW_HEIGHT / 2), (4, ROW_HEIGHT), Tone.CHANGED, fill=1)
    for start, cell in zip(starts, row.cells, strict=False):
        canvas.text(start, y, cell, faint=row.faint or row.struck)
    if row.struck:
        end = PADDING + text_width(row.cells[0])
        canvas.line([(PADDING, y), (end, y)], Tone.RED)


def draw_card(card: Card, least_width: float) -> Shape:
    rows = card.shown_rows()
    # A row's last cell may run on under the columns to its right.
    starts: list[float] = [PADDING]
    for column in range(max((len(each.cells) for each in rows), default=0) - 1):
        cells = (each.cells[column] for each in rows if len(each.cells) > column + 1)
        widest = max(text_width(cell) for cell in cells)
        starts.append(starts[-1] + (widest and widest + CELL_GAP))
    title, note = shorten(card.title), shorten(card.note)
    ends = [starts[len(each.cells) - 1] + text_width(each.cells[-1]) for each in rows]
    heading = PADDING + text_width(title) + (CELL_GAP + text_width(note, SMALL) if note else 0)
    width = max(least_width, max([heading, *ends]) + PADDING)
    height = TITLE_HEIGHT + (len(rows) * ROW_HEIGHT + 8 if rows else 0)

    shape = Shape(canvas := Canvas())
    tone = Tone.GREY if card.absent else card.tone
    if not card.absent:
        canvas.box((0, 0), (width, height), tone, fill=0.04, radius=RADIUS)
        canvas.box((0, 0), (width, TITLE_HEIGHT), tone, fill=0.2, radius=RADIUS)
    canvas.text(PADDING, TITLE_HEIGHT / 2, title, bold=not card.absent, faint=card.absent)
    canvas.text(width - PADDING, TITLE_HEIGHT / 2, note, size=SMALL, align=1, faint=True)
    for index, each in enumerate(rows):
        y = shape.row_heights[each.key] = TITLE_HEIGHT + 4 + (index + 0.5) * ROW_HEIGHT
        draw_row(canvas, each, y, starts, width)
    border, stroke = (Tone.CHANGED, 2.5) if card.changed else (tone, 1)
    canvas.box((0, 0), (width, height), border, stroke=stroke, radius=RADIUS, dashed=card.absent)
    return shape


def draw_label(canvas: Canvas, each: BitField, x: float, y: float, align: float) -> None:
    label = shorten(f"{each.name} = {each.value}")
    if each.changed:
        at, size = (x - text_width(label) * align - 3, y - 8.5), (text_width(label) + 6, 17)
        canvas.box(at, size, Tone.CHANGED, fill=0.3, stroke=1, radius=3)
    canvas.text(x, y, label, align=align, faint=each.value == "0")


def draw_labels(canvas: Canvas, fields: list[BitField], top: float) -> None:
    """The widest field's goes under it. The others fan outwards, so no line crosses a label."""

    def centre(each: BitField) -> float:
        return (64 - each.low - each.width / 2) * BIT_WIDTH

    widest = max(fields, key=lambda each: each.width)
    draw_label(canvas, widest, centre(widest), top + 13, 0.5)
    place = fields.index(widest)
    for side, direction in ((fields[:place][::-1], 1), (fields[place + 1 :], -1)):
        for level, each in enumerate(side, 1):
            x, y = centre(each), top + 13 + level * ROW_HEIGHT
            canvas.line([(x, top), (x, y), (x + direction * 8, y)], each.tone, 1.2)
            draw_label(canvas, each, x + direction * 12, y, direction < 0)


def draw_strip(strip: Strip) -> Shape:
    canvas, top, width = Canvas(), 34, 64 * BIT_WIDTH
    canvas.text(0, 7, shorten(strip.title), bold=True)
    canvas.text(width, 7, f"{strip.word:#018x}", align=1)
    for bit in (63, *range(56, -1, -8)):
        canvas.text((63.5 - bit) * BIT_WIDTH, top - 8, str(bit), size=9, align=0.5, faint=True)
    for each in strip.fields:
        at = ((64 - each.low - each.width) * BIT_WIDTH, top)
        tone = Tone.CHANGED if each.changed else each.tone
        canvas.box(at, (each.width * BIT_WIDTH, BIT_HEIGHT), tone, fill=0.24, stroke=1)
    for index, digit in enumerate(f"{strip.word:064b}"):
        x, is_set = (index + 0.5) * BIT_WIDTH, digit == "1"
        canvas.text(x, top + BIT_HEIGHT / 2, digit, align=0.5, bold=is_set, faint=not is_set)
    draw_labels(canvas, strip.fields, top + BIT_HEIGHT)
    return Shape(canvas)


def draw_tiles(tiles: Tiles) -> Shape:
    shape = Shape(canvas := Canvas())
    canvas.text(0, TITLE_HEIGHT / 2, tiles.title, bold=True)
    for index, level in enumerate(tiles.levels):
        line, place = divmod(index, tiles.across)
        at, size = (place * TILE, TITLE_HEIGHT + line * TILE), (TILE - 2, TILE - 2)
        tone, fill = (Tone.BLUE, 0.3 + 0.6 * level) if level else (Tone.GREY, 0.18)
        canvas.box(at, size, tone, fill=fill, radius=2)
        if index == tiles.marked:
            canvas.box(at, size, Tone.RED, stroke=2, radius=2)
    return shape


def draw_part(part: Part, least_width: float = 0) -> Shape:
    if isinstance(part, Card):
        return draw_card(part, least_width)
    return draw_strip(part) if isinstance(part, Strip) else draw_tiles(part)
