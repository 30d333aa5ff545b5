"""`pyobjrt run --step OUT.html`."""

import contextlib
import io
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from pyobjrt.compiling.driver import Job, write_output
from pyobjrt.compiling.process import scratch_folder
from pyobjrt.compiling.running import linked
from pyobjrt.errors import CompileError
from pyobjrt.notebook.native_output import Relay, relayed_at_once
from pyobjrt.stepping.instrumenting import FLAGS, Instrumenter
from pyobjrt.stepping.running import new_run


def refuse_with_step(options: Collection[str]) -> None:
    for option in ("--trace", "--leaks", "--explore"):
        if option in options:
            raise CompileError(f"--step cannot be combined with {option}")


def step(job: Job, page: Path, argv: Sequence[str], environment: Mapping[str, str]) -> int:
    """The page is written however the program ends. Returns the status that a shell would give."""
    status, interruption = 0, None

    def make_page() -> bytes:
        nonlocal status, interruption
        whole = linked(job)[0]  # this tells a snippet from a program, and gives the warnings
        whole.flags += FLAGS
        with scratch_folder() as folder, new_run({}) as run:
            with contextlib.redirect_stderr(io.StringIO()):
                (folder / "image").write_bytes(whole.link(shared=True, editor=Instrumenter()))
            try:
                with relayed_at_once(Relay(sys.stdout, run.output).catch_up):
                    status = run.in_child(
                        str(folder / "image"), argv, environment, reads_input=True
                    )
            except (KeyboardInterrupt, SystemExit) as error:
                interruption = error
            made = run.page()
        sys.stderr.writelines(f"{note}\n" for note in made.data["notes"])
        return made.document().encode(errors="replace")

    write_output(page, make_page, job.words, 0o666)
    if interruption:
        raise interruption
    return 128 - status if status < 0 else status
