"""Lays cards out in layers by their links, with Graphviz.

Graphviz is given only sizes, and never a user's text, so it needs no font and nothing is quoted.
"""

import threading
from collections.abc import Hashable
from typing import Any

import pygraphviz

from pyobjrt.pictures.canvas import SMALL, Canvas, Point, text_width
from pyobjrt.pictures.model import Diagram, Link
from pyobjrt.pictures.shapes import draw_part
from pyobjrt.pictures.words import shorten

INCH = 72  # Graphviz takes sizes in inches, and gives places in points
LABEL_HEIGHT, SPACE_ACROSS, SPACE_DOWN, PAGE_WIDTH, GROUP_GAP = 16, 26, 36, 860, 30
LONGEST_LABEL = 28

_graphviz_lock = threading.Lock()  # it keeps its state in globals


def groups_of(diagram: Diagram) -> list[list[Hashable]]:
    """The keys of the cards that links join, in the order of the cards."""
    leaders = {part.key: part.key for part in diagram.parts()}
    for link in diagram.links:
        joined = leaders[link.target]
        leaders |= {key: leaders[link.source] for key in leaders if leaders[key] == joined}
    return [
        [key for key in leaders if leaders[key] == leader]
        for leader in dict.fromkeys(leaders.values())
    ]


def room_for(label: str) -> str:
    """An empty label of Graphviz's, as large as the text will be."""
    width = round(text_width(label, SMALL)) + 10
    size = f'FIXEDSIZE="TRUE" WIDTH="{width}" HEIGHT="{LABEL_HEIGHT}"'
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR><TD {size}></TD></TR></TABLE>>'


def lay_out(cards: dict[Hashable, Canvas], links: list[Link]) -> Any:
    """Its nodes are named by the cards' positions, and its edges keyed by the links'."""
    graph = pygraphviz.AGraph(
        directed=True, strict=False, nodesep=SPACE_ACROSS / INCH, ranksep=SPACE_DOWN / INCH
    )
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    numbers = {key: number for number, key in enumerate(cards)}
    for key, card in cards.items():
        graph.add_node(numbers[key], width=card.width / INCH, height=card.height / INCH)
    for number, link in enumerate(links):
        room = room_for(shorten(link.label, LONGEST_LABEL))
        graph.add_edge(numbers[link.source], numbers[link.target], str(number), label=room)
    graph.layout("dot")
    return graph


def draw_group(cards: dict[Hashable, Canvas], links: list[Link]) -> Canvas:
    graph, canvas = lay_out(cards, links), Canvas()
    left, _, _, top = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x) - left, top - float(y)

    for number, card in enumerate(cards.values()):
        x, y = point(graph.get_node(number).attr["pos"])
        canvas.place(card, x - card.width / 2, y - card.height / 2)
    for edge in sorted(graph.edges(), key=lambda edge: int(edge.name)):
        link = links[int(edge.name)]
        # The arrow's tip comes first, and then a Bézier curve that ends at the arrow's base.
        tip, *curve = map(point, edge.attr["pos"].split())
        canvas.arrow("M{}L{}" + "C{} {} {}" * (len(curve) // 3), [*curve, tip], link)
        label = shorten(link.label, LONGEST_LABEL)
        canvas.text(*point(edge.attr["lp"]), label, size=SMALL, align=0.5, bold=link.bold)
    graph.close()
    return canvas


def draw(diagram: Diagram) -> Canvas:
    cards = {part.key: draw_part(part).canvas for part in diagram.parts()}
    canvas = Canvas()
    x = y = 0.0
    for keys in groups_of(diagram):
        links = [link for link in diagram.links if link.source in keys]
        with _graphviz_lock:
            group = draw_group({key: cards[key] for key in keys}, links)
        if x and x + group.width > PAGE_WIDTH:
            x, y = 0, canvas.height + GROUP_GAP
        canvas.place(group, x, y)
        x += group.width + GROUP_GAP
    return canvas
