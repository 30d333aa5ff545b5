"""Turns a cell into a whole translation unit, by putting in front the declarations that it uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyobjrt import runtime
from pyobjrt._core import ObjCClass
from pyobjrt.compiling import Image, Source, translate
from pyobjrt.notebook.branches import taken_branches
from pyobjrt.notebook.declarations import Declaration, defines_main, find_declarations, names_in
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
    has_main: bool
    uses: list["Unit"] = field(default_factory=list)
    """The earlier cells whose code it may need, each after those that it needs itself."""
    foreign_classes: list[str] = field(default_factory=list)
    """The classes that it uses and no cell defined."""


@dataclass
class Known:
    declaration: Declaration
    unit: Unit | None = None
    image: Image | None = None
    position: int = 0  # among its cell's declarations

    @property
    def is_cxx(self) -> bool:
        return self.unit is not None and self.unit.source.cxx

    @property
    def is_import(self) -> bool:
        return self.declaration.key.startswith(("<", '"'))

    def text_for(self, cxx: bool) -> str:
        text = self.declaration.text
        needs_c_linkage = cxx and not self.is_cxx and text.endswith(";") and text[0] not in "#@"
        return f'extern "C" {{ {text} }}' if needs_c_linkage else text


def is_built_in(cls: ObjCClass) -> bool:
    return Path(runtime.class_getImageName(cls) or "").name.startswith("libobjcrt")


class Workspace:
    """The newest declaration of each thing that the cells so far have declared."""

    def __init__(self) -> None:
        self._known: list[Known] = []

    def remember(self, unit: Unit, image: Image) -> None:
        keys = {each.key for each in unit.declarations}

        def is_replaced(old: Known) -> bool:
            if old.is_import and unit.source.cxx and not old.is_cxx:
                return False  # or only C++ cells would get it
            # A class that is defined again starts with no categories.
            return old.declaration.key in keys or old.declaration.category_of in image.classes

        self._known = [old for old in self._known if not is_replaced(old)]
        self._known += (Known(each, unit, image, n) for n, each in enumerate(unit.declarations))

    def _providers(self, name: str) -> list[Known]:
        found = [known for known in self._known if name in known.declaration.names]
        key, cls = f"@interface {name}", runtime.objc_lookUpClass(name)
        if cls is None or is_built_in(cls):
            return found
        known = next((each for each in found if each.declaration.key == key), None)
        if known and known.image and known.image.classes.get(name) is cls:
            return found
        # Python, or compile(), has defined it, or has taken its name since a cell did.
        described = Known(Declaration(key, interface_of(cls), frozenset([name])))
        return [described, *(other for other in found if other is not known)]

    def _needed_by(self, code: str, own: list[Declaration], cxx: bool) -> list[Known]:
        """The earlier declarations that a cell uses, each after those that it uses itself."""
        defined = [each for each in own if not each.category_of and not each.is_forward]
        own_names = {name for each in defined for name in each.names}
        own_keys = {each.key for each in own if each.names and not each.is_forward}
        visited: set[Declaration] = set()
        needed: list[Known] = []

        def providers_for(text: str) -> Iterator[Known]:
            for name in sorted(names_in(text) - own_names):
                yield from self._providers(name)

        def add(known: Known) -> None:
            declaration = known.declaration
            # The categories of a class that this cell defines again belong to the old class.
            is_replaced = declaration.key in own_keys or declaration.category_of in own_names
            if is_replaced or declaration in visited:
                return
            visited.add(declaration)
            for provider in () if known.is_import else providers_for(declaration.text):
                # What came later in the same cell cannot have been needed first.
                if provider.unit is known.unit and provider.position > known.position:
                    pending.append(provider)
                else:
                    add(provider)
            needed.append(known)

        nameless = (known for known in self._known if not known.declaration.names)
        pending = [known for known in nameless if cxx or not known.is_cxx]
        pending.sort(key=lambda known: not known.is_import)
        pending += providers_for(code)
        for known in pending:
            add(known)
        return superclasses_first(needed)

    def _assemble(self, cell: str, code: str, arc: bool, cxx: bool, flags: Sequence[str]) -> Unit:
        own = list(find_declarations(code))
        needed = self._needed_by(cell, own, cxx)
        lines = [f"#import <{header}>" for header in HEADERS]
        # Declared ahead, since two of them may mention each other.
        for each in [*own, *(known.declaration for known in needed)]:
            kind, _, name = each.key.partition(" ")
            if kind in ("@interface", "@protocol"):
                lines.append(f"{'@class' if kind == '@interface' else kind} {name};")
        lines += [known.text_for(cxx) for known in needed]
        text = "\n".join([*lines, f'#line {FIRST_LINE} "{CELL_NAME}"', cell])

        unit = Unit(Source(text, "earlier cells", cxx), arc, flags, own, defines_main(code))
        for known in needed:
            if known.unit is None:
                unit.foreign_classes += known.declaration.names
            elif known.declaration.names:
                unit.uses += [u for u in [*known.unit.uses, known.unit] if u not in unit.uses]
        return unit

    def unit_for(self, cell: str, *, arc: bool, cxx: bool, flags: Sequence[str]) -> Unit:
        def preprocess(text: str) -> str:
            source = self._assemble(text, "", arc, cxx, flags).source
            return translate(source, [*flags, "-E", "-w"], arc=arc)

        return self._assemble(cell, taken_branches(cell, FIRST_LINE, preprocess), arc, cxx, flags)


def superclasses_first(needed: list[Known]) -> list[Known]:
    """Keeps the order, except that a class goes before what subclasses or extends it."""
    classes = {known.declaration.key: known for known in needed}
    ordered: dict[Declaration, Known] = {}

    def place(known: Known) -> None:
        declaration = known.declaration
        heading = declaration.text.partition("@interface")[2].partition("\n")[0]
        classes.pop(declaration.key, None)
        for name in sorted(names_in(heading)):
            for key in (f"@interface {name}", f"@protocol {name}"):
                if key in classes:
                    place(classes[key])
        ordered.setdefault(declaration, known)

    for known in needed:
        place(known)
    return list(ordered.values())
