"""The calling thread's autorelease pages."""

from collections.abc import Callable, Iterable
from itertools import groupby, pairwise
from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._snapshot import RECORDS, Record, Snapshot
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import counted

MOST_PAGES, SHORTEST_RUN = 4, 6


class PoolEntry(Record):
    address: int  # zero for a pool's boundary
    class_name: str | None
    count: int  # of the releases that it stands for


class PoolPage(Record):
    address: int
    hot: bool
    capacity: int
    entries: tuple[PoolEntry, ...]

    def _card(self, number: int, name_of: Callable[[int, str | None], str]) -> Card:
        rows = []
        for class_name, group in groupby(enumerate(self.entries), lambda e: e[1].class_name):
            run = list(group)
            tone = None if class_name else Tone.PURPLE
            if len(run) >= SHORTEST_RUN:
                cells = (
                    f"{run[0][0]}-{run[-1][0]}",
                    f"{len(run)} × {class_name or 'POOL_BOUNDARY'}",
                )
                rows.append(Row(cells, tone=tone, stands_for=len(run)))
                continue
            for index, each in run:
                text = name_of(each.address, class_name) if each.address else "POOL_BOUNDARY"
                rows.append(row(index, text + f" × {each.count:,}" * (each.count > 1), tone=tone))
        if self.hot:
            rows.append(row(len(self.entries), "(next)", key="next", faint=True))
        title = f"page {number}" + ", hot" * self.hot
        note = f"{len(self.entries)} of {self.capacity}"
        return Card(number, title, rows, Tone.RED if self.hot else Tone.BLUE, note, most_rows=16)


class Pool(Snapshot):
    depth: int
    has_placeholder: bool
    offered: int
    pages: tuple[PoolPage, ...]

    @property
    def objects(self) -> tuple[int, ...]:
        """Their addresses, oldest first, and once for each release that is due."""
        entries = (each for page in self.pages for each in page.entries)
        return tuple(each.address for each in entries for _ in range(each.count))

    @property
    def boundaries(self) -> int:
        return sum(not each.address for page in self.pages for each in page.entries)

    def _pointers(self) -> Iterable[int]:
        """Those of a long run of one class are not shown."""
        yield self.offered
        for page in self.pages:
            for _, group in groupby(page.entries, lambda each: each.class_name):
                run = [each.address for each in group]
                yield from run if len(run) < SHORTEST_RUN else ()

    def _diagram(self) -> Diagram:
        pages = list(enumerate(self.pages))
        if len(pages) <= MOST_PAGES:
            cards = [page._card(number, self._name) for number, page in pages]
        else:
            hot = max(2, *(number for number, page in pages if page.hot))
            gap = Card("gap", f"… {counted(hot - 1, 'page')}", absent=True)
            cards = [
                self.pages[0]._card(0, self._name),
                gap,
                self.pages[hot]._card(hot, self._name),
            ]
        notes = []
        if self.has_placeholder:
            notes.append("The open pool is only a placeholder until something goes into it.")
        if self.offered:
            notes.append(f"The return value {self._name(self.offered)} is on offer to its caller.")
        return Diagram(
            "Autorelease pages of this thread",
            [[card] for card in cards or [Card(0, "no page yet", absent=True)]],
            [Link(one.key, other.key, "child") for one, other in pairwise(cards)],
            f"{counted(self.depth, 'open pool')}, {counted(len(self.objects), 'pending release')}",
            notes,
        )


def pool() -> Pool:
    """The pages of the calling thread's autorelease pools, oldest first."""
    return labelled(cast(Pool, _inspect.pool(RECORDS)))
