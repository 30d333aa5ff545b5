"""What a glance at source text shows: imports, the bodies of methods, and tests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pyobjrt.projects.files import normal, read_text

COMMENT = r"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)"
LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.M)
HEADER_IMPORT = re.compile(r'^[ \t]*#[ \t]*(?:import|include)[ \t]*["<]([^">\n]+)', re.M)
MODULE_IMPORT = re.compile(r"@import[ \t]+(\w+)[\w. \t]*;")
IMPLEMENTATION = re.compile(r"@implementation\s+(\w+)")
METHOD_START = re.compile(r"^[ \t]*([-+])[ \t]*(?:\([^)]*\))?\s*(\w+)\s*(:?)", re.M)


def spaces(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def without_comments(text: str) -> str:
    """Everything keeps its offset."""
    return re.sub(
        f"({LITERAL})|{COMMENT}", lambda match: match[1] or spaces(match), text, flags=re.S
    )


def bare_code(text: str) -> str:
    """With spaces in place of comments, literals and directives."""
    return DIRECTIVE.sub(spaces, re.sub(f"{LITERAL}|{COMMENT}", spaces, text, flags=re.S))


def imports(text: str) -> list[str]:
    """Headers as they are spelled, and `Name/` for a module."""
    code = without_comments(text)
    return HEADER_IMPORT.findall(code) + [f"{name}/" for name in MODULE_IMPORT.findall(code)]


@dataclass(frozen=True)
class Body:
    """Of a method or function. The offsets are those of its braces."""

    start: int
    end: int
    lines: range
    owner: str  # the class, for an instance method that takes no argument
    name: str


def bodies(text: str) -> Iterator[Body]:
    """It stops early if braces do not match, as when both branches of an #if open one."""
    code = bare_code(text)
    depth, start, previous_end, line, owner = 0, 0, 0, 1, ""
    for brace in re.finditer(r"[{}]", code):
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            return
        if depth == 1 and brace[0] == "{":
            start = brace.start()
        elif depth == 0:
            heading = code[previous_end:start]
            first = line + heading.count("\n")
            line = first + code.count("\n", start, brace.start())
            previous_end = brace.start()
            owner = [owner, *IMPLEMENTATION.findall(heading)][-1]
            heading = re.split(r"@end|@implementation|@interface", heading)[-1]
            lines = range(first, line + 1)
            if methods := METHOD_START.findall(heading):
                side, name, colon = methods[-1]
                is_plain = side == "-" and not colon
                yield Body(start, brace.start(), lines, owner if is_plain else "", name)
            elif re.search(r"[\w*]\s+\**\w+\s*\([^;=]*\)\s*\Z", heading[-1000:]):
                yield Body(start, brace.start(), lines, "", "")


def written_tests(text: str) -> list[Body]:
    return [body for body in bodies(text) if body.owner and body.name.startswith("test")]


def module_map_headers(path: Path, known: list[Path]) -> list[Path]:
    """The headers that a module map names. It may name them as they lie in a built framework."""
    by_name = {header.name: header for header in known}
    found = []
    pattern = r'((?:\w+\s+)?)(header|umbrella)\s+"([^"]+)"'
    for qualifier, word, name in re.findall(pattern, without_comments(read_text(path))):
        if word == "umbrella":
            found += [each for each in known if each.is_relative_to(normal(path.parent / name))]
        elif qualifier.strip() not in ("exclude", "textual") and Path(name).name in by_name:
            found.append(by_name[Path(name).name])
    return found


def module_headers(name: str, public: list[Path]) -> list[Path]:
    """The umbrella header, or with none all the public ones."""
    return [header for header in public if header.stem == name][:1] or public


def implemented_classes(text: str) -> list[str]:
    """Not those that it only extends."""
    return re.findall(r"@implementation\s+(\w+)\b(?!\s*\()", bare_code(text))


def method_names(text: str) -> set[str]:
    """The first word of each method, and each property."""
    code = bare_code(text)
    properties = re.findall(r"@property[^;]*?(\w+)\s*;", code)
    return {name for _, name, _ in METHOD_START.findall(code)} | set(properties)


@lru_cache(maxsize=64)
def declared_names(text: str) -> set[str]:
    """A header's classes, protocols, methods and other names that bear a prefix."""
    prefixed = re.findall(r"\bk?(?!NS|CF|CG)[A-Z]{2,}[a-z]\w+", bare_code(text))
    return {
        *re.findall(r"@(?:interface|protocol)\s+(\w+)\s*[:<\n]", text),
        *prefixed,
    } | method_names(text)


def swift_names(text: str) -> set[str]:
    pattern = r"(?:\b(?:class|protocol|enum)\s+|@objc\()([A-Z]\w*)"
    return set(re.findall(pattern, without_comments(text)))
