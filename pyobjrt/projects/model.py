"""What every reader makes of a project's files: targets."""

import enum
from dataclasses import dataclass, field
from pathlib import Path

from pyobjrt.errors import ObjCError

CXX_SUFFIXES = (".mm", ".cc", ".cpp", ".cxx")
SOURCE_SUFFIXES = (".m", ".c", *CXX_SUFFIXES)
HEADER_SUFFIXES = (".h", ".hh", ".hpp")


class ProjectError(ObjCError):
    """A folder holds no project, or one of the files that describe it is malformed."""


class Kind(enum.Enum):
    LIBRARY = "library"
    TESTS = "tests"
    PROGRAM = "program"
    APP = "app"  # it cannot run here, but its tests may use its classes


@dataclass(eq=False)
class Target:
    """Files that are compiled with the same settings. All paths are absolute."""

    name: str
    kind: Kind
    origin: Path  # the file or folder that describes it
    files: list[Path]  # sources, and others such as Swift files and DTrace providers
    headers: list[Path] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)  # each Name of <Name/Header.h>
    module_headers: list[Path] = field(default_factory=list)  # what `@import Name` brings in
    public_folders: list[Path] = field(default_factory=list)  # searched by it and by its users
    arc: bool | None = None  # None: find out for each file
    flags: list[str] = field(default_factory=list)
    file_flags: dict[Path, list[str]] = field(default_factory=dict)
    cxx_standard: str = "gnu++17"
    prefix_header: Path | None = None
    prefix_text: str = ""
    libraries: list[str] = field(default_factory=list)  # the system's, as for -l
    resources: dict[str, Path] = field(default_factory=dict)  # by their place in the bundle
    info: dict[str, object] = field(default_factory=dict)  # the bundle's Info.plist
    needs: list["Target"] = field(default_factory=list)
    is_framework: bool = False  # beside tests, it has a bundle and an image of its own
    platform_rank: int = 0  # among variants of one target, the lowest is built

    @property
    def sources(self) -> list[Path]:
        return [path for path in self.files if path.suffix in SOURCE_SUFFIXES]


@dataclass
class Project:
    folder: Path
    libraries: list[Target]
    tests: list[Target]
    programs: list[Target]
    dependencies: list[Target]  # each is built only if something imports it
    headers: list[Path]  # all that may be imported by a bare name
    link_flags: list[str]

    @property
    def name(self) -> str:
        return self.folder.name
