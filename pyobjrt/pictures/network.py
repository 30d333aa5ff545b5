"""Lays cards out in layers by their links, with grandalf.

Each link's label is a vertex of its own, between the link's ends. So labels get room like anything
else, and loops and parallel links need no special care.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from grandalf.graphs import Edge, Graph, Vertex
from grandalf.layouts import SugiyamaLayout

from pyobjrt.pictures.canvas import SMALL, Canvas, Point, text_width
from pyobjrt.pictures.model import Diagram, Link
from pyobjrt.pictures.shapes import draw_part
from pyobjrt.pictures.words import shorten

LABEL_HEIGHT, SPACE_ACROSS, SPACE_DOWN, PAGE_WIDTH, GROUP_GAP = 16, 22, 34, 860, 30
STUB = 7  # the straight end of an edge


@dataclass
class View:
    """grandalf reads the size of a vertex from this, and writes its centre."""

    w: float
    h: float
    xy: Point = (0, 0)


@dataclass
class Route:
    """grandalf gives an edge's points to this, from its first vertex to its second."""

    points: list[Point]

    def setpath(self, points: list[Point]) -> None:
        self.points = points


def make_vertex(canvas: Canvas) -> Any:
    vertex = Vertex(canvas)
    vertex.view = View(canvas.width, canvas.height)
    return vertex


def label_canvas(link: Link) -> Canvas:
    canvas, label = Canvas(), shorten(link.label, 28)
    canvas.text(3, LABEL_HEIGHT / 2, label, size=SMALL, bold=link.bold)
    canvas.reach(text_width(label, SMALL) + 6, LABEL_HEIGHT)
    return canvas


def walk_order(diagram: Diagram) -> dict[object, int]:
    """Numbers the cards by a walk from the first. Links to earlier cards go up."""
    order: dict[object, int] = {}
    for part in diagram.parts():
        queue = [part.key]
        for key in queue:
            if key not in order:
                order[key] = len(order)
                queue += [link.target for link in diagram.links if link.source == key]
    return order


def spread_ends(vertex: Any) -> None:
    """Moves the ends of edges from a vertex's centre to their own places on its top and bottom."""
    x, y = vertex.view.xy
    for edges, end, side in ((vertex.e_out(), 0, 1), (vertex.e_in(), -1, -1)):
        edges = sorted(edges, key=lambda edge: edge.view.points[end + side][0])
        step = min(44, vertex.view.w / (len(edges) + 0.5))
        for index, edge in enumerate(edges):
            offset = (index - (len(edges) - 1) / 2) * step
            edge.view.points[end] = (x + offset, y + side * vertex.view.h / 2)


def keep_clear(points: list[Point], layers: dict[float, float]) -> list[Point]:
    """Makes an edge go straight through each layer, and bend only between them."""

    def reach(point: Point, side: int) -> Point:
        middle = min(layers, key=lambda y: abs(y - point[1]) - layers[y] / 2)
        return point[0], middle + side * (layers[middle] / 2 + STUB)

    through = [reach(point, side) for point in points[1:-1] for side in (-1, 1)]
    return [points[0], reach(points[0], 1), *through, reach(points[-1], -1), points[-1]]


def curve_through(points: list[Point]) -> tuple[str, list[Point]]:
    curve = points[:1]
    for (x, y), (to_x, to_y) in pairwise(points):
        curve += [(x, (y + to_y) / 2), (to_x, (y + to_y) / 2), (to_x, to_y)]
    return "M{}" + "C{} {} {}" * (len(points) - 1), curve


def draw_group(group: Any) -> Canvas:
    layout = SugiyamaLayout(group)
    layout.xspace, layout.yspace = SPACE_ACROSS, SPACE_DOWN
    layout.dw = layout.dh = 4
    layout.init_all(roots=[each for each in group.sV if not each.e_in()], inverted_edges=[])
    layout.draw()
    layers: dict[float, float] = {}  # the height of each, by its middle
    for vertex in group.sV:
        spread_ends(vertex)
        layers[vertex.view.xy[1]] = max(vertex.view.h, layers.get(vertex.view.xy[1], 0))
    corners = {v: (v.view.xy[0] - v.view.w / 2, v.view.xy[1] - v.view.h / 2) for v in group.sV}
    extremes = [*corners.values(), *(point for edge in group.sE for point in edge.view.points)]
    left, top = min(x for x, _ in extremes), min(y for _, y in extremes)

    canvas = Canvas()
    for vertex, (x, y) in corners.items():
        canvas.place(vertex.data, x - left, y - top)
    for edge in group.sE:
        link, goes_up, has_head = edge.data
        points = [(x - left, y - top) for x, y in keep_clear(edge.view.points, layers)]
        steps, curve = curve_through(points[::-1] if goes_up else points)
        canvas.arrow(steps, curve, link, head=has_head)
    return canvas


def make_edges(link: Link, source: Any, label: Any, target: Any, goes_up: bool) -> Iterator[Any]:
    """All edges point down, so grandalf meets no cycle. A loop hangs below its card."""
    for ends, is_up, has_head in (
        ((source, label), goes_up, False),
        ((label, target), goes_up or source is target, True),
    ):
        edge = Edge(*(ends[::-1] if is_up else ends), data=(link, is_up, has_head))
        edge.view = Route([])
        yield edge


def draw(diagram: Diagram) -> Canvas:
    cards = {part.key: make_vertex(draw_part(part).canvas) for part in diagram.parts()}
    order = walk_order(diagram)
    vertices = list(cards.values())
    edges: list[Any] = []
    for link in diagram.links:
        vertices.append(label := make_vertex(label_canvas(link)))
        goes_up = order[link.target] < order[link.source]
        edges += make_edges(link, cards[link.source], label, cards[link.target], goes_up)

    canvas = Canvas()
    x = y = 0.0
    for group in map(draw_group, Graph(vertices, edges).C):
        if x and x + group.width > PAGE_WIDTH:
            x, y = 0, canvas.height + GROUP_GAP
        canvas.place(group, x, y)
        x += group.width + GROUP_GAP
    return canvas
