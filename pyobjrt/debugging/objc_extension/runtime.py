"""Requests to the runtime in the debugged process. csrc/foundation/debugger/ answers them."""

from __future__ import annotations

import contextlib
import json
from typing import Any

from .debugger import CommandError, Debugger
from .layouts import word

REQUEST_SIZE = 1 << 16
# These run with the runtime's locks lifted, so no other thread may run.
READING = {
    "class_named",
    "class_of",
    "protocol_named",
    "snapshot",
    "observances",
    "heap",
    "recover",
}


def ask(debugger: Debugger, name: str, *arguments: object) -> list[list[Any]]:
    debugger.process_number()
    buffer, function = (debugger.symbol(f"objcrt_debugger_{end}") for end in ("request", "answer"))
    if not buffer:
        raise CommandError("this process has not loaded the Objective-C runtime yet")
    words = (str(each).encode(errors="replace").partition(b"\0")[0] for each in (name, *arguments))
    request = b"".join(b" %s\0" % each for each in words) + b"\0"
    if len(request) > REQUEST_SIZE:
        raise CommandError(f"an argument is too long: the limit is {REQUEST_SIZE:,} bytes")
    debugger.write(buffer, request)
    try:
        reply = debugger.call(function, alone=name in READING)
    except BaseException:
        if name != "recover":
            with contextlib.suppress(CommandError):
                ask(debugger, "recover")
        raise
    length = word(debugger, reply + 8)
    lines = debugger.read(word(debugger, reply), length).splitlines() if length else []
    rows = [json.loads(line.decode(errors="replace")) for line in lines]
    if rows and isinstance(rows[-1], str):
        raise CommandError(rows[-1])
    return rows


def ask_one(debugger: Debugger, name: str, *arguments: object) -> Any:
    return ask(debugger, name, *arguments)[0][0]
