"""Images: hearing of them as they load, and walking their classes."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import pyobjrt
from pyobjrt import Ref, _capi

__all__ = ["OBJC_DYNAMIC_CLASSES", "objc_addLoadImageFunc", "objc_enumerateClasses"]

OBJC_DYNAMIC_CLASSES = -1

_headers: list[int] = []
_listeners: list[Callable[[int], object]] = []


def announce(header: int) -> None:
    _headers.append(header)
    for listener in tuple(_listeners):
        listener(header)


def objc_addLoadImageFunc(function: Callable[[int], object], /) -> None:
    """Calls `function(header)` with the ELF header's address of each image, present and future."""
    if not callable(function):
        raise TypeError(f"expected a callable, not {type(function).__name__}")
    if not _headers:
        _capi.watch_images_()
    for header in _headers:
        function(header)
    _listeners.append(function)


def _lineage(cls: type | None) -> list[type]:
    classes = []
    while cls is not None:
        classes.append(cls)
        cls = _capi.class_getSuperclass(cls)
    return classes


def objc_enumerateClasses(
    image: Any,
    namePrefix: str | None,
    conformingTo: type | None,
    subclassing: type | None,
    block: Callable[[Any, Ref], object],
    /,
) -> None:
    """Calls `block(cls, stop)` for the classes of an image that pass each filter that is not None.

    The image is an `Image`, a path, or for the classes made at run time, OBJC_DYNAMIC_CLASSES or
    None. Setting `stop.value` ends the walk.
    """
    if image is None or image == OBJC_DYNAMIC_CLASSES:
        classes = [c for c in _capi.objc_copyClassList() if _capi.class_getImageName(c) is None]
    elif isinstance(image, str | os.PathLike):
        classes = _capi.objc_copyClassesForImage(os.fspath(image))
    elif isinstance(image, pyobjrt.Image):
        classes = list(image.classes.values())
    else:
        raise TypeError(f"expected an Image, a path or None, not {type(image).__name__}")
    stop = Ref(False)
    for cls in classes:
        lineage = _lineage(cls)
        if (
            _capi.class_getName(cls).startswith(namePrefix or "")
            and (subclassing is None or subclassing in lineage[1:])
            and (
                conformingTo is None
                or any(_capi.class_conformsToProtocol(each, conformingTo) for each in lineage)
            )
        ):
            block(cls, stop)
            if stop.value:
                return
