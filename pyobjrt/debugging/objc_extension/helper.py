"""Runs pyobjrt/debugging/helper.py in pyobjrt's own Python, and passes its requests on."""

from __future__ import annotations

import json
import os
import subprocess
from typing import Any

from .debugger import CommandError, Debugger
from .runtime import ask

command: list[str] = []  # set when the extension is installed
# For each job, the process number that its helper serves, and the helper. One ends when its input
# does, so with the debugger at the latest.
idle: dict[str, tuple[int, subprocess.Popen[str]]] = {}


def started() -> subprocess.Popen[str]:
    # It loads the runtime too, and must not be watched as the program is. Nor is Ctrl-C for it.
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("OBJC_", "NSZombie"))}
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, env=environment, text=True, start_new_session=True
    )


def end(helper: subprocess.Popen[str]) -> None:
    helper.kill()
    helper.communicate()


def converse(debugger: Debugger, helper: subprocess.Popen[str], job: list[object]) -> list[Any]:
    assert helper.stdin and helper.stdout
    print(json.dumps(job), file=helper.stdin, flush=True)
    for line in helper.stdout:
        message: list[Any] = json.loads(line)
        if message[0] != "ask":
            return message
        print(json.dumps(ask(debugger, *message[1:])), file=helper.stdin, flush=True)
    raise CommandError(f"{' '.join(command)} ended without an answer")


def run(debugger: Debugger, job: str, *arguments: object, process: int = 0) -> Any:
    served, helper = idle.pop(job) if job in idle else (process, started())
    if served != process:
        end(helper)
        helper = started()
    try:
        outcome, result = converse(debugger, helper, [job, *arguments])
    except BaseException:
        end(helper)
        raise
    idle[job] = process, helper
    if outcome == "failed":
        raise CommandError(result)
    return result
