"""Links plain objects in a quarter of the time that clang takes.

clang spends as long starting as the linker spends on a small program, so it is asked for the
linker's command once. And the linker spends half of its time reading the C++ library, which
Objective-C reaches only through the runtime, and a quarter of the rest reading the math library.
"""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from pyobjrt.compiling import cache, elf, process
from pyobjrt.compiling.compilation import tool_facts
from pyobjrt.compiling.dependencies import Dependencies, stamp_of
from pyobjrt.compiling.toolchain import CXX_LIBRARY, Toolchain, system_library

# These stand for the objects and the output. clang wants its inputs to exist.
OBJECTS, OUTPUT = os.devnull, "pyobjrt-output"
CXX_SYMBOL = re.compile(rb"_Z[A-Za-z]\w\w|__cxa_|__gxx_|__dynamic_cast")


def linker_words(command: list[str], toolchain: Toolchain, scratch: Path) -> list[str]:
    key = cache.key_for("-###", command, tool_facts(toolchain))
    if entry := cache.fetch(key):
        return os.fsdecode(entry[0]).split("\0")
    printed = process.run([*command, "-###", "-o", OUTPUT], scratch).diagnostics
    quoted = re.findall(r' "((?:\\.|[^"\\])*)"', printed.rstrip().rpartition("\n")[2])
    words = [re.sub(r"\\(.)", r"\1", word) for word in quoted]
    files = {word: stamp_of(word) for word in words if os.path.isfile(word)}
    cache.store(key, os.fsencode("\0".join(words)), "", Dependencies(files))
    return words


def math_symbols() -> list[bytes]:
    key = cache.key_for("math symbols", os.confstr("CS_GNU_LIBC_VERSION"))
    if entry := cache.fetch(key):
        return entry[0].split()
    path = system_library("libm.so.6")
    symbols = elf.SharedObject(Path(path).read_bytes()).symbols
    names = [symbol.name.encode() for symbol in symbols if symbol.is_defined]
    cache.store(key, b" ".join(names), "", Dependencies({path: stamp_of(path)}))
    return names


def may_use_math(objects: Collection[bytes]) -> bool:
    """Its vector functions are not listed, but their names look like those of C++."""
    used = {name for each in objects for name in elf.undefined_symbols(each)}
    return not used.isdisjoint(math_symbols())


def direct_command(
    toolchain: Toolchain,
    objects: dict[str, bytes],
    flags: Sequence[str],
    shared: bool,
    scratch: Path,
) -> list[str] | None:
    """The linker's command, less its `-o`, for objects by their paths and flags that name no file.
    None if the compiler has to do the linking."""
    command = toolchain.link_command([OBJECTS, *flags], arc=False, shared=shared)
    if toolchain.is_zig or any(word.startswith("-fsanitize") for word in command):
        return None
    words = linker_words(command, toolchain, scratch)
    if not {OBJECTS, OUTPUT, CXX_LIBRARY} <= set(words) or "\ufffd" in "".join(words):
        return None
    output = words.index(OUTPUT)
    del words[output - 1 : output + 1]
    if not any(map(CXX_SYMBOL.search, objects.values())):
        # Or the linker would read it all the same, to check the runtime's own references.
        words[words.index(CXX_LIBRARY)] = "--allow-shlib-undefined"
        if not may_use_math(objects.values()):
            words = [word for word in words if word != "-lm"]
    position = words.index(OBJECTS)
    return [*words[:position], *objects, *words[position + 1 :]]
