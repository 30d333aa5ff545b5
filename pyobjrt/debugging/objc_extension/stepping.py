"""A step that follows a message to its method.

It needs no knowledge of caches or registers. It executes the send functions one instruction at a
time, and lets whatever they call, such as the slow lookup, run at full speed. So it arrives where
the send really goes.
"""

from __future__ import annotations

import os
import re

from .debugger import Debugger, Place

# csrc/asm/. Each image has a copy of the sends.
SENDS = re.compile(r"_?objc_msg(Send|Forward)\w*|objcrt_send_miss\w*|_dl_runtime_resolve\w*")
# The functions of the runtime that stand for a send, or pass one on.
RELAYS = re.compile(
    r"send_(invalidated|to_empty_cache)|forward_(from_cache|default)\w*|method_invoke\w*"
    r"|objc_(opt_\w+|alloc|alloc_init|allocWithZone)|class_new|perform(_with_one|_with_two)?"
)
OUR_IMAGE = re.compile(r"libobjcrt.*\.so|libXCTest\.so|_core\..*\.so")
SYSTEM_IMAGE = re.compile(r"(/usr)?/lib(64)?/.*|.*/(lib)?python3[^/]*")


def is_ours(place: Place) -> bool:
    return OUR_IMAGE.fullmatch(os.path.basename(place.image)) is not None


def is_assembly(place: Place) -> bool:
    return bool(SENDS.fullmatch(place.function) or (place.line and place.line[0].endswith(".S")))


def is_same_call(one: Place, other: Place) -> bool:
    return (one.frame, one.function) == (other.frame, other.function)


def passes_on(place: Place) -> bool:
    """Code in no image is a trampoline, as for a block that serves as a method."""
    if place.is_stub or not place.image or SENDS.fullmatch(place.function):
        return True
    return is_ours(place) and RELAYS.fullmatch(place.function) is not None


class Step:
    def __init__(self, debugger: Debugger, *, into_runtime: bool) -> None:
        self.debugger = debugger
        self.start = next(debugger.stack())
        self.into_runtime = into_runtime or (is_ours(self.start) and not is_assembly(self.start))

    def may_stop_in(self, place: Place) -> bool:
        if not place.line or is_assembly(place):
            return False
        if is_ours(place):  # what its headers define is inlined everywhere, in scattered pieces
            return self.into_runtime and not place.line[0].endswith(".h")
        return place.image == self.start.image or not SYSTEM_IMAGE.fullmatch(place.image)

    def move_on(self, here: Place, current: Place) -> bool:
        # An image's own copy of a fast path has no lines, but may lead on to the runtime.
        leads_on = passes_on(here) or (self.into_runtime and here.function.startswith("objc_"))
        if leads_on or self.may_stop_in(here) or is_same_call(here, current):
            return self.debugger.step_instruction()
        return any(map(self.may_stop_in, self.debugger.stack())) and self.debugger.run_to_caller()

    def run(self) -> bool:
        """Returns whether it ended in another function than it started in."""
        here = current = self.start  # `current` is the line that is being left
        prologue = range(0)
        while self.move_on(here, current):
            here = next(self.debugger.stack())
            if here.pc == here.prologue.start and not is_same_call(here, current):
                if self.may_stop_in(here):
                    current, prologue = here._replace(line=None), here.prologue
            elif not self.may_stop_in(here) or here.pc in prologue:
                continue
            elif here.line != current.line or not is_same_call(here, current):
                if here.starts_line or current.line is None:
                    return not is_same_call(here, self.start) or here.inlined != self.start.inlined
                if not is_same_call(here, current):  # back in the middle of the caller's line
                    current = here
        return True


def step(debugger: Debugger, argument: str, *, into_runtime: bool = False) -> None:
    debugger.process_number()
    for _ in range(int(debugger.evaluate(argument).number) if argument.strip() else 1):
        if not debugger.show_stop(with_frame=Step(debugger, into_runtime=into_runtime).run()):
            break
