"""Which initializer a class's keywords name, where they are not simply its parts in order."""

import keyword
import re

from pyobjrt import _core


def _parts(selector: str) -> list[str]:
    """The keywords of an initializer; none for another method. `initWithURL:` keeps its case."""
    match = re.fullmatch(r"init(?:With(?=[A-Z]))?([A-Z].*):", selector)
    if not match:
        return []
    parts = match[1].split(":")
    if not parts[0][1:2].isupper():
        parts[0] = parts[0][0].lower() + parts[0][1:]
    return [f"{part}_" if keyword.iskeyword(part) else part for part in parts]


def choose(cls: _core.ObjCClass, keywords: dict[str, object]) -> tuple[str, list[object]]:
    """The selector and its arguments. The keywords may be in any order that leaves no doubt."""
    methods = (str(name) for kind, name, *_ in _core.list_members(cls, False) if kind == "method")
    initializers = {name: parts for name in methods if (parts := _parts(name))}
    fitting = [name for name, parts in initializers.items() if parts == list(keywords)] or [
        name for name, parts in initializers.items() if sorted(parts) == sorted(keywords)
    ]
    if len(fitting) == 1:
        return fitting[0], [keywords[part] for part in initializers[fitting[0]]]
    call = f"{cls.__name__}({', '.join(f'{name}=' for name in keywords)})"
    if fitting:
        raise TypeError(f"{call} could mean {' or '.join(fitting)}")
    known = sorted(f"({', '.join(f'{p}=' for p in parts)})" for parts in initializers.values())
    raise TypeError(f"{call} names no initializer; it takes {', '.join(known) or 'no keywords'}")
