from typing import Any

def get_value(invocation: object, index: int, /) -> Any:
    """An argument, or at -1 the result."""

def set_value(invocation: object, index: int, value: object, /) -> None: ...
