"""What key-value observing has done to an object."""

from collections.abc import Iterable
from dataclasses import replace

from pyobjrt import _inspect
from pyobjrt.inspect._classes import hierarchy, isa_link
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._members import methods
from pyobjrt.inspect._snapshot import Record, Snapshot
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import counted, listed

OPTIONS = ("new", "old", "initial", "prior")


class Observance(Record):
    key: str
    key_path: str
    observer: int
    observed: int
    options: int
    other_keys: tuple[str, ...] = ()  # that it listens to as well, since `key` depends on them

    def _options_text(self) -> str:
        return " ".join(name for bit, name in enumerate(OPTIONS) if self.options >> bit & 1)


class Observing(Snapshot):
    address: int
    class_name: str
    original_class: str
    is_notifying: bool
    overrides: tuple[str, ...]
    observances: tuple[Observance, ...]

    def _pointers(self) -> Iterable[int]:
        return [self.address, *(each.observer for each in self.observances)]

    def _row(self, observance: Observance) -> Row:
        others = f" (also {listed(observance.other_keys)})" * bool(observance.other_keys)
        cells = self._name(observance.observer), observance._options_text()
        return row(observance.key_path + others, *cells, key=observance)

    def _diagram(self) -> Diagram:
        instance = Card(
            "instance", "instance", tone=Tone.GREEN, note=self._short_name(self.address)
        )
        original = Card("original", self.original_class)
        columns: list[list[Card | None]] = [[instance], [original]]
        links = [isa_link("instance", "subclass" if self.is_notifying else "original")]
        if self.is_notifying:
            rows = [row(f"-{selector}") for selector in self.overrides]
            subclass = Card("subclass", self.class_name, rows, Tone.PURPLE, most_rows=12)
            columns = [[None, instance], [original, subclass]]
            links.append(Link("subclass", "original", "superclass"))
        if self.observances:
            rows = [self._row(each) for each in self.observances]
            header = ("key path", "observer", "options")
            card = Card("observers", "observances", rows, Tone.TEAL, header=header, most_rows=12)
            columns[0] = [card, instance] if self.is_notifying else [instance, card]
            links.append(Link("instance", "observers", line="dotted"))
        return Diagram(
            f"KVO of {self._name(self.address, self.original_class)}",
            columns,
            links,
            counted(len(self.observances), "observance"),
            layout="grid",
        )


def kvo(obj: object) -> Observing:
    """An object's real class, what KVO's subclass overrides, and who observes it."""
    is_notifying, listeners = _inspect.observances(obj)
    observances: dict[int, Observance] = {}
    for registration, key, path, observer, observed, options in listeners:
        each = Observance(
            key=key, key_path=path, observer=observer, observed=observed, options=options
        )
        first = observances.get(registration, each)
        keys = sorted(
            {key, first.key, *first.other_keys}, key=lambda k: (k not in path.split("."), k)
        )
        observances[registration] = replace(each, key=keys[0], other_keys=tuple(keys[1:]))
    names = hierarchy(obj).names
    snapshot = Observing(
        address=_inspect.live_address(obj),
        class_name=names[0],
        original_class=names[is_notifying],
        is_notifying=is_notifying,
        overrides=methods(obj).selectors if is_notifying else (),
        observances=tuple(observances.values()),
    )
    return labelled(snapshot)
