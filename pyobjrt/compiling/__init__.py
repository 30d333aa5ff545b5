"""Compiling Objective-C, and loading the result into this process."""

# Each name is imported when it is first used, since `pyobjrt run` needs few of them, or none.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from pyobjrt.compiling.arguments import Source
    from pyobjrt.compiling.driver import build, translate
    from pyobjrt.compiling.image import Image
    from pyobjrt.compiling.into_process import compile, load, load_compiled
    from pyobjrt.compiling.loader import LoadError

__all__ = ["Image", "LoadError", "Source", "build", "compile", "load", "load_compiled", "translate"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pyobjrt.compiling import driver, into_process

        return getattr(driver if name in ("build", "translate") else into_process, name)
