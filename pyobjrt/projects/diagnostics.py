"""Reads the compiler's and the linker's complaints, to tell what they are about."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pyobjrt.projects import files

PLACED = re.compile(r"^(.+?):(\d+):(\d+): (error|fatal error|warning|note): (.*)", re.M)
NOISE = re.compile(
    r"^(In file included from .*|\d+ .* generated\.|note: \(skipping .*"
    r"|.*/include/XCTest/.*: note: expanded from .*\n.*\n.*)$\n?",
    re.M,
)
APPLE_NAME = re.compile(r"_*(k?(NS|CF|CG|CC|Sec|XCT?|OS)[A-Z_]|(dispatch|os|objc|mach|DISPATCH)_)")
APPLE_HEADER = re.compile(
    r"(Foundation|Core[A-Z]\w+|CommonCrypto|Security|IOKit|XCTest|SenTestingKit|Accelerate|objc"
    r"|dispatch|mach|mach-o|libkern|os|sys|malloc|machine|pthread)/"
)
UNKNOWN_NAME = re.compile(
    r"unknown (type|class) name|undeclared (identifier|function)|implicit declaration of function"
    r"|unknown receiver|cannot find \w+ declaration|no type or protocol named|forward (decl|class)"
    r"|undefined class|expected a type"
)
INSTANCE_METHODS = (
    r"no visible @interface for '(?P<owner>\w+).*' declares the selector '(?P<name>.+?)'",
    r"'(?P<owner>\w+).*' may not respond to '(?P<name>.+?)'",
    r"property '(?P<name>\w+)' not found on object of type '(?:const |__kindof )*(?P<owner>\w+)",
    r"instance method '-(?P<name>.+?)' not found(?s:.*?)@interface (?P<owner>\w+)",
)
CLASS_METHOD = r"no known class method for selector '(.+?)'|class method '\+(.+?)' not found"
UNDEFINED_SYMBOL = re.compile(r"undefined reference to [`'](.+?)'|undefined symbol: (.+)")


@dataclass(frozen=True)
class Diagnostic:
    path: Path
    line: int
    column: int
    message: str
    text: str  # as printed, with its notes
    is_error: bool = True

    def source_line(self) -> tuple[str, str]:
        """What comes before the place, and what comes from there on."""
        lines = (
            files.encode_text(files.read_text(self.path)).split(b"\n")
            if self.path.is_file()
            else []
        )
        line = b"".join(lines[self.line - 1 : self.line])
        before, after = line[: self.column - 1], line[self.column - 1 :]
        return before.decode(errors="replace"), after.decode(errors="replace")

    def unfound_header(self) -> str | None:
        match = re.match(r"'(.+)' file not found", self.message)
        return match[1] if match else None

    def method(self) -> tuple[str, str, str] | None:
        """The sign, class and selector of a method that the compiler does not know."""
        for pattern in INSTANCE_METHODS:
            if match := re.search(pattern, self.text):
                return "-", match["owner"].replace("NSConstantString", "NSString"), match["name"]
        if match := re.match(CLASS_METHOD, self.message):
            receiver = re.search(r"(\w*)\s*$", self.source_line()[0])
            return "+", receiver[1] if receiver else "", match[1] or match[2]
        return None

    def names(self) -> list[str]:
        """The identifiers that it is about, without those that it only suggests."""
        quoted = re.findall(r"'([^']*)'", self.message.partition("did you mean")[0])
        quoted += re.findall(r"PYOBJRT_ABSENT\((\w+)", self.text)[:1]  # whose +alloc it refuses
        before, after = self.source_line()
        nearby = re.findall(r"\[\s*(\w+)\s+$", before) + re.findall(r"^\w+", after)
        return [*re.findall(r"[A-Za-z_]\w*", " ".join(quoted)), *nearby]

    def missing(self, is_declared: Callable[[str], bool]) -> str | None:
        """What of Apple's it needs and pyobjrt lacks. `is_declared` knows the project's methods."""
        if header := self.unfound_header():
            return f"<{header}>" if APPLE_HEADER.match(header) else None
        if method := self.method():
            sign, owner, selector = method
            is_apple = APPLE_NAME.match(owner) and not is_declared(selector.partition(":")[0])
            return f"{sign}[{owner} {selector}]" if is_apple else None
        if self.is_error and UNKNOWN_NAME.search(self.message):
            names = self.names()
            subjects = names[1:2] if "forward class" in self.message and names[1:] else names[:1]
            return next(filter(APPLE_NAME.match, [*subjects, *names[:1]]), None)
        return None

    def is_about_punctuation(self) -> bool:
        """Where a word follows, that may be a macro that nothing defines."""
        is_missing = re.match(r"expected '\W'", self.message)
        return bool(is_missing) and not re.match(r"\s*\w", self.source_line()[1])

    def is_about_arc(self) -> bool:
        return bool(
            re.search(
                r"\bARC\b|automatic reference count|bridged cast|ownership", self.message, re.I
            )
        )


def read_diagnostics(output: str) -> Iterator[Diagnostic]:
    found = [match for match in PLACED.finditer(output) if match[4] != "note"]
    for match, end in zip(
        found, [*(each.start() for each in found[1:]), len(output)], strict=False
    ):
        text = NOISE.sub("", output[match.start() : end])
        place = Path(match[1]), int(match[2]), int(match[3])
        yield Diagnostic(*place, match[5], text.rstrip(), is_error=match[4] != "warning")


def undefined_symbols(output: str) -> list[str]:
    return list(dict.fromkeys(a or b for a, b in UNDEFINED_SYMBOL.findall(output)))


def plain_name(symbol: str) -> str:
    """The class's name, for any of a class's symbols."""
    return re.sub(r"^OBJC_\w+_\$_([^.]+).*", r"\1", symbol)
