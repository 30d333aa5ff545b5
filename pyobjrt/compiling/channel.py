"""The socket over which a test program, or one that is explored, tells of events.

An event is some fields that each end with a zero byte, and then the byte 0xff.
"""

import contextlib
import socket
import time


class Channel:
    def __init__(self) -> None:
        self.ours, self.theirs = socket.socketpair()
        self.pending = b""

    def close(self) -> None:
        self.ours.close()
        self.theirs.close()

    def send(self, command: bytes) -> None:
        with contextlib.suppress(OSError):  # listening will tell how the program ended
            self.ours.sendall(command)

    def end_commands(self) -> None:
        with contextlib.suppress(OSError):
            self.ours.shutdown(socket.SHUT_WR)

    def event(self, deadline: float = 0) -> list[str] | None:
        """None at the end of the program. It raises TimeoutError at the deadline, if not 0."""
        while b"\xff" not in self.pending:
            self.ours.settimeout(max(deadline - time.monotonic(), 1e-3) if deadline else None)
            try:
                received = self.ours.recv(1 << 16)
            except ConnectionResetError:
                return None
            if not received:
                return None
            self.pending += received
        event, _, self.pending = self.pending.partition(b"\xff")
        return event.decode(errors="replace").split("\0")[:-1]
