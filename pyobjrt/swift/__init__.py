"""`%%swift`: cells for the real Swift compiler and runtime, drawn with this package's pictures.

`reader/` is a Swift module that every cell imports. It reads live memory and prints facts, which
`diagrams` turns into pictures. Nothing outside this subpackage depends on it.
"""

from typing import Any


def load_ipython_extension(shell: Any) -> None:
    from IPython.display import display

    from pyobjrt.swift.magic import SwiftMagic

    shell.register_magic_function(SwiftMagic(display), "cell", "swift")
