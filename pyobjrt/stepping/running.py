"""Runs an instrumented program, here or in a child process, and makes its page."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence

from pyobjrt.compiling.process import ending
from pyobjrt.notebook import showing
from pyobjrt.notebook.native_output import redirected
from pyobjrt.notebook.tracebacks import in_short
from pyobjrt.stepping import journal
from pyobjrt.stepping.page import Page, SourceText
from pyobjrt.stepping.recorder import Recorder
from pyobjrt.stepping.story import Story

INTERRUPTED = "The program was interrupted."


class Run:
    """The journal and the output of one run. Whatever ends it, `page` has all up to that point."""

    def __init__(self, sources: Mapping[str, SourceText], journal: int, output: int) -> None:
        self._sources, self.journal, self.output = sources, journal, output
        self._ending, self._is_here = "", False

    @contextlib.contextmanager
    def here(self, image: bytes, outer: Mapping[str, tuple[str, int]]) -> Iterator[None]:
        """Records what runs inside. It leaves SHOW's pictures to the recorder."""
        self._is_here, recorder = True, Recorder(self.journal, self.output, outer)
        showing.show_with(recorder.show)
        sys.stdout.flush()
        try:
            with redirected(1, self.output), redirected(2, self.output), recorder.recording(image):
                yield
        except KeyboardInterrupt:
            self._ending = INTERRUPTED
            raise
        except Exception as error:
            self._ending = in_short(error)
            raise

    def in_child(
        self, image: str, argv: Sequence[str], environment: Mapping[str, str], *, reads_input: bool
    ) -> int:
        """Returns its exit status, as `subprocess` does."""
        command = [sys.executable, "-P", "-m", "pyobjrt.stepping.host", str(self.journal), image]
        with subprocess.Popen(
            [*command, *argv],
            stdin=None if reads_input else subprocess.DEVNULL,
            stdout=self.output,
            stderr=self.output,
            env=environment,
            pass_fds=[self.journal],
        ) as child:
            try:
                self._ending = INTERRUPTED
                status = child.wait()
            finally:
                child.kill()
        self._ending = f"The program {ending(status)}." if status else ""
        return status

    def page(self) -> Page:
        size = os.fstat(self.output).st_size
        story = Story(journal.read(self.journal), size, keeps_variables=self._is_here)
        return Page(story, self._sources, self.output, self._ending)


@contextlib.contextmanager
def new_run(sources: Mapping[str, SourceText]) -> Iterator[Run]:
    """`sources` has the texts that are in no file."""
    with tempfile.TemporaryFile("ab+") as records, tempfile.TemporaryFile("ab+") as output:
        yield Run(sources, records.fileno(), output.fileno())
