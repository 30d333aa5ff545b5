"""Names for the pointers that `show` reported."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyobjrt.swift.toolchain import Toolchain


def targets_in(facts: Any) -> Iterator[dict[str, Any]]:
    if isinstance(facts, dict) and "file" in facts:
        yield facts
    elif isinstance(facts, dict | list):
        for each in facts.values() if isinstance(facts, dict) else facts:
            yield from targets_in(each)


def name_targets(facts: dict[str, Any], program: Path, toolchain: Toolchain) -> None:
    """Gives each pointer into an image a `name`: its symbol, or else its place in the image."""
    own_symbols = toolchain.symbols_of(program)
    targets = list(targets_in(facts))
    for target in targets:
        if target["file"] == str(program) and target["offset"] in own_symbols:
            # A section's first symbol shares its address with the linker's marks, which sort later.
            target["symbol"] = min(own_symbols[target["offset"]])
    names = toolchain.demangle(target["symbol"] for target in targets if "symbol" in target)
    for target in targets:
        place = f"{Path(target['file']).name} + {target['offset']:#x}"
        target["name"] = names.get(target.get("symbol", ""), place)
