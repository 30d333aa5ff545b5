"""Keeps IPython's output history and saved tracebacks from keeping runtime objects alive.

Values that lead to no runtime object are left alone, so `Out`, `_` and `%debug` work as usual.
"""

import contextlib
import copy
import gc
import sys
import traceback
import types
from collections.abc import Iterable, Iterator
from typing import Any

from pyobjrt._core import ObjCInstance
from pyobjrt.notebook import ipython_internals


def exceptions_behind(error: BaseException) -> Iterator[BaseException]:
    """The exception, with its causes, contexts and group members."""
    pending, seen = [error], set()
    while pending:
        if id(each := pending.pop()) in seen:
            continue
        seen.add(id(each))
        yield each
        pending += [other for other in (each.__cause__, each.__context__) if other is not None]
        pending += each.exceptions if isinstance(each, BaseExceptionGroup) else ()


class RetentionGuard:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._has_inspected = False
        ipython_internals.call_before_inspecting(shell, self._note_inspection)
        ipython_internals.filter_output_history(shell, self._is_harmless)

    def _note_inspection(self) -> None:
        self._has_inspected = True

    def before_cell(self, info: object) -> None:
        """Help and completion leave what they looked at in cycles of garbage."""
        if self._has_inspected:
            self._has_inspected = False
            gc.collect()

    def _holds_runtime_object(self, values: Iterable[object]) -> bool:
        """Searches what the values own, and not what lives on without them."""
        pending = list(values)
        seen = {id(self._shell), id(self._shell.user_ns)}
        while pending:
            value = pending.pop()
            kind = type(value)
            if issubclass(kind, ObjCInstance):
                return True
            if id(value) in seen or issubclass(kind, type | types.ModuleType | types.FrameType):
                continue
            if isinstance(value, types.FunctionType):
                pending += [value.__closure__, value.__defaults__]
            else:
                pending += gc.get_referents(value)
            if gc.is_tracked(value):
                seen.add(id(value))
        return False

    def _is_harmless(self, result: object) -> bool:
        return not self._holds_runtime_object([result])

    def _empty_frames(self, error: BaseException) -> None:
        for frame, _ in traceback.walk_tb(error.__traceback__):
            local = frame.f_locals
            if local is not frame.f_globals and self._holds_runtime_object(local.values()):
                with contextlib.suppress(RuntimeError):  # it is still running
                    frame.clear()
                    # Before Python 3.13, reading f_locals left a copy, which this refreshes.
                    frame.f_locals  # noqa: B018

    def _empty_fields(self, error: BaseException) -> None:
        if self._holds_runtime_object(error.args):
            error.args = tuple(map(repr, error.args))
        for name in ["obj", *vars(error)]:
            if self._holds_runtime_object([getattr(error, name, None)]):
                setattr(error, name, None)

    def after_cell(self, result: Any) -> None:
        if result is None:
            return
        if self._holds_runtime_object([result.result]):
            self._shell.last_execution_result = copy.copy(result)
            self._shell.last_execution_result.result = None
        # The saved one may be older than this cell's, if a magic showed it.
        for error in (result.error_in_exec, getattr(sys, "last_value", None)):
            for each in exceptions_behind(error) if error is not None else ():
                self._empty_frames(each)
                self._empty_fields(each)
