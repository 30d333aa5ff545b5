"""Each object's retains and releases, with the lines that caused them."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

from pyobjrt import RuntimeFault, _testing, address_of, errors
from pyobjrt.testing._source_names import compiled_line, places_text

_lock = Lock()
_open_recordings = 0
_zombies_were_enabled = False


class HistoryEntry(NamedTuple):
    event: str  # alloc, retain, release, autorelease, dealloc, or "..." for entries left out
    retain_count: int | None  # after the event, where that is known
    thread: int | None
    filename: str | None  # of the innermost Python frame, if the thread has one
    lineno: int | None
    compiled_line: str | None = None  # if compiled code with debug information caused it


class History(tuple[HistoryEntry, ...]):
    """What happened to one object, oldest first. It prints as a table."""

    __module__ = "pyobjrt.testing"

    def __repr__(self) -> str:
        has_threads = len({entry.thread for entry in self} - {None}) > 1
        return "\n".join(_line(entry, has_threads) for entry in self) or "(nothing recorded)"


def _line(entry: HistoryEntry, shows_thread: bool) -> str:
    count = "" if entry.retain_count is None else entry.retain_count
    place = places_text(entry.filename, entry.lineno, entry.compiled_line)
    thread = f"  (thread {entry.thread})" if shows_thread and entry.thread else ""
    return f"  {entry.event:<12}{count:>4}  {place}{thread}".rstrip()


@contextmanager
def record_history() -> Iterator[None]:
    """Records every object's retains and releases, for history() and for ZombieError's message.

    Zombies are on meanwhile, so that an address names one object. What was recorded stays until
    the next recording starts.
    """
    global _open_recordings, _zombies_were_enabled
    with _lock:
        if not _open_recordings:
            _testing.histories.clear()
            _testing.start_history()
            _zombies_were_enabled = _testing.set_zombies(True)
            errors.zombie_note = _zombie_note
        _open_recordings += 1
    try:
        yield
    finally:
        with _lock:
            _open_recordings -= 1
            if not _open_recordings:
                _testing.stop_history()
                _testing.set_zombies(_zombies_were_enabled)


def history(obj: object) -> History:
    """What record_history() saw of an object, alive or dead, or of an address."""
    if errors.zombie_note is None:
        raise RuntimeFault("nothing was recorded: run the code inside `with record_history():`")
    return _history_at(obj if isinstance(obj, int) else address_of(obj))


def _history_at(address: int) -> History:
    entries: list[HistoryEntry] = []
    last_inline = 0
    for record in list(_testing.histories.get(address, ())):
        if record is None:
            entries.append(HistoryEntry("...", None, None, None, None))
            continue
        event, inline, in_side_table, thread, (filename, lineno, caller) = record
        if event in ("RETAIN_OVERFLOW", "RELEASE_BORROW"):
            # The retain or release that was just reported moved counts to or from the side table.
            if entries and entries[-1].retain_count is not None:
                entries[-1] = entries[-1]._replace(retain_count=last_inline + in_side_table)
            continue
        if event in ("ALLOC", "BLOCK_COPY"):
            event, inline = "ALLOC", 1
        count = inline + in_side_table if event in ("ALLOC", "RETAIN", "RELEASE") else None
        last_inline = inline
        line = compiled_line(caller)
        entries.append(HistoryEntry(event.lower(), count, thread, filename, lineno, line))
    return History(entries)


def history_note(address: int) -> str | None:
    entries = _history_at(address)
    return f"History of {address:#x}:\n{entries}" if entries else None


def _zombie_note(address: int) -> str | None:
    """A history with no end may be that of an earlier object at the same address."""
    has_ended = any(entry.event == "dealloc" for entry in _history_at(address))
    return history_note(address) if has_ended else None
