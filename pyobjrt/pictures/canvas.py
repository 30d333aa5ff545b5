"""SVG elements. All text passes through `Canvas.text`, which escapes it.

Text takes the colour of the page and fills are translucent, so one picture suits any theme. There
are no ids or shared styles, so pictures on one page cannot affect each other.
"""

import math
from collections.abc import Sequence
from html import escape

from pyobjrt.pictures.model import Link, Tone
from pyobjrt.pictures.words import columns, printable

Point = tuple[float, float]

FONTS = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace"
SIZE, SMALL = 12, 11
CHARACTER = 0.605  # of the font size: the widest of those fonts' advances
FAINT = 0.68  # an opacity that keeps a contrast of 4.5 to 1
DASHES = {"solid": "none", "dashed": "6 4", "dotted": "1.5 4"}

# Only a picture that is a document of its own has no page to take colours from.
STANDALONE_STYLE = (
    "svg.pyobjrt:root{color:#1f2328;background:#fff}"
    "@media(prefers-color-scheme:dark){svg.pyobjrt:root{color:#e6edf3;background:#0d1117}}"
)


def text_width(text: str, size: float = SIZE) -> float:
    return columns(printable(text)) * CHARACTER * size


def number(value: float) -> str:
    return f"{round(value, 1):g}"


class Canvas:
    """Collects elements, and knows how far right and down they reach."""

    def __init__(self) -> None:
        self.elements: list[str] = []
        self.width = self.height = 0.0

    def reach(self, x: float, y: float) -> None:
        self.width, self.height = max(self.width, x), max(self.height, y)

    def add(self, tag: str, content: str = "", **attributes: str | float | None) -> None:
        written = "".join(
            f' {name.replace("_", "-")}="{value if isinstance(value, str) else number(value)}"'
            for name, value in attributes.items()
            if value is not None
        )
        self.elements.append(f"<{tag}{written}>{content}</{tag}>")

    def place(self, other: "Canvas", x: float, y: float) -> None:
        self.add("g", "".join(other.elements), transform=f"translate({number(x)} {number(y)})")
        self.reach(x + other.width, y + other.height)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = SIZE,
        align: float = 0,
        bold: bool = False,
        faint: bool = False,
    ) -> None:
        """`y` is the middle of the line. `align` goes from 0, for left, to 1, for right."""
        if not text:
            return
        width = text_width(text, size)
        x -= width * align
        self.add(
            "text",
            # A notebook would read what lies between two dollar signs as TeX.
            escape(printable(text)).replace("$", "<tspan>$</tspan>"),
            x=x,
            y=y + size * 0.35,
            font_size=None if size == SIZE else size,
            font_weight="bold" if bold else None,
            opacity=str(FAINT) if faint else None,
            # Other scripts come from fallback fonts of unknown widths, so they are made to fit.
            textLength=None if text.isascii() else width,
            lengthAdjust=None if text.isascii() else "spacingAndGlyphs",
        )
        self.reach(x + width, y + size / 2)

    def box(
        self,
        at: Point,
        size: Point,
        tone: Tone,
        *,
        fill: float = 0,
        stroke: float = 0,
        radius: float = 0,
        dashed: bool = False,
    ) -> None:
        self.add(
            "rect",
            x=at[0],
            y=at[1],
            width=size[0],
            height=size[1],
            rx=radius or None,
            fill=tone if fill else "none",
            fill_opacity=f"{fill:.2f}" if fill else None,
            stroke=tone if stroke else None,
            stroke_width=stroke or None,
            stroke_dasharray="4 3" if dashed else None,
        )
        self.reach(at[0] + size[0], at[1] + size[1])

    def path(
        self, steps: str, points: Sequence[Point], tone: Tone, width: float = 1, line: str = "solid"
    ) -> None:
        """`steps` has a {} for each point."""
        self.add(
            "path",
            d=steps.format(*(f"{number(x)} {number(y)}" for x, y in points)),
            fill="none",
            stroke=tone,
            stroke_width=width,
            stroke_linecap="round",
            stroke_linejoin="round",
            stroke_dasharray=None if line == "solid" else DASHES[line],
        )
        for point in points:
            self.reach(*point)

    def line(self, points: Sequence[Point], tone: Tone, width: float = 1) -> None:
        self.path("M{}" + "L{}" * (len(points) - 1), points, tone, width)

    def arrow(self, steps: str, points: Sequence[Point], link: Link, head: bool = True) -> None:
        """A link's line, whose steps read the same both ways. The last two points aim its head."""
        tone = Tone.CHANGED if link.changed else link.tone
        (from_x, from_y), (x, y) = points[-2:]
        angle = math.atan2(y - from_y, x - from_x)

        def back(distance: float, turn: float = 0) -> Point:
            return x - distance * math.cos(angle + turn), y - distance * math.sin(angle + turn)

        # From the head backwards, so that the dashes of lines which merge fall in step.
        points = [back(6 if head else 0), *points[-2::-1]]
        self.path(steps, points, tone, 2.4 if link.bold else 1.4, link.line)
        if not head:
            return
        corners = ((x, y), back(9.5, 0.42), back(9.5, -0.42))
        self.add(
            "polygon", points=" ".join(f"{number(a)},{number(b)}" for a, b in corners), fill=tone
        )

    def document(self, title: str, margin: float = 12) -> str:
        width, height = math.ceil(self.width + 2 * margin), math.ceil(self.height + 2 * margin)
        # It shrinks to fit a narrow page, but scrolls rather than become too small to read.
        style = f"max-width:100%;min-width:{width * 3 // 4}px;height:auto;white-space:pre"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="pyobjrt" role="img" '
            f'aria-label="{escape(printable(title))}" width="{width}" height="{height}" '
            f'viewBox="{-margin} {-margin} {width} {height}" style="{style}" '
            f'font-family="{FONTS}" font-size="{SIZE}" fill="currentColor">'
            f"<style>{STANDALONE_STYLE}</style>{''.join(self.elements)}</svg>"
        )
