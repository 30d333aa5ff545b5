"""What can be built from a project: its library, its program, or its bundles of tests."""

import plistlib
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyobjrt.compiling.driver import write_output
from pyobjrt.projects import code, diagnostics
from pyobjrt.projects.builder import Builder
from pyobjrt.projects.linking import Linker
from pyobjrt.projects.model import Project, ProjectError, Target
from pyobjrt.projects.symbols import object_symbols


def built(project: Project, roots: list[Target], flags: Sequence[str], *, shared: bool) -> bytes:
    builder = Builder(project, flags, shared=shared)
    linker = Linker(builder, roots)
    if not (content := linker.link(linker.targets, shared=shared)):
        raise linker.failure("nothing is left to build")
    sys.stderr.writelines(f"{line}\n" for line in builder.omissions())
    return content


def build_image(project: Project, flags: Sequence[str] = ()) -> bytes:
    """Of its libraries, or with none of its program's classes."""
    if not (roots := project.libraries or project.programs[:1]):
        raise ProjectError(f"{project.folder} has only tests; run them with `pyobjrt test`")
    return built(project, roots, flags, shared=True)


def build_program(project: Project, flags: Sequence[str] = ()) -> bytes:
    """Of several, the one with the most files."""
    if not project.programs:
        advice = "; run its tests with `pyobjrt test`" if project.tests else ""
        raise ProjectError(f"{project.folder} has no program{advice}")
    return built(project, project.programs[:1], flags, shared=False)


@dataclass
class Bundle:
    """A test program, with what the runner needs to know of its sources. It is plain JSON."""

    executable: str
    sources: list[str]
    class_sources: dict[str, str]
    broken: dict[str, str]  # the files that did not compile, and why


@dataclass
class TestBuild:
    bundles: list[Bundle]
    omissions: list[str]
    errors: list[str]


def place_resources(targets: list[Target], folder: Path) -> None:
    for target in reversed(targets):
        for place, path in target.resources.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                shutil.copytree(
                    path, folder / place, dirs_exist_ok=True, copy_function=shutil.copyfile
                )
            else:
                shutil.copyfile(path, folder / place)


def write_bundle(executable: Path, content: bytes, targets: list[Target]) -> Path:
    folder = executable.parent
    folder.mkdir(parents=True, exist_ok=True)
    place_resources(targets, folder)
    info = {"CFBundleIdentifier": folder.stem, "CFBundleName": folder.stem, **targets[0].info}
    info["CFBundleExecutable"] = executable.name
    (folder / "Info.plist").write_bytes(plistlib.dumps(info))
    return write_output(executable, lambda: content)


def build_bundle(builder: Builder, target: Target, parent: Path) -> Bundle:
    linker, name = Linker(builder, [target]), target.name.replace("/", "_")
    folder, frameworks = parent / f"{name}.xctest", linker.frameworks()
    images: list[Path] = []
    for framework in frameworks:
        if content := linker.link([framework], images, shared=True):
            module = framework.modules[0]
            path = folder / "Frameworks" / f"{module}.framework" / f"{module}.so"
            images.insert(0, write_bundle(path, content, [framework]))
    rest = [each for each in linker.targets if each not in frameworks]
    write_bundle(folder / name, linker.link(rest, images, shared=False) or b"", rest)

    units = [unit for unit in builder.units.values() if unit.target is target]
    classes = {
        diagnostics.plain_name(symbol): str(unit.path)
        for unit in units
        if unit.object
        for symbol in object_symbols(unit.object.content).defined
        if symbol.startswith("OBJC_CLASS")
    }
    broken = {
        str(unit.path): str(unit.problem)
        for unit in units
        if unit.problem and not unit.problem.needs and code.written_tests(unit.text)
    }
    sources = [str(path) for path in target.sources if path.is_file()]
    return Bundle(str(folder / name), sources, classes, broken)


def build_tests(project: Project, parent: Path, flags: Sequence[str] = ()) -> TestBuild:
    """Writes a Name.xctest folder into `parent` for each target of tests."""
    if not project.tests:
        advice = "; run its program with `pyobjrt run`" if project.programs else ""
        raise ProjectError(f"{project.folder} has no tests in Objective-C{advice}")
    builder = Builder(project, flags, shared=False)
    bundles = [build_bundle(builder, target, parent) for target in project.tests]
    return TestBuild(bundles, builder.omissions(), builder.errors())
