"""A class: its place among the others, its data and its cache."""

from collections.abc import Iterable
from itertools import groupby
from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._buckets import bucket_columns, displacement
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._snapshot import RECORDS, Label, Record, Snapshot, yes_or_no
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import class_title, counted, listed

MOST_LEVELS = 8
STAGES = ("realized", "initializing", "initialized")


class ClassNode(Record):
    name: str
    is_meta: bool
    address: int
    isa: int
    superclass: int
    realized: bool

    def _card(self) -> Card:
        return Card(
            self.address,
            class_title(self.name, self.is_meta),
            tone=Tone.PURPLE if self.is_meta else Tone.BLUE,
            note="" if self.realized else "unrealized",
        )


def isa_link(source: object, target: object) -> Link:
    return Link(source, target, "isa", tone=Tone.TEAL, line="dashed", goes_around=True)


class Hierarchy(Snapshot):
    instance: int | None = None
    classes: tuple[ClassNode, ...]
    metaclasses: tuple[ClassNode, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    def _pointers(self) -> Iterable[int]:
        return [self.instance or 0]

    def _diagram(self) -> Diagram:
        columns: list[list[Card | None]] = []
        places: dict[int, object] = {0: 0}  # the key of the card that stands for each address
        shown: list[ClassNode] = []
        for side, chain in enumerate((self.classes[::-1], self.metaclasses[::-1])):
            hidden = chain[2 : 3 - MOST_LEVELS] if len(chain) > MOST_LEVELS else ()
            kept = chain[:2] + chain[2 + len(hidden) :]
            cards = [each._card() for each in kept]
            if hidden:
                cards.insert(2, Card(("gap", side), f"… {len(hidden):,} more", absent=True))
            places |= {each.address: ("gap", side) for each in hidden}
            places |= {each.address: each.address for each in kept}
            shown += kept + hidden[:1]
            columns.append([None if side else Card(0, "nil", absent=True), *cards])

        links = []
        for each in shown:
            source = places[each.address]
            if each.isa in places and source == each.address:
                links.append(isa_link(source, places[each.isa]))
            if each.superclass in places:
                links.append(Link(source, places[each.superclass], "superclass"))
        if self.instance is not None:
            card = Card(
                "instance", "instance", tone=Tone.GREEN, note=self._short_name(self.instance)
            )
            columns.insert(0, [*[None] * (len(columns[0]) - 1), card])
            links.append(isa_link("instance", self.classes[0].address))
        return Diagram(
            f"Hierarchy of {self.classes[0].name}",
            columns,
            links,
            legend=[isa_link(None, None), Link(None, None, "superclass")],
            layout="grid",
        )


class ClassRO(Record):
    flags: tuple[str, ...]
    instance_start: int
    instance_size: int
    methods: tuple[str, ...]
    ivars: tuple[str, ...]
    properties: tuple[str, ...]
    protocols: tuple[str, ...]


class ClassRW(Record):
    flags: tuple[str, ...]
    first_subclass: str | None
    next_sibling: str | None
    cache_capacity: int


class AttachedList(Record):
    category: str | None
    names: tuple[str, ...]


class ClassExtension(Record):
    version: int
    methods: tuple[AttachedList, ...]
    properties: tuple[AttachedList, ...]
    protocols: tuple[AttachedList, ...]


def names_rows(field: str, names: tuple[str, ...], most: int = 3) -> list[Row]:
    """A name on each line, which keeps a card narrow."""
    if len(names) > most + 1:
        names = (*names[:most], f"… {len(names) - most:,} more")
    return [
        row("" if index else field, name, key=(field, index), faint=not names)
        for index, name in enumerate(names or ["none"])
    ]


class ClassData(Snapshot):
    name: str
    is_meta: bool
    address: int
    superclass: str | None
    realized: bool
    initializing: bool
    initialized: bool
    parked_categories: int
    traits: tuple[str, ...]
    ro: ClassRO
    rw: ClassRW | None = None
    ext: ClassExtension | None = None

    def _ro_card(self) -> Card:
        rows = [
            *names_rows("flags", self.ro.flags),
            row("instanceStart", self.ro.instance_start),
            row("instanceSize", self.ro.instance_size),
        ]
        for field in ("methods", "ivars", "properties", "protocols"):
            rows += names_rows(field, getattr(self.ro, field))
        return Card("ro", "class_ro_t", rows, Tone.GREY, most_rows=len(rows))

    def _rw_card(self) -> Card:
        if self.rw is None:
            return Card("rw", "class_rw_t", note="not yet", absent=True)
        rows = [
            row("ro", "class_ro_t"),
            row("ext", "class_rw_ext_t" if self.ext else "none", faint=not self.ext),
            *names_rows("flags", self.rw.flags),
            row("firstSubclass", self.rw.first_subclass or "nil"),
            row("nextSibling", self.rw.next_sibling or "nil"),
        ]
        return Card("rw", "class_rw_t", rows, Tone.GREEN)

    def _ext_card(self) -> Card:
        if self.ext is None:
            return Card("ext", "class_rw_ext_t", note="not needed", absent=True)
        rows = []
        for field in ("methods", "properties", "protocols"):
            for category, lists in groupby(getattr(self.ext, field), lambda each: each.category):
                names = listed([name for each in lists for name in each.names], 1)
                rows.append(row(field, f"({category or 'added'})", names, key=(field, category)))
        rows.append(row("version", self.ext.version))
        return Card("ext", "class_rw_ext_t", rows, Tone.PURPLE, most_rows=12)

    def _diagram(self) -> Diagram:
        title = class_title(self.name, self.is_meta)
        capacity = self.rw.cache_capacity if self.rw else 0
        rows = [
            row("superclass", self.superclass or "nil"),
            row("cache", counted(capacity, "bucket") if capacity else "empty"),
            row("data", "class_rw_t" if self.rw else "class_ro_t"),
            *(row(flag, yes_or_no(getattr(self, flag))) for flag in STAGES),
            *names_rows("traits", self.traits, most=8),
        ]
        first, ro, rw = Card("class", title, rows), self._ro_card(), self._rw_card()
        if self.rw is None:
            columns, links = [[first, rw], [ro]], [Link("class", "ro", row="data")]
        else:
            columns = [[first, rw], [ro, self._ext_card()]]
            links = [Link("class", "rw"), Link("rw", "ro", row="ro")]
            links += [Link("rw", "ext", row="ext")] * (self.ext is not None)
        parked = counted(self.parked_categories, "category waits", "categories wait")
        stage = next((flag for flag in reversed(STAGES) if getattr(self, flag)), "not realized")
        return Diagram(
            f"Data of {title}",
            columns,
            links,
            summary=stage,
            notes=[f"{parked} for the class to be realized."] if self.parked_categories else [],
        )


class Bucket(Record):
    index: int
    home: int
    selector: str
    imp: int
    forwards: bool
    invalidated: bool

    def _row(self, name: str) -> Row:
        imp = "invalidated" if self.invalidated else "_objc_msgForward" if self.forwards else ""
        cells = (str(self.index), self.selector, imp or name)
        if self.index != self.home:
            return Row((*cells, displacement(self.index, self.home)), faint=self.invalidated)
        return Row(cells, faint=self.invalidated)


class Cache(Snapshot):
    class_name: str
    is_meta: bool
    capacity: int
    sealed: bool
    used_buckets: tuple[Bucket, ...]  # invalidated ones too, which stay until the table grows

    @property
    def buckets(self) -> tuple[Bucket, ...]:
        return tuple(each for each in self.used_buckets if not each.invalidated)

    @property
    def occupied(self) -> int:
        return len(self.buckets)

    @property
    def mask(self) -> int:
        return max(self.capacity - 1, 0)

    @property
    def selectors(self) -> tuple[str, ...]:
        return tuple(each.selector for each in self.buckets)

    def _symbols(self) -> Iterable[int]:
        return (each.imp for each in self.buckets)

    def __contains__(self, selector: object) -> bool:
        return selector in self.selectors

    def _diagram(self) -> Diagram:
        title = f"Cache of {class_title(self.class_name, self.is_meta)}"
        summary = f"capacity {self.capacity:,}, occupied {self.occupied:,}"
        if not self.capacity:
            return Diagram(
                title, [[Card("buckets", "_objc_empty_cache", absent=True)]], [], summary
            )
        used = {each.index: each._row(self._short_name(each.imp)) for each in self.used_buckets}
        columns = bucket_columns(self.capacity, used, ("#", "selector", "IMP"))
        return Diagram(title, columns, summary=summary + ", sealed" * self.sealed)


def hierarchy(subject: object) -> Hierarchy:
    """The classes and metaclasses above an instance or class, from the leaf to the root."""
    return labelled(cast(Hierarchy, _inspect.hierarchy(RECORDS, subject)))


def class_data(cls: object, *, meta: bool = False) -> ClassData:
    """A class's ro, rw and extension. Give a name to see a class that is not yet realized."""
    return cast(ClassData, _inspect.class_data(RECORDS, cls, meta))


def cache(cls: object, *, meta: bool = False) -> Cache:
    """The method cache of a class, or with `meta` that of its class methods."""
    found = labelled(cast(Cache, _inspect.cache(RECORDS, cls, meta)))
    name_imps(found, cls, found.labels)
    return found


def name_imps(found: Cache, cls: object, labels: dict[int, Label]) -> None:
    """Adds a label for each IMP that has no symbol: the name of the method that has it."""
    if unnamed := {(b.selector, b.imp) for b in found.buckets if b.imp not in labels}:
        for method in _inspect.methods(RECORDS, cls, found.is_meta, True):
            if (method.selector, method.imp) in unnamed:
                labels.setdefault(method.imp, Label(symbol=method.name))
