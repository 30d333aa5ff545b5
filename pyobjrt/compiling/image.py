"""A loaded image, as Python sees it."""

import ctypes
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any


class Definitions(Mapping[str, Any]):
    """An image's classes or protocols by name. Wrapping a class realizes it, so that waits until
    the class is asked for."""

    def __init__(self, addresses: dict[str, int], wrap: Callable[[int], Any]) -> None:
        self._addresses, self._wrap = addresses, wrap

    def __getitem__(self, name: str) -> Any:
        return self._wrap(self._addresses[name])

    def __contains__(self, name: object) -> bool:
        return name in self._addresses

    def __iter__(self) -> Iterator[str]:
        return iter(self._addresses)

    def __len__(self) -> int:
        return len(self._addresses)

    def __repr__(self) -> str:
        return f"<definitions {list(self)}>"


class Image:
    """Compiled code that `compile` or `load` has mapped. It is never unmapped.

    Its classes and protocols are its attributes: `image.Person`. They stay this image's own when a
    later definition takes their names. `library` reaches its C functions through ctypes.
    """

    def __init__(
        self,
        path: str,
        library: ctypes.CDLL,
        classes: Definitions,
        protocols: Definitions,
        addresses: range,
        debug_content: bytes = b"",
        outlines: Sequence[tuple[int, bytes]] = (),
    ) -> None:
        self.path, self.library, self.classes, self.protocols = path, library, classes, protocols
        self.addresses = addresses
        self._debug_content = debug_content  # the file, if it has debug information
        self._outlines = outlines  # its notes, as outlines.py wrote them

    def __getattr__(self, name: str) -> Any:
        for definitions in (vars(self).get("classes", {}), vars(self).get("protocols", {})):
            if name in definitions:
                return definitions[name]
        known = ", ".join(vars(self).get("classes", ())) or "none"
        raise AttributeError(
            f"the image defines no class or protocol {name} (its classes: {known})"
        )

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.classes, *self.protocols]

    def __repr__(self) -> str:
        return f"<Image {self.path}: {', '.join(self.classes) or 'no classes'}>"
