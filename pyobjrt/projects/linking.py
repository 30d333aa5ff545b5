"""Links compiled files, and leaves out those that refer to what was itself left out."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from pyobjrt.compiling.driver import link
from pyobjrt.compiling.objects import compile_object
from pyobjrt.compiling.process import compile_error
from pyobjrt.errors import CompileError
from pyobjrt.projects import absent, code, diagnostics, report
from pyobjrt.projects.builder import Builder
from pyobjrt.projects.flags import LIBRARY_OF_IMPORT
from pyobjrt.projects.model import SOURCE_SUFFIXES, Kind, Target
from pyobjrt.projects.symbols import object_symbols
from pyobjrt.projects.units import Problem, Unit

XCTEST_SYMBOL = re.compile(r"_?(XCT|SenTest)")


class Linker:
    """Some targets and all that they use, compiled, to be linked into one image or several."""

    def __init__(self, builder: Builder, roots: list[Target]) -> None:
        self.builder, self.targets = builder, builder.closure(roots)
        self.units = builder.compile(self.targets)
        self.has_absent_classes = False
        self.importers_of_sources = [
            unit
            for unit in self.units
            if unit.is_test and any(n.endswith(SOURCE_SUFFIXES) for n in builder.imports(unit.path))
        ]
        for unit in self.units:
            if unit.object and unit.adjustments.mentions and not unit.is_test:
                symbols = sorted(object_symbols(unit.object.content).undefined)
                own = unit.environment.lookalikes()
                frameworks = (absent.framework_of_superclass(each, own) for each in symbols)
                if needs := next(filter(None, frameworks), None):
                    unit.adjustments.problem, unit.object = Problem(needs), None

    def frameworks(self) -> list[Target]:
        """Those that can be images of their own, each after those that it uses."""
        uses = {target: self.builder.closure([target])[1:] for target in self.targets}
        owners = {unit.path: unit.target for unit in self.units}
        chosen: list[Target] = []
        for target in sorted(self.targets, key=lambda each: len(uses[each])):
            is_whole = all(owners[path] is target for path in target.sources)
            if target.is_framework and is_whole and all(each in chosen for each in uses[target]):
                chosen.append(target)
        return chosen

    def failure(self, *more: str) -> CompileError:
        return compile_error("\n".join([*self.builder.omissions(), *self.builder.errors(), *more]))

    def why_undefined(self, symbol: str) -> Problem | None:
        name = diagnostics.plain_name(symbol)
        definition = rf"@implementation\s+{re.escape(name)}\b(?!\s*\()"
        if name == symbol:
            definition = rf"(?m)^\S.*\b{re.escape(name)}\b"
        for unit in self.units:
            if unit.problem and re.search(definition, code.bare_code(unit.text)):
                return unit.problem
        if needs := absent.framework_of_name(name):
            return Problem(needs)
        if any(name in unit.environment.swift_names for unit in self.units):
            return Problem(absent.SWIFT)
        return Problem(missing={name: ""}) if diagnostics.APPLE_NAME.match(name) else None

    def lose(self, symbol: str) -> bool:
        """Returns whether that changed anything."""
        if not (problem := self.why_undefined(symbol)):
            return False
        users = [
            unit
            for unit in self.units
            if unit.object and symbol in object_symbols(unit.object.content).undefined
        ]
        for unit in users:
            unit.lose(diagnostics.plain_name(symbol), problem)
        return bool(users)

    def is_within_a_test(self, unit: Unit, targets: list[Target]) -> bool:
        """Whether a test has its code already, by importing its source as the fuzzer's do."""
        defined = object_symbols(unit.object.content).defined if unit.object else frozenset()
        return bool(defined) and any(
            unit.path.name in map(os.path.basename, self.builder.imports(test.path))
            and defined <= object_symbols(test.object.content).defined
            for test in self.importers_of_sources
            if test.object and test is not unit and test.target in targets
        )

    def attempt(self, targets: list[Target], images: Sequence[Path], shared: bool) -> bytes | None:
        builder, objects, spelled = self.builder, [], set()
        uses_xctest, mentions = targets[0].kind is Kind.TESTS, False
        for unit in self.units:
            if unit.object and unit.target in targets and not self.is_within_a_test(unit, targets):
                symbols = object_symbols(unit.object.content)
                if "main" not in symbols.defined or unit.target.kind is Kind.PROGRAM:
                    objects.append(unit.object)
                names = map(diagnostics.plain_name, symbols.undefined)
                uses_xctest |= any(map(XCTEST_SYMBOL.match, names))
                mentions |= any(absent.CLASS_PREFIX in symbol for symbol in symbols.undefined)
                spelled.update(builder.imports(unit.path))
        if not objects and targets[0].kind is not Kind.TESTS:
            return None
        if mentions and not self.has_absent_classes:
            defining = ["-x", "objective-c", "-DPYOBJRT_DEFINE_ABSENT"]
            objects.insert(0, compile_object(absent.HEADER, defining, declarations=False))

        libraries = [name for target in targets for name in target.libraries]
        libraries += filter(None, map(LIBRARY_OF_IMPORT.get, sorted(spelled)))
        flags = ["-g", *map(str, images), *(f"-l{name}" for name in dict.fromkeys(libraries))]
        flags += [*builder.project.link_flags, *builder.flags]
        flags += ["-framework", "XCTest"] if uses_xctest else []
        if shared:  # each image uses its own definitions, as on Apple's platforms
            flags.append("-Wl,-Bsymbolic")
            if not any(
                "sanitize" in each for each in [*flags, *builder.toolchain.kit.target_flags()]
            ):
                flags.append("-Wl,-z,defs")
        content = link(objects, flags, shared=shared)
        self.has_absent_classes |= mentions
        return content

    def link(
        self, targets: list[Target], images: Sequence[Path] = (), *, shared: bool
    ) -> bytes | None:
        """None if nothing of the targets is left. `images` are all those linked before."""
        while True:
            # Tests that do not compile fail by themselves, but nothing runs without its library.
            if any(report.problems(unit for unit in self.units if not unit.is_test)):
                raise self.failure()
            try:
                return self.attempt(targets, images, shared)
            except CompileError as error:
                if not sum(map(self.lose, diagnostics.undefined_symbols(str(error)))):
                    raise self.failure(str(error)) from None
