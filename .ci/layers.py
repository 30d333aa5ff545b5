"""Checks that includes and imports point down the layers of docs/architecture.md."""

import ast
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
    "calling": RUNTIME_API | {"ffi.h"},
    "foundation": FOUNDATION_API | {"calling"},
    "xctest": FOUNDATION_API - {"ffi.h"},
    "scheduler": FOUNDATION_API - {"ffi.h"},
    "explorer": FOUNDATION_API - {"ffi.h"} | {"scheduler"},
    "fuzzer": FOUNDATION_API - {"ffi.h"} | {"scheduler", "explorer"},
    "python": FOUNDATION_API | {"Python.h", "scheduler"},
}

# A folder of the bridge may include those before it. The rest are modules, which include no other.
BRIDGE_LAYERS = [
    *("support", "control", "classes", "objects", "convert"),
    *("calls", "attributes", "statements", "scopes"),
]

# Words that only some folders may use, so that a rule has one home.
CONFINED_WORDS = {
    r"(->|\.)unpinned\b": ("python/objects", "pin the object; see python/objects/pin.h"),
    r"\b(is_hosted|calling_host)\b": (
        "calling python/host.c",
        "add a question to calling/hosted.h",
    ),
    r"\bobjcrt_has_host_state\b": ("include runtime calling python", "see calling/hosted.h"),
}

# The runtime reaches the kernel and the dynamic loader only through runtime/platform/.
SYSTEM_HEADER = re.compile(r"(sys|linux)/.*|dlfcn.h|link.h")
# The other layers keep to POSIX, but for the part of the bridge that loads ELF images.
BEYOND_POSIX_HEADER = re.compile(r"sys/syscall.h|linux/.*|link.h")
PLATFORM_FOLDERS = {
    CSRC / "runtime" / "platform",
    CSRC / "python" / "loading",
    CSRC / "scheduler",
    CSRC / "fuzzer",
}

# A part of the package may import those on earlier lines. What is not listed is the core.
PYTHON_LAYERS = [
    {"core", "pictures"},
    {"foundation", "compiling", "projects", "runtime"},
    {"testing", "inspect", "tracing", "exploring", "fuzzing", "xctest"},
    {"notebook", "stepping", "debugging", "cli", "__main__"},
    {"swift"},
]


def home_of(header: str, includer: Path) -> str | None:
    if header in ("Python.h", "ffi.h"):
        return header
    for folder in (includer.parent, CSRC / "include", CSRC):
        if (folder / header).is_file():
            parts = (folder / header).resolve().relative_to(CSRC).parts
            subfolder = "/".join(parts[:2])
            return subfolder if subfolder in FOUNDATION_API else parts[0]
    return None


def bridge_may_include(includer: Path, header: str) -> bool:
    own, (_, other, *_) = includer.relative_to(CSRC).parts[1], header.split("/")
    lower = BRIDGE_LAYERS[: BRIDGE_LAYERS.index(own)] if own in BRIDGE_LAYERS else BRIDGE_LAYERS
    return other == own or other in lower


def confined_word_violations(path: Path) -> Iterator[str]:
    for pattern, (homes, advice) in CONFINED_WORDS.items():
        found = re.search(pattern, path.read_text())
        if found and not any(path.is_relative_to(CSRC / home) for home in homes.split()):
            yield f"{path.relative_to(ROOT)}: {found[0]} is not for this folder; {advice}"


def c_violations() -> Iterator[str]:
    for path in sorted(CSRC.rglob("*.[chS]")):
        layer = path.relative_to(CSRC).parts[0]
        yield from confined_word_violations(path)
        for header in re.findall(
            r'^#\s*(?:include|import)\s*["<](.+?)[">]', path.read_text(), re.M
        ):
            if home_of(header, path) not in {None, layer, *C_LAYERS[layer]}:
                yield f"{path.relative_to(ROOT)}: {layer} may not include {header}"
            if layer == "python" and (
                header.startswith("../")
                or (header.startswith("python/") and not bridge_may_include(path, header))
            ):
                yield f"{path.relative_to(ROOT)}: {header} is not below this folder"
            confined = SYSTEM_HEADER if layer == "runtime" else BEYOND_POSIX_HEADER
            if confined.fullmatch(header) and path.parent not in PLATFORM_FOLDERS:
                yield f"{path.relative_to(ROOT)}: {header} belongs in csrc/runtime/platform/"


def rank_of(part: str) -> int:
    return next((rank for rank, parts in enumerate(PYTHON_LAYERS) if part in parts), 0)


def imported_parts(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = ((prefix + alias.name).split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "pyobjrt" and name[1:])


def python_violations() -> Iterator[str]:
    package = ROOT / "pyobjrt"
    for path in sorted(set(package.rglob("*.py")) - {package / "__init__.py"}):  # it offers all
        own = path.relative_to(package).with_suffix("").parts[0]
        for part in imported_parts(path):
            if rank_of(part) > rank_of(own):
                yield f"{path.relative_to(ROOT)}: {own} may not import {part}"


if __name__ == "__main__":
    sys.exit("\n".join([*c_violations(), *python_violations()]) or 0)
