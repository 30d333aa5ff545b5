"""An Objective-C kernel for Jupyter: IPython's, with `%%objc` implied and `%%python` for the rest.

`python -m pyobjrt.notebook.kernel install [options of jupyter kernelspec install]` registers it.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any, cast

from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp

from pyobjrt.compiling.snippets.tokens import CLOSING, OPENING, tokenize
from pyobjrt.notebook.completion import complete

KERNEL_NAME = "objc"
PYTHON_CELL = re.compile(r"\s*%%python[ \t]*(?=\n|\Z)")


def is_objective_c(code: str) -> bool:
    """A cell that begins with a magic or a shell command is IPython's, unless that is `%%objc`."""
    return not code.lstrip().startswith(("%", "!")) or code.lstrip().startswith("%%objc")


class ObjCKernel(IPythonKernel):
    implementation = "pyobjrt"
    language_info = {
        "name": "objective-c",
        "mimetype": "text/x-objectivec",
        "codemirror_mode": "text/x-objectivec",  # JupyterLab knows no mode named objectivec
        "pygments_lexer": "objective-c",
        "file_extension": ".m",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self.ipython = cast(Any, self.shell)
        self.ipython.extension_manager.load_extension("pyobjrt")
        self.magic = self.ipython.find_cell_magic("objc")

    async def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: Any = None,
        allow_stdin: bool = False,
        **options: Any,
    ) -> Any:
        if python := PYTHON_CELL.match(code):
            code = "\n" * python[0].count("\n") + code[python.end() :]
        elif code.strip() and not code.lstrip().startswith(("%", "!")):
            code = f"get_ipython().find_cell_magic('objc')('', {code!r}, first_line=1)"
        return await super().do_execute(
            code, silent, store_history, user_expressions, allow_stdin, **options
        )  # type: ignore[no-untyped-call]

    def do_complete(self, code: str, cursor_pos: int | None) -> Any:
        cursor = len(code) if cursor_pos is None else cursor_pos
        if python := PYTHON_CELL.match(code):
            code = "#" * python.end() + code[python.end() :]
        elif is_objective_c(code):
            start, matches = complete(
                code, cursor, self.magic.workspace.names(), self.ipython.user_ns
            )
            return {
                "matches": matches,
                "cursor_start": start,
                "cursor_end": cursor,
                "metadata": {},
                "status": "ok",
            }
        return super().do_complete(code, cursor)  # type: ignore[no-untyped-call]

    def do_is_complete(self, code: str) -> Any:
        """For a console: Objective-C goes on until its brackets and containers are closed."""
        if not is_objective_c(code):
            return super().do_is_complete(code)  # type: ignore[no-untyped-call]
        texts = [token.text for token in tokenize(code)]
        depth = sum(map(texts.count, [*OPENING, "@interface", "@implementation"]))
        depth -= sum(map(texts.count, [*CLOSING, "@end"]))
        return {"status": "incomplete", "indent": ""} if depth > 0 else {"status": "complete"}


def install(options: list[str]) -> None:
    """Unlike the copy that pip installs, this one names this very Python."""
    from jupyter_client.kernelspecapp import InstallKernelSpec

    spec = json.loads((Path(__file__).with_name("kernelspec") / "kernel.json").read_bytes())
    spec["argv"][0] = sys.executable
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, KERNEL_NAME)).mkdir()
        (folder / "kernel.json").write_text(json.dumps(spec, indent=2))
        InstallKernelSpec.launch_instance([str(folder), *(options or ["--user"])])


if __name__ == "__main__":
    if sys.argv[1:2] == ["install"]:
        install(sys.argv[2:])
    else:
        IPKernelApp.launch_instance(kernel_class=ObjCKernel)
