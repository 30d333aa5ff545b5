import re
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from picture_gallery import AWKWARD, GROUPS, subclass

import pyobjrt as rt
from pyobjrt import inspect
from pyobjrt.inspect import Graph
from pyobjrt.pictures.canvas import SIZE, text_width
from pyobjrt.testing.graph import Edge, Node

TAGS = {"svg", "style", "g", "rect", "path", "polygon", "text", "tspan"}


def tag_of(element):
    return element.tag.rpartition("}")[2]


def text_boxes(element, x=0.0, y=0.0):
    if moved := re.fullmatch(r"translate\((\S+) (\S+)\)", element.get("transform", "")):
        x, y = x + float(moved[1]), y + float(moved[2])
    if tag_of(element) == "text":
        text, size = "".join(element.itertext()), float(element.get("font-size", SIZE))
        left, bottom = x + float(element.get("x")), y + float(element.get("y"))
        yield left, bottom - size * 0.8, left + text_width(text, size), bottom, text
    for child in element:
        yield from text_boxes(child, x, y)


def check_picture(name, svg):
    root = ElementTree.fromstring(svg)
    assert {tag_of(each) for each in root.iter()} <= TAGS, name
    width, height = int(root.get("width")), int(root.get("height"))
    boxes = list(text_boxes(root))
    assert all(b[0] >= -12 and b[2] <= width - 12 and b[3] <= height - 12 for b in boxes), name
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (name, a, b)
    return width, height


@pytest.mark.parametrize("group", GROUPS)
def test_pictures_are_legible_whatever_the_input(group):
    for name, picture in group():
        assert max(check_picture(name, picture.svg())) < 1500, name
        assert len(repr(picture).splitlines()) < 210, name
        assert "\x1b" not in repr(picture), name


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20), st.text(max_size=40))))
def test_any_graph_can_be_drawn(triples):
    addresses = sorted({0, *(end for triple in triples for end in triple[:2])})
    graph = Graph(
        roots=(),
        nodes=tuple(Node(address, "Thing", "object", 1) for address in addresses),
        edges=tuple(Edge(*triple, "ivar", "strong") for triple in triples),
        cycles=(),
    )
    check_picture(triples, graph.svg())


def test_names_stay_text():
    cls = subclass(AWKWARD)
    with rt.trace() as events:
        told = rt.explain(cls, "new")
    for picture in (inspect.hierarchy(cls), inspect.isa(told.result), told, events):
        html = picture._repr_html_()
        assert "&lt;b&gt;" in html
        assert '<b>"' not in html
        assert "\x1b" not in html


def test_without_style_sheets_a_notebook_shows_the_text_and_not_the_picture(dog):
    picture = inspect.hierarchy(dog)
    _, drawn, written = ElementTree.fromstring(f"<div>{picture._repr_html_()}</div>")
    assert "display:none" in drawn.get("style")
    assert written.text == repr(picture)


def test_a_change_in_a_summarized_table_is_shown_and_marked():
    names = [f"field{n}" for n in range(200)]
    wide = subclass("Wide", **{name: rt.objc_property(int) for name in names})()
    before = inspect.layout(wide)
    wide.field100 = -7
    lines = str(inspect.compare(before, inspect.layout(wide))).splitlines()
    marked = [line.split() for line in lines if line.startswith("*")]
    assert [(line[3], line[-1]) for line in marked] == [("_field100", "0"), ("_field100", "-7")]


def test_a_missing_snapshot_can_be_compared(dog):
    weak = rt.Weak(dog)
    comparison = inspect.compare(None, inspect.weak_entry(dog))
    assert hex(rt.address_of(weak)) in comparison.svg()
    assert [change.before for change in comparison.changes] == [None]


def test_each_stepper_leads_through_its_own_events(dog):
    with rt.trace(selector="speak") as events:
        dog.speak()
    one, other = (re.findall(r' id="(.+?)"', events._repr_html_()) for _ in range(2))
    assert len(one) == len(events) == 4
    assert events._repr_html_().count("data-lm-suppress-shortcuts") == 4
    assert not set(one) & set(other)
    assert rt.EventKind.CACHE_FILL.meaning in str(events.step(-1))


def test_without_graphviz_a_graph_is_text_and_names_the_extra(dog, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    dog.toy = "ball"
    graph = inspect.graph(dog)
    words = "".join(ElementTree.fromstring(graph.svg()).itertext())
    assert re.search(r'toy +-> +@"ball"', words)
    assert "pyobjrt[notebook]" in words


def test_a_picture_can_be_saved(dog, tmp_path):
    inspect.hierarchy(dog).save(tmp_path / "dog.svg")
    assert "Dog (meta)" in "".join(ElementTree.parse(tmp_path / "dog.svg").getroot().itertext())
