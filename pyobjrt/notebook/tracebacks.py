"""Keeps this package's frames out of the errors that a cell's author sees."""

import contextlib
import sys
import traceback
from collections.abc import Iterator

from pyobjrt.errors import CompileError, ObjCError


def has_passed_through_users_python(error: BaseException) -> bool:
    modules = (f.f_globals.get("__name__", "") for f, _ in traceback.walk_tb(error.__traceback__))
    packages = {name.partition(".")[0] for name in modules}
    return bool(packages - {"pyobjrt"} - sys.stdlib_module_names)


def in_short(error: BaseException) -> str:
    heading = "" if isinstance(error, CompileError) else f"{type(error).__name__}: "
    return "\n".join([f"{heading}{error}".removesuffix(": "), *getattr(error, "__notes__", ())])


@contextlib.contextmanager
def short_tracebacks() -> Iterator[None]:
    try:
        yield
    except (ObjCError, KeyboardInterrupt) as error:
        if not has_passed_through_users_python(error):
            # IPython shows these lines in place of a traceback.
            vars(error)["_render_traceback_"] = [in_short(error)].copy
        raise
