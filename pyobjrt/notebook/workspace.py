"""Remembers what the cells so far have declared, and puts in front of a new cell what it uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyobjrt import runtime
from pyobjrt._core import ObjCClass
from pyobjrt.compiling import Image
from pyobjrt.compiling.snippets import items, reading
from pyobjrt.compiling.snippets.items import Kind
from pyobjrt.compiling.snippets.snippet import SCRATCH, Snippet
from pyobjrt.compiling.snippets.tokens import names_in, text_at
from pyobjrt.notebook.declarations import MACRO, Declaration, moved_symbol
from pyobjrt.notebook.interfaces import interface_of
from pyobjrt.notebook.units import CELL_NAME, Unit

# Each earlier declaration is a file of its own in clang's diagnostics.
CONFLICT = re.compile(
    r"^earlier declaration (\d+):\d+:\d+: (note: previous|error: rede)", re.MULTILINE
)
QUIET = ("#pragma clang diagnostic push", '#pragma clang diagnostic ignored "-Weverything"')
UNKNOWN_SELECTOR = re.compile(r"no known (?:instance|class) method for selector '(.*?)'")


@dataclass
class Known:
    declaration: Declaration
    unit: Unit | None = None
    image: Image | None = None
    position: int = 0  # among its cell's declarations

    @property
    def is_cxx(self) -> bool:
        return self.unit is not None and self.unit.cxx

    @property
    def is_import(self) -> bool:
        return self.declaration.key.startswith(("<", '"'))

    def text_for(self, cxx: bool) -> str:
        text = self.declaration.text
        needs_c_linkage = cxx and not self.is_cxx and text.endswith(";") and text[0] not in "#@"
        return f'extern "C" {{ {text} }}' if needs_c_linkage else text


def is_built_in(cls: ObjCClass) -> bool:
    return Path(runtime.class_getImageName(cls) or "").name.startswith("libobjcrt")


class Preface:
    """The earlier declarations that one cell gets.

    It gets none of what it declares itself. That begins as a guess from its tokens, and grows by
    what clang says.
    """

    def __init__(self, workspace: "Workspace", snippet: Snippet, cell: str, cxx: bool) -> None:
        self.workspace, self.cxx = workspace, cxx
        self.cell = f"self\n{cell}" if snippet.needs_self else cell
        self.snippet = snippet
        self.own_names: set[str] = set()
        self.own_keys: set[str] = set()
        self.forwards: list[str] = []
        self.renamed: set[str] = set()  # variables whose names a header has taken, such as `index`
        self.needed: list[Known] = []
        for item in snippet.items:
            self._guess(item)
        if snippet.self_class:
            self.own_names |= {"self", *([SCRATCH] if snippet.self_class == SCRATCH else [])}

    def _guess(self, item: items.Item) -> None:
        name = item.probable_name or ""
        if item.kind is Kind.CONTAINER:
            keyword, _, bracket, category = (
                text_at(item.tokens, item.keyword_index + n) for n in range(4)
            )
            if keyword == "@interface" and bracket == "(":
                self.own_keys.add(f"{name}({category.strip(')')})")
            elif keyword != "@implementation":
                self.own_names.add(name)
                self.forwards.append(f"{keyword} {name}")
        elif macro := MACRO.match(item.text):
            # A cell with conditionals may be asking whether the macro is defined already.
            if macro[1] == "define" and not any(map(items.is_conditional, self.snippet.items)):
                self.own_keys.add(macro[2])
        elif item.kind is Kind.VARIABLE or (item.kind is Kind.DEFINITION and len(item.tokens) > 3):
            self.own_names.add(name)

    def text(self) -> str:
        own_names = self.own_names | set(self.snippet.undeclared_classes)
        self.needed = self.workspace.needed_by(self.cell, own_names, self.own_keys, self.cxx)
        lines = []
        # Declared ahead, since two of them may mention each other.
        keys = [
            *self.forwards,
            *(
                f"@interface {name}"
                for name in own_names & {SCRATCH, *self.snippet.undeclared_classes}
            ),
        ]
        for key in [*keys, *(known.declaration.key for known in self.needed)]:
            kind, _, name = key.partition(" ")
            if kind in ("@interface", "@protocol") and name.isidentifier():
                lines.append(f"{'@class' if kind == '@interface' else kind} {name};")
        for number, known in enumerate(self.needed):
            name = known.declaration.key
            lines += [f"#define {name} {moved_symbol(name)}"] if name in self.renamed else []
            lines += [f'#line 1 "earlier declaration {number}"', known.text_for(self.cxx)]
        # Their own cells have shown their warnings.
        lines = [*QUIET, *lines, "#pragma clang diagnostic pop"] if lines else []
        return "".join(f"{line}\n" for line in lines)

    def mend(self, diagnostics: str) -> bool:
        before = len(self.own_names) + len(self.renamed) + len(self.cell)
        for selector in UNKNOWN_SELECTOR.findall(diagnostics):  # it is sent to an `id`
            owners = self.workspace.owners_of(selector) - names_in(self.cell)
            self.cell = " ".join([*sorted(owners), self.cell])
        for number, what in CONFLICT.findall(diagnostics):
            declaration = self.needed[int(number)].declaration
            if what.startswith("note"):
                self.own_names |= declaration.names
            elif declaration.is_moved:
                self.renamed.add(declaration.key)
        return len(self.own_names) + len(self.renamed) + len(self.cell) > before


class Workspace:
    """The newest declaration of each thing that the cells so far have declared."""

    def __init__(self) -> None:
        self._known: list[Known] = []

    def names(self) -> set[str]:
        return {name for known in self._known for name in known.declaration.names}

    def forget(self, keys: set[str]) -> None:
        self._known = [known for known in self._known if known.declaration.key not in keys]

    def remember(self, unit: Unit, image: Image) -> None:
        keys = {each.key for each in unit.declarations}
        variables = {each.key for each in unit.declarations if each.is_variable}

        def is_replaced(old: Known) -> bool:
            if old.is_import and unit.cxx and not old.is_cxx:
                return False  # or only C++ cells would get it
            if (
                not variables.isdisjoint(old.declaration.names)
                and old.declaration.key.isidentifier()
            ):
                return True
            # A class that is defined again starts with no categories.
            return old.declaration.key in keys or old.declaration.category_of in image.classes

        self._known = [old for old in self._known if not is_replaced(old)]
        self._known += (Known(each, unit, image, n) for n, each in enumerate(unit.declarations))

    def _is_missing(self, name: str) -> bool:
        cls = runtime.objc_lookUpClass(name)
        return cls is None or any(
            known.unit and name in known.unit.snippet.implied_classes
            for known in self._known
            if known.image
            and name in known.declaration.names
            and known.image.classes.get(name) is cls
        )

    def owners_of(self, selector: str) -> set[str]:
        """The classes and protocols whose declarations mention a selector."""
        word = selector.partition(":")[0]
        return {
            name
            for known in self._known
            if known.declaration.text.startswith("@") and word in names_in(known.declaration.text)
            for name in known.declaration.names
        }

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

    def needed_by(
        self, code: str, own_names: set[str], own_keys: set[str], cxx: bool
    ) -> list[Known]:
        """The earlier declarations that a cell uses, each after those that it uses itself."""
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

    def unit_for(
        self, cell: str, first_line: int, *, arc: bool, cxx: bool, flags: Sequence[str]
    ) -> Unit:
        declarations = [known.declaration for known in self._known]
        variables = {each.key for each in declarations if each.is_variable}
        macros = {
            m[2]: m[3].replace("\\\n", " ").replace("#", "")
            for each in declarations
            if (m := MACRO.match(each.text))
        }
        classes = {
            each.key.removeprefix("@interface ")
            for each in declarations
            if each.key.startswith("@interface ")
        }
        parts = items.split(cell, variables, macros)
        snippet = Snippet(parts, CELL_NAME, first_line, variables | classes, self._is_missing)
        preface = Preface(self, snippet, cell, cxx)
        while True:
            found = reading.read(
                snippet, flags, arc=arc, cxx=cxx, preface=preface.text, mend=preface.mend
            )
            unit = Unit(snippet, found, preface.text(), arc, cxx, flags)
            # C lets a definition follow a declaration, and it would then take that one's symbol.
            defined = {each.key for each in unit.declarations if not each.is_moved}
            clashes = defined & {
                k.declaration.key for k in preface.needed if k.declaration.is_moved
            }
            if not clashes:
                break
            preface.own_names |= clashes

        for known in preface.needed:
            if known.unit is None:
                unit.foreign_classes += known.declaration.names
            elif known.declaration.names and not known.declaration.is_moved:
                unit.uses += [u for u in [*known.unit.uses, known.unit] if u not in unit.uses]
        return unit

    def moved_variables_used(self, unit: Unit) -> list[str]:
        moved = {known.declaration.key for known in self._known if known.declaration.is_moved}
        used = (node.name for node in unit.reading.before if node.text.startswith("used "))
        return [
            name for name in (each.removeprefix(moved_symbol("")) for each in used) if name in moved
        ]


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
