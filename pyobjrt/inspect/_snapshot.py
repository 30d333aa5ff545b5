"""What all snapshots have in common."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform, overload

from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import Diagram
from pyobjrt.pictures.words import object_name

T = TypeVar("T")

RECORDS: dict[str, type] = {}  # by name, for the native side to make


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Record:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        has_repr, has_eq = issubclass(cls, Visible), issubclass(cls, Sequence)
        dataclass(frozen=True, kw_only=True, repr=not has_repr, eq=not has_eq)(cls)
        RECORDS.setdefault(cls.__name__, cls)


class Label(Record):
    """What was known of an address when a snapshot was taken."""

    class_name: str | None = None
    literal: str | None = None  # a string's or number's value, or a class's name
    symbol: str | None = None  # the name of a function or static variable
    selector: str | None = None
    variable: str | None = None


class Snapshot(Record, Visible):
    """Plain values that were read from the runtime at one moment."""

    labels: dict[int, Label] = field(default_factory=dict, compare=False)

    def _pointers(self) -> Iterable[int]:
        """The addresses of the objects and variables that it shows."""
        return ()

    def _symbols(self) -> Iterable[int]:
        """The addresses of the functions and static variables that it shows."""
        return ()

    def _short_name(self, address: int) -> str:
        """For where the class is plain already."""
        label = self.labels.get(address, Label())
        return (
            " = ".join(filter(None, [label.variable, label.literal]))
            or label.symbol
            or hex(address)
        )

    def _key_name(self, key: int) -> str:
        return key_name(key, self.labels.get(key, Label()).symbol)

    def _name(self, address: int, class_name: str | None = None) -> str:
        label = self.labels.get(address, Label())
        class_name = class_name or label.class_name
        if label.selector or label.literal:
            return label.literal or f"@selector({label.selector})"
        if label.variable and class_name:
            return f"{label.variable} ({class_name})"
        return object_name(class_name, address)

    def _diagram(self) -> Diagram:
        raise NotImplementedError

    def _diagrams(self) -> list[Diagram]:
        return [self._diagram()]


class Listing(Snapshot, Sequence[T]):
    """A snapshot that is mainly a list, and so equals a list of the same items."""

    items: tuple[T, ...]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...
    def __getitem__(self, index: Any) -> Any:
        return self.items[index]

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, list | tuple):
            return self.items == tuple(other)
        return type(other) is type(self) and compared_values(self) == compared_values(other)

    def __hash__(self) -> int:
        return hash(self.items)


def key_name(key: int, symbol: str | None) -> str:
    """An association's key is most often the address of a static variable."""
    from pyobjrt.compiling.symbolizer import variable_name

    return f"&{variable_name(symbol)}" if symbol else hex(key)


def compared_values(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record) if each.compare}


def yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"


def signed(value: int, bits: int) -> int:
    value &= (1 << bits) - 1
    return value - (1 << bits) if value >> (bits - 1) else value
