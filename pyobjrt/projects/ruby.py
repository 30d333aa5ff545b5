"""Reads the literal fields of a podspec, into the form of a podspec.json. It runs no Ruby.

A field whose value is computed is passed over.
"""

import re
from typing import Any

Spec = dict[str, Any]

TOKEN = re.compile(
    r"""(?P<skip>[ \t]+|\\\n|\#[^\n]*|^=begin.*?^=end)
      | <<[-~]?['"]?(?P<tag>[A-Z_]+)['"]?[^\n]*\n(?P<here>.*?)^\s*(?P=tag)\b
      | "(?P<double>(?:\\.|\#\{[^}]*\}|[^"\\])*)" | '(?P<single>(?:\\.|[^'\\])*)'
      | %[wW][\[({](?P<words>[^\])}]*)[\])}] | %[qQ]?\{(?P<percent>(?:[^{}]|\{[^{}]*\})*)\}
      | (?P<key>\w+):(?!:) | (?<!:):(?P<symbol>\w+) | (?P<word>[\w.]+|=>|\+=|==|.|\n)""",
    re.X | re.S | re.M,
)
PLATFORMS = ("ios", "osx", "macos", "tvos", "watchos", "visionos")


class Computed(Exception):
    """The value is not a literal."""


class Reader:
    def __init__(self, text: str) -> None:
        self.tokens = [each for each in TOKEN.finditer(text + "\n") if each.lastgroup != "skip"]
        self.position = 0
        self.specs: dict[str, Spec] = {}  # by the variables that stand for them
        self.variables: dict[str, Any] = {}
        self.root: Spec = {}

    def peek(self) -> str | None:
        return self.tokens[self.position]["word"] if self.position < len(self.tokens) else "\n"

    def accept(self, *words: str) -> bool:
        is_there = self.position < len(self.tokens) and self.peek() in words
        self.position += is_there
        return is_there

    def skip_newlines(self) -> None:
        while self.accept("\n"):
            pass

    def look_up(self, name: str) -> Any:
        owner, _, field = name.removesuffix(".to_s").partition(".")
        values = self.root | self.specs[owner] if owner in self.specs else self.variables
        if (field or owner) not in values or (field and owner not in self.specs):
            raise Computed
        return values[field or owner]

    def string(self, token: re.Match[str]) -> str | None:
        if token["double"] is not None:
            text = re.sub(r"#\{(.*?)\}", lambda m: str(self.look_up(m[1].strip())), token["double"])
            return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), text)
        if token["single"] is not None:
            return re.sub(r"\\(['\\])", r"\1", token["single"])
        texts = (token[name] for name in ("here", "percent", "symbol", "key"))
        return next((text for text in texts if text is not None), None)

    def primary(self) -> Any:
        if self.position >= len(self.tokens) or self.peek() == "\n":
            raise Computed
        token = self.tokens[self.position]
        self.position += 1
        if token["word"] in ("[", "{", "("):
            self.skip_newlines()
            items = [] if self.peek() in ("]", "}", ")") else self.items()
            self.skip_newlines()
            if not self.accept("]", "}", ")"):
                raise Computed
            return dict(i for i in items if isinstance(i, tuple)) if token[0] == "{" else items
        if token["words"] is not None:
            return token["words"].split()
        if (text := self.string(token)) is None:
            constants = {"true": True, "false": False, "nil": None}
            return constants[token[0]] if token[0] in constants else self.look_up(token[0])
        while not token["key"] and self.position < len(self.tokens) and self.peek() is None:
            text += self.primary()  # adjacent strings are one
        return text

    def item(self) -> Any:
        is_key = self.position < len(self.tokens) and self.tokens[self.position]["key"]
        value = self.primary()
        while self.accept("+"):
            self.skip_newlines()
            value = value + self.primary()
        if is_key or self.accept("=>"):
            self.skip_newlines()
            return (value, self.item())
        return value

    def items(self) -> list[Any]:
        items = [self.item()]
        while self.accept(","):
            self.skip_newlines()
            if self.peek() not in ("]", "}", ")"):
                items.append(self.item())
        return items

    def assign(self, name: str) -> None:
        self.skip_newlines()
        items = self.items()
        end = self.position
        self.skip_newlines()
        is_continued = (self.peek() or "").startswith(".")
        self.position = end
        if is_continued or self.peek() not in ("\n", ";", "}", "end"):
            raise Computed
        owner, *fields = name.split(".")
        values = self.specs.get(owner, {}) if fields else self.variables
        if len(fields) == 2 and fields[0] in PLATFORMS:
            values = values.setdefault(fields[0].replace("macos", "osx"), {})
        values[(fields or [owner])[-1]] = items[0] if len(items) == 1 else items

    def open_block(self, spec: Spec) -> None:
        while self.peek() != "\n" and not self.accept("|"):
            self.position += 1
        self.specs[self.peek() or ""] = spec

    def statement(self) -> None:
        name = self.peek() or ""
        self.position += 1
        owner, _, method = name.partition(".")
        if name in ("Spec.new", "Specification.new"):
            self.open_block(self.root)
        elif self.accept("="):
            self.assign(name)
        elif owner in self.specs and method in ("subspec", "test_spec"):
            self.accept("(")
            child = {"name": "Tests" if self.peek() else self.primary()}
            self.specs[owner].setdefault(f"{method.replace('_', '')}s", []).append(child)
            self.open_block(child)
        elif owner in self.specs and method in ("dependency", "osx.dependency"):
            self.accept("(")
            self.specs[owner].setdefault("dependencies", {})[self.primary()] = []


def read_podspec(text: str) -> Spec:
    reader = Reader(text)
    while reader.position < len(reader.tokens):
        try:
            reader.statement()
        except (Computed, TypeError):
            continue
    return reader.root
