"""What `pickle` and `copy` make of Foundation's values and collections.

Each becomes a call of `rebuild_v1`, with the public class and factory method that make it again.
Pickles name that function, so its name and its meaning must stay. A new format gets a new function.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from pyobjrt import _core, _foundation, runtime
from pyobjrt._ctypes import holds_addresses

_FACTORY_BY_NUMBER_TYPE = {
    b"c": "numberWithChar:",
    b"s": "numberWithShort:",
    b"i": "numberWithInt:",
    b"q": "numberWithLongLong:",
    b"Q": "numberWithUnsignedLongLong:",
    b"f": "numberWithFloat:",
    b"d": "numberWithDouble:",
}


def _class_named(name: str) -> Any:
    return _foundation.exported_class(f"OBJC_CLASS_$_{name}")


def rebuild_v1(class_name: str, selector: str, *args: object) -> Any:
    receiver = _class_named(class_name)
    return _core.send(
        receiver.alloc() if selector.startswith("init") else receiver, selector, *args
    )


def _number(number: Any) -> tuple[Any, ...]:
    value = _foundation.py_from_ns(number)
    if isinstance(value, bool):
        return "numberWithBool:", value
    return _FACTORY_BY_NUMBER_TYPE[_core.send(number, "objCType")], value


def _value(value: Any) -> tuple[Any, ...]:
    encoding = _core.send(value, "objCType")
    if holds_addresses(encoding.decode()):
        raise TypeError(f"cannot pickle or copy {value!r}, which holds an address")
    contents = ctypes.create_string_buffer(_core.parse_type(encoding.decode())[2])
    value.getValue_size_(contents, len(contents))
    return "valueWithBytes:objCType:", contents.raw, encoding


def _counted(members: Any) -> tuple[Any, ...]:
    return "setWithArray:", [each for each in members for _ in range(members.countForObject_(each))]


def _from_result(factory: str, getter: str) -> Callable[[Any], tuple[Any, ...]]:
    return lambda obj: (factory, _core.send(obj, getter))


# A factory's selector and arguments, by the first of an object's classes that is here. Mutable
# arrays and dictionaries start empty and are filled afterwards, so they may contain themselves.
_RECIPES: dict[str, Callable[[Any], tuple[Any, ...]]] = {
    "NSString": lambda text: ("stringWithString:", str(text)),
    "NSMutableString": lambda text: ("stringWithString:", str(text)),
    "NSData": lambda data: ("dataWithData:", bytes(data)),
    "NSMutableData": lambda data: ("dataWithData:", bytes(data)),
    "NSNumber": _number,
    "NSDecimalNumber": _from_result("decimalNumberWithString:", "stringValue"),
    "NSValue": _value,
    "NSNull": lambda _: ("null",),
    "NSDate": _from_result(
        "dateWithTimeIntervalSinceReferenceDate:", "timeIntervalSinceReferenceDate"
    ),
    "NSURL": lambda url: ("URLWithString:relativeToURL:", url.relativeString, url.baseURL),
    "NSUUID": _from_result("initWithUUIDString:", "UUIDString"),
    "NSArray": lambda array: ("arrayWithArray:", tuple(array)),
    "NSMutableArray": lambda _: ("array",),
    "NSDictionary": lambda mapping: (
        "dictionaryWithObjects:forKeys:",
        tuple(mapping.values()),
        tuple(mapping),
    ),
    "NSMutableDictionary": lambda _: ("dictionary",),
    "NSSet": _from_result("setWithArray:", "allObjects"),
    "NSMutableSet": _from_result("setWithArray:", "allObjects"),
    "NSCountedSet": _counted,
    "NSOrderedSet": _from_result("orderedSetWithArray:", "array"),
    "NSMutableOrderedSet": _from_result("orderedSetWithArray:", "array"),
}


def reduce(obj: Any) -> tuple[Any, ...]:
    """`__reduce__`, for every object. A user's subclass has state that no recipe knows of."""
    _foundation.check_stack()
    image = runtime.class_getImageName
    names = (base.__name__ for base in type(obj).__mro__ if base.__name__ in _RECIPES)
    name = next(names, None)
    if name is None or image(type(obj)) != image(_class_named(name)):
        raise TypeError(f"cannot pickle or copy {obj!r}; to copy it, send it copy")
    members = iter(obj) if name == "NSMutableArray" else None
    entries = iter(obj.items()) if name == "NSMutableDictionary" else None
    return rebuild_v1, (name, *_RECIPES[name](obj)), None, members, entries
