"""Reads the objects that a program's variables lead to. It changes nothing and sends no message."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from pyobjrt import _inspect
from pyobjrt.inspect import Block, Snapshot
from pyobjrt.inspect._blocks import with_names
from pyobjrt.inspect._debug_variables import symbol_at
from pyobjrt.inspect._memory import read_word
from pyobjrt.inspect._snapshot import RECORDS, Label, key_name
from pyobjrt.testing.graph import native_edge_name

MOST_OBJECTS, MOST_REFERENCES, MOST_ELEMENTS, MOST_LABELS = 12, 24, 5, 80
# Reading a collection takes time by its size. Once this much is spent, large ones are not opened.
WORK_FOR_LARGE_OBJECTS, LARGE = 10_000_000, 1000
BLOCK_NAMES = {
    "__NSGlobalBlock__": "global block",
    "__NSStackBlock__": "stack block",
    "__NSMallocBlock__": "heap block",
}
EDGE_KINDS = ("ivar", "capture", "collection", "association")  # objcrt_edge_kind
STRENGTHS = ("strong", "weak", "unretained")  # objcrt_strength
BYREF_LAYOUT_BYTE, BYREF_STRENGTHS = (
    19,
    dict(enumerate(STRENGTHS, 3)),
)  # BLOCK_BYREF_LAYOUT_STRONG on


class Reference(NamedTuple):
    name: str
    target: int
    strength: str
    is_ivar: bool = False


@dataclass
class Seen:
    class_name: str
    retain_count: int | None  # None for a block that is not on the heap
    is_built_in: bool = False
    is_literal: bool = False
    references: list[Reference] = field(default_factory=list)
    references_left_out: int = 0
    views: dict[str, Any] = field(default_factory=dict)  # snapshots, by their names in `inspect`
    is_too_large: bool = False

    @property
    def stays_in_sight(self) -> bool:
        """Whether it is worth following once no variable leads to it."""
        is_plain = self.is_built_in and not self.references and self.views.keys() <= {"isa"}
        return self.is_too_large or (self.retain_count is not None and not is_plain)


def label_of(address: int) -> Label:
    """An object that was never allocated, such as an empty array, is known by its isa."""
    label: Label = _inspect.label(RECORDS, address)
    if label == Label() and not (isa := _inspect.label(RECORDS, read_word(address))).class_name:
        return Label(class_name=isa.literal)
    return label


def labels_for(pointers: list[int], code: list[int], views: Sequence[Snapshot]) -> dict[int, Label]:
    for view in views:
        pointers += islice(view._pointers(), MOST_LABELS)
        code += view._symbols()
    labels = {address: label_of(address) for address in set(pointers) if address}
    return labels | {at: Label(symbol=name) for at in set(code) if (name := symbol_at(at))}


def seen_block(block: Block) -> Seen:
    seen = Seen(BLOCK_NAMES[block.class_name], None, views={"block": block})
    seen.retain_count = block.refcount if block.kind == "malloc" else None
    for capture in block.captures:
        name = capture.name or f"capture at +{capture.offset}"
        variable = capture.byref and (capture.byref.forwarded or capture.byref)
        if not variable:
            seen.references.append(Reference(name, capture.value, capture.kind))
        elif variable.is_object:
            strength = BYREF_STRENGTHS[bytes.fromhex(variable.contents)[BYREF_LAYOUT_BYTE] >> 4]
            seen.references.append(Reference(f"__block {name}", variable.value, strength))
    return seen


def keyed(references: list[Reference]) -> list[Reference]:
    """A dictionary's values go by their keys, where those are literals."""
    keys = {
        f"value {each.name.removeprefix('key ')}": literal
        for each in references
        if each.name.startswith("key ") and (literal := label_of(each.target).literal)
    }
    return [
        each._replace(name=f"[{keys[each.name]}]") if each.name in keys else each
        for each in references
        if each.name.replace("key ", "value ", 1) not in keys or each.name in keys
    ]


class ObjectReader:
    def __init__(self) -> None:
        self._work, self._large, self._last = 0, set[int](), dict[int, Seen]()

    def _add_view(self, seen: Seen, name: str, address: int) -> None:
        found = _inspect.view_at(RECORDS, name, address)
        if isinstance(found, int):
            self._work += found
            self._large.add(address)
            seen.is_too_large = True
        elif found is not None:
            seen.views[name] = found

    def _add_views(self, seen: Seen, address: int) -> None:
        self._add_view(seen, "isa", address)
        if isa := seen.views.get("isa"):
            last = self._last.get(address)
            wanted = {
                "layout": not seen.is_built_in,
                "weak_entry": isa.weakly_referenced or not isa.nonpointer,
                "side_table": isa.has_sidetable_rc,
                "associations": isa.has_assoc,
                "hierarchy": last and last.views.get("isa", isa).class_name != isa.class_name,
            }
            for name in filter(wanted.get, wanted):
                self._add_view(seen, name, address)

    def _read_instance(self, address: int, is_literal: bool) -> Seen | None:
        last = self._last.get(address)
        if last and address in self._large and self._work > WORK_FOR_LARGE_OBJECTS:
            return Seen(last.class_name, None, last.is_built_in, is_too_large=True)
        if not (found := _inspect.references_at(address, MOST_REFERENCES)):
            return None
        class_name, is_built_in, count, references, total = found
        seen = Seen(class_name, count, is_built_in, is_literal)
        if total > LARGE:
            self._work += total
            self._large.add(address)
        for target, kind, strength, role, place in references:
            if EDGE_KINDS[kind] == "association" and not role:
                role = key_name(place, symbol_at(place))
            name = native_edge_name(address, EDGE_KINDS[kind], role, place)
            is_ivar = EDGE_KINDS[kind] == "ivar"
            seen.references.append(Reference(name, target, STRENGTHS[strength], is_ivar))
        if is_built_in:
            named = keyed(seen.references)
            total -= (len(seen.references) - len(named)) * total // max(len(references), 1)
            seen.references = named[:MOST_ELEMENTS]
        seen.references_left_out = total - len(seen.references)
        self._add_views(seen, address)
        return seen

    def _read(self, address: int, is_root: bool) -> Seen | None:
        label = _inspect.label(RECORDS, address)
        if label.literal and not is_root:  # it is shown in its holder
            return None
        if block := _inspect.block_at(RECORDS, address):
            is_freed = block.kind == "malloc" and not label.class_name
            return None if is_freed else seen_block(with_names(block))
        return self._read_instance(address, bool(label.literal)) if label.class_name else None

    def read(self, roots: Iterable[int]) -> tuple[dict[int, Seen], bool]:
        """What the roots lead to, and whether there was more.

        An object stays in sight for as long as it lives, so that a leaked cycle is seen.
        """
        found: dict[int, Seen] = {}
        held = dict.fromkeys(roots)
        earlier = [at for at, last in self._last.items() if last.stays_in_sight]
        for queue in (list(held), earlier):
            for address in queue:
                if address in found or not (seen := self._read(address, address in held)):
                    continue
                last = self._last.get(address, seen)
                if queue is earlier and last.class_name != seen.class_name:  # its memory was reused
                    continue
                if len(found) == MOST_OBJECTS:
                    self._last = found
                    return found, True
                found[address] = seen
                queue += [each.target for each in seen.references if each.target]
        self._last = found
        return found, False
