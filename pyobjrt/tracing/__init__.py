"""Recording what the runtime does, and explaining one message."""

from pyobjrt.tracing._events import Event, EventKind
from pyobjrt.tracing._explaining import Explanation, explain
from pyobjrt.tracing._recording import Trace, trace

__all__ = ["Event", "EventKind", "Explanation", "Trace", "explain", "trace"]
