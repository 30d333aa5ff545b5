"""A real NXHashTable or NXMapTable whose members are Python values.

The native table holds pointers. This holds what they point to, so that nothing dangles. Every
change first looks its key up, which may run a prototype's Python functions and fail; the change
itself then runs none.
"""

from __future__ import annotations

import ctypes
import operator
import threading
import weakref
from collections.abc import Callable, Iterator
from ctypes import c_int, c_size_t, c_uint, c_void_p
from typing import Any, NamedTuple

from pyobjrt import Ref, RuntimeFault, ZombieError, address_of
from pyobjrt.runtime._symbols import library

WORD_MASK = 2**64 - 1
LARGEST_CAPACITY = 2**24  # only a hint, so a larger one is not worth its memory


class Prototype(NamedTuple):
    """How a table hashes, compares and frees. Each function gets the table's `info`, or the map."""

    hash: Callable[..., int] | None = None
    isEqual: Callable[..., object] | None = None
    free: Callable[..., object] | None = None
    style: int = 0


class NativePrototype(ctypes.Structure):
    _fields_ = [("hash", c_void_p), ("isEqual", c_void_p), ("free", c_void_p), ("style", c_int)]


Hash = ctypes.CFUNCTYPE(c_size_t, c_void_p, c_void_p)
IsEqual = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)


def native(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, library))


def pointer_to(value: Any) -> int:
    """An int is an address, and any other value stands for its own."""
    if isinstance(value, int):
        if not 0 <= value <= WORD_MASK:
            raise OverflowError(f"{value} does not fit in a pointer")
        return value
    try:
        return 0 if value is None else address_of(value)
    except TypeError:
        return id(value)


def c_string(value: Any) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"this prototype takes a str, not {type(value).__name__}")
    if "\0" in value:
        raise ValueError("a C string cannot have a NUL character in it")
    return value.encode()


_hash_pointer = native("NXPtrHash", c_size_t, c_void_p, c_void_p)
_hash_string = native("NXStrHash", c_size_t, c_void_p, ctypes.c_char_p)


def NXPtrHash(info: Any, data: Any, /) -> int:
    """The hash of a value's address."""
    return int(_hash_pointer(None, pointer_to(data)))


def NXStrHash(info: Any, data: str, /) -> int:
    """The hash of a string's bytes."""
    return int(_hash_string(None, c_string(data)))


def NXPtrIsEqual(info: Any, first: Any, second: Any, /) -> bool:
    """Whether two values have the same address."""
    return pointer_to(first) == pointer_to(second)


def NXStrIsEqual(info: Any, first: str, second: str, /) -> bool:
    """Whether two strings have the same bytes."""
    return c_string(first) == c_string(second)


class Entry:
    __slots__ = ("hash", "key", "pointer", "text", "value")

    def __init__(self, key: Any) -> None:
        self.key = key
        self.value: Any = None
        self.pointer = id(self)
        self.hash = 0
        self.text: object = None


class Operations(NamedTuple):
    """The C functions of one kind of table. Those of a hash table ignore a last argument."""

    pointers: str
    strings: str
    create: Any
    destroy: Any
    find: Any
    insert: Any
    remove: Any
    start: Any
    next: Any


def operations(kind: str, pointers: str, strings: str, find: str) -> Operations:
    return Operations(
        pointers,
        strings,
        native(f"NXCreate{kind}Table", c_void_p, NativePrototype, c_uint, c_void_p),
        native(f"NXFree{kind}Table", None, c_void_p),
        native(find, c_size_t, c_void_p, c_void_p, c_void_p),
        native(f"NX{kind}Insert", c_void_p, c_void_p, c_void_p, c_void_p),
        native(f"NX{kind}Remove", c_void_p, c_void_p, c_void_p),
        native(f"NXInit{kind}State", c_size_t, c_void_p),
        native(f"NXNext{kind}State", c_int, c_void_p, c_void_p, c_void_p, c_void_p),
    )


class State:
    """A place in a walk over one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        with table._lock:
            self.cursor = c_size_t(table.c.start(table.address))


class Table:
    c: Operations

    def __init__(self, prototype: Prototype, capacity: int, info: Any = None) -> None:
        if not isinstance(prototype, Prototype) or prototype.style != 0:
            raise TypeError(f"expected a table prototype with a style of 0, not {prototype!r}")
        if not 0 <= capacity < 2**32:
            raise OverflowError(f"the capacity {capacity} does not fit in an unsigned int")
        self.prototype, self.info = prototype, info
        self._hash = prototype.hash or NXPtrHash
        self._is_equal = prototype.isEqual or NXPtrIsEqual
        self._entries: dict[int, Entry] = {}
        self._lock = threading.RLock()
        self._probe: Entry | None = None
        self._error: BaseException | None = None
        self._scratch = c_void_p()

        functions = (self._hash, self._is_equal)
        self._holds_pointers = functions == (NXPtrHash, NXPtrIsEqual)
        self._holds_strings = functions == (NXStrHash, NXStrIsEqual)
        name = self.c.strings if self._holds_strings else self.c.pointers
        record = NativePrototype.from_buffer_copy(NativePrototype.in_dll(library, name))
        if not self._holds_pointers and not self._holds_strings:
            self._callbacks = (Hash(self._on_hash), IsEqual(self._on_is_equal))
            record.hash, record.isEqual = (ctypes.cast(f, c_void_p) for f in self._callbacks)
        capacity = min(operator.index(capacity), LARGEST_CAPACITY)
        self._address: int = self.c.create(record, capacity, None)
        self._destroy = weakref.finalize(self, self.c.destroy, self._address)

    @property
    def address(self) -> int:
        """Where the native table is."""
        if not self._destroy.alive:
            raise ZombieError(f"this {type(self).__name__} has been freed")
        return self._address

    def context(self) -> Any:
        """The first argument of the prototype's functions."""
        return self.info

    def _entry_at(self, pointer: int) -> Entry:
        probe = self._probe
        return probe if probe is not None and probe.pointer == pointer else self._entries[pointer]

    def _on_hash(self, context: int, pointer: int) -> int:
        return self._entry_at(pointer).hash

    def _on_is_equal(self, context: int, first: int, second: int) -> bool:
        if self._probe is None or self._error is not None:
            return first == second
        try:
            keys = (self._entry_at(first).key, self._entry_at(second).key)
            return bool(self._is_equal(self.context(), *keys))
        except BaseException as error:  # raised again once the C function has returned
            self._error = error
            return False

    def _check_usable(self) -> int:
        if self._probe is not None:
            raise RuntimeFault("a table cannot be used from its own prototype's isEqual")
        return self.address

    def _look_up(self, key: Any) -> tuple[Entry, Entry | None]:
        """An entry made for the key, and the table's equal one. The caller holds the lock."""
        probe = Entry(key)
        if self._holds_pointers:
            probe.pointer = pointer_to(key)
            if probe.pointer == WORD_MASK:
                raise ValueError("NX_MAPNOTAKEY cannot be a key")
        elif self._holds_strings:
            probe.text = text = ctypes.create_string_buffer(c_string(key))
            probe.pointer = ctypes.addressof(text)
        else:
            probe.hash = self._hash(self.context(), key) & WORD_MASK
        address = self._check_usable()
        self._probe = probe
        try:
            found = self.c.find(address, probe.pointer, ctypes.byref(self._scratch))
        finally:
            self._probe, error, self._error = None, self._error, None
        if error is not None:
            raise error
        return probe, self._entries.get(found) if found or not probe.pointer else None

    def find(self, key: Any) -> Entry | None:
        with self._lock:
            return self._look_up(key)[1]

    def put(self, key: Any, value: Any, *, keep_key: bool) -> tuple[Any, Any] | None:
        """Returns the key and value that were there."""
        value_pointer = pointer_to(value)
        with self._lock:
            entry, found = self._look_up(key)
            previous = None if found is None else (found.key, found.value)
            if found is not None and keep_key:
                entry = found
            elif found is not None:
                self._take(found)
            entry.value = value
            self._entries[entry.pointer] = entry
            self.c.insert(self.address, entry.pointer, value_pointer)
            return previous

    def _take(self, entry: Entry) -> None:
        self.c.remove(self.address, entry.pointer)
        del self._entries[entry.pointer]

    def remove(self, key: Any) -> Entry | None:
        with self._lock:
            found = self._look_up(key)[1]
            if found is not None:
                self._take(found)
            return found

    def empty(self, *, destroy: bool = False) -> list[Entry]:
        with self._lock:
            self._check_usable()
            entries = list(self._entries.values())
            for entry in entries:
                self._take(entry)
            if destroy:
                self._destroy()
            return entries

    def next(self, state: State, *outputs: Ref) -> Entry | None:
        if not isinstance(state, State) or state.table is not self:
            raise TypeError(f"expected a state made for this table, not {state!r}")
        key = c_size_t()
        with self._lock:
            pointers = map(ctypes.byref, (state.cursor, key, self._scratch))
            if not self.c.next(self.address, *pointers):
                return None
            entry = self._entries[key.value]
        for output, value in zip(outputs, (entry.key, entry.value), strict=False):
            output.value = value
        return entry

    def __iter__(self) -> Iterator[Any]:
        state = State(self)
        while (entry := self.next(state)) is not None:
            yield entry.key

    def count(self) -> int:
        self._check_usable()
        return len(self._entries)

    def __repr__(self) -> str:
        contents = f"of {len(self._entries)}" if self._destroy.alive else "that has been freed"
        return f"<{type(self).__name__} {contents}>"
