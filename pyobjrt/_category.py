"""Category statements."""

from pyobjrt import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import FunctionType
else:
    FunctionType = type(lambda: None)


class Category:
    """The base of category statements: `class Extras(Category, of=Person, protocols=[...])`.

    Every function in one becomes a method of the class, in front of any that it has already.
    Defining a category again replaces the old one.
    """

    __module__ = "pyobjrt"

    def __init_subclass__(
        cls, *, of: _core.ObjCClass, protocols: "Sequence[_core.ObjCProtocol]" = ()
    ) -> None:
        members = dict(vars(cls))
        for name, value in members.items():
            is_special = name.startswith("__") and "annotate" not in name
            if isinstance(value, property) or (is_special and isinstance(value, FunctionType)):
                raise TypeError(
                    f"{cls.__name__}.{name}: a category holds only methods and objc_property"
                )
        _core.define_category(cls.__name__, of, members, protocols)

    def __new__(cls) -> "Category":
        raise TypeError(f"{cls.__name__} is a category, and has no instances of its own")
