"""Shows how far a build has come."""

import sys
import time
from typing import Self

# A terminal's line is rewritten. Anything else gets a line now and then.
TERMINAL_SECONDS, LOG_SECONDS = 0.1, 2.0


class Progress:
    def __init__(self, name: str, total: int) -> None:
        self.name, self.total, self.done = name, total, 0
        self.is_terminal, self.last_shown = sys.stderr.isatty(), time.monotonic()

    def advance(self) -> None:
        self.done += 1
        pause = TERMINAL_SECONDS if self.is_terminal else LOG_SECONDS
        if time.monotonic() - self.last_shown > pause:
            self.last_shown = time.monotonic()
            end = "\x1b[K\r" if self.is_terminal else "\n"
            print(
                f"[{self.done}/{self.total}] compiling {self.name}",
                end=end,
                file=sys.stderr,
                flush=True,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_terminal:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
