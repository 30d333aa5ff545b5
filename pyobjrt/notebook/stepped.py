"""`%%objc --step`."""

import contextlib
import hashlib
import io
import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from pyobjrt.compiling.process import scratch_folder
from pyobjrt.compiling.snippets.tokens import names_in
from pyobjrt.notebook import showing
from pyobjrt.notebook.program import link_cell
from pyobjrt.notebook.traced import Watch
from pyobjrt.notebook.units import CELL_NAME, Unit
from pyobjrt.notebook.variables import Variables
from pyobjrt.stepping.instrumenting import Instrumenter
from pyobjrt.stepping.page import SourceText
from pyobjrt.stepping.running import Run, new_run

# A cell that was stepped stays instrumented, so a later one can step into its methods.
_sources: dict[str, SourceText] = {}


class SteppedCell:
    def __init__(self, unit: Unit, cell: str, display: Callable[..., None]) -> None:
        self._unit, self._cell, self._display = unit, cell, display
        self._key = hashlib.sha256(cell.encode(errors="replace")).hexdigest()[:16]
        _sources[self._key] = SourceText("an earlier cell", cell, unit.snippet.first_line)
        self.editor = Instrumenter({CELL_NAME: self._key})

    @contextlib.contextmanager
    def _run(self) -> Iterator[Run]:
        with new_run(_sources | {self._key: _sources[self._key]._replace(name=CELL_NAME)}) as run:
            try:
                yield run
            finally:
                showing.show_with(self._display)
                self._display(run.page())

    @contextlib.contextmanager
    def recorded_here(self, variables: Variables) -> Iterator[Watch]:
        own = {node.name for node, _ in self._unit.kept}
        outer = variables.places(names_in(self._cell) - own)
        with self._run() as run:
            yield partial(run.here, self._unit.image_content, outer)

    def run_in_child(self, switches: Mapping[str, str]) -> None:
        with scratch_folder() as folder:
            link_cell(self._unit, folder, shared=False)  # only this says what is missing
            with contextlib.redirect_stderr(io.StringIO()):  # its warnings have been shown
                image = link_cell(self._unit, folder, shared=True, editor=self.editor)
            with self._run() as run:
                run.in_child(str(image), ["cell"], {**os.environ, **switches}, reads_input=False)
