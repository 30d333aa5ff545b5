"""Writes the stubs of the table-driven modules from their docstrings: python tests/capi/stubs.py"""

import subprocess
import types
from pathlib import Path

from pyobjrt import _capi, _dispatch

PACKAGE = Path(__file__).parents[2] / "pyobjrt"

PREAMBLES = {
    _capi: """
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, final

from pyobjrt import IMP, SEL, Weak

Address: TypeAlias = Any  # an int, a ctypes pointer or a buffer

class _Member:
    @property
    def address(self) -> int: ...

@final
class Method(_Member): ...
@final
class Ivar(_Member): ...
@final
class Property(_Member): ...

class objc_method_description(NamedTuple):
    name: SEL
    types: str

class objc_property_attribute_t(NamedTuple):
    name: str
    value: str
""",
    _dispatch: """
from collections.abc import Callable
from typing import Any, TypeAlias

Address: TypeAlias = int
""",
}


def stub_path(module):
    return PACKAGE / f"{module.__name__.rpartition('.')[2]}.pyi"


def stub_text(module):
    lines = ["# Written by tests/capi/stubs.py.", PREAMBLES[module]]
    for name, value in vars(module).items():
        if isinstance(value, types.BuiltinFunctionType):
            lines.append(f"def {name}{value.__doc__.splitlines()[-1]}: ...")
        elif name in module.__all__ and not isinstance(value, type):
            lines.append(f"{name}: {type(value).__name__}")
    return "\n".join([*lines, f"__all__ = {sorted(module.__all__)}", ""])


if __name__ == "__main__":
    for module in PREAMBLES:
        stub_path(module).write_text(stub_text(module))
        subprocess.run(["ruff", "check", "--fix-only", stub_path(module)], check=True)
        subprocess.run(["ruff", "format", stub_path(module)], check=True)
