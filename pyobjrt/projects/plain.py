"""Reads a folder that no file describes, by the names that are usual."""

import re
from pathlib import Path

from pyobjrt.projects import absent, code, diagnostics, files
from pyobjrt.projects.model import SOURCE_SUFFIXES, Kind, Target
from pyobjrt.projects.settings import identifier

TEST_NAME = re.compile(
    r"^(unit.?)?(tests?|specs?)$|[-_ .](tests?|specs?)$|(?-i:Tests?|Specs?)$", re.I
)
TEST_IMPORT = re.compile(r"\b(XCTest|SenTestingKit)\b|\b(XC|Sen)TestCase\b")
MAIN = re.compile(r"\bint\s+main\s*\(")


def is_test(path: Path, folder: Path) -> bool:
    *parents, name = path.relative_to(folder).with_suffix("").parts
    if any(map(TEST_NAME.search, parents)):
        return True
    text = files.read_text(path)
    signs = (TEST_NAME.search(name), TEST_IMPORT.search(text), code.written_tests(text))
    return sum(map(bool, signs)) >= 2


def make_target(name: str, kind: Kind, folder: Path, paths: list[Path]) -> Target:
    target = Target(name, kind, folder, files.unique(paths), flags=["-DDEBUG=1"])
    target.headers = files.headers_among(target.files)
    target.modules = list(dict.fromkeys([identifier(name), name]))
    target.module_headers = code.module_headers(identifier(name), target.headers)
    target.prefix_header = next((path for path in target.files if path.suffix == ".pch"), None)
    includes = {p for header in target.headers for p in header.parents if p.name == "include"}
    target.public_folders = sorted(path for path in includes if path.is_relative_to(folder))
    return target


def has_main(path: Path) -> bool:
    return path.suffix in SOURCE_SUFFIXES and bool(
        MAIN.search(code.bare_code(files.read_text(path)))
    )


def read_targets(folder: Path, paths: list[Path]) -> list[Target]:
    """`paths` are the folder's own files, without its examples and other people's projects."""
    code_paths = [path for path in paths if files.is_code(path) and path.is_file()]
    mains = list(filter(has_main, code_paths))
    tests = [path for path in code_paths if is_test(path, folder) and path not in mains]
    rest = [path for path in code_paths if path not in tests and path not in mains]
    library = make_target(folder.name, Kind.LIBRARY, folder, rest)
    # The folder may have been cloned under any name, and <Name/Header.h> shows the real one.
    own = {header.name for header in library.headers}
    spelled = (each for path in code_paths for each in code.imports(files.read_text(path)))
    parents = {header.parent.name for header in library.headers} | {h.stem for h in library.headers}
    for module, _, name in (each.partition("/") for each in spelled):
        is_own = name in own if name else module in parents and module.isidentifier()
        is_apples = absent.framework_of_header(module) or diagnostics.APPLE_HEADER.match(
            f"{module}/"
        )
        if is_own and not is_apples and module not in (*library.modules, ".", ".."):
            library.modules.append(module)
    bundle = make_target(f"{folder.name}Tests", Kind.TESTS, folder, tests)
    bundle.prefix_header = bundle.prefix_header or library.prefix_header
    for path in paths:
        if not files.is_code(path) and any(
            map(TEST_NAME.search, path.relative_to(folder).parts[:-1])
        ):
            bundle.resources |= files.flat_resources([path])
    programs = [make_target(path.stem, Kind.PROGRAM, folder, [path]) for path in mains]
    for target in (bundle, *programs):
        target.needs = [library]
    for program in programs:
        program.prefix_header = library.prefix_header
    return [library, bundle, *programs]
