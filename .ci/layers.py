"""Checks that includes and imports point down the layers of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CSRC = ROOT / "csrc"

# What each folder of csrc/ may include, besides its own files and the C library.
RUNTIME_API = {"include"}
FOUNDATION_API = {"include", "include/Foundation", "include/dispatch", "ffi.h"}
C_LAYERS = {
    "include": FOUNDATION_API - {"ffi.h"},
    "image": RUNTIME_API,
    "asm": RUNTIME_API,
    "runtime": RUNTIME_API | {"asm"},
    "foundation": FOUNDATION_API,
    "python": FOUNDATION_API | {"Python.h"},
}


def home_of(header: str, includer: Path) -> str | None:
    if header in ("Python.h", "ffi.h"):
        return header
    for folder in (includer.parent, CSRC / "include", CSRC):
        if (folder / header).is_file():
            parts = (folder / header).resolve().relative_to(CSRC).parts
            subfolder = "/".join(parts[:2])
            return subfolder if subfolder in FOUNDATION_API else parts[0]
    return None


def c_violations() -> Iterator[str]:
    for path in sorted(CSRC.rglob("*.[chS]")):
        layer = path.relative_to(CSRC).parts[0]
        for header in re.findall(
            r'^#\s*(?:include|import)\s*["<](.+?)[">]', path.read_text(), re.M
        ):
            if home_of(header, path) not in {None, layer, *C_LAYERS[layer]}:
                yield f"{path.relative_to(ROOT)}: {layer} may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(c_violations()) or 0)
