"""Builds a project's targets, with all that they use, into one program or image."""

import dataclasses
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache, cached_property
from pathlib import Path

from pyobjrt.compiling import cache as compile_cache
from pyobjrt.compiling.compilation import tool_facts, toolchain_for
from pyobjrt.compiling.dependencies import Dependencies, stamp_of
from pyobjrt.compiling.driver import link
from pyobjrt.compiling.process import compile_error
from pyobjrt.errors import CompileError
from pyobjrt.projects import absent, code, diagnostics, files, headers, report
from pyobjrt.projects.flags import LIBRARY_OF_IMPORT
from pyobjrt.projects.model import Kind, Project, Target
from pyobjrt.projects.progress import Progress
from pyobjrt.projects.symbols import object_symbols
from pyobjrt.projects.units import Adjustments, Environment, Problem, Unit

FLAGS = (
    *("-g", "-fno-modules", "-fcommon", "-D_GNU_SOURCE", "-ferror-limit=0"),
    "-fno-spell-checking",  # a guess at what was meant would bring errors of its own
    *("-Wno-unknown-warning-option", "-Werror=implicit-function-declaration"),
    # Newer compilers refuse what Xcode only warned of when much code was written.
    *("-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types"),
    *("-Wno-error=implicit-int", "-Wno-error=incompatible-pointer-types"),
    "-Wno-error=return-mismatch",
)
XCTEST_SYMBOL = re.compile(r"_?(XCT|SenTest)")


class Builder:
    """One run of a command. `flags` are the user's, for the compiler and the linker."""

    def __init__(self, project: Project, flags: Sequence[str] = (), *, shared: bool) -> None:
        self.project, self.flags, self.shared = project, list(flags), shared
        self.toolchain = toolchain_for([(flag,) for flag in flags])
        self.generated = headers.Generated()
        self.units: dict[tuple[Target, Path], Unit] = {}
        self.swift_files: dict[Path, None] = {}
        self.text = cache(lambda path: files.read_text(path) if path.is_file() else "")
        self.imports = cache(lambda path: code.imports(self.text(path)))
        self.environment = cache(self.make_environment)

    # Which targets one uses.

    def imported_targets(self, target: Target, known: list[Target]) -> Iterable[Target]:
        paths = [*target.sources, *target.headers, *filter(None, [target.prefix_header])]
        for spelled in dict.fromkeys(name.lower() for path in paths for name in self.imports(path)):
            module, slash, _ = spelled.partition("/")
            for other in [*known, *self.project.dependencies]:
                names = other.modules if slash else [header.name for header in other.headers]
                if module in map(str.lower, names):
                    yield other
                    break

    def closure(self, roots: list[Target]) -> list[Target]:
        """The targets and all that they use, users first."""
        found = list(roots)
        for target in found:
            is_unlinked = target.kind in (Kind.TESTS, Kind.PROGRAM) and not target.needs
            needs = self.project.libraries if is_unlinked else target.needs
            found += (each for each in needs if each not in found)
            found += (each for each in self.imported_targets(target, found) if each not in found)
        return found

    # Compiling.

    def make_environment(self, target: Target) -> Environment:
        visible = self.closure([target])
        modules = {name: each for each in reversed(visible) for name in each.modules}
        flags = [*FLAGS, *target.flags]
        flags += headers.search_flags(visible, self.project.headers, self.generated)
        prefixes = [self.generated.file(target.prefix_text, ".h")] if target.prefix_text else []
        prefixes += filter(None, [target.prefix_header])
        flags += (word for path in prefixes for word in ("-include", str(path)))
        paths = [*prefixes, *(header for each in visible for header in each.headers)]
        replaced = {
            path: headers.without_module_imports(self.text(path), modules)
            for path in paths
            if "@import" in self.text(path)
        }
        swift = [path for each in visible for path in each.files if path.suffix == ".swift"]
        self.swift_files |= dict.fromkeys(swift)
        swift_names = {name for path in swift for name in code.swift_names(self.text(path))}

        @cache
        def methods() -> set[str]:
            texts = (self.text(path) for each in visible for path in (*each.headers, *each.sources))
            return {name for text in texts for name in code.method_names(text)}

        return Environment(
            *(target, flags, self.flags, modules, replaced, self.generated, swift_names),
            is_declared=lambda name: name in methods(),
            declarations=self.shared,
        )

    @cached_property
    def header_stamps(self) -> str:
        targets = [*self.project.tests, *self.project.programs, *self.project.dependencies]
        paths = [path for each in targets for path in (*each.headers, each.prefix_header) if path]
        paths += [*self.project.headers, *headers.kit_headers().values()]
        paths += Path(__file__).parent.glob("*.*")
        return compile_cache.key_for([stamp_of(str(path)) for path in paths])

    def compile_unit(self, unit: Unit) -> None:
        """The compile cache keeps no failures, so this keeps the adjustments that they led to."""
        facts = [unit.text, self.header_stamps, sorted(unit.environment.swift_names)]
        key = compile_cache.key_for(
            str(unit.path), unit.flags(), unit.stated_arc, facts, tool_facts(self.toolchain)
        )
        if entry := compile_cache.fetch(key):
            unit.adjustments = read_adjustments(entry[0])
        before = dataclasses.asdict(unit.adjustments)
        unit.compile()
        after = dataclasses.asdict(unit.adjustments)
        if after != before and not any(report.problems([unit])):
            compile_cache.store(
                key, json.dumps(after).encode(), "", Dependencies({}, [], set(), [])
            )

    def compile(self, targets: list[Target]) -> list[Unit]:
        """A file that two targets share is compiled for the first."""
        owners = {path: target for target in reversed(targets) for path in target.sources}
        not_tests = {
            path for each in targets if each.kind is not Kind.TESTS for path in each.sources
        }
        fresh = [
            Unit(path, self.environment(target), is_test=path not in not_tests)
            for path, target in owners.items()
            if (target, path) not in self.units
        ]
        self.units |= {(unit.target, unit.path): unit for unit in fresh}
        pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
        try:
            with Progress(targets[0].name, len(fresh)) as progress:
                for future in as_completed(pool.submit(self.compile_unit, each) for each in fresh):
                    future.result()
                    progress.advance()
        finally:
            pool.shutdown(cancel_futures=True)
        if any(flag.startswith("-W") for flag in [*self.flags, *targets[0].flags]):
            sys.stderr.writelines(unit.object.warnings for unit in fresh if unit.object)
        return [self.units[target, path] for path, target in owners.items()]

    # Linking.

    def leave_out_subclasses(self, units: list[Unit]) -> None:
        for unit in units:
            if unit.object and unit.adjustments.mentions and not unit.is_test:
                for symbol in object_symbols(unit.object.content).undefined:
                    needs = absent.framework_of_name(symbol.removeprefix("OBJC_METACLASS_$_"))
                    if needs and symbol.startswith("OBJC_METACLASS"):
                        unit.adjustments.problem, unit.object = Problem(needs), None

    def why_undefined(self, symbol: str, units: list[Unit]) -> Problem | None:
        name = diagnostics.plain_name(symbol)
        definition = rf"@implementation\s+{re.escape(name)}\b(?!\s*\()"
        if name == symbol:
            definition = rf"(?m)^\S.*\b{re.escape(name)}\b"
        for unit in units:
            if unit.problem and re.search(definition, code.bare_code(unit.text)):
                return unit.problem
        if needs := absent.framework_of_name(name):
            return Problem(needs)
        if any(name in unit.environment.swift_names for unit in units):
            return Problem(absent.SWIFT)
        return Problem(missing={name: ""}) if diagnostics.APPLE_NAME.match(name) else None

    def link_once(self, units: list[Unit], targets: list[Target]) -> bytes:
        objects, uses_xctest = [], targets[0].kind is Kind.TESTS
        programs = [target for target in targets[:1] if target.kind is Kind.PROGRAM]
        for unit in units:
            if unit.object:
                symbols = object_symbols(unit.object.content)
                if "main" not in symbols.defined or unit.target in programs:
                    objects.append(unit.object)
                names = map(diagnostics.plain_name, symbols.undefined)
                uses_xctest |= any(map(XCTEST_SYMBOL.match, names))
        if not objects:
            raise compile_error("\n".join([*self.omissions(), "nothing is left to build"]))
        libraries = dict.fromkeys(name for target in targets for name in target.libraries)
        spelled = (name for unit in units if unit.object for name in self.imports(unit.path))
        libraries |= dict.fromkeys(filter(None, map(LIBRARY_OF_IMPORT.get, spelled)))
        flags = [*(f"-l{name}" for name in libraries), *self.project.link_flags, *self.flags]
        flags += ["-framework", "XCTest"] if uses_xctest else []
        is_sanitized = any(
            "sanitize" in each for each in [*flags, *self.toolchain.kit.target_flags()]
        )
        flags += ["-Wl,-z,defs"] if self.shared and not is_sanitized else []
        return link(objects, ["-g", *flags], shared=self.shared)

    def require_libraries(self, units: list[Unit]) -> None:
        """Tests that do not compile fail by themselves, but nothing can run without its library."""
        if any(report.problems(unit for unit in units if not unit.is_test)):
            raise compile_error("\n".join([*self.omissions(), *self.errors()]))

    def build(self, roots: list[Target]) -> bytes:
        """What refers to a file that is left out is left out in turn."""
        targets = self.closure(roots)
        units = self.compile(targets)
        self.leave_out_subclasses(units)
        while True:
            self.require_libraries(units)
            try:
                return self.link_once(units, targets)
            except CompileError as error:
                has_changed = False
                for symbol in diagnostics.undefined_symbols(str(error)):
                    problem = self.why_undefined(symbol, units)
                    for unit in units:
                        if (
                            problem
                            and unit.object
                            and symbol in object_symbols(unit.object.content).undefined
                        ):
                            unit.lose(diagnostics.plain_name(symbol), problem)
                            has_changed = True
                if not has_changed:
                    raise compile_error(
                        "\n".join([*self.omissions(), *self.errors(), str(error)])
                    ) from None

    def omissions(self) -> list[str]:
        return report.omissions(self.units.values(), self.swift_files, self.project.folder)

    def errors(self) -> list[str]:
        return report.errors(self.units.values(), self.project.folder)


def read_adjustments(content: bytes) -> Adjustments:
    adjustments = Adjustments(**(fields := json.loads(content)))
    adjustments.gaps = {int(start): Problem(**gap) for start, gap in fields["gaps"].items()}
    adjustments.problem = fields["problem"] and Problem(**fields["problem"])
    return adjustments
