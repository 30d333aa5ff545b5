"""The IPython extension: `%load_ext pyobjrt`."""

from typing import Any


def load_ipython_extension(shell: Any) -> None:
    """Adds `%%objc`, shows what compiled code prints, and stops IPython from keeping objects."""
    from IPython.display import display

    from pyobjrt.notebook.magic import ObjCMagic
    from pyobjrt.notebook.native_output import NativeOutput
    from pyobjrt.notebook.retention import RetentionGuard

    if isinstance(shell.find_cell_magic("objc"), ObjCMagic):
        return
    magic = ObjCMagic(shell.user_ns, display)
    shell.register_magic_function(magic, "cell", "objc")

    # These work while output is relayed, since the objects that they free may print.
    guard, output = RetentionGuard(shell), NativeOutput()
    shell.events.register("post_run_cell", guard.after_cell)
    shell.events.register("post_run_cell", lambda result: magic.variables.follow_python())
    shell.events.register("pre_run_cell", output.begin)
    shell.events.register("pre_run_cell", guard.before_cell)
    shell.events.register("post_run_cell", output.end)
