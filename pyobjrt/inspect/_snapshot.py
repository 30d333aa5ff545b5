"""What all snapshots have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Any, TypeVar, dataclass_transform, overload

from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import Diagram

T = TypeVar("T")

RECORDS: dict[str, type] = {}  # by name, for the native side to make


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Record:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        has_repr, has_eq = issubclass(cls, Visible), issubclass(cls, Sequence)
        dataclass(frozen=True, kw_only=True, repr=not has_repr, eq=not has_eq)(cls)
        RECORDS.setdefault(cls.__name__, cls)


class Snapshot(Record, Visible):
    """Plain values that were read from the runtime at one moment."""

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
        return type(other) is type(self) and astuple(self) == astuple(other)

    def __hash__(self) -> int:
        return hash(self.items)


def yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"


def signed(value: int, bits: int) -> int:
    value &= (1 << bits) - 1
    return value - (1 << bits) if value >> (bits - 1) else value
