"""Finding and reading a project's files, as they would be found on a Mac."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from pyobjrt.projects.model import HEADER_SUFFIXES, SOURCE_SUFFIXES, ProjectError

# Folders that hold other people's code, which package managers fill.
CHECKOUTS = ("Pods", "Carthage/Checkouts", ".build/checkouts")
NOT_SEARCHED = {"Pods", "Carthage", "DerivedData", "build", "node_modules", "site-packages"}
# Folders that stand for one file.
PACKAGE_SUFFIXES = (
    *(".xcodeproj", ".xcworkspace", ".xcassets", ".xcdatamodeld", ".playground"),
    *(".framework", ".xcframework", ".bundle", ".app"),
)
MAX_FILES = 200_000


def normal(path: Path) -> Path:
    """The real path. A Mac ignores case, so projects misspell names unawares."""
    path = Path(os.path.realpath(path))
    if path.exists() or path.parent == path:
        return path
    parent = normal(path.parent)
    names = os.listdir(parent) if parent.is_dir() and os.access(parent, os.R_OK) else []
    return parent / next((n for n in names if n.lower() == path.name.lower()), path.name)


def walk(folder: Path) -> list[Path]:
    """The files and packages below a folder, in order, without hidden files and checkouts."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        names += [name for name in folders if name.endswith(PACKAGE_SUFFIXES)]
        folders[:] = (n for n in folders if n not in NOT_SEARCHED and n not in names)
        folders[:] = (name for name in folders if not name.startswith("."))
        found += (Path(parent, name) for name in names if not name.startswith("."))
        if len(found) > MAX_FILES:
            raise ProjectError(
                f"{folder} has over {MAX_FILES:,} files; name a project's own folder"
            )
    return sorted(path for path in found if path.exists())


def unique(paths: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(map(normal, paths)))


def headers_among(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if path.suffix in HEADER_SUFFIXES]


def is_code(path: Path) -> bool:
    return path.suffix in (*SOURCE_SUFFIXES, *HEADER_SUFFIXES, ".swift", ".pch", ".d")


def without_braces(pattern: str) -> Iterator[str]:
    """Each pattern that `*.{h,m}` stands for."""
    if match := re.search(r"\{([^{}]*)\}", pattern):
        for choice in match[1].split(","):
            yield from without_braces(pattern[: match.start()] + choice + pattern[match.end() :])
    else:
        yield pattern


def matching(folder: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    if not parts:
        yield folder
    elif parts[0] in ("..", "/"):
        yield from matching(folder / parts[0], parts[1:])
    elif folder.is_dir():
        children = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        if parts[0] == "**":
            yield from matching(folder, parts[1:])
            for child in (path for path in children if not path.is_symlink()):
                yield from matching(child, parts)
        else:
            for child in children:
                if fnmatchcase(child.name.lower(), parts[0].lower()):
                    yield from matching(child, parts[1:])


def glob(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """What patterns such as `Sources/**/*.{h,m}` match, whatever their case."""
    plain = (each for pattern in patterns for each in without_braces(pattern))
    found = (path for pattern in plain for path in matching(folder, Path(pattern).parts))
    return unique(path for path in found if path.exists())


def contents(paths: Iterable[Path]) -> list[Path]:
    """The files among the paths, and those below the folders among them."""
    return unique(file for path in paths for file in (walk(path) if path.is_dir() else [path]))


def read_text(path: Path) -> str:
    """Bytes that are not UTF-8 survive `encode_text`, and every line ends in a newline."""
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def encode_text(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def flat_resources(paths: Iterable[Path]) -> dict[str, Path]:
    """Resources by their place in a bundle, where only a language's folder is kept."""
    return {
        f"{path.parent.name}/{path.name}" if path.parent.suffix == ".lproj" else path.name: path
        for path in paths
        if path.exists()
    }
