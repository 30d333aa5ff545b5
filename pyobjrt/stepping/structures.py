"""Chooses the structures that a step has changed, and marks the change in each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyobjrt.inspect import Cache, Snapshot
from pyobjrt.pictures.model import Card, Diagram, mark_changes
from pyobjrt.stepping.naming import Moment, Names
from pyobjrt.stepping.object_graph import freed_cards, object_graph
from pyobjrt.stepping.story import Reading, Step
from pyobjrt.tracing import EventKind

# In the order in which they are shown. An isa changes with every retain, and so says the least.
VIEWS = ("weak_entry", "block", "associations", "side_table", "hierarchy", "isa")
MOST_ISAS = 2


def cards_of(diagram: Diagram) -> Iterator[Card]:
    return (part for part in diagram.parts() if isinstance(part, Card))


def essence(name: str, view: Any) -> object:
    """What counts as a change. Other views show the rest."""
    if view is None:
        return None
    if name == "block":  # its count is in its flags, and so in its contents
        return replace(view, flags=0, refcount=0, contents="")
    if name == "weak_entry":
        return replace(view, class_name="")
    return view.count if name == "side_table" else view


class Structures:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._pools: dict[int, tuple[Snapshot, Moment]] = {}  # the latest of each thread
        self._explained: set[str] = set()

    def _diagram(self, view: Snapshot, moment: Moment) -> Diagram:
        addresses = {*view._pointers(), *view._symbols()}
        diagram = replace(view, labels=self._names.labels(moment, addresses))._diagram()
        diagram.title = re.sub(r"^Block (\w+ block #)", r"\1", diagram.title)
        return diagram

    def _compared(self, old: Any, before: Moment, new: Any, after: Moment) -> Diagram:
        if new is None:
            diagram = self._diagram(old, before)
            diagram.summary = "It has been removed."
            for card in cards_of(diagram):
                card.absent = card.changed = card.key != "table"
            return diagram
        diagram = self._diagram(new, after)
        if old is None:
            diagram.summary = f"New: {diagram.summary}" if diagram.summary else "New"
            for card in cards_of(diagram):
                card.changed = card.key != "table"
        else:
            mark_changes(diagram, self._diagram(old, before))
        return diagram

    def graph(self, step: Step) -> Diagram | None:
        diagram = object_graph(step.after, self._names)
        mark_changes(diagram, object_graph(step.before, self._names))
        cards = [*diagram.columns[0], *freed_cards(step.before, step.after, self._names)]
        return replace(diagram, columns=[cards]) if cards else None

    def _of_objects(self, name: str, before: Reading, after: Reading) -> Iterator[Diagram]:
        olds, news = (
            {each.moment.objects.get(at): seen for at, seen in each.state.objects.items()}
            for each in (before, after)
        )
        for identity in olds | news:
            old, new = (each.get(identity) for each in (olds, news))
            old_view, new_view = (each and each.views.get(name) for each in (old, new))
            if not identity or essence(name, old_view) == essence(name, new_view):
                continue
            if new_view is None:  # it may only be out of sight
                is_gone = not new.is_too_large if new else identity.is_freed
                if not is_gone or name not in ("weak_entry", "associations"):
                    continue
            elif name == "isa" and new and new.is_built_in and not identity.variable:
                continue
            yield self._compared(old_view, before.moment, new_view, after.moment)

    def _of_class(self, view: Any, step: Step) -> Diagram:
        """There is no earlier snapshot, so the events say which rows have changed."""
        diagram = self._diagram(view, step.after.moment)
        kind = EventKind.CACHE_FILL if isinstance(view, Cache) else EventKind.METHOD_CHANGE
        events = [each.event for each in step.happenings]
        events = [e for e in events if (e.class_name, e.is_meta) == (view.class_name, view.is_meta)]
        selectors = {each.selector for each in events if each.kind is kind}
        categories = {f"({e.detail_name})" for e in events if e.kind is EventKind.CATEGORY_ATTACH}
        for card in cards_of(diagram):
            card.changed = any(category in card.title for category in categories)
            for each in card.rows:
                each.changed = any(cell.lstrip("+-") in selectors for cell in each.cells[:2])
                each.changed |= "invalidated" in each.cells
        return diagram

    def _of_pool(self, step: Step) -> Iterator[Diagram]:
        pool, moment = step.after.state.pool, step.after.moment
        if pool and step.after is not step.before:
            old, before = self._pools.get(step.thread, (pool, moment))
            self._pools[step.thread] = pool, moment
            if replace(old, offered=0) != replace(pool, offered=0):  # type: ignore[call-arg]
                yield self._compared(old, before, pool, moment)

    def changed(self, step: Step) -> list[Diagram]:
        """The steps must be given in order."""
        if step.after is step.before:
            return []
        found = {name: list(self._of_objects(name, step.before, step.after)) for name in VIEWS}
        isas = found.pop("isa")[:MOST_ISAS]
        for diagram in isas:  # the same explanations would fill every step
            diagram.notes = [each for each in diagram.notes if each not in self._explained]
            self._explained.update(each for each in diagram.notes if "has_host_state" in each)
        classes = [self._of_class(view, step) for view in step.after.state.classes]
        others = [diagram for diagrams in found.values() for diagram in diagrams]
        return [*others, *self._of_pool(step), *isas, *classes]
