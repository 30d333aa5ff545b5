"""The ctypes classes that stand for structs and typed pointers, and their encodings."""

import ctypes
from collections.abc import Iterator
from typing import Any

from pyobjrt._core import ctypes_classes, ctypes_encodings, parse_type

_CLASS_BY_CODE: dict[str, Any] = {
    "c": ctypes.c_byte,
    "C": ctypes.c_ubyte,
    "s": ctypes.c_short,
    "S": ctypes.c_ushort,
    "i": ctypes.c_int,
    "I": ctypes.c_uint,
    "l": ctypes.c_int32,
    "L": ctypes.c_uint32,
    "q": ctypes.c_int64,
    "Q": ctypes.c_uint64,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "D": ctypes.c_longdouble,
    "B": ctypes.c_bool,
    "*": ctypes.c_char_p,
}

# By the letter that ctypes gives each of its scalar types.
_ENCODING_BY_LETTER = {
    **dict(zip("bBchHiIlLqQfdg?zu", "cCcsSiIqQqQfdDB*i", strict=True)),
    "P": "^v",
    "Z": "^i",
}

# A method's encoding leaves out the names of fields, but these are known to all.
_FIELD_NAMES = {
    "_NSRange": ("location", "length"),
    "CGPoint": ("x", "y"),
    "CGSize": ("width", "height"),
    "CGRect": ("origin", "size"),
}


def holds_addresses(encoding: str) -> bool:
    code, _, _, _, element, members = parse_type(encoding)
    parts = [element] if element else [member for _, member in members]
    return code in "@#:*^?" or any(map(holds_addresses, parts))


def rebuild_v1(encoding: str, contents: bytes) -> Any:
    """Pickles name this function, so its name and its meaning must stay."""
    return class_for(encoding).from_buffer_copy(contents)


class _Unnamed:
    """A struct or union that is made from an encoding has no name by which pickle could find it."""

    _encoding: str

    def __copy__(self: Any) -> Any:
        return type(self).from_buffer_copy(self)

    def __deepcopy__(self, memo: object) -> Any:
        return self.__copy__()

    def __reduce__(self: Any) -> Any:
        if holds_addresses(self._encoding):
            raise TypeError(f"cannot pickle {type(self).__name__}, which holds an address")
        if "_encoding" not in vars(type(self)):  # a subclass, which has a name
            return type(self).from_buffer_copy, (bytes(self),)
        return rebuild_v1, (self._encoding, bytes(self))


class Union(_Unnamed, ctypes.Union):  # type: ignore[misc, unused-ignore]
    """The base of classes for unions that Python has not declared."""


class Struct(_Unnamed, ctypes.Structure):  # type: ignore[misc, unused-ignore]
    """The base of classes for structs that Python has not declared. They act as named tuples do."""

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, field[0]) for field in self._fields_)

    def __len__(self) -> int:
        return len(self._fields_)

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, tuple | Struct) else NotImplemented

    def __repr__(self) -> str:
        fields = ", ".join(f"{field[0]}={getattr(self, field[0])!r}" for field in self._fields_)
        return f"{type(self).__name__}({fields})"


class _NestingStruct(Struct):
    def __init__(self, *values: object, **named: object) -> None:
        try:
            super().__init__(*values, **named)
        except RuntimeError as error:  # how ctypes reports a wrong value in a nested tuple
            raise TypeError(*error.args) from None


def _field(name: str, encoding: str) -> tuple[Any, ...]:
    code, _, size, bits, _, _ = parse_type(encoding)
    if code == "b":
        return name, ctypes.c_uint if size == 4 else ctypes.c_uint64, bits
    return name, class_for(encoding)


def _make_class(encoding: str) -> Any:
    code, tag, size, count, element, members = parse_type(encoding)
    if code in _CLASS_BY_CODE:
        return _CLASS_BY_CODE[code]
    if element is not None and code != "^":
        return class_for(element) * count
    if element is not None and parse_type(element)[2]:
        return ctypes.POINTER(class_for(element))
    if code not in "{(":
        return ctypes.c_void_p if size == ctypes.sizeof(ctypes.c_void_p) else ctypes.c_byte * size
    known = _FIELD_NAMES.get(tag or "", ())
    names = known if len(known) == count else [f"field{index}" for index in range(count)]
    fields = [
        _field(name or default, member)
        for (name, member), default in zip(members, names, strict=True)
        if member != "b0"
    ]
    nests = any(member[0] in "{([" for _, member in members)
    base = Union if code == "(" else _NestingStruct if nests else Struct
    return type(tag or "?", (base,), {"_fields_": fields, "_encoding": encoding})


def class_for(encoding: str) -> Any:
    if encoding not in ctypes_classes:
        made = ctypes_classes[encoding] = _make_class(encoding)
        if encoding[0] in "{(":
            ctypes_encodings[made] = encoding
    return ctypes_classes[encoding]


def _encode(cls: Any, within: tuple[type, ...] = ()) -> str:
    if issubclass(cls, ctypes.Array):
        return f"[{cls._length_}{_encode(cls._type_, within)}]"
    if issubclass(cls, ctypes._Pointer):
        return "^" + _encode(cls._type_, within) if hasattr(cls, "_type_") else "^v"
    if issubclass(cls, ctypes._CFuncPtr):  # type: ignore[attr-defined]
        return "^?"
    if not issubclass(cls, ctypes.Structure | ctypes.Union):
        if getattr(cls, "_type_", None) not in _ENCODING_BY_LETTER:
            raise TypeError(f"{cls.__name__} has no Objective-C encoding")
        return _ENCODING_BY_LETTER[cls._type_]
    if cls in ctypes_encodings:
        return ctypes_encodings[cls]
    left, right = "{}" if issubclass(cls, ctypes.Structure) else "()"
    tag = "_NSRange" if cls.__name__ == "NSRange" else cls.__name__
    if cls in within:
        return left + tag + right
    fields = [field for base in reversed(cls.__mro__) for field in vars(base).get("_fields_", ())]
    members = (f"b{f[2]}" if len(f) > 2 else _encode(f[1], (*within, cls)) for f in fields)
    return f"{left}{tag}={''.join(members)}{right}"


def encoding_of(cls: Any) -> str:
    if cls not in ctypes_encodings:
        encoding = _encode(cls)
        if parse_type(encoding)[2] != ctypes.sizeof(cls):
            raise TypeError(f"{cls.__name__} is packed or aligned in a way that no encoding tells")
        ctypes_encodings[cls] = encoding
    return ctypes_encodings[cls]


def declare(cls: Any) -> str:
    """Encodes an annotation. Values of that encoding will come to Python as this class."""
    encoding = encoding_of(cls)
    if "{" in encoding or "(" in encoding:
        old = ctypes_classes.get(encoding)
        if old is not None and old is not cls:  # a class statement that is run again and again
            ctypes_encodings.pop(old, None)
        ctypes_classes[encoding] = cls
    return encoding


def void_pointer(address: int) -> ctypes.c_void_p:
    return ctypes.c_void_p(address)


def promoted_encoding(value: Any) -> str:
    """The type in which C passes a value through `...`."""
    encoding = encoding_of(type(value))
    if encoding[0] == "[":
        return "^" + encoding_of(value._type_)
    return "d" if encoding == "f" else "i" if encoding in tuple("cCsSB") else encoding


def address_for(value: Any, pointee: str | None, least_size: int) -> int:
    """The address that a ctypes value stands for, once it is seen to point to enough."""
    address_types = (ctypes.c_void_p, ctypes.c_char_p, ctypes._CFuncPtr)  # type: ignore[attr-defined]
    if isinstance(value, address_types):
        return ctypes.cast(value, ctypes.c_void_p).value or 0
    if isinstance(value, ctypes._Pointer):
        target, address = value._type_, ctypes.cast(value, ctypes.c_void_p).value or 0
    elif type(value).__name__ == "CArgObject":
        target, address = type(value._obj), ctypes.cast(value, ctypes.c_void_p).value or 0
    else:
        target, address = type(value), ctypes.addressof(value)
    element = target._type_ if issubclass(target, ctypes.Array) else target
    if pointee is not None and (
        ctypes.sizeof(target) < least_size
        or _sort_of(pointee) not in (_sort_of(encoding_of(each)) for each in (element, target))
    ):
        raise TypeError(f"expected a pointer to '{pointee}', not to {target.__name__}")
    return address


def _sort_of(encoding: str) -> tuple[str, int]:
    code, _, size, _, _, _ = parse_type(encoding)
    return "integer" if code in "cCsSiIlLqQB" else "address" if code in "@#:*^" else code, size
