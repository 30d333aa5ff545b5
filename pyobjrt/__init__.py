"""Apple's Objective-C runtime for Linux, to script, fuzz and look inside from Python."""

# Importing this package must stay cheap, so it imports nothing that Python has not loaded already.
import sys

from pyobjrt import _core
from pyobjrt._core import (
    IMP,
    SEL,
    Block,
    NSObject,
    ObjCClass,
    ObjCInstance,
    ObjCProtocol,
    Protocol,
    Ref,
    Weak,
    address_of,
    autoreleasepool,
    from_address,
    objc_classmethod,
    objc_ivar,
    objc_method,
    objc_property,
    send,
    send_super,
    swizzle,
    synchronized,
)
from pyobjrt.errors import (
    CompileError,
    InvariantError,
    ObjCError,
    ObjCException,
    OverReleaseError,
    RuntimeFault,
    UnrecognizedSelector,
    ZombieError,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

    from pyobjrt import foundation as foundation
    from pyobjrt import inspect as inspect
    from pyobjrt import runtime as runtime
    from pyobjrt import testing as testing
    from pyobjrt._category import Category
    from pyobjrt._scope import scope
    from pyobjrt.compiling import Image, compile, load
    from pyobjrt.testing import check, find_cycles, live_objects
    from pyobjrt.tracing import EventKind, explain, trace

__all__ = [
    "IMP",
    "SEL",
    "Block",
    "Category",
    "CompileError",
    "EventKind",
    "Image",
    "InvariantError",
    "NSObject",
    "ObjCClass",
    "ObjCError",
    "ObjCException",
    "ObjCInstance",
    "ObjCProtocol",
    "OverReleaseError",
    "Protocol",
    "Ref",
    "RuntimeFault",
    "UnrecognizedSelector",
    "Weak",
    "ZombieError",
    "address_of",
    "autoreleasepool",
    "check",
    "compile",
    "explain",
    "find_cycles",
    "from_address",
    "live_objects",
    "load",
    "objc_classmethod",
    "objc_ivar",
    "objc_method",
    "objc_property",
    "scope",
    "send",
    "send_super",
    "swizzle",
    "synchronized",
    "trace",
]

_SUBMODULES = ("foundation", "inspect", "runtime", "testing")
_PROVIDERS = {
    "Category": "_category",
    "scope": "_scope",
    "Image": "compiling",
    "compile": "compiling",
    "load": "compiling",
    "check": "testing",
    "find_cycles": "testing",
    "live_objects": "testing",
    "EventKind": "tracing",
    "explain": "tracing",
    "trace": "tracing",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _PROVIDERS and name not in _SUBMODULES:
            raise AttributeError(f"module 'pyobjrt' has no attribute {name!r}")
        module = f"pyobjrt.{_PROVIDERS.get(name, name)}"
        __import__(module)
        value = sys.modules[module] if name in _SUBMODULES else getattr(sys.modules[module], name)
        globals()[name] = value
        return value


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext pyobjrt` calls."""
    from pyobjrt import notebook, swift

    notebook.load_ipython_extension(shell)
    swift.load_ipython_extension(shell)


def __dir__() -> list[str]:
    return sorted({*__all__, *_SUBMODULES, *_PROVIDERS})


class _SubmoduleFinder:
    """Finds the native modules, such as pyobjrt._capi, that share a library with _core."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        package, _, module = name.rpartition(".")
        if package != "pyobjrt" or not _core.has_submodule(module):
            return None
        from importlib.machinery import ExtensionFileLoader, ModuleSpec

        return ModuleSpec(name, ExtensionFileLoader(name, _core.__file__), origin=_core.__file__)


sys.meta_path.append(_SubmoduleFinder)
