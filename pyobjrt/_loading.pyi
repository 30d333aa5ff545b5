from collections.abc import Callable
from typing import Any

def open_image(path: bytes, name: bytes, /) -> tuple[int, int]: ...
def initialize(address: int, count: int, /) -> None: ...
def class_symbol(kind: str, class_name: str, ivar_name: str, /) -> int: ...
def class_in_slot(slot: int, /) -> tuple[str, int]: ...
def protocol_in_slot(slot: int, /) -> tuple[str, int]: ...
def wrap_class(address: int, /) -> Any: ...
def wrap_protocol(address: int, /) -> Any: ...
def implementations(
    class_slots: int, class_count: int, category_slots: int, category_count: int, /
) -> tuple[dict[str, int], dict[tuple[str, str, bool, str], int]]:
    """An image's classes by name, and its IMPs by class, category, side and selector."""

def declare(
    imp: int,
    selector: str,
    cls: int,
    protocol: str | None,
    is_class_method: bool,
    types: str | None,
    unsupported: str | None,
    result_and_variadic: tuple[int, int],
    consumes_out_strong_out_and_raw: tuple[int, ...],
    /,
) -> None: ...
def contract(cls: int, selector: str, /) -> dict[str, Any]:
    """What the table says of the method that instances of a class or metaclass have."""

def encoded_layout(encoding: str, /) -> tuple[int, int, list[int] | None, bool] | None:
    """A value's size, alignment, innermost offsets (None with bitfields), and whether it holds
    objects; or None if the encoding describes no value."""

def run(
    function: int,
    argc: int = 0,
    argv: int = 0,
    note: Callable[[BaseException, bytes], None] | None = None,
    /,
) -> int:
    """If it throws, `note` gets the error and the return addresses of the throw."""

def clear_variable(address: int, is_weak: bool, /) -> None: ...
def unretained(address: int, /) -> object: ...
def survive_crashes_in(
    start: int, end: int, describe: Callable[[int, int, bytes, int], str], /
) -> None: ...
