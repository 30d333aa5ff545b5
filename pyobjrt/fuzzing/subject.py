"""Builds the code to be fuzzed, and reads what it declares."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pyobjrt.compiling import syntax_tree
from pyobjrt.compiling.arguments import COUNT_BLOCKS, LANGUAGES, WATCH_ACCESSES, flatten
from pyobjrt.compiling.driver import Job
from pyobjrt.compiling.toolchain import Kit
from pyobjrt.errors import ObjCError
from pyobjrt.fuzzing.interfaces import Interfaces
from pyobjrt.projects import ProjectError, code, files, read_project
from pyobjrt.projects.builder import Builder
from pyobjrt.projects.linking import Linker
from pyobjrt.projects.model import Target

PRIVATE_HEADER = re.compile(r"Private$|Internal$")
Unit = tuple[str, list[str], bool]  # a source, its flags, and whether it uses ARC


@dataclass
class Subject:
    name: str
    program: bytes
    interfaces: Interfaces
    sources: list[str]  # whose lines count for coverage
    is_public_file: Callable[[str], bool]


def build_flags() -> list[str]:
    """The fuzzer's library has the `main`. A method of that name, as an operation has, is left."""
    renaming = "-Dmain(...)=users_main(__VA_ARGS__)"
    library = Kit().lib / "libobjcrt-fuzzer.so"
    return ["-g", *WATCH_ACCESSES, *flatten(COUNT_BLOCKS), renaming, str(library)]


def read_interfaces(units: Sequence[Unit]) -> Interfaces:
    units = [
        unit for unit in units if LANGUAGES.get(Path(unit[0]).suffix, "objective").startswith("obj")
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        dumps = pool.map(lambda unit: syntax_tree.dump_of(unit[0], unit[1], arc=unit[2]), units)
        interfaces = Interfaces()
        for (_, _, has_arc), dump in zip(units, dumps, strict=True):
            interfaces.read(dump, has_arc=has_arc)
    return interfaces


def of_files(words: Sequence[str], *, arc: bool) -> Subject:
    """A source's own @interfaces are public, unless a header declares one of its classes."""
    words = [word for word in words if not word.endswith(".h") or word.startswith("-")]
    job = Job([], [*words, *build_flags()], arc=arc)
    if not job.sources:
        raise ObjCError("fuzz needs the classes' sources, such as Loader.m, and not only headers")
    program = job.link(shared=False)
    units = [(str(source), [*job.flags, *language], arc) for source, language in job.sources]
    interfaces = read_interfaces(units)
    sources = [os.path.abspath(unit[0]) for unit in units]
    has_header = {
        os.path.abspath(each.implemented_in)
        for each in interfaces.classes.values()
        if each.implemented_in and os.path.abspath(each.path) not in sources
    }
    return Subject(
        *(" ".join(sorted(sources)), program, interfaces, sources),
        lambda path: os.path.abspath(path) not in has_header,
    )


def of_project(path: Path, flags: Sequence[str]) -> Subject:
    """Its libraries, or with none its program's classes. Their dependencies are not fuzzed."""

    project = read_project(path)
    if not (roots := project.libraries or project.programs[:1]):
        raise ProjectError(f"{project.folder} has only tests, and so nothing to fuzz")
    builder = Builder(project, [*flags, *build_flags()], shared=False)
    linker = Linker(builder, roots)
    if not (program := linker.link(linker.targets, shared=False)):
        raise linker.failure("nothing is left to build")
    sys.stderr.writelines(f"{line}\n" for line in builder.omissions())
    own = [unit for unit in linker.units if unit.object and unit.target in roots]
    interfaces = read_interfaces([(str(u.path), u.flags(), u.adjustments.arc) for u in own])
    public = {header.resolve() for root in roots for header in public_headers(root)}
    public |= {unit.path.resolve() for unit in own if not unit.target.headers}
    return Subject(
        *(str(project.folder), program, interfaces, [str(unit.path) for unit in own]),
        lambda name: Path(name).resolve() in public,
    )


def public_headers(target: Target) -> list[Path]:
    """What its umbrella header or its list of public headers brings in."""

    by_name = {header.name: header for header in target.headers}
    found = list(target.module_headers or target.headers)
    for header in found:
        imported = (Path(name).name for name in code.imports(files.read_text(header)))
        found += (by_name[name] for name in imported if by_name.get(name, header) not in found)
    return [each for each in found if not PRIVATE_HEADER.search(each.stem)]
