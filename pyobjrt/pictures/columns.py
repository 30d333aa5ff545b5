"""Lays parts out in the columns that their diagram gives, and routes the links between them."""

from collections.abc import Hashable

from pyobjrt.pictures.canvas import SMALL, Canvas, text_width
from pyobjrt.pictures.model import Diagram, Link
from pyobjrt.pictures.shapes import TITLE_HEIGHT, Shape, draw_part
from pyobjrt.pictures.words import shorten

COLUMN_GAP, PART_GAP, ARROW_GAP = 56, 14, 32
LOOP = 22  # how far a link reaches out of its column, to come back to it
LANE = 6  # how far from the middle of a title each of two opposite links runs


class Columns:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.shapes: dict[Hashable, Shape] = {}
        self.cells: dict[Hashable, tuple[int, int]] = {}
        self.canvas = Canvas()
        for column, parts in enumerate(diagram.columns):
            self.cells |= {part.key: (column, line) for line, part in enumerate(parts) if part}
        self.place_across()
        if diagram.layout == "grid":
            self.place_in_rows()
        else:
            self.place_in_stacks()
        for shape in self.shapes.values():
            self.canvas.place(shape.canvas, shape.x, shape.y)
        for link in diagram.links:
            self.draw_link(link)

    def label(self, link: Link) -> str:
        """A legend names each kind of link once, in place of labels."""
        return "" if self.diagram.legend else shorten(link.label, 24)

    def is_vertical(self, link: Link) -> bool:
        (column, line), (to_column, to_line) = self.cells[link.source], self.cells[link.target]
        is_next = column == to_column and abs(line - to_line) == 1
        return is_next and link.row is None and not link.goes_around

    def place_across(self) -> None:
        x = 0.0
        for column, parts in enumerate(self.diagram.columns):
            width = max((draw_part(part).canvas.width for part in parts if part), default=0)
            for part in filter(None, parts):
                self.shapes[part.key] = draw_part(part, width)
                self.shapes[part.key].x = x
            labels = [
                text_width(self.label(link), SMALL) + 28
                for link in self.diagram.links
                if self.cells[link.source][0] == column < self.cells[link.target][0]
            ]
            x += width and width + max([COLUMN_GAP, *labels])

    def gap(self) -> float:
        return ARROW_GAP if any(map(self.is_vertical, self.diagram.links)) else PART_GAP

    def place_in_rows(self) -> None:
        y = 0.0
        for line in range(max(map(len, self.diagram.columns))):
            shapes = [self.shapes[key] for key, cell in self.cells.items() if cell[1] == line]
            for shape in shapes:
                shape.y = y
            y = max((shape.bottom + self.gap() for shape in shapes), default=y)

    def place_in_stacks(self) -> None:
        """Each part goes level with the first link to it from the left, if there is room."""
        for column, parts in enumerate(self.diagram.columns):
            y = 0.0
            for part in filter(None, parts):
                starts = (
                    self.start_height(link) - TITLE_HEIGHT / 2
                    for link in self.diagram.links
                    if link.target == part.key and self.cells[link.source][0] < column
                )
                shape = self.shapes[part.key]
                shape.y = max(y, next(starts, 0))
                y = shape.bottom + self.gap()

    def start_height(self, link: Link) -> float:
        source = self.shapes[link.source]
        return source.y + source.row_heights.get(link.row, TITLE_HEIGHT / 2)

    def draw_link(self, link: Link) -> None:
        source, target = self.shapes[link.source], self.shapes[link.target]
        canvas, label = self.canvas, self.label(link)
        start, end = self.start_height(link), target.y + TITLE_HEIGHT / 2
        if self.is_vertical(link):
            down = source.y < target.y
            start, end = (source.bottom, target.y) if down else (source.y, target.bottom)
            canvas.arrow("M{}L{}", [(source.middle, start), (source.middle, end)], link)
            canvas.text(source.middle + 10, (start + end) / 2, label, size=SMALL)
        elif source is target and link.row is None:
            x, y = source.right - LOOP, source.y
            loop = [(x + 10, y), (x + 26, y - 36), (x - 26, y - 36), (x - 10, y)]
            canvas.arrow("M{}C{} {} {}", loop, link)
        elif source.x == target.x:
            near, far = source.right, source.right + LOOP
            turn = 5 if end > start else -5
            corners = [(near, start), (far - 5, start), (far, start), (far, start + turn)]
            corners += [(far, end - turn), (far, end), (far - 5, end), (near, end)]
            canvas.arrow("M{}L{}Q{} {}L{}Q{} {}L{}", corners, link)
        else:
            forwards = source.x < target.x
            if any((link.target, link.source) == (o.source, o.target) for o in self.diagram.links):
                lane = LANE if forwards else -LANE
                start, end = start + lane, end + lane
            x, to_x = (source.right, target.x) if forwards else (source.x, target.right)
            half = (x + to_x) / 2
            canvas.arrow(
                "M{}C{} {} {}", [(x, start), (half, start), (half, end), (to_x, end)], link
            )
            canvas.text(half - 3, min(start, end) - 9, label, size=SMALL, align=0.5)


def draw(diagram: Diagram) -> Canvas:
    return Columns(diagram).canvas
