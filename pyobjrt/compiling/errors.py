from pyobjrt._core import CompileError, ObjCError

__all__ = ["CompileError", "LoadError"]


class LoadError(ObjCError, OSError):
    """A file is no whole image, or it needs something that nothing has defined."""
