"""Makes a project's imports work with its files where they are.

Header maps, which are Xcode's own means, give each header its short names. `@import` becomes
`#import` in a copy of the file, which the compiler reads in its place; a library's headers are
seldom whole modules without the framework that Xcode would build around them.
"""

import hashlib
import os
import re
import struct
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from pyobjrt.compiling import cache as compile_cache
from pyobjrt.compiling.toolchain import Kit
from pyobjrt.projects import code, files
from pyobjrt.projects.model import Target

MAX_GENERATED = 4000
# The modules whose headers are not <Name/Name.h>.
SYSTEM_MODULES = {
    "ObjectiveC": ["objc/runtime.h", "objc/message.h", "objc/NSObject.h", "objc/objc-sync.h"],
    "Darwin": ["CoreFoundation/darwin_libc.h", "libkern/OSAtomic.h", "mach/mach_time.h"],
    "Dispatch": ["dispatch/dispatch.h"],
    "os": ["os/lock.h", "os/log.h"],
    "SQLite3": ["sqlite3.h"],
    "zlib": ["zlib.h"],
}


class Generated:
    """Files named by their content, so that a flag which names one says all about it."""

    def __init__(self) -> None:
        if folder := compile_cache.private_folder("generated"):
            compile_cache.evict(folder, MAX_GENERATED)
        else:
            self._temporary = tempfile.TemporaryDirectory(prefix="pyobjrt-")
            folder = Path(self._temporary.name)
        self.folder = folder

    def file(self, content: bytes | str, suffix: str) -> Path:
        content = files.encode_text(content) if isinstance(content, str) else content
        path = self.folder / (hashlib.sha256(content).hexdigest()[:32] + suffix)
        if not path.exists():
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as partial:
                partial.write(content)
            try:
                os.link(partial.name, path)  # another's copy may be in use by now
            except OSError:
                if not path.exists():
                    raise
            finally:
                os.unlink(partial.name)
        return path

    def header_map(self, entries: Iterable[tuple[str, Path]]) -> str:
        return str(self.file(header_map(entries), ".hmap"))

    def replacing(self, path: Path, text: str) -> list[str]:
        """Flags that make the compiler read this text for the file."""
        return ["-Xclang", "-remap-file", "-Xclang", f"{path};{self.file(text, path.suffix)}"]


def header_map(entries: Iterable[tuple[str, Path]]) -> bytes:
    """A hash table in clang's format, which ignores case. The first entry for a name wins."""
    table: dict[bytes, bytes] = {}
    for name, path in entries:
        table.setdefault(os.fsencode(name).lower(), os.fsencode(path))
    size = 2 << len(table).bit_length()
    buckets, strings = [bytes(12)] * size, bytearray(b"\0\0")  # offset 1 is the empty string
    for key, value in table.items():
        index = sum(13 * (byte - 256 * (byte > 127)) for byte in key) % size
        while any(buckets[index]):
            index = (index + 1) % size
        buckets[index] = struct.pack("<III", len(strings), 1, len(strings) + len(key) + 1)
        strings += key + b"\0" + value + b"\0"
    longest = max(map(len, table.values()), default=0)
    head = struct.pack("<4sHHIIII", b"pamh", 1, 0, 24 + 12 * size, len(table), size, longest)
    return head + b"".join(buckets) + strings


@cache
def kit_headers() -> dict[str, Path]:
    """By their names in lower case."""
    folder = Kit().package / "include"
    return {str(path.relative_to(folder)).lower(): path for path in sorted(folder.rglob("*.h"))}


def module_header_name(module: str) -> str:
    return f"{module}/@import"


def without_module_imports(text: str, modules: Mapping[str, Target]) -> str:
    """Each line keeps its number."""
    if "@import" not in text:
        return text
    for match in reversed(list(code.MODULE_IMPORT.finditer(code.without_comments(text)))):
        name = match[1]
        headers = SYSTEM_MODULES.get(name, [f"{name}/{name}.h"])
        headers = [module_header_name(name)] if name in modules else headers
        line = text.count("\n", 0, match.start()) + 1
        imports = "".join(f"\n#import <{header}>" for header in headers)
        text = f"{text[: match.start()]}{imports}\n#line {line}\n{text[match.end() :]}"
    return text


def probe_header(provider: str) -> str:
    """What Xcode makes of a DTrace provider, with every probe off."""
    lines = []
    for name, body in re.findall(r"provider\s+(\w+)\s*\{(.*?)\}", code.bare_code(provider), re.S):
        for probe in re.findall(r"probe\s+(\w+)", body):
            macro = f"{name}_{probe.replace('__', '_')}".upper()
            lines += [f"#define {macro}(...) ((void)0)\n", f"#define {macro}_ENABLED() 0\n"]
    return "".join(lines)


def search_flags(visible: list[Target], others: list[Path], generated: Generated) -> list[str]:
    """For the first of the `visible` targets. `others` are the rest of the project's headers."""
    framed, bare = [], []
    for target in visible:
        whole = "".join(f'#import "{header}"\n' for header in target.module_headers)
        bare += [(header.name, header) for header in target.headers]
        for module in target.modules:
            framed.append((module_header_name(module), generated.file(whole, ".h")))
            for header in target.headers:
                framed.append((f"{module}/{header.name}", header))
                if module in header.parts[:-2]:  # <Name/Folder/Header.h>
                    start = len(header.parts) - 1 - header.parts[::-1].index(module)
                    framed.append(("/".join(header.parts[start:]), header))
        for path in target.files:
            if path.suffix == ".d" and path.is_file():
                probes = generated.file(probe_header(files.read_text(path)), ".h")
                bare.append((f"{path.stem}.h", probes))
    bare += [(header.name, header) for header in others]
    bare += [(f"{header.parent.name}/{header.name}", header) for _, header in bare[:]]
    by_name = generated.header_map(bare)
    folders = [f"-I{folder}" for target in visible for folder in target.public_folders]
    return [
        "-iquote",
        by_name,
        f"-I{generated.header_map(framed)}",
        *folders,
        "-idirafter",
        by_name,
    ]
