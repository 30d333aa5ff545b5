"""The objects in sight at one step, with their values, as a diagram."""

from collections.abc import Iterator

from pyobjrt.inspect._graph import edge_legend, edge_link
from pyobjrt.inspect._values import spell
from pyobjrt.pictures.model import Card, Diagram, Row, Tone, row
from pyobjrt.pictures.words import listed
from pyobjrt.stepping.naming import Names
from pyobjrt.stepping.objects import MOST_OBJECTS, Seen
from pyobjrt.stepping.story import Reading
from pyobjrt.testing._cycles import cycles_in
from pyobjrt.testing.graph import Edge, Graph, Node

LONGEST_VALUE = 34


def drawn_objects(reading: Reading) -> dict[int, Seen]:
    """A string or number is shown as a value in whatever holds it."""
    objects = reading.state.objects.items()
    return {
        at: seen for at, seen in objects if not seen.is_literal and at in reading.moment.objects
    }


def value_rows(seen: Seen, reading: Reading, names: Names) -> Iterator[Row]:
    """What no link shows."""

    def name_of(address: int) -> str:
        return names.value(address, reading.moment)

    drawn = drawn_objects(reading)
    linked = {each.target for each in seen.references if each.target in drawn}
    for ivar in seen.views.get("layout", ()):
        if (
            not (ivar.type.startswith("@") and ivar.value in linked)
            and ivar.contents
            and ivar.offset
        ):
            yield row(ivar.name, spell(ivar.type, bytes.fromhex(ivar.contents), name_of))
    for each in seen.references:
        if each.target not in linked and not (each.is_ivar and "layout" in seen.views):
            yield row(each.name, name_of(each.target))
    if seen.references_left_out:
        yield row(f"… {seen.references_left_out:,} more", key="more", faint=True)
    if seen.is_too_large:
        yield row("too large to show in full", faint=True)


def object_card(address: int, reading: Reading, names: Names, is_in_cycle: bool) -> Card:
    seen, identity = reading.state.objects[address], reading.moment.objects[address]
    block = seen.views.get("block")
    note = {None: "", 0: "deallocating"}.get(seen.retain_count, f"count {seen.retain_count}")
    tone = Tone.RED if is_in_cycle else Tone.TEAL if block else Tone.BLUE
    rows = list(value_rows(seen, reading, names))
    return Card(
        identity, names.full(identity), rows, tone, note, most_rows=12, longest=LONGEST_VALUE
    )


def object_graph(reading: Reading, names: Names) -> Diagram:
    drawn, identities = drawn_objects(reading), reading.moment.objects
    edges = [
        Edge(address, each.target, each.name, "", each.strength)  # type: ignore[arg-type]
        for address, seen in drawn.items()
        for each in seen.references
        if each.target in drawn
    ]
    nodes = {at: Node(at, seen.class_name, "object", None) for at, seen in drawn.items()}
    cycles = enumerate(cycles_in(Graph(nodes, edges, False)))
    cycle_of = {node.address: number for number, cycle in cycles for node in cycle.members}
    parallel: dict[tuple[int, int, str], list[str]] = {}
    for edge in edges:
        is_tied = cycle_of.get(edge.source, -1) == cycle_of.get(edge.target)
        style = "cycle" if is_tied and edge.strength == "strong" else edge.strength
        parallel.setdefault((edge.source, edge.target, style), []).append(edge.name)
    links = [
        edge_link(identities[source], identities[target], listed(labels, 1), style)
        for (source, target, style), labels in parallel.items()
    ]
    styles = {style for _, _, style in parallel}
    return Diagram(
        "Objects",
        [[object_card(address, reading, names, address in cycle_of) for address in drawn]],
        links,
        notes=[f"Only the {MOST_OBJECTS} nearest are followed."] * reading.state.has_more_objects,
        legend=edge_legend(styles) if styles - {"strong"} else [],
        layout="network",
    )


def freed_cards(before: Reading, after: Reading, names: Names) -> list[Card]:
    """If its death was left out, it is known by its leaving sight."""
    remaining = {after.moment.objects.get(address) for address in after.state.objects}
    return [
        Card(identity, names.full(identity), note="freed", absent=True, changed=True)
        for address, seen in drawn_objects(before).items()
        if (identity := before.moment.objects[address]) not in remaining
        and seen.retain_count is not None
        and (identity.is_freed or (seen.stays_in_sight and not after.state.has_more_objects))
    ]
