"""Queues, groups, semaphores and sources, under the names of <dispatch/dispatch.h>.

A block is any callable. An exception from one that nobody waits for goes to `sys.unraisablehook`.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable

from pyobjrt import _dispatch
from pyobjrt._dispatch import *  # noqa: F403

DISPATCH_QUEUE_SERIAL = None
DISPATCH_QUEUE_CONCURRENT = 1
DISPATCH_QUEUE_SERIAL_INACTIVE = 2
DISPATCH_QUEUE_CONCURRENT_INACTIVE = 3
DISPATCH_QUEUE_PRIORITY_HIGH = 2
DISPATCH_QUEUE_PRIORITY_DEFAULT = 0
DISPATCH_QUEUE_PRIORITY_LOW = -2
DISPATCH_QUEUE_PRIORITY_BACKGROUND = -(2**15)
QOS_CLASS_BACKGROUND = 0x09
QOS_CLASS_UTILITY = 0x11
QOS_CLASS_DEFAULT = 0x15
QOS_CLASS_USER_INITIATED = 0x19
QOS_CLASS_USER_INTERACTIVE = 0x21
DISPATCH_BLOCK_BARRIER = 1
DISPATCH_SOURCE_TYPE_DATA_ADD = 1
DISPATCH_SOURCE_TYPE_DATA_OR = 2
DISPATCH_SOURCE_TYPE_DATA_REPLACE = 3
DISPATCH_SOURCE_TYPE_TIMER = 4
DISPATCH_TIME_NOW = 0
DISPATCH_TIME_FOREVER = 2**64 - 1
NSEC_PER_SEC = 10**9
NSEC_PER_MSEC = 10**6
NSEC_PER_USEC = 10**3


def dispatch_apply(iterations: int, queue: object, block: Callable[[int], object], /) -> None:
    """Calls `block(index)` for each index, on several threads if the queue allows, and waits.

    The first exception ends the loop, and is raised here whichever thread it came from.
    """
    errors: list[BaseException] = []

    def iteration(index: int) -> None:
        if not errors:
            try:
                block(index)
            except BaseException as error:
                errors.append(error)
        if errors and threading.get_ident() == caller:
            raise errors[0]

    caller = threading.get_ident()
    try:
        _dispatch.dispatch_apply_(iterations, queue, iteration)
        if errors:
            raise errors[0]
    finally:
        errors.clear()


class dispatch_once_t:
    """The predicate of dispatch_once."""

    def __init__(self) -> None:
        self._word = ctypes.c_ssize_t()


def dispatch_once(predicate: dispatch_once_t, block: Callable[[], object], /) -> None:
    """Runs the block unless one has already run to its end for this predicate."""
    if not isinstance(predicate, dispatch_once_t):
        raise TypeError(f"expected a dispatch_once_t, not {type(predicate).__name__}")
    _dispatch.dispatch_once_(ctypes.addressof(predicate._word), block)
