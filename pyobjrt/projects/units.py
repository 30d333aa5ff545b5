"""Compiles one of a project's files, and gets round what pyobjrt does not have.

A compile that fails is tried again with one more adjustment, until it succeeds or none applies:

- without ARC, where the project does not say whether the file uses it;
- with absent.h, if it mentions an absent framework;
- without a header of the project's that needs an absent framework;
- in the tests, without the bodies that do not compile, each of which then skips or fails its test.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pyobjrt.compiling.objects import ObjectFile, compile_object
from pyobjrt.errors import CompileError
from pyobjrt.projects import absent, code, files, headers
from pyobjrt.projects.diagnostics import Diagnostic, read_diagnostics
from pyobjrt.projects.model import CXX_SUFFIXES, Target

RUN_AT_START = ("load", "initialize")
UNFOUND_ADVICE = """
If it is a system library's, install that library's headers. If it is another project's, name that
folder in pyobjrt.toml: dependencies = ["../Library"]"""


@dataclass
class Environment:
    """What the files of one target are compiled with."""

    target: Target
    flags: list[str]
    last_flags: list[str]  # the user's, which win
    modules: dict[str, Target]
    replaced: dict[Path, str]  # headers, with the text that is read for each
    generated: headers.Generated
    swift_names: set[str]
    is_declared: Callable[[str], bool]
    lookalikes: Callable[[], tuple[str, ...]]  # its classes with names such as CAAccount
    declarations: bool


@dataclass
class Problem:
    """Why a file or a body is not built: it `needs` an absent framework, or else has errors."""

    needs: str = ""
    missing: dict[str, str] = field(default_factory=dict)  # from pyobjrt, each with its place
    errors: str = ""
    line: int = 1

    def __str__(self) -> str:
        if self.needs:
            return f"needs {self.needs}"
        return f"missing from pyobjrt: {', '.join(self.missing)}" if self.missing else self.errors


@dataclass
class Adjustments:
    arc: bool
    stand_ins: list[str] = field(default_factory=list)  # for headers that were not found
    mentions: list[str] = field(default_factory=list)  # the frameworks that absent.h stands for
    dropped_headers: dict[str, str] = field(default_factory=dict)  # with what each needs
    gaps: dict[int, Problem] = field(default_factory=dict)  # by the offset of the body
    problem: Problem | None = None  # the end: the whole file is not built


class Unit:
    def __init__(self, path: Path, environment: Environment, *, is_test: bool) -> None:
        self.path, self.environment, self.target = path, environment, environment.target
        self.is_test = is_test  # a library's file is not, even if a target of tests compiles it
        own = self.target.file_flags.get(path, [])
        stated = [flag == "-fobjc-arc" for flag in [*self.target.flags, *own] if "objc-arc" in flag]
        self.stated_arc = [self.target.arc, *stated][-1]
        self.text = files.read_text(path) if path.is_file() else ""
        self.adjustments = Adjustments(arc=self.stated_arc is not False)
        self.object: ObjectFile | None = None

    @property
    def problem(self) -> Problem | None:
        return self.adjustments.problem

    def patched_text(self) -> str:
        text, gaps = self.text, self.adjustments.gaps
        for body in reversed(list(code.bodies(text)) if gaps else []):
            if problem := gaps.get(body.start):
                reason = json.dumps(
                    str(problem).encode(errors="replace").decode(), ensure_ascii=False
                )
                call = (
                    "extern void left_out(int, const char *, unsigned long, const char *)"
                    ' __asm__("_XCTLeftOut") __attribute__((noreturn));'
                    f"left_out({int(not problem.needs)}, __FILE__, {problem.line}, {reason});"
                )
                inside = code.without_comments(text[body.start + 1 : body.end])
                directives = re.sub(
                    rf"({code.DIRECTIVE.pattern})|[^\n]+", r"\1", inside, flags=re.M
                )
                text = f"{text[: body.start + 1]}{call}{directives}{text[body.end :]}"
        return headers.without_module_imports(text, self.environment.modules)

    def flags(self) -> list[str]:
        environment, adjustments = self.environment, self.adjustments
        flags = ["-include", str(absent.HEADER)] if adjustments.mentions else []
        flags += [*environment.flags, *self.target.file_flags.get(self.path, ())]
        languages = [flag for flag in flags if flag.startswith("-x")]
        is_cxx = "++" in languages[-1] if languages else self.path.suffix in CXX_SUFFIXES
        flags = [f"-std={self.target.cxx_standard}", *flags]
        flags = [flag for flag in flags if not flag.startswith("-std=") or ("++" in flag) == is_cxx]
        flags = [flag for flag in flags if flag not in ("-fobjc-arc", "-fno-objc-arc")]
        flags = [w for f in flags for w in ((f[:2], f[2:]) if re.match("-x.", f) else (f,))]
        replaced = environment.replaced | {Path(each): "" for each in adjustments.dropped_headers}
        if (text := self.patched_text()) != self.text:
            replaced[self.path] = text
        for path, text in replaced.items():
            flags += environment.generated.replacing(path, text)
        if adjustments.stand_ins:
            empty, kit = environment.generated.file("", ".h"), headers.kit_headers()
            stand_ins = ((name, kit.get(name.lower(), empty)) for name in adjustments.stand_ins)
            flags += ["-idirafter", environment.generated.header_map(stand_ins)]
        return [*flags, *environment.last_flags]

    def compile(self) -> None:
        """Ends with an object or a problem."""
        self.object = None
        if not self.path.is_file():
            listed = (
                f"{self.path}: error: {self.target.origin.name} lists this file, which is missing"
            )
            self.adjustments.problem = Problem(errors=listed)
        while not self.problem and not self.object:
            try:
                compiled = compile_object(
                    self.path,
                    self.flags(),
                    arc=self.adjustments.arc,
                    declarations=self.environment.declarations,
                )
            except CompileError as error:
                output = str(error)
                if not any(each.is_error for each in read_diagnostics(output)):
                    raise
                self.adjust(self.faults(output))
                continue
            if faults := [*self.faults(compiled.warnings), *self.uses_of_absent_classes()]:
                self.adjust(faults)
            else:
                self.object = compiled

    def faults(self, output: str) -> list[Diagnostic]:
        """Without ARC, a method that nothing declares gets only a warning."""
        found = read_diagnostics(output)
        return [
            d for d in found if d.is_error or (d.method() and (self.missing(d) or self.need(d)))
        ]

    def uses_of_absent_classes(self) -> list[Diagnostic]:
        """These compile, but the class is empty, so a test of it or a category is of no use."""
        if not self.adjustments.mentions:
            return []
        if self.is_test:
            inside = {line for body in code.bodies(self.text) for line in body.lines}
            uses = [use for use in self.lines_with(absent.ANY_NAME.pattern) if use.line in inside]
        else:
            uses = list(self.lines_with(rf"@implementation\s+(?:{absent.ANY_NAME.pattern})"))
        return list(filter(self.need, uses))

    def lines_with(self, pattern: str) -> Iterator[Diagnostic]:
        """Where the compiled text has the pattern, as if the compiler had objected to it."""
        text = code.bare_code(self.text)
        gaps = [b for b in code.bodies(self.text) if b.start in self.adjustments.gaps]
        for match in re.finditer(pattern, text):
            if not any(body.start < match.start() < body.end for body in gaps):
                line = text.count("\n", 0, match.start()) + 1
                yield Diagnostic(self.path, line, 1, f"uses '{match[0]}'", "")

    def missing(self, fault: Diagnostic) -> str | None:
        return fault.missing(self.environment.is_declared)

    def framework_of(self, name: str) -> str | None:
        return absent.framework_of_name(name, self.environment.lookalikes())

    def need(self, fault: Diagnostic) -> str | None:
        """The absent framework that a fault is due to."""
        if header := fault.unfound_header():
            return absent.framework_of_header(header)
        for name in fault.names():
            if framework := self.framework_of(name):
                return framework
            if name in self.environment.swift_names:
                return absent.SWIFT
            for header, needs in self.adjustments.dropped_headers.items():
                if name in code.declared_names(files.read_text(Path(header))):
                    return needs
        return None

    def diagnose(self, faults: list[Diagnostic]) -> Problem:
        line = faults[0].line
        if needs := next(filter(None, map(self.need, faults)), None):
            return Problem(needs, line=line)
        if missing := {m: f"{f.path}:{f.line}" for f in faults[::-1] if (m := self.missing(f))}:
            return Problem(missing=dict(reversed(missing.items())), line=line)
        errors = "\n".join(dict.fromkeys(fault.text for fault in faults))
        if any(fault.unfound_header() for fault in faults):
            errors += UNFOUND_ADVICE
        return Problem(errors=errors, line=line)

    def adjust(self, faults: list[Diagnostic]) -> None:
        adjustments = self.adjustments
        if adjustments.arc and self.stated_arc is None and any(f.is_about_arc() for f in faults):
            adjustments.arc = False
        elif not (
            self.find_stand_in(faults)
            or self.declare_absent(faults)
            or self.drop_header(faults)
            or self.drop_bodies(faults, self.diagnose)
        ):
            problem = self.diagnose(faults)
            imported = [absent.framework_of_header(name) for name in adjustments.stand_ins]
            is_slip = faults[0].path == self.path and faults[0].is_about_punctuation()
            has_other_cause = is_slip or any(f.unfound_header() for f in faults)
            if problem.errors and any(imported) and not has_other_cause:
                problem = Problem(next(filter(None, imported)))  # by a name that is not listed
            adjustments.problem = problem

    def find_stand_in(self, faults: list[Diagnostic]) -> bool:
        name = faults[-1].unfound_header()
        if not name or name in self.adjustments.stand_ins:
            return False
        framework = absent.framework_of_header(name)
        if name.lower() in headers.kit_headers():  # a Mac ignores case
            self.adjustments.stand_ins.append(name)
        elif framework and (framework != absent.SWIFT or name.endswith("-Swift.h")):
            self.adjustments.stand_ins.append(name)
            self.adjustments.mentions.append(framework)
        return name in self.adjustments.stand_ins

    def declare_absent(self, faults: list[Diagnostic]) -> bool:
        named = (self.framework_of(name) for fault in faults for name in fault.names())
        framework = None if self.adjustments.mentions else next(filter(None, named), None)
        self.adjustments.mentions += [framework] if framework else []
        return framework is not None

    def drop_header(self, faults: list[Diagnostic]) -> bool:
        """An umbrella header brings in every header, whether this file wants it or not."""
        before = len(self.adjustments.dropped_headers)
        for fault in faults:
            is_other = fault.path.stem != self.path.stem and fault.path != absent.HEADER
            if is_other and fault.path.suffix == ".h" and (needs := self.need(fault)):
                if fault.unfound_header():
                    break
                self.adjustments.dropped_headers[str(fault.path)] = needs
        return len(self.adjustments.dropped_headers) > before

    def drop_bodies(
        self, faults: list[Diagnostic], diagnose: Callable[[list[Diagnostic]], Problem]
    ) -> bool:
        if not self.is_test or any(f.unfound_header() for f in faults):
            return False
        gaps = {}
        for body in code.bodies(self.text):
            inside = [f for f in faults if f.path == self.path and f.line in body.lines]
            if inside and body.start not in self.adjustments.gaps and body.name not in RUN_AT_START:
                gaps[body.start] = diagnose(inside)
        self.adjustments.gaps |= gaps
        return bool(gaps)

    def lose(self, name: str, problem: Problem) -> None:
        """The file refers to something that will not be linked."""

        def placed(faults: list[Diagnostic]) -> Problem:
            missing = dict.fromkeys(problem.missing, f"{self.path}:{faults[0].line}")
            return Problem(problem.needs, missing, problem.errors, faults[0].line)

        uses = list(self.lines_with(rf"\b{re.escape(name)}\b"))
        if not self.drop_bodies(uses, placed):
            self.adjustments.problem = placed(uses or [Diagnostic(self.path, 1, 1, "", "")])
        self.compile()
