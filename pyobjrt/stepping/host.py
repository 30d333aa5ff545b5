"""Runs the `main` of an instrumented image in this Python, and records it.

python -m pyobjrt.stepping.host JOURNAL_DESCRIPTOR IMAGE NAME [ARGUMENT...]
"""

import os
import signal
import sys
from pathlib import Path

from pyobjrt.notebook.host import run_main
from pyobjrt.notebook.showing import show_with
from pyobjrt.stepping.recorder import Recorder


def main(journal: str, path: str, *arguments: str) -> int:
    os.set_inheritable(int(journal), False)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The program may point its own descriptors elsewhere.
    recorder, image = Recorder(int(journal), os.dup(1), {}), Path(path).read_bytes()
    show_with(recorder.show)
    return run_main(image, arguments, recorder.recording(image))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
