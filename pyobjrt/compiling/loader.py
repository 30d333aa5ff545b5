"""Maps a fresh copy of an image, linked to the newest providers of what it uses.

The dynamic loader alone would hand back a file that it has seen before, know nothing of classes
defined in Python, and run +load while it holds its lock. So it is given an edited, private copy:

- what the image defines is bound to the image itself;
- what it needs from earlier images and from Python is bound to an absolute address;
- its constructors are hidden, and run from here once the loader has returned.
"""

import contextlib
import ctypes
import functools
import hashlib
import os
import re
import tempfile
from pathlib import Path

from pyobjrt import _core, _loading
from pyobjrt.compiling import contracts, elf
from pyobjrt.compiling.image import Definitions, Image
from pyobjrt.compiling.memory_file import map_for_good, memory_file
from pyobjrt.errors import ObjCError

CLASS_SYMBOL = re.compile(r"OBJC_(CLASS|METACLASS|EHTYPE|IVAR)_\$_([^.]+)\.?(.*)")
SYSTEM_LIBRARY = re.compile(r"lib(objcrt|objcrt-foundation|c|m|dl|pthread|gcc_s|stdc\+\+)\.so")

# The functions and variables of the images mapped so far; a later one takes over a name.
_newest_symbols: dict[str, int] = {}
# By the digest of their files, so that an image which others were linked against is mapped once.
_mapped: dict[bytes, Image] = {}
# All of them, since a file may be mapped twice.
images: list[Image] = []
# How many of the process's memory mappings the images hold. They may have nine tenths: past the
# system's limit, threads could not start and malloc would fail.
_mappings = 0


class LoadError(ObjCError, OSError):
    """A file is no whole image, or it needs something that nothing has defined."""


def provide(symbol: str, address: int) -> None:
    """Defines a symbol for the images that are mapped from now on."""
    _newest_symbols[symbol] = address


def is_image(binary: elf.SharedObject) -> bool:
    return any(s.name == "objcrt_image_announce" and not s.is_defined for s in binary.symbols)


def parse(content: bytes, name: str) -> elf.SharedObject:
    try:
        return elf.SharedObject(content)
    except elf.FormatError as error:
        raise LoadError(f"{name} {error}") from None


def address_in(libraries: list[ctypes.CDLL], name: str) -> int | None:
    for library in libraries:
        with contextlib.suppress(AttributeError, UnicodeError):
            return ctypes.cast(library[name], ctypes.c_void_p).value
    return None


def is_built_in(protocol: str) -> bool:
    """An image has a copy of every protocol that it mentions, NSObject and NSCopying included."""
    return bool(address_in([ctypes.CDLL(_core.__file__)], f"objcrt_protocol_{protocol}"))


def locate(needed: str, binary: elf.SharedObject, name: str) -> Path | None:
    """Finds a dependency that is not the system's or the runtime's own."""
    if SYSTEM_LIBRARY.match(needed):
        return None
    origin = os.path.dirname(os.path.abspath(name))
    search = ":".join(binary.strings(elf.DT_RUNPATH) + binary.strings(elf.DT_RPATH))
    search = f"{os.environ.get('LD_LIBRARY_PATH', '')}:{search}"
    folders = [re.sub(r"\$ORIGIN|\$\{ORIGIN\}", lambda _: origin, f) for f in search.split(":")]
    candidates = [needed] if "/" in needed else [os.path.join(f, needed) for f in folders if f]
    return next((Path(path).absolute() for path in candidates if os.path.isfile(path)), None)


def open_dependencies(
    binary: elf.SharedObject, name: str, dependents: tuple[str, ...]
) -> tuple[list[ctypes.CDLL], list[ctypes.CDLL]]:
    """Returns the libraries that the dynamic loader finds by itself, and those found from here."""
    system, private = [], []
    for entry in binary.entries(elf.DT_NEEDED):
        needed = binary.string(entry.value)
        path = locate(needed, binary, name)
        if path is None:
            system.append(ctypes.CDLL(needed))
            continue
        content = path.read_bytes()
        dependency = parse(content, str(path))
        if is_image(dependency):
            image = _mapped.get(hashlib.sha256(content).digest())
            private.append((image or map_image(content, str(path), (*dependents, name))).library)
        else:
            (system if dependency.entries(elf.DT_SONAME) else private).append(
                ctypes.CDLL(str(path))
            )
        if not dependency.entries(elf.DT_SONAME):  # the loader would not know that it has it
            binary.remove_entry(entry)
    return system, private


def bind_symbols(binary: elf.SharedObject, name: str, dependents: tuple[str, ...]) -> None:
    system, private = open_dependencies(binary, name, dependents)
    missing = set()
    address: int | None
    for symbol in binary.symbols:
        is_required = symbol.binding == elf.STB_GLOBAL
        if symbol.is_defined:
            if is_required:  # weak definitions, such as C++ type information, are meant to merge
                binary.bind_to_itself(symbol)
            continue
        if address_in(system, symbol.name):
            continue
        if match := CLASS_SYMBOL.fullmatch(symbol.name):
            address = _loading.class_symbol(*match.groups())
            what = f"the ivar {match[2]}.{match[3]}" if match[3] else f"the class {match[2]}"
        else:
            address = address_in(private, symbol.name) or _newest_symbols.get(symbol.name)
            what = symbol.name
        if address:
            binary.bind_to_address(symbol, address)
        elif is_required and not address_in([ctypes.pythonapi], symbol.name):
            missing.add(what)
    if missing:
        raise LoadError(f"{name} uses what nothing has defined: {', '.join(sorted(missing))}")


@functools.cache
def mapping_limit() -> int:
    try:
        allowed = int(Path("/proc/sys/vm/max_map_count").read_bytes())
    except OSError:
        allowed = 65530  # Linux's default
    return allowed * 9 // 10


def is_being_debugged() -> bool:
    return b"\nTracerPid:\t0\n" not in Path("/proc/self/status").read_bytes()


def open_copy(binary: elf.SharedObject, name: str) -> tuple[int, int]:
    """Returns the loader's handle, and the image's base address."""
    global _mappings
    needed = binary.mapping_count + 2  # the part that is made read-only, and the whole file
    if _mappings + needed > mapping_limit():
        raise LoadError(
            f"{name} cannot be loaded: images are never unmapped, and this process has as many as "
            "the system's vm.max_map_count leaves room for; start another process"
        )
    with memory_file(binary.content) as file:
        # A debugger opens the same path, so to it "self" would be itself.
        folder = f"/proc/{os.readlink('/proc/self')}/fd"
        if is_being_debugged():  # it reads the file again later, by the image's name
            path = os.fsencode(f"{folder}/{os.dup(file.fileno())}")
            opened = _loading.open_image(path, path)
        else:
            # The loader knows files by their paths, and descriptors get reused: hence a link.
            with tempfile.TemporaryDirectory(prefix="pyobjrt-") as scratch:
                link = os.path.join(scratch, "image")
                os.symlink(f"{folder}/{file.fileno()}", link)
                opened = _loading.open_image(os.fsencode(link), os.fsencode(name))
        map_for_good(file)  # for a debugger that attaches later
    _mappings += needed
    return opened


def debug_content_at(address: int) -> tuple[bytes, int]:
    """The file of the image at an address, if it has debug information, and the address in it."""
    for image in list(_mapped.values()):
        if address in image.addresses:
            return image._debug_content, address - image.addresses.start
    return b"", 0


def map_image(content: bytes, name: str, dependents: tuple[str, ...] = ()) -> Image:
    if name in dependents:
        raise LoadError(f"{name} depends on itself, through {dependents[-1]}")
    binary = parse(content, name)
    if not is_image(binary):
        raise LoadError(f"{name} is not an Objective-C image: use `pyobjrt build --shared`")
    for entry in binary.entries(elf.DT_INIT_ARRAY) + binary.entries(elf.DT_INIT_ARRAYSZ):
        binary.remove_entry(entry)
    try:
        methods, outlines = contracts.read(binary), list(binary.notes(contracts.OUTLINES))
        bind_symbols(binary, name, dependents)
        handle, base = open_copy(binary, name)
    except LoadError:
        raise
    except elf.FormatError as error:
        raise LoadError(f"{name} {error}") from None
    except OSError as error:
        raise LoadError(f"{name} cannot be loaded: {error}") from None

    def slots(section_name: str) -> range:
        address, _, size = binary.sections.get(section_name, (0, 0, 0))
        return range(base + address, base + address + size, ctypes.sizeof(ctypes.c_void_p))

    _newest_symbols.update((s.name, base + s.value) for s in binary.symbols if s.is_defined)
    contracts.declare(methods, slots("objc_classlist"), slots("objc_catlist"))
    constructors = slots(".init_array")
    _loading.initialize(constructors.start, len(constructors))
    # A class whose weakly imported superclass is missing has no address.
    listed = map(_loading.class_in_slot, slots("objc_classlist"))
    classes = {class_name: address for class_name, address in listed if address}
    protocols = {
        protocol: address
        for protocol, address in map(_loading.protocol_in_slot, slots("objc_protolist"))
        if not is_built_in(protocol)
    }
    image = Image(
        name,
        ctypes.CDLL(name, handle=handle),
        Definitions(classes, _loading.wrap_class),
        Definitions(protocols, _loading.wrap_protocol),
        range(base, base + binary.memory_size),
        content if ".debug_info" in binary.sections else b"",
        outlines,
    )
    images.append(image)
    _mapped[hashlib.sha256(content).digest()] = image
    return image
