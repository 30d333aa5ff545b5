"""Markdown tables, and putting them into a page."""

import re
import statistics
import sys
from collections.abc import Iterable, Mapping, Sequence

GROWTH_LIMIT = 2  # of the time for each item, at ten times the size


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---", *["---:"] * (len(header) - 1)]]:
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def print_summary(
    ratios: Mapping[str, float], mean_target: float | None, *, costs: bool = False
) -> None:
    """The geometric mean and the worst row. Ratios are speed-ups, unless they are `costs`."""
    if not ratios:
        return
    mean = statistics.geometric_mean(ratios.values())
    worst = (max if costs else min)(ratios, key=ratios.__getitem__)
    aim = ""
    if mean_target is not None:
        met = mean <= mean_target if costs else mean >= mean_target
        aim = f" (target {target(mean_target, met=met)})"
    print(f"\nGeometric mean {ratio(mean)}{aim}. Worst row: {worst}, {ratio(ratios[worst])}.")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def ratio(value: float) -> str:
    return f"{value:.0f}x" if value >= 20 else f"{value:.2f}x"


def target(limit: float | None, *, met: bool) -> str:
    return "" if limit is None else f"{limit:g}x" + ("" if met else " **missed**")


def rate_target(rate: float, least: int) -> str:
    return f"{least:,}" + " **missed**" * (rate < least)


def growth_cells(growth: float) -> list[str]:
    return [ratio(growth), target(GROWTH_LIMIT, met=growth <= GROWTH_LIMIT)]


def with_table(page: str, name: str, printed: str) -> str:
    """The page with what a table printed between `<!-- table NAME -->` and `<!-- end -->`. A table
    that the page holds for several Pythons is marked `<!-- table NAME on 3.14 -->`."""
    version = "{}.{}".format(*sys.version_info)
    opening = rf"<!-- table {re.escape(name)}(?: on {re.escape(version)})? -->"
    place = re.search(rf"{opening}\n(.*?)<!-- end -->", page, re.DOTALL)
    if place is None:
        raise LookupError(f"the page has no place for the table {name} on Python {version}")
    body = re.sub(r"^### .*\n\n", "", printed, flags=re.MULTILINE).strip()
    return f"{page[: place.start(1)]}\n{body}\n\n{page[place.end(1) :]}"
