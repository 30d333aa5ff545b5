"""Foundation's functions of strings and names."""

from typing import Any

from pyobjrt import _foundation, foundation
from pyobjrt._core import SEL, ObjCClass, ObjCProtocol

_literals: dict[str, Any] = {}


def _text(string: object) -> str:
    text = foundation.py_from_ns(string)
    if not isinstance(text, str):
        raise TypeError(f"expected a str or an NSString, not {type(string).__name__}")
    return text


def literal(text: str) -> Any:
    """The constant string that @"text" would be: never tagged, and never freed."""
    text = str(_text(text))
    if text not in _literals:
        _literals.setdefault(text, _foundation.new_literal(text))
    # Python may have given up the proxy's reference, which a send takes back.
    return _literals[text].self()


def NSLog(format: str, *arguments: object) -> None:
    """Writes a line to the process's standard error. Each argument is typed by its specifier."""
    _foundation.log_line(foundation.NSString.stringWithFormat_(format, *arguments))


def _name_of(thing: object, kind: type[type]) -> Any:
    if thing is not None and not isinstance(thing, kind):
        raise TypeError(f"expected an {kind.__name__}, not {type(thing).__name__}")
    return thing and foundation.ns_from_py(thing.__name__)


def _named(name: object, kind: type) -> Any:
    try:
        return None if name is None else kind(_text(name))
    except (NameError, ValueError):
        return None


def NSStringFromSelector(selector: str | None) -> Any:
    return None if selector is None else foundation.ns_from_py(_text(selector))


def NSSelectorFromString(name: object) -> SEL | None:
    return None if name is None else SEL(_text(name))


def NSStringFromClass(cls: ObjCClass | None) -> Any:
    return _name_of(cls, ObjCClass)


def NSClassFromString(name: object) -> Any:
    return _named(name, ObjCClass)


def NSStringFromProtocol(protocol: ObjCProtocol | None) -> Any:
    return _name_of(protocol, ObjCProtocol)


def NSProtocolFromString(name: object) -> Any:
    return _named(name, ObjCProtocol)
