"""Two snapshots side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyobjrt.inspect._snapshot import Record, Snapshot, compared_values
from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import Diagram, mark_changes


class Change(NamedTuple):
    field: str  # such as "extra_rc" or "ro.instance_size"
    before: object
    after: object


def differences(path: str, before: Any, after: Any) -> Iterator[Change]:
    if isinstance(before, Record) and type(before) is type(after):
        for name, value in compared_values(before).items():
            yield from differences(f"{path}.{name}".lstrip("."), value, getattr(after, name))
    elif before != after:
        yield Change(path, before, after)


@dataclass(frozen=True, repr=False)
class Comparison(Visible):
    before: Snapshot | None
    after: Snapshot | None
    labels: tuple[str, str]

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(differences("", self.before, self.after))

    @property
    def changed(self) -> tuple[str, ...]:
        """The names of the snapshots' own fields that differ."""
        return tuple(dict.fromkeys(change.field.partition(".")[0] for change in self.changes))

    def _diagrams(self) -> list[Diagram]:
        before, after = (
            Diagram("None", []) if each is None else each._diagram()
            for each in (self.before, self.after)
        )
        mark_changes(before, after)
        mark_changes(after, before)
        for label, diagram in zip(self.labels, (before, after), strict=True):
            diagram.title = f"{label}: {diagram.title}"
        return [before, after]


def compare(
    before: Snapshot | None, after: Snapshot | None, labels: tuple[str, str] = ("before", "after")
) -> Comparison:
    """Shows two snapshots of one kind together, with what differs marked. One may be None."""
    kinds = {type(each) for each in (before, after) if each is not None}
    if len(kinds) > 1 or not all(issubclass(kind, Snapshot) for kind in kinds):
        names = f"{type(before).__name__} and {type(after).__name__}"
        raise TypeError(f"expected two snapshots of one kind, not {names}")
    first, second = labels
    return Comparison(before, after, (first, second))
