"""Showing the buckets of a cache or an NX table."""

from collections import Counter
from collections.abc import Mapping
from math import ceil

from pyobjrt.pictures.model import Card, Part, Row, Tiles

MOST_ROWS, MOST_EMPTY_ROWS, MOST_TILES = 32, 20, 256


def displacement(index: int, home: int) -> str:
    return "" if index == home else f"collided at {home}"


def bucket_columns(
    capacity: int, used: Mapping[int, Row], header: tuple[str, ...]
) -> list[list[Part]]:
    """A small table shows every bucket. A large or sparse one shows used ones and an overview."""
    if capacity <= MOST_ROWS and capacity - len(used) <= MOST_EMPTY_ROWS:
        rows = [used.get(i) or Row((str(i), "empty"), faint=True) for i in range(capacity)]
        return [[Card("buckets", "buckets", rows, header=header, most_rows=MOST_ROWS)]]
    share = ceil(capacity / MOST_TILES)
    loads = Counter(index // share for index in used)
    levels = [loads[tile] / share for tile in range(ceil(capacity / share))]
    title = "all buckets" if share == 1 else f"all buckets, {share} to a square"
    card = Card("buckets", "buckets in use", list(used.values()), header=header)
    return [[card], [Tiles("overview", title, levels, across=16)]]
