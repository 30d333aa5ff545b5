from collections.abc import Callable, Sequence
from types import FunctionType, GenericAlias, TracebackType
from typing import Any, Generic, Self, TypeVar, final, overload

from pyobjrt.errors import CompileError as CompileError
from pyobjrt.errors import InvariantError as InvariantError
from pyobjrt.errors import ObjCError as ObjCError
from pyobjrt.errors import ObjCException as ObjCException
from pyobjrt.errors import OverReleaseError as OverReleaseError
from pyobjrt.errors import RuntimeFault as RuntimeFault
from pyobjrt.errors import UnrecognizedSelector as UnrecognizedSelector
from pyobjrt.errors import ZombieError as ZombieError

_T = TypeVar("_T")

class ObjCClass(type):
    @overload
    def __new__(cls, name: str | bytes | ObjCClass, /) -> ObjCClass: ...
    @overload
    def __new__(
        cls,
        name: str,
        bases: tuple[type, ...],
        namespace: dict[str, Any],
        /,
        *,
        protocols: Sequence[ObjCProtocol] = (),
        **keywords: Any,
    ) -> ObjCClass: ...
    def __getattr__(cls, name: str) -> Any: ...

@final
class ObjCProtocol(type):
    @overload
    def __new__(cls, name: str, /) -> ObjCProtocol: ...
    @overload
    def __new__(
        cls,
        name: str,
        bases: tuple[type, ...],
        namespace: dict[str, Any],
        /,
        *,
        protocols: Sequence[ObjCProtocol] = (),
    ) -> ObjCProtocol: ...

class ObjCInstance:
    def __getattr__(self, name: str) -> Any: ...
    def __setattr__(self, name: str, value: Any) -> None: ...

class NSObject(ObjCInstance, metaclass=ObjCClass):
    @classmethod
    def alloc(cls) -> Self: ...
    @classmethod
    def new(cls) -> Self: ...
    def init(self) -> Any: ...
    def dealloc(self) -> None: ...
    def retain(self) -> Self: ...
    def release(self) -> None: ...
    def autorelease(self) -> Self: ...
    def retainCount(self) -> int: ...

class Protocol(metaclass=ObjCProtocol): ...

class Block(ObjCInstance):
    def __new__(
        cls, function: Callable[..., Any], /, *types: object, encoding: str | None = None
    ) -> Self: ...
    def __call__(self, *args: Any) -> Any: ...
    @property
    def encoding(self) -> str: ...

@final
class IMP:
    def __new__(cls, function: Callable[..., Any], encoding: str | None = None) -> Self: ...
    def __call__(self, receiver: Any, selector: str, /, *args: Any) -> Any: ...
    def __int__(self) -> int: ...
    @property
    def encoding(self) -> str | None: ...

@final
class SEL(str):
    def __new__(cls, name: str | bytes) -> Self: ...
    @property
    def name(self) -> str: ...

@final
class Weak(Generic[_T]):
    @overload
    def __new__(cls, obj: None = None) -> Weak[Any]: ...
    @overload
    def __new__(cls, obj: _T) -> Weak[_T]: ...
    def __call__(self) -> _T | None: ...
    def store(self, obj: _T | None, /) -> None: ...
    def __class_getitem__(cls, item: Any, /) -> GenericAlias: ...

@final
class Ref:
    value: Any
    @property
    def contents(self) -> Self: ...
    def __new__(cls, value: Any = None) -> Self: ...
    def __getitem__(self, index: int, /) -> Any: ...
    def __setitem__(self, index: int, value: Any, /) -> None: ...

@final
class autoreleasepool:
    def __enter__(self) -> Self: ...
    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
        /,
    ) -> None: ...

@final
class synchronized:
    def __new__(cls, obj: ObjCInstance | ObjCClass | None) -> Self: ...
    def __enter__(self) -> Any: ...
    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
        /,
    ) -> None: ...

# These are classes, but a method is used as its function would be, in the keyword form too.
@overload
def objc_method(
    function: Callable[..., _T],
    /,
    *,
    selector: str | None = None,
    encoding: str | None = None,
    optional: bool = False,
) -> Callable[..., _T]: ...
@overload
def objc_method(
    *, selector: str | None = None, encoding: str | None = None, optional: bool = False
) -> Callable[[Callable[..., _T]], Callable[..., _T]]: ...

objc_classmethod = objc_method

@final
class objc_property:
    def __new__(
        cls,
        type: object = None,
        *,
        weak: bool = False,
        copy: bool = False,
        assign: bool = False,
        atomic: bool = False,
        readonly: bool = False,
        encoding: str | None = None,
    ) -> Self: ...
    def __get__(self, instance: object, owner: object = None, /) -> Any: ...
    def __set__(self, instance: object, value: Any, /) -> None: ...

@final
class objc_ivar:
    def __new__(
        cls,
        type: object = None,
        *,
        weak: bool = False,
        assign: bool = False,
        encoding: str | None = None,
    ) -> Self: ...
    def __get__(self, instance: object, owner: object = None, /) -> Any: ...
    def __set__(self, instance: object, value: Any, /) -> None: ...

def send(receiver: Any, selector: str, /, *args: Any, varargs: Sequence[Any] = ()) -> Any: ...
def send_super(
    cls: ObjCClass, receiver: Any, selector: str, /, *args: Any, varargs: Sequence[Any] = ()
) -> Any: ...
def swizzle(cls: ObjCClass, a: str, b: str, /) -> None: ...
def address_of(obj: object, /) -> int: ...
def from_address(address: int, /) -> Any: ...

# For the package's own modules.

ctypes_classes: dict[str, Any]
ctypes_encodings: dict[Any, str]

def has_submodule(name: str, /) -> bool: ...
def super(*args: Any) -> Any: ...
def replace_cell(function: FunctionType, index: int, value: object, /) -> None: ...
def encoding_of_annotation(annotation: object, /) -> str: ...
def parse_type(
    encoding: str, /
) -> tuple[str, str | None, int, int, str | None, list[tuple[str | None, str]]]:
    """Its code, tag, size, count, element, and each member's name and encoding."""

def list_members(
    cls: ObjCClass, class_side: bool, /
) -> list[tuple[str, str, str | None, ObjCClass, Callable[..., Any] | None]]:
    """The kind, name, encoding, class and Python function of each, in lookup order."""

def define_category(
    name: str, of: ObjCClass, namespace: dict[str, Any], protocols: Sequence[ObjCProtocol], /
) -> None: ...

class Scope:
    leaked: list[Any]
    def __enter__(self) -> Self: ...
    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None: ...
    def _survivors(self) -> list[Any]: ...

def live_objects() -> list[Any]: ...
def frame_variables(frame: object, /) -> list[object]:
    """For a frame of this thread. A variable that a closure shares may come in its cell."""

def call_outside_scopes(function: Callable[..., _T], /, *args: object) -> _T:
    """Calls it so that no scope that is open now undoes what it defines, or lists what it makes."""
