"""All that this package uses of IPython beyond its documented API."""

from collections.abc import Callable
from typing import Any


def call_before_inspecting(shell: Any, notice: Callable[[], None]) -> None:
    """Has `notice` called whenever help or completion looks an object up."""

    def noticing(original: Callable[..., object]) -> Callable[..., object]:
        def noticed(*args: object, **kwargs: object) -> object:
            notice()
            return original(*args, **kwargs)

        return noticed

    shell._object_find = noticing(shell._object_find)
    shell.Completer._complete = noticing(shell.Completer._complete)


def filter_output_history(shell: Any, may_keep: Callable[[object], bool]) -> None:
    """A displayed value goes into `Out` and `_` only if `may_keep` says so."""
    remember = shell.displayhook.update_user_ns
    shell.displayhook.update_user_ns = lambda value: remember(value) if may_keep(value) else None
