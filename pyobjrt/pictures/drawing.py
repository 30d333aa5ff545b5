"""Diagrams as SVG: a heading, the parts and their links, a legend and notes."""

import importlib.util
import re
import textwrap
from collections.abc import Sequence

from pyobjrt.pictures import columns, text
from pyobjrt.pictures.canvas import CHARACTER, SIZE, SMALL, Canvas, text_width
from pyobjrt.pictures.model import Diagram, Link, Tone
from pyobjrt.pictures.words import shorten

LINE_HEIGHT, PANEL_GAP, LEAST_TEXT_WIDTH = 17, 40, 460
WIDEST_PAIR = 1250  # any wider, and two panels are read more easily one above the other
NO_GRAPHVIZ = "To see this as a graph: pip install 'pyobjrt[notebook]'"


def draw_legend(legend: list[Link]) -> Canvas:
    canvas = Canvas()
    for link in legend:
        x = canvas.width and canvas.width + 22
        canvas.arrow("M{}L{}", [(x, 6), (x + 34, 6)], link)
        canvas.text(x + 40, 6, link.label, size=SMALL)
    return canvas


def draw_as_text(diagram: Diagram) -> Canvas:
    canvas = Canvas()
    for index, line in enumerate([*text.part_lines(diagram), "", NO_GRAPHVIZ]):
        canvas.text(0, (index + 0.5) * LINE_HEIGHT, line, faint=line is NO_GRAPHVIZ)
    return canvas


def draw_body(diagram: Diagram) -> Canvas:
    if diagram.layout != "network":
        return columns.draw(diagram)
    if not importlib.util.find_spec("pygraphviz"):
        return draw_as_text(diagram)
    from pyobjrt.pictures import network

    return network.draw(diagram)


def draw_panel(diagram: Diagram) -> Canvas:
    canvas, body = Canvas(), draw_body(diagram)
    line_length = int(max(body.width, LEAST_TEXT_WIDTH) / (SIZE * CHARACTER))

    def paragraph(words: str, space: float, faint: bool) -> None:
        y = canvas.height + space
        indent = " " * (words.index(" ") + 1) if re.match(r"\d+\. ", words) else ""
        lines = textwrap.wrap(shorten(words, 400), line_length, subsequent_indent=indent)
        for index, line in enumerate(lines):
            x = text_width(indent) if index else 0
            canvas.text(x, y + index * LINE_HEIGHT, line.lstrip(), faint=faint)

    canvas.text(0, 7, shorten(diagram.title, 80), size=14, bold=True)
    paragraph(diagram.summary, 13, faint=True)
    if body.elements:
        canvas.place(body, 0, canvas.height + 14)
    if diagram.legend:
        canvas.place(draw_legend(diagram.legend), 0, canvas.height + 16)
    for index, note in enumerate(diagram.notes):
        paragraph(note, 13 if index else 20, faint=False)
    return canvas


def render(diagrams: Sequence[Diagram]) -> str:
    canvas, panels = Canvas(), [draw_panel(diagram) for diagram in diagrams]
    width, height = max(each.width for each in panels), max(each.height for each in panels)
    side_by_side = sum(each.width for each in panels) <= WIDEST_PAIR
    canvas.place(panels[0], 0, 0)
    for panel in panels[1:]:
        if side_by_side:
            x = canvas.width + PANEL_GAP / 2
            canvas.line([(x, 0), (x, height)], Tone.GREY, 0.5)
            canvas.place(panel, x + PANEL_GAP / 2, 0)
        else:
            y = canvas.height + PANEL_GAP / 2
            canvas.line([(0, y), (width, y)], Tone.GREY, 0.5)
            canvas.place(panel, 0, y + PANEL_GAP / 2)
    return canvas.document(shorten("; ".join(diagram.title for diagram in diagrams), 200))
