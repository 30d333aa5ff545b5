"""Finds an Objective-C compiler, and knows the flags that make it target this runtime.

This module imports nothing from the package, so that the native tests can use it with a build that
Python cannot load, such as one for another CPU.
"""

import importlib.util
import json
import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).resolve().parent.parent
CPU = os.uname().machine
CXX_SUFFIXES = (".mm", ".M", ".cc", ".cpp", ".cxx")
NO_COMPILER = (
    "compiling Objective-C needs clang: install it with your system's package manager, "
    "or run: pip install 'ziglang>=0.15.2,<0.18'"
)
LANGUAGE_FLAGS = (
    "-fobjc-runtime=macosx-10.15",
    "-fblocks",
    "-Xclang",  # as on Apple's platforms, a block's signature names its arguments' classes
    "-fencode-extended-block-signature",
    "-Xclang",  # and a block may take a class where id<Protocol> is passed
    "-fcompatibility-qualified-id-block-type-checking",
    "-fobjc-exceptions",
    "-fobjc-arc-exceptions",  # or an exception from a Python method would leak strong locals
    "-fobjc-weak",
    "-fno-constant-cfstrings",
    "-fsigned-char",  # as on Apple's arm64, and unlike Linux's
    "-fexceptions",
    "-fPIC",
    "-Wno-unused-command-line-argument",
)
CXX_LIBRARY = "-l:libstdc++.so.6"
KEEP_LIBRARIES = "-Wl,--no-as-needed"  # an image may be needed for its categories alone
# Undoes what `zig cc` adds to clang's defaults. Building its compiler-rt takes half a minute.
ZIG_FLAGS = ("-fno-sanitize=undefined", "-UNDEBUG", "-mcpu=baseline", "-rtlib=none")


def find_clang() -> str | None:
    """`clang` on the search path, or else the newest `clang-N` there."""
    for path in (os.path.join(folder, "clang") for folder in os.get_exec_path()):
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path  # before the imports, which are slow
    import shutil
    from glob import glob

    # Unlike Path.glob, this passes over a folder that may not be entered.
    versioned = [
        name for folder in os.get_exec_path() for name in glob("clang-[1-9][0-9]", root_dir=folder)
    ]
    return next(filter(None, map(shutil.which, sorted(versioned, reverse=True))), None)


def find_zig() -> str | None:
    spec = importlib.util.find_spec("ziglang")
    return str(Path(spec.origin).with_name("zig")) if spec and spec.origin else None


def find_compiler() -> tuple[str, ...]:
    """The command that PYOBJRT_CC names, or clang, or zig. Raises LookupError if there is none."""
    if chosen := shlex.split(os.environ.get("PYOBJRT_CC", "")):
        import shutil

        found = find_zig() if chosen[0] == "ziglang" else shutil.which(chosen[0])
        if not found:
            raise LookupError(f"PYOBJRT_CC names {chosen[0]}, which is not installed")
    elif not (found := find_clang() or find_zig()):
        raise LookupError(NO_COMPILER)
    arguments = chosen[1:] or (["cc"] if Path(found).name == "zig" else [])
    return (found, *arguments)


def system_library(soname: str) -> str:
    """Where the dynamic loader finds a library."""
    import ctypes

    origin = ctypes.create_string_buffer(4096)
    rtld_di_origin = 6
    handle = ctypes.c_void_p(ctypes.CDLL(soname)._handle)
    ctypes.CDLL("libdl.so.2").dlinfo(handle, rtld_di_origin, origin)
    return os.path.join(os.fsdecode(origin.value), soname)


def system_cxx_includes() -> list[str]:
    """Flags for the newest libstdc++ headers installed. The runtime's exceptions are built on that
    library, so zig's own libc++ will not do."""
    versions, arch = list(Path("/usr/include/c++").glob("[0-9]*")), f"{CPU}-*"
    if not versions:
        return []
    newest = max(versions, key=lambda path: int(path.name.partition(".")[0]))
    folders = [newest, *newest.glob(arch), *Path("/usr/include").glob(f"{arch}/c++/{newest.name}")]
    return [f"-I{folder}" for folder in folders]


def run_path_flags(folder: str) -> list[str]:
    return ["-Xlinker", "-rpath", "-Xlinker", folder]  # -Wl, would split the path at a comma


class Kit(NamedTuple):
    """The headers and libraries of one build of the runtime."""

    package: Path = PACKAGE

    @property
    def lib(self) -> Path:
        return self.package / "lib"

    @property
    def libraries(self) -> list[Path]:
        """Those that every program links. A build of the runtime alone has no Foundation."""
        names = ("libobjcrt-foundation.so", "libobjcrt.so")
        return [self.lib / name for name in names if (self.lib / name).exists()]

    def target_flags(self) -> list[str]:
        target = json.loads((self.lib / "target.json").read_bytes())
        is_cross = target["cpu"] != CPU
        return [*target["sanitize"], *([f"--target={target['cpu']}-linux-gnu"] if is_cross else [])]

    def compile_flags(self) -> list[str]:
        return [f"-I{self.package / 'include'}", *LANGUAGE_FLAGS, *self.target_flags()]

    def link_flags(self) -> list[str]:
        return [
            str(self.lib / "start.o"),
            str(self.lib / "send.o"),  # a send is much slower if it has to jump to another image
            str(self.lib / "arc.o"),  # and so are ARC's commonest calls
            "-rdynamic",  # so that images loaded later see an executable's classes
            "-Wl,--no-gc-sections",  # nothing refers to the entries of a class list
            KEEP_LIBRARIES,
            *map(str, self.libraries),
            *run_path_flags(str(self.lib)),
            *("-pthread", "-ldl", "-lm"),
        ]


class Toolchain(NamedTuple):
    compiler: tuple[str, ...]
    kit: Kit = Kit()

    @property
    def is_zig(self) -> bool:
        return Path(self.compiler[0]).name == "zig"

    @property
    def clang(self) -> list[str]:
        """The command for all but linking. `zig cc` rewrites flags and cannot dump or precompile,
        so this goes straight to the clang inside it."""
        if not self.is_zig:
            return list(self.compiler)
        zig, cpu = self.compiler[0], CPU
        lib = Path(zig).resolve().with_name("lib")
        family = "x86" if cpu == "x86_64" else cpu
        # For a machine that has no C library headers of its own.
        bundled = [f"{family}-linux-gnu", "generic-glibc", f"{family}-linux-any", "any-linux-any"]
        glibc_minor = (os.confstr("CS_GNU_LIBC_VERSION") or "").split(".")[1]
        fallback = [f"-idirafter{lib / 'libc/include' / name}" for name in bundled]
        fallback = [*fallback, f"-D__GLIBC_MINOR__={glibc_minor}"]
        command = [zig, "clang", f"--target={cpu}-linux-gnu", f"-resource-dir={lib}"]
        command += ["-mno-outline-atomics"] * (cpu == "aarch64")  # they are in its compiler-rt
        return command + ([] if os.path.exists("/usr/include/stdio.h") else fallback)

    def language_flags(self, arc: bool) -> list[str]:
        return [*self.kit.compile_flags(), *(["-fobjc-arc"] if arc else [])]

    def compile_command(self, arguments: Sequence[str], *, arc: bool) -> list[str]:
        """The user's arguments come last, so that they win."""
        return [*self.clang, *self.language_flags(arc), *arguments]

    def link_command(self, arguments: Sequence[str], *, arc: bool, shared: bool) -> list[str]:
        """The arguments may include sources."""
        command = [*self.compiler, *self.language_flags(arc)]
        if self.is_zig:  # its -g0 strips the objects, whatever follows
            command += [*ZIG_FLAGS, *([] if wants_debug_information(arguments) else ["-g0"])]
            command += system_cxx_includes() if uses_cxx(arguments) else []
        command += [KEEP_LIBRARIES, *arguments, "-x", "none", *(["-shared"] if shared else [])]
        command += self.kit.link_flags()
        if self.is_zig:
            return [*command, *map(system_library, ("libstdc++.so.6", "libgcc_s.so.1"))]
        return [*command, CXX_LIBRARY, "-shared-libgcc"]


def uses_cxx(arguments: Sequence[str]) -> bool:
    return any(word.endswith((*CXX_SUFFIXES, "c++")) for word in arguments)


def wants_debug_information(arguments: Sequence[str]) -> bool:
    """Objects may bring their own."""
    return any(word.startswith("-g") or word.endswith((".o", ".a")) for word in arguments)
