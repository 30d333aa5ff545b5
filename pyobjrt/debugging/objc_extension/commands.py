"""`po` and `objc`. Each returns what is to be printed."""

from __future__ import annotations

import os
import re
from typing import Any

from . import helper
from .debugger import CommandError, Debugger
from .expressions import evaluator, pointer
from .images import add_earlier_images
from .runtime import ask_one
from .stepping import step
from .syntax import is_name

# What each view of pyobjrt.inspect takes, and what it shows.
VIEWS = {
    "isa": ("OBJECT", "its first word, bit by bit"),
    "tagged": ("OBJECT", "the bits of a tagged pointer"),
    "layout": ("OBJECT", "its ivars by offset, or a class's"),
    "side_table": ("[OBJECT]", "its share of its side table"),
    "weak_entry": ("OBJECT", "the weak variables that point to it"),
    "weak_table": ("[OBJECT]", "the weak table that it belongs in"),
    "associations": ("OBJECT", "its associated objects"),
    "kvo": ("OBJECT", "who observes it"),
    "block": ("BLOCK", "its captures and __block variables"),
    "graph": ("[OBJECT]", "what it leads to, with any cycle"),
    "holders": ("OBJECT", "what refers to it"),
    "why_alive": ("OBJECT", "the shortest paths from a root to it"),
    "pool": ("", "this thread's autorelease pools"),
    "hierarchy": ("CLASS", "its superclasses and metaclasses"),
    "class_data": ("CLASS", "its class_rw and class_ro"),
    "cache": ("CLASS", "its method cache"),
    "methods": ("CLASS", "its methods, in lookup order"),
    "header": ("CLASS", "its @interface"),
    "sections": ("CLASS", "the sections of its image"),
    "protocol": ("NAME", "its methods, and what it adopts"),
    "selectors": ("[PREFIX]", "the table of selectors"),
}
OTHERS = {
    "ivars": ("OBJECT", "its ivars' values, as the source would write them"),
    "break": ("-[CLASS SELECTOR]", "stop in a method, compiled or built in"),
    "catch": ("", "stop when an exception is thrown; `po $arg1` then shows it"),
    "step": ("[COUNT]", "step, and enter the runtime's own functions too"),
    "images": ("", "read the symbols of what Python loaded before the debugger attached"),
}
NAMES = [*OTHERS, *VIEWS]
PO_HELP = """Print an object's description.
Usage: po EXPRESSION
It may have messages, dot syntax, subscripts, and literals such as @"a", @3 and @[]."""
STEP_HELP = """Step to the next line, following a message into its method.
Usage: step [COUNT]
It passes over the runtime and Foundation, unless it starts there. `objc step` enters them."""
OBJC_HELP = "\n".join(
    [
        "Look at the Objective-C runtime.",
        *(f"  objc {f'{n} {takes}':<25}{what}" for n, (takes, what) in {**OTHERS, **VIEWS}.items()),
        "A view takes the options of its function in pyobjrt.inspect, such as --meta, --inherited",
        "or --cpu=arm64, before its subject. --save=FILE.svg writes its picture.",
    ]
)


def po(debugger: Debugger, text: str) -> str:
    with evaluator(debugger) as values:
        value = values.evaluate(text)
        try:
            return values.describe(value)
        except CommandError as error:
            raise CommandError(
                f"<{values.class_name(value)}: {value.number:#x}>: {error}"
            ) from None


def options_in(text: str) -> tuple[dict[str, Any], str]:
    options: dict[str, Any] = {}
    while found := re.match(r"""\s*--([a-z][\w-]*)(?:=("[^"]*"|\S+))?""", text):
        value, text = found[2], text[found.end() :]
        is_number = value and value.isdecimal()
        value = int(value) if is_number else os.path.expanduser(value.strip('"')) if value else True
        options[found[1].replace("-", "_")] = value
    return options, text.strip()


def view(debugger: Debugger, name: str, text: str) -> str:
    options, text = options_in(text)
    takes = VIEWS[name][0]
    if bool(text) != bool(takes) and not takes.startswith("["):
        raise CommandError(f"usage: objc {name} {takes}")
    with evaluator(debugger) as values:
        subject: int | str | None = text or None
        if name == "protocol":
            if not (subject := ask_one(debugger, "protocol_named", text)):
                raise CommandError(f"there is no protocol named {text}")
        elif text and name != "selectors":
            subject = values.object_at(text)
        process = debugger.process_number()
        names = (
            [(subject, text)] if takes.strip("[]") in ("OBJECT", "BLOCK") and is_name(text) else []
        )
        for variable, value, address in debugger.pointer_variables():
            names += [(value, variable), (address, variable)]
        return str(
            helper.run(debugger, "view", process, name, subject, options, names, process=process)
        )


def objc(debugger: Debugger, text: str) -> str:
    name, _, rest = text.strip().partition(" ")
    if name in VIEWS:
        return view(debugger, name, rest)
    if name == "ivars":
        with evaluator(debugger) as values:
            return values.describe(pointer(values.object_at(rest)), "_ivarDescription")
    if name == "images":
        return f"Images whose symbols were read: {add_earlier_images(debugger)}."
    if name == "step":
        step(debugger, rest, into_runtime=True)
    elif name == "catch" or (name == "break" and rest.strip()):
        debugger.break_on(rest.strip() if name == "break" else "objc_exception_throw")
    elif name in ("", "help"):
        return OBJC_HELP
    else:
        raise CommandError(f"there is no command `objc {text.strip()}`; `objc` alone lists them")
    return ""
