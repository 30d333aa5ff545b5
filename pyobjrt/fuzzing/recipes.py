"""A call, and how each of its arguments is made. csrc/fuzzer/catalog.h explains the forms."""

import enum
from dataclasses import dataclass, field

from pyobjrt.fuzzing.declared_types import Type
from pyobjrt.fuzzing.public_api import Entry

Form = enum.IntEnum(
    "Form",
    "NOTHING ZERO INTEGER REAL LABEL OPTIONS CLASS SELECTOR PROTOCOL STRUCT C_STRING BUFFER LENGTH "
    "OUT BLOCK OBJECT STRING NUMBER DATA ARRAY DICTIONARY QUEUE STAND_IN MADE",
    start=0,
)
Action = enum.IntEnum("Action", "SEND INITIALIZE INVOKE ANSWER DROP POP_POOL WAIT", start=0)


class Unsupported(Exception):
    """The text says why a method cannot be called."""


@dataclass(eq=False)
class Recipe:
    form: Form
    type: Type
    parts: list["Recipe"] = field(default_factory=list)
    labels: list[tuple[str, str]] = field(default_factory=list)  # the code, and a number or name
    calls: list["Call"] = field(default_factory=list)
    is_nullable: bool = False
    is_key: bool = False


@dataclass(eq=False)
class Call:
    action: Action
    name: str
    entry: Entry | None = None
    result: Recipe | None = None
    arguments: list[Recipe] = field(default_factory=list)  # the receiver first
    texts: list[str] = field(default_factory=list)  # the code around them
    is_operation: bool = True  # or it only makes an argument, or answers for a stand-in
    is_awaited: bool = False  # the work that it starts ends before the next call
    kept_parameters: list[int] = field(default_factory=list)  # the caller must keep these alive
