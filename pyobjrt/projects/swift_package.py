"""Reads the literal fields of a Package.swift. It runs no Swift."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyobjrt.projects import code, files, flags
from pyobjrt.projects.model import Kind, ProjectError, Target
from pyobjrt.projects.settings import identifier

TOKEN = re.compile(r'"(?:\\.|[^"\\\n])*"|[\w.]+|\S')
KINDS = {"target": Kind.LIBRARY, "testTarget": Kind.TESTS, "executableTarget": Kind.PROGRAM}
SOURCE_FOLDERS = ("Sources", "Source", "src", "srcs")
# The tests' executable holds the resources of all its targets.
DEFINES = ("-DSWIFT_PACKAGE=1", "-DDEBUG=1", "-DSWIFTPM_MODULE_BUNDLE=[NSBundle mainBundle]")


@dataclass
class Call:
    """`.name(values, label: value)`, or only `.name`. An array is read as one with no name."""

    name: str
    values: list[Any] = field(default_factory=list)
    labelled: dict[str, Any] = field(default_factory=dict)

    def items(self, label: str) -> list[Any]:
        value = self.labelled.get(label)
        return value.values if isinstance(value, Call) else []

    def text(self, label: str = "") -> str | None:
        value = self.labelled.get(label) if label else next(iter(self.values), None)
        return value if isinstance(value, str) else None


class Reader:
    def __init__(self, text: str) -> None:
        self.tokens = ["", "", *reversed(TOKEN.findall(code.without_comments(text)))]
        self.variables: dict[str, Any] = {}
        self.calls: list[Call] = []

    def arguments(self, call: Call) -> Call:
        while self.tokens[-1] not in ("", ")", "]"):
            if self.tokens[-2] == ":":
                label, _ = self.tokens.pop(), self.tokens.pop()
                call.labelled[label] = self.expression()
            elif self.tokens[-1] == ",":
                self.tokens.pop()
            else:
                call.values.append(self.expression())
        if not self.tokens.pop():
            raise ValueError("a bracket is not closed")
        return call

    def expression(self) -> Any:
        token = self.tokens.pop()
        value: Any
        if token.startswith('"'):
            text = re.sub(r"\\\((\w+)\)", lambda m: str(self.variables.get(m[1])), token[1:-1])
            value = re.sub(r"\\(.)", r"\1", text)
        elif token in ("[", "("):
            value = self.arguments(Call(""))
        elif self.tokens[-1] == "(":
            self.tokens.pop()
            value = self.arguments(Call(token.rpartition(".")[2]))
            self.calls.append(value)
        else:
            value = self.variables.get(token, Call(token.rpartition(".")[2]))
        if self.tokens[-1] == "+":
            self.tokens.pop()
            more = self.expression()
            if isinstance(value, Call) and isinstance(more, Call):
                return Call("", value.values + more.values)
            return value + more if isinstance(value, str) and isinstance(more, str) else None
        return value

    def read(self) -> list[Call]:
        while self.tokens[-1]:
            if self.tokens[-1] in ("let", "var"):
                _, name = self.tokens.pop(), self.tokens.pop()
                while self.tokens[-1] not in ("=", ""):
                    self.tokens.pop()
                self.tokens.pop()
                self.variables[name] = self.expression()
            else:
                self.expression()
        return self.calls


def applies(setting: Call) -> bool:
    """Whether a setting's `.when(...)` takes in a debug build for macOS or Linux."""
    for when in (each for each in setting.values if isinstance(each, Call) and each.name == "when"):
        platforms = {each.name for each in when.items("platforms")}
        if platforms and platforms.isdisjoint({"macOS", "linux"}):
            return False
        if when.labelled.get("configuration") == Call("release"):
            return False
    return True


def settings(call: Call, *labels: str) -> Iterator[Call]:
    for label in labels:
        yield from (each for each in call.items(label) if isinstance(each, Call) and applies(each))


def add_settings(target: Target, call: Call, folder: Path) -> None:
    for setting in settings(call, "cSettings", "cxxSettings", "linkerSettings"):
        text, value = setting.text(), setting.text("to")
        if setting.name == "define" and text:
            target.flags.append(f"-D{text}" if value is None else f"-D{text}={value}")
        elif setting.name == "headerSearchPath" and text:
            target.flags += flags.search_flags("-I", [text], folder)
        elif setting.name == "linkedLibrary" and text:
            target.libraries += flags.system_libraries([text])
        elif setting.name == "unsafeFlags":
            words = [word for word in setting.values[0].values if isinstance(word, str)]
            target.flags += flags.compiler_flags(words, folder)
    for resource in settings(call, "resources"):
        path = files.normal(folder / (resource.text() or ""))
        copied = [path] if resource.name == "copy" else files.contents([path])
        target.resources |= files.flat_resources(copied)


def make_target(call: Call, manifest: Path) -> Target | None:
    name, kind, root = call.text("name") or "", KINDS[call.name], manifest.parent
    usual = [f"{parent}/{name}" for parent in ("Tests", *SOURCE_FOLDERS)]
    path = call.text("path")
    places = [files.normal(root / each) for each in (usual if path is None else [path])]
    if not name or not (folder := next(filter(Path.is_dir, places), None)):
        return None

    def listed(label: str) -> list[Path]:
        return files.contents(folder / each for each in call.items(label) if isinstance(each, str))

    excluded = set(listed("exclude"))
    everything = [path for path in files.contents([folder]) if path not in excluded]
    paths = [path for path in listed("sources") or everything if path not in excluded]
    if kind is Kind.LIBRARY and any(path.stem == "main" for path in paths):
        kind = Kind.PROGRAM
    public_folder = files.normal(folder / (call.text("publicHeadersPath") or "include"))
    public = files.headers_among(files.contents([public_folder])) if public_folder.is_dir() else []
    target = Target(name, kind, manifest, paths, arc=True, flags=list(DEFINES))
    target.headers = files.unique([*public, *files.headers_among(everything)])
    target.modules = [identifier(name)]
    target.module_headers = code.module_headers(identifier(name), public)
    if (module_map := public_folder / "module.modulemap").is_file():
        target.module_headers = code.module_map_headers(module_map, target.headers)
    target.public_folders = [public_folder] if public else []
    add_settings(target, call, folder)
    return target


def read_targets(manifest: Path) -> list[Target]:
    try:
        calls = [each for each in Reader(files.read_text(manifest)).read() if each.name in KINDS]
        # `.target(name:)` also names a dependency, and the fullest call is the definition.
        calls.sort(key=lambda call: len(call.labelled) - ("condition" in call.labelled))
        definitions = {call.text("name"): call for call in calls}
        read = {name: make_target(call, manifest) for name, call in definitions.items()}
    except (ValueError, IndexError, AttributeError, RecursionError) as error:
        raise ProjectError(f"{manifest} is not a package that can be read: {error}") from error
    targets = {name: target for name, target in read.items() if target}
    for name, target in targets.items():
        needed = definitions[name].items("dependencies")
        names = (each.text("name") if isinstance(each, Call) else each for each in needed)
        target.needs = [targets[each] for each in names if each in targets]
    return list(targets.values())
