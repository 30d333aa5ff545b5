"""Takes from a project's own compiler flags those that bear on what its code means.

The rest are warnings, or are for Apple's tools, or could make the compiler run a project's program.
"""

import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyobjrt.projects.files import normal

PATH_FLAGS = ("-iquote", "-isystem", "-include", "-I")
KEPT = re.compile(
    r"-[DU].+|-x(objective-)?c(\+\+)?|-f(no-)?(objc-arc|wrapv|strict-aliasing|(un)?signed-char"
    r"|common|builtin|ms-extensions|rtti)|-std=(c|gnu)(\+\+)?\d\w"
)
# Parts of Apple's C library, or of the runtime, that Linux has no file for.
BUILT_IN_LIBRARIES = {"objc", "System", "c++", "stdc++", "iconv", "icucore", "pthread", "m", "dl"}
# Apple's modules link these without being asked.
LIBRARY_OF_IMPORT = {"sqlite3.h": "sqlite3", "SQLite3/": "sqlite3", "zlib.h": "z", "zlib/": "z"}


def split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:  # Xcode lets a quote stay open
        return text.split()


def compiler_flags(words: Iterable[str], folder: Path) -> Iterator[str]:
    rest = iter(words)
    for word in rest:
        if word in (*PATH_FLAGS, "-D", "-U", "-x"):
            word += next(rest, "")
        if flag := next((flag for flag in PATH_FLAGS if word.startswith(flag)), None):
            path = normal(folder / word.removeprefix(flag))
            if path.exists():
                yield from (flag, str(path))
        elif KEPT.fullmatch(word):
            yield word


def search_flags(flag: str, paths: Iterable[str], folder: Path) -> Iterator[str]:
    """A path that ends in `**` stands for its subfolders too. Apple's system folders are left."""
    for each in paths:
        in_sdk = re.sub(r"^(macosx|iphoneos)?/usr/include/", "/usr/include/", each)
        path = normal(folder / in_sdk.removesuffix("**"))
        if path.is_dir() and path != Path("/") and path != Path("/usr/include"):
            below = sorted(path.glob("[!.]*/**/")) if each.endswith("**") else []
            for found in (path, *below):
                yield from (flag, str(found))


def system_libraries(names: Iterable[str]) -> list[str]:
    """From `z`, or from a file's name such as `libz.1.2.5.tbd`."""
    plain = (re.sub(r"^lib(.+?)(\.\d+|\.A)*\.(tbd|dylib)$", r"\1", name) for name in names)
    return [name for name in plain if re.sub(r"\..*", "", name) not in BUILT_IN_LIBRARIES]
