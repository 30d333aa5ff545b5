"""Xcode's build settings: layers, xcconfig files and variables, as for a debug build on macOS."""

import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from pyobjrt.projects import flags
from pyobjrt.projects.files import normal, read_text
from pyobjrt.projects.model import Target

VARIABLE = re.compile(r"\$\(([^$()]*)\)|\$\{([^${}]*)\}|\$(\w+)")
CONDITIONS = {"sdk": "macosx", "config": "Debug", "arch": "x86_64", "variant": "normal"}
MAX_EXPANSIONS = 10_000


class Settings:
    """Assignments in rising order of precedence. `$(inherited)` is the value before each."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self.values: dict[str, str] = {}
        self.is_whole = True  # false if an xcconfig was missing, as from a bare submodule
        self.update(values)

    def assign(self, key: str, value: str) -> None:
        name = key.partition("[")[0].strip()
        for condition, pattern in re.findall(r"(\w+)=([^\],]*)", key):
            if not fnmatchcase(CONDITIONS.get(condition, ""), pattern):
                return
        inherited = rf"\$[({{](inherited|{re.escape(name)})[)}}]|\$inherited"
        self.values[name] = re.sub(inherited, lambda _: self.values.get(name, ""), value)

    def update(self, values: Mapping[str, object]) -> None:
        for key, value in sorted(values.items(), key=lambda item: "[" in item[0]):
            self.assign(key, " ".join(map(str, value)) if isinstance(value, list) else str(value))

    def include(self, path: Path, includers: tuple[Path, ...] = ()) -> None:
        if not path.is_file():
            self.is_whole = False
        elif path not in includers:
            for line in read_text(path).splitlines():
                if match := re.match(r'\s*#include(\??)\s*"(.+?)"', line):
                    included = normal(path.parent / match[2])
                    if included.exists() or not match[1]:
                        self.include(included, (*includers, path))
                elif match := re.match(r"\s*(\w+(?:\[.*?\])*)\s*=(.*)", line.partition("//")[0]):
                    self.assign(match[1], match[2].strip().removesuffix(";"))

    def expand(self, text: str) -> str:
        budget = iter(range(MAX_EXPANSIONS))

        def expanded(text: str, within: tuple[str, ...]) -> str:
            while (match := VARIABLE.search(text)) and next(budget, None) is not None:
                name, *operators = (match[1] or match[2] or match[3] or "").split(":")
                value = "" if name in within else self.values.get(name, "")
                value = expanded(value, (*within, name))
                for operator in operators:
                    value = apply_operator(operator, value)
                text = text[: match.start()] + value + text[match.end() :]
            return text

        return expanded(text, ())

    def __getitem__(self, name: str) -> str:
        return self.expand(f"$({name})").strip()

    def split(self, text: str) -> list[str]:
        """Expanded, as words. The project's folder stays within one though it has spaces."""
        root, text = self.values.get("SRCROOT", ""), self.expand(text)
        text = text.replace(root, "\0") if root else text
        return [word.replace("\0", root) for word in flags.split(text)]

    def words(self, name: str) -> list[str]:
        return self.split(f"$({name})")

    def path(self, name: str) -> Path | None:
        path = normal(Path(self["SRCROOT"], self[name].strip('"')))
        return path if path.is_file() else None

    def compiler_flags(self) -> Iterator[str]:
        folder = Path(self["SRCROOT"])
        for name in ("", "_NOT_USED_IN_PRECOMPS"):
            yield from (f"-D{each}" for each in self.words(f"GCC_PREPROCESSOR_DEFINITIONS{name}"))
        if self["ENABLE_NS_ASSERTIONS"] == "NO":
            yield "-DNS_BLOCK_ASSERTIONS=1"
        if standard := re.fullmatch(r"(?:c|gnu)(89|2x)", self["GCC_C_LANGUAGE_STANDARD"]):
            yield f"-std=gnu{standard[1]}"  # the others mean nothing that the default does not
        yield from flags.search_flags("-I", self.words("HEADER_SEARCH_PATHS"), folder)
        yield from flags.search_flags("-I", self.words("USER_HEADER_SEARCH_PATHS"), folder)
        yield from flags.compiler_flags(self.words("OTHER_CFLAGS"), folder)

    def apply(self, target: Target) -> None:
        target.flags += self.compiler_flags()
        target.prefix_header = self.path("GCC_PREFIX_HEADER") or target.prefix_header
        if arc := self["CLANG_ENABLE_OBJC_ARC"]:
            target.arc = arc == "YES"
        if standard := re.fullmatch(
            r"(?:c|gnu)\+\+(1[47]|20)", self["CLANG_CXX_LANGUAGE_STANDARD"]
        ):
            target.cxx_standard = f"gnu++{standard[1]}"
        linked = [word[2:] for word in self.words("OTHER_LDFLAGS") if word.startswith("-l")]
        target.libraries += flags.system_libraries(linked)


def identifier(name: str) -> str:
    return re.sub(r"\W", "_", name)


def apply_operator(operator: str, value: str) -> str:
    if operator.startswith("default="):
        return value or operator.removeprefix("default=")
    results = {
        "identifier": identifier(value),
        "c99extidentifier": identifier(value),
        "rfc1034identifier": re.sub(r"[^A-Za-z0-9.]", "-", value),
        "lower": value.lower(),
        "upper": value.upper(),
        "dir": os.path.dirname(value),
        "file": os.path.basename(value),
        "base": Path(value).stem,
    }
    return results.get(operator, value)
