"""Writes the stubs of the table-driven modules from their docstrings: python tests/capi/stubs.py"""

import subprocess
import types
from pathlib import Path

from pyobjrt import _capi, _dispatch

PACKAGE = Path(__file__).parents[2] / "pyobjrt"

MODULES = [_capi, _dispatch]
MARKER = "# The rest is written by tests/capi/stubs.py."


def stub_path(module):
    return PACKAGE / f"{module.__name__.rpartition('.')[2]}.pyi"


def stub_text(module):
    lines = [stub_path(module).read_text().partition(MARKER)[0] + MARKER]
    for name, value in vars(module).items():
        if isinstance(value, types.BuiltinFunctionType):
            lines.append(f"def {name}{value.__doc__.splitlines()[-1]}: ...")
        elif name in module.__all__ and not isinstance(value, type):
            lines.append(f"{name}: {type(value).__name__}")
    return "\n".join([*lines, f"__all__ = {sorted(module.__all__)}", ""])


if __name__ == "__main__":
    for module in MODULES:
        stub_path(module).write_text(stub_text(module))
        subprocess.run(["ruff", "check", "--fix-only", stub_path(module)], check=True)
        subprocess.run(["ruff", "format", stub_path(module)], check=True)
