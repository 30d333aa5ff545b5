"""The package's exceptions, and how thrown objects become them."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pyobjrt._core import ObjCClass


class ObjCError(Exception):
    """The base of this package's errors."""

    __module__ = "pyobjrt"


class ObjCException(ObjCError):
    """An object thrown by native code. Raise one to throw an NSException at compiled callers.

    `object` is what was thrown, or None if the exception began in Python.
    """

    __module__ = "pyobjrt"

    def __init__(self, name: str, reason: str | None = None, object: "Any" = None) -> None:
        super().__init__(name, reason)
        self.name, self.reason, self.object = name, reason, object

    def __str__(self) -> str:
        return str(self.name) if self.reason is None else f"{self.name}: {self.reason}"

    def __reduce__(self) -> "tuple[Any, ...]":
        return type(self), (self.name, self.reason)


class UnrecognizedSelector(ObjCError, AttributeError):
    """No method, resolver or forwarding step took a message."""

    __module__ = "pyobjrt"

    def __init__(
        self, message: str, cls: "ObjCClass | None" = None, selector: str | None = None
    ) -> None:
        super().__init__(message)
        self.cls, self.selector = cls, selector
        self.name = None  # or Python would add a suggestion of its own, and keep the receiver

    def __str__(self) -> str:
        """Near names are looked for only now, so that hasattr() stays cheap."""
        if self.cls is None or self.selector is None:
            return super().__str__()
        from pyobjrt._describe import suggest_members

        return super().__str__() + suggest_members(self.cls, self.selector)

    def __reduce__(self) -> "tuple[Any, ...]":
        return type(self), (str(self),)


class ZombieError(ObjCError):
    """An object was used after its death. `address` is where it lived."""

    __module__ = "pyobjrt"
    address: int | None = None


class OverReleaseError(ObjCError):
    """A reference was given up that was not held."""

    __module__ = "pyobjrt"


class RuntimeFault(ObjCError):
    """A misuse of the runtime, at which a native program would abort."""

    __module__ = "pyobjrt"


class InvariantError(ObjCError):
    """The runtime's structures contradict one another."""

    __module__ = "pyobjrt"


class CompileError(ObjCError):
    """Source code could not be compiled. `diagnostics` is what the compiler printed."""

    __module__ = "pyobjrt"
    diagnostics = ""


# Given a dead object's address, this may return more to say about it, such as its history.
zombie_note: "Callable[[int], str | None] | None" = None


def zombie_error(message: str, address: int) -> ZombieError:
    note = zombie_note(address) if zombie_note else None
    error = ZombieError(f"{message}\n{note}" if note else message)
    error.address = address
    return error


def from_thrown(
    thrown: "Any", is_exception: bool, cls: "ObjCClass | None", selector: str | None
) -> BaseException:
    send = sys.modules["pyobjrt._core"].send  # it loads this module, and an import is slow
    if isinstance(thrown, BaseException):
        return thrown
    if not is_exception:
        return ObjCException(
            "nil" if thrown is None else type(thrown).__name__, str(thrown), thrown
        )
    name, reason = send(thrown, "name"), send(thrown, "reason")
    if selector is not None:
        return UnrecognizedSelector(str(reason), cls, selector)
    return ObjCException(str(name), None if reason is None else str(reason), thrown)
