"""Does for the debugger's extension what needs pyobjrt. objc_extension/helper.py starts it.

Both ends write lines of JSON. This reads a job. It writes ["ask", ...] for each request to the
debugged process, and reads the rows back. It ends the job with ["done", result] or ["failed",
words]. All the jobs of one helper are of one kind, and about one process.
"""

import json
import sys
from typing import Any

from pyobjrt import ObjCError


def tell(*message: object) -> None:
    print(json.dumps(message), flush=True)


def ask(*request: object) -> Any:
    tell("ask", *request)
    return json.loads(sys.stdin.readline() or sys.exit())


def perform(job: str, *arguments: Any) -> object:
    if job == "view":
        from pyobjrt.debugging.views import show

        return show(ask, *arguments)
    from pyobjrt.debugging.built_in import functions_for

    return functions_for(*arguments)


if __name__ == "__main__":
    while line := sys.stdin.readline():
        try:
            tell("done", perform(*json.loads(line)))
        except (ObjCError, LookupError, OSError, TypeError, ValueError) as error:
            tell("failed", str(error))
