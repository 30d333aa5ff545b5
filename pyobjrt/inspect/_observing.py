"""What key-value observing has done to an object."""

from pyobjrt import _inspect, address_of
from pyobjrt.inspect._classes import hierarchy, isa_link
from pyobjrt.inspect._members import methods
from pyobjrt.inspect._snapshot import Record, Snapshot
from pyobjrt.pictures.model import Card, Diagram, Link, Tone, row
from pyobjrt.pictures.words import counted, object_name

OPTIONS = ("new", "old", "initial", "prior")


class Observance(Record):
    key: str
    key_path: str
    observer: int
    observed: int
    options: int

    def _options_text(self) -> str:
        return " ".join(name for bit, name in enumerate(OPTIONS) if self.options >> bit & 1)


class Observing(Snapshot):
    address: int
    class_name: str
    original_class: str
    is_notifying: bool
    overrides: tuple[str, ...]
    observances: tuple[Observance, ...]

    def _diagram(self) -> Diagram:
        instance = Card("instance", "instance", tone=Tone.GREEN, note=hex(self.address))
        original = Card("original", self.original_class)
        columns: list[list[Card | None]] = [[instance], [original]]
        links = [isa_link("instance", "subclass" if self.is_notifying else "original")]
        if self.is_notifying:
            rows = [row(f"-{selector}") for selector in self.overrides]
            subclass = Card("subclass", self.class_name, rows, Tone.PURPLE, most_rows=12)
            columns = [[None, instance], [original, subclass]]
            links.append(Link("subclass", "original", "superclass"))
        if self.observances:
            rows = [
                row(each.key_path, hex(each.observer), each._options_text(), key=each)
                for each in self.observances
            ]
            header = ("key path", "observer", "options")
            card = Card("observers", "observances", rows, Tone.TEAL, header=header, most_rows=12)
            columns[0] = [card, instance] if self.is_notifying else [instance, card]
            links.append(Link("instance", "observers", line="dotted"))
        return Diagram(
            f"KVO of {object_name(self.original_class, self.address)}",
            columns,
            links,
            counted(len(self.observances), "observance"),
            layout="grid",
        )


def kvo(obj: object) -> Observing:
    """An object's real class, what KVO's subclass overrides, and who observes it."""
    is_notifying, observances = _inspect.observances(obj)
    names = hierarchy(obj).names
    return Observing(
        address=address_of(obj),
        class_name=names[0],
        original_class=names[is_notifying],
        is_notifying=is_notifying,
        overrides=methods(obj).selectors if is_notifying else (),
        observances=tuple(
            Observance(
                key=key, key_path=path, observer=observer, observed=observed, options=options
            )
            for key, path, observer, observed, options in observances
        ),
    )
