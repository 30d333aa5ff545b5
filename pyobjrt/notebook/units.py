"""Turns a cell into a whole translation unit, by putting in front the declarations that it uses."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyobjrt import runtime
from pyobjrt._core import ObjCClass
from pyobjrt.compiling import Image, Source
from pyobjrt.notebook.declarations import Declaration, find_declarations, names_in
from pyobjrt.notebook.interfaces import interface_of

CELL_NAME = "cell"
HEADERS = ["Foundation/Foundation.h", "objc/message.h", "objc/runtime.h", "stdio.h"]
FIRST_LINE = 2  # an editor counts the line that says %%objc


@dataclass(eq=False)
class Unit:
    source: Source
    arc: bool
    flags: Sequence[str]
    declarations: list[Declaration]
    uses: list["Unit"] = field(default_factory=list)
    """The earlier cells whose code it may need, each after those that it needs itself."""
    foreign_classes: list[str] = field(default_factory=list)
    """The classes that it uses and no cell defined."""


@dataclass
class Known:
    declaration: Declaration
    unit: Unit | None = None
    image: Image | None = None


def is_built_in(cls: ObjCClass) -> bool:
    return Path(runtime.class_getImageName(cls) or "").name.startswith("libobjcrt")


class Workspace:
    """The newest declaration of each thing that the cells so far have declared."""

    def __init__(self) -> None:
        self._known: dict[str, Known] = {}

    def remember(self, unit: Unit, image: Image) -> None:
        # A class that is defined again starts with no categories.
        self._known = {
            key: known
            for key, known in self._known.items()
            if known.declaration.category_of not in image.classes
        }
        for declaration in unit.declarations:
            self._known.pop(declaration.key, None)
            self._known[declaration.key] = Known(declaration, unit, image)

    def _providers(self, name: str) -> list[Known]:
        found = [known for known in self._known.values() if name in known.declaration.names]
        key, cls = f"@interface {name}", runtime.objc_lookUpClass(name)
        if cls is None or is_built_in(cls):
            return found
        known = self._known.get(key)
        if known and known.image and known.image.classes.get(name) is cls:
            return found
        # Python, or compile(), has defined it, or has taken its name since a cell did.
        described = Known(Declaration(key, interface_of(cls), frozenset([name])))
        return [described, *(other for other in found if other is not known)]

    def unit_for(self, cell: str, *, arc: bool, cxx: bool, flags: Sequence[str]) -> Unit:
        own = list(find_declarations(cell))
        own_names = {name for each in own if not each.category_of for name in each.names}
        visited = {each.key for each in own}
        # The categories of a class that this cell defines again belong to the old class.
        visited |= {k for k, old in self._known.items() if old.declaration.category_of in own_names}
        needed = [known for known in self._known.values() if not known.declaration.names]

        def add_providers_for(text: str) -> None:
            for name in sorted(names_in(text) - own_names):
                for known in self._providers(name):
                    if known.declaration.key not in visited:
                        visited.add(known.declaration.key)
                        add_providers_for(known.declaration.text)
                        needed.append(known)

        add_providers_for(cell)
        lines = [f"#import <{header}>" for header in HEADERS]
        # Declared ahead, since two of them may mention each other.
        for key in sorted(visited):
            kind, _, name = key.partition(" ")
            if kind in ("@interface", "@protocol"):
                lines.append(f"{'@class' if kind == '@interface' else kind} {name};")
        lines += [known.declaration.text for known in superclasses_first(needed)]
        text = "\n".join([*lines, f'#line {FIRST_LINE} "{CELL_NAME}"', cell])

        unit = Unit(Source(text, "earlier cells", cxx), arc, flags, own)
        for known in needed:
            if known.unit is None:
                unit.foreign_classes += known.declaration.names
            elif known.declaration.names:
                unit.uses += [u for u in [*known.unit.uses, known.unit] if u not in unit.uses]
        return unit


def superclasses_first(needed: list[Known]) -> list[Known]:
    """Keeps the order, except that a class goes before what subclasses or extends it."""
    classes = {known.declaration.key: known for known in needed}
    ordered: dict[str, Known] = {}

    def place(known: Known) -> None:
        declaration = known.declaration
        heading = declaration.text.partition("@interface")[2].partition("\n")[0]
        classes.pop(declaration.key, None)
        for name in sorted(names_in(heading)):
            for key in (f"@interface {name}", f"@protocol {name}"):
                if key in classes:
                    place(classes[key])
        ordered.setdefault(declaration.key, known)

    for known in needed:
        place(known)
    return list(ordered.values())
