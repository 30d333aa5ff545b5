from collections.abc import Callable
from typing import Any, Literal, TypeAlias, final

# Python's file and line, and a native return address.
_Location: TypeAlias = tuple[str | None, int | None, int]
_Strength: TypeAlias = Literal["strong", "weak", "unretained"]

# By address: (event, inline count, side table's count, thread, location), or None for a gap.
histories: dict[int, list[tuple[str, int, int, int, _Location] | None]]

def start_history() -> None: ...
def stop_history() -> None: ...
def record_origins(is_on: bool, /) -> None:
    """Calls nest."""

def origin(address: int, /) -> int:
    """The return address that made an object while origins were recorded."""

def problems() -> list[str]: ...
def is_live(address: int, /) -> bool: ...
def pool_depth() -> int: ...
def has_pending_work() -> bool: ...
def set_zombies(enabled: bool, /) -> bool:
    """Returns the old setting."""

def compare_counts(counts: dict[Any, int], /) -> list[tuple[Any, int]]:
    """Each key has an `address`. The count of what is not a live object is zero."""

def compare_links(targets: dict[Any, int], /) -> list[tuple[Any, int]]:
    """Each key is a tuple that begins with an owner's address, a getter or key, and whether it is
    an association."""

def compare_weak(targets: dict[Any, int], /) -> list[tuple[Any, int]]:
    """Each key is a Weak. Like the other two, it returns the keys that gave something else."""

def free_zombie(address: int, /) -> None:
    """Frees an object that has died since zombies were turned on. It leaves a live one alone."""

def send_natively(receiver: object, selector: str, /) -> Any:
    """Calls objc_msgSend itself. The method must take nothing and return an object."""

def scan(
    addresses: tuple[int, ...] | None, /
) -> tuple[
    list[tuple[int, str | None, str, int, dict[str, Any] | None, Any]],
    list[tuple[int, int, str, _Strength, str | None, int]],
]:
    """Reads the objects at these addresses, or all of them, and the blocks that they hold.

    A node is (address, class name, kind, retain count, attributes, Python payload), and an edge is
    (source, target, kind, strength, name, place).
    """

# Its address, its kind, whether it is built in, its unexplained references, and what keeps a timer.
_Holder: TypeAlias = tuple[int, str, bool, int, str | None]

def guesses(suspects: bytes, /) -> tuple[list[tuple[_Holder, _Holder, str, str | None, int]], bool]:
    """The edges from roots and of the conservative scan, and whether any work is queued.

    An edge is (source, target, kind, name, place).
    """

def has_untyped_ivars(address: int, /) -> bool:
    """Whether an object is at this address, with a pointer, struct or array among its ivars."""

def block_code(address: int, /) -> int:
    """The function of the heap block at this address, or zero."""

def native_target(value: object, /) -> tuple[int, _Strength] | None:
    """What a proxy or Weak refers to, or zero; None for any other value."""

@final
class Search:
    def __new__(cls, seed: int, /) -> Search: ...
    def preemptions_covered(self) -> int: ...

class Crew:
    def __new__(cls, size: int, /) -> Crew: ...
    def serve(self, index: int, function: Callable[[], None], /) -> None:
        """Calls the function once in each run, as one of its threads."""

    def conduct(
        self, source: tuple[tuple[int, ...], ...] | Search, seconds: float, /
    ) -> tuple[list[tuple[int, str, int, tuple[Any, ...], _Location]], int, bool] | None:
        """Starts a run and waits, or gives None if the search has no schedule left.

        Returns its log, the thread that time ran out on or -1, and whether the crew is spent.
        An entry is (thread, what happened, steps in this turn, details, location).
        """

    def schedule(self) -> list[tuple[int, ...]]:
        """The turns of the last run."""

    def dismiss(self) -> None: ...

def stop_compiled_loop(thread_id: int, /) -> bool: ...
def pause_scheduling(is_paused: bool, /) -> None: ...
def call_function(address: int, argument: object = None, /) -> None: ...
