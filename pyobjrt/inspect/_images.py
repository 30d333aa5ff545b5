"""The sections through which an image gives its classes and references to the runtime."""

import os
from typing import Any, cast

from pyobjrt import _inspect
from pyobjrt.compiling.image import Image
from pyobjrt.inspect._snapshot import RECORDS, Listing, Record
from pyobjrt.pictures.model import Card, Diagram, Tone, row
from pyobjrt.pictures.words import counted, listed

PURPOSES = {
    "objc_classlist": "classes",
    "objc_nlclslist": "classes with +load",
    "objc_catlist": "categories",
    "objc_catlist2": "categories on stubs",
    "objc_nlcatlist": "categories with +load",
    "objc_protolist": "protocols",
    "objc_stublist": "Swift's stubs",
    "objc_protorefs": "@protocol()",
    "objc_selrefs": "selectors in use",
    "objc_classrefs": "classes in use",
    "objc_superrefs": "senders to super",
    "objc_imageinfo": "one for each file",
}


class Section(Record):
    name: str
    address: int
    entries: tuple[str, ...]

    def _card(self) -> Card:
        rows = [row(hex(self.address + 8 * i), entry) for i, entry in enumerate(self.entries)]
        tone = Tone.TEAL if self.name.endswith("refs") else Tone.BLUE
        return Card(self.name, self.name, rows, tone, PURPOSES[self.name], most_rows=8, longest=40)


class Sections(Listing[Section]):
    path: str
    address: int

    def __getitem__(self, index: Any) -> Any:
        """A section by position or by name."""
        if isinstance(index, str):
            return {each.name: each for each in self}[index]
        return self.items[index]

    def _diagram(self) -> Diagram:
        used = [each for each in self if each.entries]
        empty = [each.name for each in self if not each.entries]
        return Diagram(
            f"Sections of {os.path.basename(self.path)}",
            [
                [each._card() for each in used if each.name.endswith("list") == is_list]
                for is_list in (True, False)
            ],
            summary=f"{counted(len(used), 'section')} in use, from {self.address:#x}",
            notes=[f"Empty: {listed(empty, len(empty))}."] if empty else [],
        )


def sections(subject: object) -> Sections:
    """The sections of an image from `compile` or `load`, or of the one that defines a class."""
    if isinstance(subject, Image):
        snapshot = _inspect.image_at(RECORDS, subject.addresses.start)
    else:
        snapshot = _inspect.image(RECORDS, subject)
    if snapshot is None:
        raise ValueError("no image defines this class: it was made at run time")
    return cast(Sections, snapshot)
