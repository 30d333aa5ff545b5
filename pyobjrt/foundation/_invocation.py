"""The mixin that gives an NSInvocation's values to Python, converted by their types."""

from __future__ import annotations

from pyobjrt._invocation import get_value, set_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RESULT = -1
_FIRST_ARGUMENT = 2


class Invocation:
    __slots__ = ()

    methodSignature: Any

    def __getitem__(self, index: int) -> Any:
        """An argument, numbered as by getArgument:atIndex:, so that 0 is the target."""
        return get_value(self, index)

    def __setitem__(self, index: int, value: object) -> None:
        set_value(self, index, value)

    @property
    def arguments(self) -> tuple[Any, ...]:
        """The arguments after the target and the selector."""
        count = self.methodSignature.numberOfArguments
        return tuple(self[index] for index in range(_FIRST_ARGUMENT, count))

    @property
    def result(self) -> Any:
        """What the method returned, or what a forwarded message is to return."""
        return get_value(self, _RESULT)

    @result.setter
    def result(self, value: object) -> None:
        set_value(self, _RESULT, value)
