"""Arities and encodings, for the callables and annotations that the extension cannot read."""

import inspect
import sys
from collections import ChainMap
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def _signature(function: Callable[..., object]) -> inspect.Signature:
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        options["annotation_format"] = Format.FORWARDREF
    try:
        return inspect.signature(function, **options)
    except ValueError:  # some builtins do not say what they take
        return inspect.signature(lambda *args: None)


def arity(function: Callable[..., object]) -> tuple[int, int]:
    """The least and the most positional arguments that it takes."""
    parameters = _signature(function).parameters.values()
    for parameter in parameters:
        if parameter.kind is parameter.KEYWORD_ONLY and parameter.default is parameter.empty:
            raise TypeError(f"its parameter {parameter.name} cannot be keyword-only")
    positional = [p for p in parameters if p.kind in _POSITIONAL]
    is_open = any(p.kind is p.VAR_POSITIONAL for p in parameters)
    least = sum(p.default is p.empty for p in positional)
    return least, sys.maxsize if is_open else len(positional)


def require_annotations(function: Callable[..., object]) -> None:
    """For a block whose caller's declaration is unknown, so that only these can tell its types."""
    signature = _signature(function)
    missing = [
        p.name
        for p in signature.parameters.values()
        if p.default is p.empty and p.annotation is p.empty and p.kind is not p.VAR_KEYWORD
    ]
    if signature.return_annotation is signature.empty:
        missing.append("its result")
    if missing:
        raise TypeError(
            f"nothing declares this block's signature, so annotate {' and '.join(missing)}"
            f" in {function!r}, or give Block(function, restype, *argtypes)"
        )


def _evaluate(text: str, function: Callable[..., object]) -> object:
    """Names that are local to the defining function are found in the frames that led here."""
    scopes: ChainMap[str, Any] = ChainMap()
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    try:
        return eval(text, namespace)
    except NameError:
        frame = sys._getframe().f_back
    while frame:
        if frame.f_globals is namespace:
            scopes.maps.append(frame.f_locals)
        frame = frame.f_back
    try:
        return eval(text, namespace, scopes)
    except NameError:  # a class that is yet to be defined
        return object


def annotations_of(function: Callable[..., object], skip: int, count: int) -> list[object]:
    """The result's annotation, and those of `count` parameters after the first `skip`."""
    signature = _signature(function)
    given = [p.annotation for p in signature.parameters.values() if p.kind in _POSITIONAL]
    annotations = [signature.return_annotation, *(given[skip:] + [object] * count)[:count]]
    for _ in range(2):  # a quoted annotation is quoted again by `from __future__`
        annotations = [_evaluate(a, function) if isinstance(a, str) else a for a in annotations]
    return annotations


def encoding_of(annotation: object) -> str:
    from pyobjrt._core import encoding_of_annotation

    if get_origin(annotation) is Annotated:
        return encoding_of_annotation(get_args(annotation)[0])
    if isinstance(annotation, type) and any(b.__module__ == "_ctypes" for b in annotation.__mro__):
        from pyobjrt import _ctypes

        return _ctypes.declare(annotation)
    return "@"
