"""Gathers what classes declare, from their images or from Python, as the fuzzer's catalog."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pyobjrt import ObjCClass, ObjCError, address_of, runtime
from pyobjrt.compiling import elf, loader, outlines
from pyobjrt.compiling.image import Image
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.interfaces import Interfaces
from pyobjrt.fuzzing.public_api import PublicAPI
from pyobjrt.fuzzing.recipes import Action, Call, Recipe
from pyobjrt.fuzzing.subject import PRIVATE_HEADER
from pyobjrt.testing._python_interfaces import PYTHON_FILE, PythonReader, is_defined_in_python


class Declared:
    """`subjects` names the classes to test. Others serve only as arguments."""

    def __init__(self, given: Sequence[ObjCClass | Image], skipped: Sequence[str]) -> None:
        classes = [each for each in given if isinstance(each, ObjCClass)]
        whole = [each for each in given if isinstance(each, Image)]
        in_python = PythonReader(classes)
        images = [*whole, *filter(None, map(_image_of, in_python.other_classes))]
        self._classes: dict[str, Mapping[str, Any]] = {
            name: image.classes for image in images for name in image.classes
        }
        self._classes |= dict.fromkeys(in_python.classes, in_python.classes)

        interfaces = Interfaces(reads_foundation=bool(images))
        self.subjects = [cls.__name__ for cls in classes]
        for image in dict.fromkeys(images):
            before = {name: len(each.implemented) for name, each in interfaces.classes.items()}
            _read(image, interfaces)
            if image in whole:  # with the classes that it has categories on
                self.subjects += (
                    name
                    for name, each in interfaces.classes.items()
                    if len(each.implemented) > before.get(name, 0)
                )
        in_python.add_to(interfaces)
        for cls in classes:
            if not (is_defined_in_python(cls) or _image_of(cls)):
                raise ObjCError(
                    f"{cls.__name__} is not defined in Python or by an image that pyobjrt loaded. "
                    "To test a category on it, pass the category's image"
                )

        # A source's own @interfaces are public if they are asked for, or no header has any.
        paths = {each.path for each in interfaces.classes.values() if each.implemented_in}
        has_headers = any(path.endswith(".h") for path in paths)
        asked = {PYTHON_FILE, *(interfaces.classes[cls.__name__].path for cls in classes)}

        def is_public(path: str) -> bool:
            is_header = path.endswith(".h") and not PRIVATE_HEADER.search(Path(path).stem)
            return path in asked or is_header or not (has_headers or path.endswith(".h"))

        self.api = PublicAPI(interfaces, is_public, skipped=skipped)
        self.interfaces = interfaces
        hidden = {name for name, each in interfaces.classes.items() if each.implemented_in}
        hidden -= set(self.api.classes)
        self.subjects = [name for name in dict.fromkeys(self.subjects) if name not in hidden]
        inherited = {name for each in self.subjects for name in interfaces.ancestry(each)}
        self.receivers = [*dict.fromkeys([*self.subjects, *(inherited & {*self.api.classes})])]
        self.catalog = Catalog(self.api, only=self.receivers)
        self.left_out = {
            name: reason
            for name, reason in self.catalog.left_out.items()
            if name[2:].partition(" ")[0] in self.receivers
        }
        self.calls = [
            call for call in self.catalog.sends.values() if call and self._is_wanted(call)
        ]

    def _is_wanted(self, call: Call) -> bool:
        entry = call.entry
        if not (entry and call.is_operation and entry.receiver in self.receivers):
            return False
        if any(each.is_bridged for each in (entry.result, *entry.parameters)):
            self.left_out[entry.name] = "Python cannot pass Core Foundation's types"
            return False
        is_for_instances = call.action is Action.SEND and not entry.method.is_class_method
        return is_for_instances or entry.receiver in self.subjects

    def fits(self, cls: type, recipe: Recipe) -> bool:
        names = (each.__name__ for each in cls.__mro__)
        known = next((name for name in names if name in self.interfaces.classes), None)
        return known is not None and self.catalog.fits(known, recipe.type)

    def class_named(self, name: str) -> Any:
        """Its own image's, whichever class has the name by now."""
        return self._classes[name][name] if name in self._classes else runtime.objc_getClass(name)


def _image_of(cls: ObjCClass) -> Image | None:
    return next((image for image in loader.images if address_of(cls) in image.addresses), None)


def _read(image: Image, interfaces: Interfaces) -> None:
    if not image._outlines:
        raise ObjCError(f"{image.path} has no declarations: make it with `pyobjrt build --shared`")
    try:
        for outline, has_arc in outlines.read(image._outlines):
            interfaces.read(outline, has_arc=has_arc)
    except elf.FormatError as error:
        raise ObjCError(f"{image.path} {error}") from None
