"""What a compiled result depends on, so that it can be reused without running the preprocessor.

That is the files which the compiler read, and also those that it looked for and did not find. The
latter are covered by listing, in each folder that is searched, whatever bears a name that occurs in
the path of a header.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
MAX_DEPTH = 4  # of the folders in an #include's name; symbolic links can make the tree endless
# A file system's clock may tick this slowly, so a second change within it could go unnoticed.
TICK_NANOSECONDS = 2_000_000_000
ASKED_ABOUT = rb"""__has_include(?:_next)?\s*\(\s*["<]([^">\n]+)"""
UNREPEATABLE = (b"__TIME__", b"__DATE__", b"__TIMESTAMP__", b".incbin")

Stamp = tuple[int, int, int, int] | bytes | None


def stamp_of(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def digest_of(path: str) -> Stamp:
    try:
        with open(path, "rb") as file:
            return hashlib.sha256(file.read()).digest()
    except OSError:
        return None


def candidates(folder: str, names: set[str], depth: int = MAX_DEPTH) -> Iterator[str]:
    try:
        found = sorted(names.intersection(os.listdir(folder))) if depth else []
    except NotADirectoryError:
        yield folder
    except OSError:
        return
    else:
        for name in found:
            yield from candidates(f"{folder}/{name}", names, depth - 1)


class Dependencies(NamedTuple):
    files: dict[str, Stamp]
    folders: list[str]
    names: set[str]
    found: list[str]

    def search(self) -> list[str]:
        return [path for folder in self.folders for path in candidates(folder, self.names)]

    def are_unchanged(self) -> bool:
        return self.search() == self.found and all(
            (digest_of if isinstance(stamp, bytes) else stamp_of)(path) == stamp
            for path, stamp in self.files.items()
        )


def read_rule(rule: bytes) -> list[str]:
    """The prerequisites in the rule that `-MD` writes."""
    words = re.findall(rb"(?:\\[ #]|\S)+", rule.partition(b":")[2].replace(b"\\\n", b" "))
    return [os.fsdecode(re.sub(rb"\\([ #])|\$(\$)", rb"\1\2", word)) for word in words]


def record(
    paths: Iterable[str], folders: Iterable[str], *, text: bytes, since: int, kit: str
) -> Dependencies | None:
    """None if a second compile might differ anyway, or a file has changed `since` this one began.

    `text` is source that is in no file. Files in the system's folders and the `kit` are not read.
    """
    files: dict[str, Stamp] = {}
    searched, texts = dict.fromkeys([*folders, *SYSTEM_FOLDERS]), [text]
    for path in paths:
        stamp = stamp_of(path)
        if not isinstance(stamp, tuple) or stamp[3] > since:
            return None
        files[path] = digest_of(path) if stamp[3] > since - TICK_NANOSECONDS else stamp
        if path.startswith((kit, "/usr/include/", "/usr/lib/", "/usr/bin/../")):
            continue
        searched[os.path.dirname(path) or os.curdir] = None
        with open(path, "rb") as file:
            texts.append(file.read())
        if stamp_of(path) != stamp:
            return None
    if any(word in each for each in texts for word in UNREPEATABLE):
        return None
    asked = [os.fsdecode(name) for each in texts for name in re.findall(ASKED_ABOUT, each)]
    names = {name for path in [*files, *asked] for name in path.split("/")[-MAX_DEPTH:]}
    dependencies = Dependencies(files, list(searched), names, [])
    return dependencies._replace(found=dependencies.search())
