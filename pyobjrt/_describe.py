"""What dir(), help() and error messages say about a class, read from the runtime each time."""

import difflib
import inspect
import keyword
from typing import Any

from pyobjrt import _core


def python_name(selector: str) -> str:
    name = selector.replace(":", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def _names(cls: _core.ObjCClass, *, class_side: bool) -> set[str]:
    names = {python_name(name) for _, name, _, _, _ in _core.list_members(cls, class_side)}
    return {name for name in names if name.isidentifier()}


def instance_names(
    cls: _core.ObjCClass, real: _core.ObjCClass | None, attributes: dict[str, object] | None
) -> list[str]:
    declared = {
        name
        for base in cls.__mro__
        for name, value in vars(base).items()
        if type(value).__name__ != "objc_classmethod"
    }
    return list(declared | _names(real or cls, class_side=False) | set(attributes or ()))


def class_names(cls: _core.ObjCClass) -> list[str]:
    return list({*type.__dir__(cls), *_names(cls, class_side=False), *_names(cls, class_side=True)})


def suggest_members(cls: _core.ObjCClass, wanted: str) -> str:
    """The end of a message about a selector or attribute that is missing."""
    names = {str(name) for _, name, _, _, _ in _core.list_members(cls, False)}
    by_spelling = {python_name(name).lower(): name for name in sorted(names - {wanted})}
    spelling = python_name(wanted).lower()[:200]
    near = difflib.get_close_matches(spelling, by_spelling, n=3, cutoff=0.7)
    near += [n for n in by_spelling if n.startswith(spelling.rstrip("_") + "_") and n not in near]
    shown = [
        by_spelling[n] if ":" in wanted or ":" not in by_spelling[n] else _both(by_spelling[n])
        for n in near[:3]
    ]
    return f". Did you mean {' or '.join(shown)}?" if shown else ""


def _both(selector: str) -> str:
    return f"{selector} ({python_name(selector)})"


def _find_method(receiver: object, selector: str, is_stem: bool) -> tuple[str, Any, Any, Any, Any]:
    """For a class, its own methods come first, and then its instances'."""
    cls: Any = receiver if isinstance(receiver, _core.ObjCClass) else type(receiver)
    sides = [False, True] if cls is receiver else [False]
    for matches in (selector.__eq__, lambda name: is_stem and name.startswith(selector)):
        for class_side in sides:
            for kind, name, types, owner, function in _core.list_members(cls, class_side):
                if kind == "method" and matches(name):
                    return "+" if class_side else "-", name, types, owner, function
    return "-", selector, None, cls, None


def describe_method(receiver: Any, selector: str, is_stem: bool, aspect: str) -> object:
    sign, name, types, owner, function = _find_method(receiver, selector, is_stem)
    if aspect == "name":
        return python_name(name)
    if aspect == "owner":
        classes = (receiver if isinstance(receiver, type) else type(receiver)).__mro__
        return next((cls for cls in classes if cls.__name__ == owner.__name__), classes[0])
    if aspect == "doc":
        heading = f"{sign}[{owner.__name__} {name}]" + (f", of type {types}" if types else "")
        doc = function and inspect.getdoc(function)
        return f"{doc}\n\n{heading}" if doc else heading

    count = name.count(":")
    own = inspect.signature(function) if inspect.isfunction(function) else inspect.Signature()
    parameters = list(own.parameters.values())
    kind = inspect.Parameter.POSITIONAL_ONLY
    if len(parameters) > count:
        arguments = parameters[len(parameters) - count :]
        return own.replace(parameters=[p.replace(kind=kind, default=p.empty) for p in arguments])
    return inspect.Signature([inspect.Parameter(f"arg{i + 1}", kind) for i in range(count)])


class CompiledStorage:
    """A compiled property or ivar, as seen from its class."""

    def __init__(self, owner: type, name: str, doc: str) -> None:
        self.__objclass__, self.__name__, self.__doc__ = owner, name, doc

    def __get__(self, instance: object, owner: object = None) -> object:
        return self if instance is None else getattr(instance, self.__name__)

    def __set__(self, instance: object, value: object) -> None:
        setattr(instance, self.__name__, value)

    def __repr__(self) -> str:
        return f"<{self.__doc__}>"


def compiled_storage(cls: _core.ObjCClass, wanted: str) -> CompiledStorage:
    for kind, name, encoding, owner, _ in _core.list_members(cls, False):
        if kind != "method" and name == wanted:
            return CompiledStorage(owner, name, f"{kind} {owner.__name__}.{name}: {encoding}")
    raise AttributeError(f"{cls!r} has no attribute {wanted!r}")
