"""The functions whose C form has no safe counterpart, in terms of what Python already has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from pyobjrt import IMP, Block, RuntimeFault, _capi, autoreleasepool

__all__ = [
    "imp_getBlock",
    "imp_implementationWithBlock",
    "imp_removeBlock",
    "objc_autoreleasePoolPop",
    "objc_autoreleasePoolPush",
    "objc_super",
]


class objc_super(NamedTuple):
    """The first argument of objc_msgSendSuper."""

    receiver: Any
    super_class: type


def objc_autoreleasePoolPush() -> autoreleasepool:
    """Opens a pool, and returns its token."""
    return autoreleasepool().__enter__()


def objc_autoreleasePoolPop(token: autoreleasepool, /) -> None:
    """Pops a pool and those inside it. Raises RuntimeFault unless it is open on this thread."""
    if not isinstance(token, autoreleasepool):
        raise TypeError(f"expected a token from objc_autoreleasePoolPush, not {token!r}")
    token.__exit__(None, None, None)


class BlockIMP:
    """An IMP that calls a block without `_cmd`. The method that gets it gives it its signature."""

    def __init__(self, block: Callable[..., Any]) -> None:
        self.block: Callable[..., Any] | None = block

    def __call__(self, receiver: Any, selector: str, /, *args: Any) -> Any:
        if self.block is None:
            raise RuntimeFault(f"the IMP of {selector} has lost its block to imp_removeBlock")
        return self.block(receiver, *args)

    def __eq__(self, other: object) -> bool:
        return (_capi.function_of_(other) if isinstance(other, IMP) else other) is self

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return f"<IMP of block {self.block!r}>"


def imp_implementationWithBlock(block: Block | Callable[..., Any], /) -> BlockIMP:
    """An IMP for a block or callable that takes `self` and then the method's arguments."""
    if not callable(block):
        raise TypeError(f"expected a block or a callable, not {type(block).__name__}")
    return BlockIMP(block)


def imp_getBlock(imp: Callable[..., Any], /) -> Any:
    """The block behind an IMP, or None if it was not made from one."""
    function = _capi.function_of_(imp)
    return function.block if isinstance(function, BlockIMP) else _capi.trampoline_block_(imp)


def imp_removeBlock(imp: Callable[..., Any], /) -> bool:
    """Releases the block behind an IMP. Calling the IMP afterwards raises RuntimeFault."""
    function = _capi.function_of_(imp)
    if not isinstance(function, BlockIMP):
        return _capi.remove_trampoline_(imp)
    block, function.block = function.block, None
    return block is not None
