"""Chooses, from all that a folder's files describe, the library, the tests and the programs.

Descriptions are tried in this order, and for each kind of target the first that has any is used:
Xcode projects, Package.swift, podspecs, the Xcode projects of examples, and the folders' names.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from pyobjrt.projects import absent, files, plain, podspec, swift_package, xcode
from pyobjrt.projects.config import Config, read_config
from pyobjrt.projects.model import Kind, Project, ProjectError, Target

EXAMPLES = re.compile(r"example|demo|sample", re.I)
IGNORED = re.compile(r"benchmarks?|docs?|documentation|scripts?|tools?|templates?", re.I)
VENDORED = re.compile(
    r"vendor(ed|s)?|externals?|third.?party|(sub)?modules|deps|dependencies", re.I
)
NOT_LIBRARIES = ("Headers", "Target Support Files", "Pods.xcodeproj", *absent.SWIFT_FRAMEWORKS)
DESCRIPTIONS = (".xcodeproj", ".podspec", ".podspec.json", "Package.swift")


def read_description(path: Path) -> list[Target]:
    if path.suffix == ".xcodeproj":
        return xcode.read_targets(path)
    if path.suffix == ".swift":
        return swift_package.read_targets(path)
    return podspec.read_targets(path)


def telling_sources(target: Target) -> set[Path]:
    """Two bundles of different tests may both compile the whole library."""
    tests = {path for path in target.sources if plain.TEST_NAME.search(path.stem)}
    return tests if tests and target.kind is Kind.TESTS else set(target.sources)


def one_of_each(targets: Iterable[Target]) -> list[Target]:
    """Targets that share most of their sources are variants, for several platforms."""
    chosen: list[Target] = []
    for target in sorted(targets, key=lambda each: each.platform_rank):
        for other in chosen:
            ours, theirs = telling_sources(target), telling_sources(other)
            if 2 * len(ours & theirs) > min(len(ours), len(theirs)):
                other.modules += (name for name in target.modules if name not in other.modules)
                break
        else:
            chosen.append(target)
    return chosen


class Survey:
    """One folder. Its descriptions are read only as far as they are needed."""

    def __init__(self, folder: Path, config: Config) -> None:
        self.folder, self.config = folder, config
        outside = [*config.paths("dependencies"), *config.paths("exclude")]
        self.paths = [p for p in files.walk(folder) if not any(map(p.is_relative_to, outside))]
        self.descriptions = [path for path in self.paths if path.name.endswith(DESCRIPTIONS)]
        # Another project's folder is one with a description, below a folder such as Vendor.
        self.vendored = list(
            dict.fromkeys(each.parent for each in self.descriptions if self.is_in(each, VENDORED))
        )
        self.paths = [p for p in self.paths if not any(map(p.is_relative_to, self.vendored))]
        self.own_paths = [path for path in self.paths if not self.is_aside(path)]
        self.read: dict[Path, list[Target]] = {}

    def is_in(self, path: Path, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.fullmatch, path.relative_to(self.folder).parts[:-1]))

    def is_aside(self, path: Path) -> bool:
        parents = path.relative_to(self.folder).parts[:-1]
        return self.is_in(path, IGNORED) or any(map(EXAMPLES.search, parents))

    def tiers(self, kind: Kind) -> Iterator[list[Path]]:
        if self.config.project:
            yield self.config.paths("project")
        else:
            found = [path for path in self.descriptions if path in self.paths]
            projects = [p for p in found if p.suffix == ".xcodeproj" and not self.is_in(p, IGNORED)]
            projects.sort(key=lambda path: len(path.parts))
            own = (path for path in projects if not self.is_aside(path))
            yield from (list(group) for _, group in groupby(own, lambda path: len(path.parts)))
            at_top = [path for path in found if path.parent == self.folder]
            yield [path for path in at_top if path.name == "Package.swift"]
            yield [path for path in at_top if ".podspec" in path.name]
            if kind in (Kind.TESTS, Kind.APP):
                yield from ([path] for path in projects if self.is_aside(path))
        yield [self.folder]

    def described(self, path: Path) -> list[Target]:
        if path not in self.read:
            is_plain = path == self.folder
            self.read[path] = (
                plain.read_targets(path, self.own_paths) if is_plain else read_description(path)
            )
        return self.read[path]

    def choose(self, kind: Kind) -> list[Target]:
        is_named = False
        for paths in self.tiers(kind):
            # Where a description has programs and no library, the folder holds no library either.
            if paths == [self.folder] and is_named and kind is not Kind.TESTS:
                break
            targets = [each for path in paths for each in self.described(path) if each.sources]
            is_named |= any(each.kind in (Kind.LIBRARY, Kind.PROGRAM) for each in targets)
            targets = [each for each in targets if each.kind is kind]
            named = [each for each in targets if each.name in self.config.targets]
            if chosen := named or one_of_each(targets):
                return chosen
        return []

    def listed(self, key: str, name: str, kind: Kind) -> list[Target]:
        paths = files.contents(self.config.paths(key))
        return [plain.make_target(name, kind, self.folder, paths)] if paths else []

    def libraries(self) -> list[Target]:
        name = next(iter(self.config.name), self.folder.name)
        libraries = self.listed("sources", name, Kind.LIBRARY) or self.choose(Kind.LIBRARY)
        libraries.sort(key=lambda each: -len(each.sources))
        # Its users may know it by the name that it has as a pod.
        pods = [path.name.partition(".podspec")[0] for path in self.folder.glob("*.podspec*")]
        taken = {name for library in libraries for name in library.modules}
        for library in libraries[:1]:
            library.modules += sorted({*self.config.name, *pods} - taken)
        return libraries

    def checkouts(self) -> list[Path]:
        """The folders of other people's projects that lie within this one, or that it names."""
        beside = dict.fromkeys([self.folder, *(path.parent for path in self.descriptions)])
        patterns = [f"{each}/*" for each in files.CHECKOUTS]
        found = [path for folder in beside for path in files.glob(folder, patterns)]
        found = [path for path in found if path.name not in NOT_LIBRARIES]
        return [*self.config.paths("dependencies"), *filter(Path.is_dir, found), *self.vendored]


def configure(targets: Iterable[Target], config: Config) -> None:
    excluded = set(files.contents(config.paths("exclude")))
    without_arc = set(files.contents(config.paths("no_arc")))
    flags = [f"-I{folder}" for folder in config.paths("include")]
    flags += [*(f"-D{each}" for each in config.defines), *config.flags]
    prefix_header = next(iter(config.paths("prefix_header")), None)
    resources = files.flat_resources(config.paths("resources"))
    for target in targets:
        target.files = [path for path in target.files if path not in excluded]
        for path in without_arc.intersection(target.files):
            target.file_flags[path] = [*target.file_flags.get(path, ()), "-fno-objc-arc"]
        target.flags += flags
        target.prefix_header = prefix_header or target.prefix_header
        target.resources |= resources


def dependencies_of(survey: Survey, seen: set[Path]) -> Iterator[tuple[list[Target], Config]]:
    for folder in survey.checkouts():
        if folder not in seen:
            seen.add(folder)
            other = Survey(folder, read_config(folder))
            libraries = other.libraries()
            configure(
                {*libraries, *(t for read in other.read.values() for t in read)}, other.config
            )
            yield libraries, other.config
            yield from dependencies_of(other, seen)


def is_project(path: Path) -> bool:
    return path.is_dir() or (path.name.endswith(DESCRIPTIONS) and path.exists())


def read_project(path: Path) -> Project:
    """`path` is a folder, or a file that describes a project."""
    path = files.normal(path)
    is_description = path.name.endswith(DESCRIPTIONS)
    if not is_project(path):
        raise ProjectError(f"{path} is not a project's folder")
    folder = path.parent if is_description else path
    config = read_config(folder)
    config.project = [path.name] if is_description else config.project
    survey = Survey(folder, config)
    libraries = survey.libraries()
    tests = survey.listed("tests", f"{folder.name}Tests", Kind.TESTS) or survey.choose(Kind.TESTS)
    programs = sorted(survey.choose(Kind.PROGRAM), key=lambda each: -len(each.sources))
    read = [target for targets in survey.read.values() for target in targets]
    if unknown := set(config.targets) - {target.name for target in read}:
        known = ", ".join(target.name for target in read)
        raise config.error(f"there is no target {', '.join(sorted(unknown))}; there are {known}")
    if not (libraries or tests or programs):
        raise ProjectError(f"{folder} has no Objective-C library, tests or program")
    if config.sources:  # they stand in place of the libraries that were described
        for target in read:
            target.needs = libraries
    configure({*libraries, *tests, *read}, config)

    origins = {target.origin for target in tests}
    hosts = one_of_each(t for t in read if t.kind is Kind.APP and t.origin in origins and t.sources)
    others = list(dependencies_of(survey, {folder}))
    return Project(
        folder,
        libraries,
        tests,
        programs,
        [*libraries, *(target for targets, _ in others for target in targets), *hosts],
        files.headers_among(files.unique(survey.own_paths)),
        [f"-l{name}" for each in (config, *(c for _, c in others)) for name in each.libraries],
    )
