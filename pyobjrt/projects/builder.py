"""Works out which targets one uses, and compiles their files in parallel."""

import dataclasses
import json
import os
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache, cached_property
from pathlib import Path

from pyobjrt.compiling import cache as compile_cache
from pyobjrt.compiling.arguments import options_in
from pyobjrt.compiling.compilation import tool_facts, toolchain_for
from pyobjrt.compiling.dependencies import Dependencies, stamp_of
from pyobjrt.projects import absent, code, files, headers, report
from pyobjrt.projects.model import Kind, Project, Target
from pyobjrt.projects.progress import Progress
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


class Builder:
    """One run of a command. `flags` are the user's, for the compiler and the linker."""

    def __init__(self, project: Project, flags: Sequence[str] = (), *, shared: bool) -> None:
        self.project, self.flags, self.shared = project, list(flags), shared
        self.toolchain = toolchain_for(list(options_in(flags)))
        self.generated = headers.Generated()
        self.units: dict[tuple[Target, Path], Unit] = {}
        self.swift_files: dict[Path, None] = {}
        self.text = cache(lambda path: files.read_text(path) if path.is_file() else "")
        self.imports = cache(lambda path: code.imports(self.text(path)))
        self.environment = cache(self.make_environment)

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

        @cache
        def lookalikes() -> tuple[str, ...]:
            texts = (self.text(path) for each in visible for path in each.sources)
            return absent.lookalikes(n for text in texts for n in code.implemented_classes(text))

        return Environment(
            *(target, flags, self.flags, modules, replaced, self.generated, swift_names),
            is_declared=lambda name: name in methods(),
            lookalikes=lookalikes,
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
            compile_cache.store(key, json.dumps(after).encode(), "", Dependencies({}))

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

    def omissions(self) -> list[str]:
        return report.omissions(self.units.values(), self.swift_files, self.project.folder)

    def errors(self) -> list[str]:
        return report.errors(self.units.values(), self.project.folder)


def read_adjustments(content: bytes) -> Adjustments:
    adjustments = Adjustments(**(fields := json.loads(content)))
    adjustments.gaps = {int(start): Problem(**gap) for start, gap in fields["gaps"].items()}
    adjustments.problem = fields["problem"] and Problem(**fields["problem"])
    return adjustments
