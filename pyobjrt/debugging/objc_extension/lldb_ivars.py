"""Makes lldb show an object's ivars from their real places.

Its expressions find them. But to show a whole object it lays the class out anew, which is wrong
wherever a superclass has ivars that the source file could not see.
"""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Iterator

import lldb

from . import layouts
from .debugger import CommandError, Memory
from .stepping import OUR_IMAGE


def fields_of(kind: Any) -> Iterator[tuple[Any, Any]]:
    """Each with the type that declares it, those of superclasses first."""
    for base in kind.get_bases_array():
        yield from fields_of(base.GetType())
    yield from ((kind, field) for field in kind.get_fields_array())


class Ivars:
    """The children of an object, or of a pointer to one."""

    memory_of: Callable[[Any], Memory]  # of a target; set when the extension is installed

    def __init__(self, value: Any, _: object) -> None:
        self.value = value
        self.children: list[Any] = []

    def update(self) -> None:
        value = self.value.Dereference() if self.value.TypeIsPointerType() else self.value
        address, self.children = value.GetLoadAddress(), []
        with contextlib.suppress(CommandError):  # it may be nil, or not set yet
            offsets = layouts.ivar_offsets(Ivars.memory_of(value.GetTarget()), address)
            for owner, field in fields_of(value.GetType().GetCanonicalType()):
                if (offset := offsets.get((owner.GetName(), field.GetName()))) is not None:
                    moved = address + offset - field.GetOffsetInBytes()
                    whole = value.CreateValueFromAddress(
                        "self", moved, owner
                    ).GetNonSyntheticValue()
                    self.children.append(whole.GetChildMemberWithName(field.GetName()))

    def num_children(self) -> int:
        return len(self.children)

    def get_child_at_index(self, index: int) -> Any:
        return self.children[index]

    def get_child_index(self, name: str) -> int:
        return next((n for n, each in enumerate(self.children) if each.GetName() == name), -1)


def classes_in(module: Any) -> list[str]:
    if not module.FindSection("objc_classlist") or OUR_IMAGE.fullmatch(module.file.basename):
        return []
    symbols = ((each.GetName() or "").partition("OBJC_CLASS_$_") for each in module)
    names = {name for before, _, name in symbols if name and not before}
    return [name for name in names if module.FindSymbol(f"OBJC_CLASS_$_{name}").GetStartAddress()]


class ClassFinder:
    """A stop hook. lldb picks a provider of children by a type's name, so each class is named."""

    def __init__(self, target: Any, arguments: Any, _: object) -> None:
        self.seen: set[str] = set()

    def handle_stop(self, context: Any, stream: Any) -> bool:
        debugger = context.GetTarget().GetDebugger()
        category = debugger.GetCategory("pyobjrt") or debugger.CreateCategory("pyobjrt")
        category.SetEnabled(True)
        for module in context.GetTarget().module_iter():
            if (path := module.GetFileSpec().fullpath) not in self.seen:
                self.seen.add(path)
                for name in classes_in(module):
                    provider = lldb.SBTypeSynthetic.CreateWithClassName(f"{__name__}.Ivars")
                    category.AddTypeSynthetic(lldb.SBTypeNameSpecifier(name), provider)
        return True
