"""Completes selectors and names in Objective-C text, without running any of it."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any

from pyobjrt import ObjCClass, ObjCInstance, inspect
from pyobjrt.compiling.snippets.tokens import names_in, tokenize
from pyobjrt.compiling.toolchain import Kit

WORD_BEFORE = re.compile(r"\w*\Z")
# What stands before a selector: its receiver, and a space or a dot.
RECEIVER = re.compile(
    r"""(?: \[\s*(?P<name>\w+)\s+ | (?P<dotted>\w+)\.
          | \[\s*\[\s*(?P<made>\w+)\s+(?:alloc|new)\s*\]\s* | [\])"][ .]\s* )\Z""",
    re.VERBOSE,
)


@functools.cache
def header_names() -> tuple[set[str], set[str]]:
    """The names in Foundation's headers and the runtime's, and the selectors among them."""
    include = Kit().package / "include"
    headers = [
        *include.glob("Foundation/*.h"),
        *include.glob("dispatch/*.h"),
        *include.glob("objc/[rN]*.h"),
    ]
    text = "\n".join(header.read_text(encoding="utf-8") for header in headers)
    public = re.compile(
        r"(NS|CF|CG|kCF|objc_|class_|object_|method_|sel_|ivar_|protocol_|dispatch_|DISPATCH_)\w"
    )
    return set(filter(public.match, names_in(text))), selectors_in(text)


def selectors_in(text: str) -> set[str]:
    """The first words of the methods and properties that a text declares."""
    methods = re.findall(r"^\s*[-+]\s*\([^;{]*?\)\s*(\w+:?)", text, re.MULTILINE)
    return {*methods, *re.findall(r"@property[^;]*?(\w+)\s*;", text)}


def selectors_of(subject: object, *, meta: bool) -> set[str]:
    try:
        found = inspect.methods(subject, meta=meta, inherited=True)
    except LookupError:
        return set()
    return {each.selector for each in found if not each.selector.startswith((".", "_"))}


def selectors_for(receiver: re.Match[str], code: str, namespace: Mapping[str, Any]) -> set[str]:
    name = receiver["name"] or receiver["dotted"] or receiver["made"] or ""
    declared = re.search(rf"(\w+)\s*(?:<[^;=]*>)?\s*\*\s*{name}\b", code) if name else None
    value = namespace.get(name)
    if declared:
        found = selectors_of(declared[1], meta=False)
    elif isinstance(value, ObjCInstance) and not isinstance(value, ObjCClass):
        found = selectors_of(value, meta=False)
    else:
        found = selectors_of(name, meta=not receiver["made"]) if name else set()
    return found or header_names()[1] | selectors_in(code)


def complete(
    code: str, cursor: int, declared: Iterable[str], namespace: Mapping[str, Any]
) -> tuple[int, list[str]]:
    """Where the word at the cursor begins, and what it could become."""
    start = cursor - len(next(WORD_BEFORE.finditer(code[max(cursor - 200, 0) : cursor]))[0])
    word, before = code[start:cursor], code[max(start - 200, 0) : start]
    if receiver := RECEIVER.search(before):
        candidates = selectors_for(receiver, code, namespace)
    elif before.endswith("@selector("):
        candidates = header_names()[1] | selectors_in(code)
    else:
        own = {
            token.text for token in tokenize(code) if token.kind == "name" and token.start != start
        }
        candidates = {*header_names()[0], *declared, *own} if word else set()
    return start, sorted(
        each for each in candidates if each.startswith(word) and "pyobjrt_" not in each
    )
