"""The IPython extension: `%load_ext pyobjrt`."""

from typing import Any

from pyobjrt.notebook.magic import ObjCMagic
from pyobjrt.notebook.native_output import NativeOutput
from pyobjrt.notebook.retention import RetentionGuard


def load_ipython_extension(shell: Any) -> None:
    """Adds `%%objc`, shows what compiled code prints, and stops IPython from keeping objects."""
    if isinstance(shell.find_cell_magic("objc"), ObjCMagic):
        return
    shell.register_magic_function(ObjCMagic(shell.push), "cell", "objc")

    # The guard works while output is relayed, since the objects that it frees may print.
    guard, output = RetentionGuard(shell), NativeOutput()
    shell.events.register("post_run_cell", guard.after_cell)
    shell.events.register("pre_run_cell", output.begin)
    shell.events.register("pre_run_cell", guard.before_cell)
    shell.events.register("post_run_cell", output.end)
