"""What a compiled result depends on, so that it can be reused without running the preprocessor.

That is the files which the compiler read, and also those that it looked for and did not find. The
latter are covered by listing, in each folder that is searched, whatever bears a name that occurs in
the path of a header. A name that no listing leads to, such as "../a.h", is tried in each folder.

It must be cheap to import; see repeats.py.
"""

from __future__ import annotations

import hashlib
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "OBJC_INCLUDE_PATH",
                    "OBJCPLUS_INCLUDE_PATH")  # fmt: skip
TOOL_VARIABLES = (*SEARCH_VARIABLES, "LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH",
                  "CCC_OVERRIDE_OPTIONS")  # fmt: skip
SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
MAX_DEPTH = 4  # of the folders in an #include's name; symbolic links can make the tree endless
# A file system's clock may tick this slowly, so a second change within it could go unnoticed.
TICK_NANOSECONDS = 2_000_000_000
ASKED_ABOUT = rb"""__has_include(?:_next)?\s*\(\s*["<]([^">\n]+)"""
ASKED_BY_MACRO = rb"""__has_include(?<!define __has_include)(?:_next)?\s*\(\s*\w"""
INCLUDED = rb"""#[ \t]*(?:import|include(?:_next)?)\s*["<]([^">\n]+)"""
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


def lasting_stamp(path: str, since: int) -> Stamp:
    """One that any later change will alter. None if the file has changed `since` that time."""
    stamp = stamp_of(path)
    if not isinstance(stamp, tuple) or stamp[3] > since:
        return None
    if stamp[3] <= since - TICK_NANOSECONDS:
        return stamp
    digest = digest_of(path)
    return digest if stamp_of(path) == stamp else None


def candidates(folder: str, names: set[str], depth: int = MAX_DEPTH) -> Iterator[str]:
    """The names of folders are in the set twice, the second time with a slash after them."""
    try:
        found = sorted(names.intersection(os.listdir(folder))) if depth else []
    except NotADirectoryError:
        yield folder
    except OSError:
        return
    else:
        for name in found:
            if f"{name}/" in names:
                yield from candidates(f"{folder}/{name}", names, depth - 1)
            elif os.path.isfile(f"{folder}/{name}"):  # a link may lead nowhere, for now
                yield f"{folder}/{name}"


def is_beyond_listing(name: str) -> bool:
    parts = name.split("/")
    return os.path.isabs(name) or os.pardir in parts or len(parts) > MAX_DEPTH


def is_newer(path: str, since: int) -> bool:
    stamp = stamp_of(path)
    return isinstance(stamp, tuple) and stamp[3] > since


class Dependencies:
    def __init__(
        self,
        files: dict[str, Stamp],
        folders: Iterable[str] = (),
        names: Iterable[str] = (),
        found: Iterable[str] = (),
    ) -> None:
        self.files, self.folders = files, list(folders)
        self.names, self.found = set(names), list(found)

    def fields(self) -> tuple[dict[str, Stamp], list[str], set[str], list[str]]:
        return self.files, self.folders, self.names, self.found

    def search(self) -> list[str]:
        return [path for folder in self.folders for path in candidates(folder, self.names)]

    def are_unchanged(self) -> bool:
        for path, stamp in self.files.items():
            if (digest_of if isinstance(stamp, bytes) else stamp_of)(path) != stamp:
                return False
        return self.search() == self.found


def read_rule(rule: bytes) -> list[str]:
    """The prerequisites in the rule that `-MD` writes."""
    text = rule.partition(b":")[2].replace(b"\\\n", b" ").replace(b"\\ ", b"\0")
    words = text.replace(b"\\#", b"#").replace(b"$$", b"$").split()
    return [os.fsdecode(word.replace(b"\0", b" ")) for word in words]


def record(
    paths: Iterable[str], folders: Iterable[str], *, text: bytes, since: int, kit: str
) -> Dependencies | None:
    """None if a second compile might differ anyway, or a file has changed `since` this one began.

    `text` is source that is in no file, and the flags. The system's headers and the `kit`'s are not
    read.
    """
    import re

    files: dict[str, Stamp] = {}
    searched, texts = dict.fromkeys([*folders, *SYSTEM_FOLDERS]), [text]
    for path in paths:
        files[path] = stamp = lasting_stamp(path, since)
        if not stamp:
            return None
        if path.startswith((kit, "/usr/include/", "/usr/lib/", "/usr/bin/../")):
            continue
        searched[os.path.dirname(path) or os.curdir] = None
        with open(path, "rb") as file:
            texts.append(file.read())
        if lasting_stamp(path, since) != stamp:
            return None
    whole = b"\n".join(texts)
    if any(word in whole for word in UNREPEATABLE) or re.search(ASKED_BY_MACRO, whole):
        return None
    asked, included = (
        set(map(os.fsdecode, re.findall(pattern, whole))) for pattern in (ASKED_ABOUT, INCLUDED)
    )
    ends = [path.split("/")[-MAX_DEPTH:] for path in [*files, *asked]]
    names = {name for end in ends for name in end} | {
        f"{name}/" for end in ends for name in end[:-1]
    }
    unlisted = filter(is_beyond_listing, asked | included)
    tried = {os.path.join(folder, name) for name in unlisted for folder in searched}
    dependencies = Dependencies({path: stamp_of(path) for path in tried} | files, searched, names)
    dependencies.found = dependencies.search()
    # The compiler may have looked for one of these before it appeared.
    has_changed = any(is_newer(path, since) for path in [*tried, *dependencies.found])
    return None if has_changed else dependencies
