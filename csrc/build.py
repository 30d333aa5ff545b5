"""Builds the native code. setup.py, the tests and developers all use this one description.

    python csrc/build.py                  everything, in place, into pyobjrt/
    python csrc/build.py runtime          one target, and what it needs
    python csrc/build.py --variant asan   a whole importable package in build/asan/pyobjrt/

CC, CPPFLAGS, CFLAGS and LDFLAGS are honoured. A step runs again only when its command, its output
or one of its inputs has changed.
"""

from __future__ import annotations

import argparse
import fcntl
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "pyobjrt"
TARGETS = ("runtime", "foundation", "python")  # each needs those before it
CPUS = ("x86_64", "aarch64")
PYTHON_HEADERS = "-isystem" + sysconfig.get_path("include")

# The headers that each target needs, and what to say if one is missing.
NEEDED_HEADERS = [
    ("runtime", "gnu/libc-version.h", "glibc (not musl) and its headers: install libc6-dev"),
    ("foundation", "ffi.h", "libffi's headers: install libffi-dev (or libffi-devel)"),
    ("foundation", "unicode/uvernum.h", "ICU's headers: install libicu-dev (or libicu-devel)"),
    ("python", "Python.h", "Python's headers: install python3-dev (or python3-devel)"),
]

COMPILE_FLAGS = shlex.split(
    "-std=gnu11 -Icsrc/include -Icsrc -D_GNU_SOURCE -O2 -fPIC -pthread -fexceptions"
    " -fvisibility=hidden -fno-plt -fno-strict-aliasing -fno-semantic-interposition"
    " -Wall -Wextra -Wno-unused-parameter"
)
# Data is never bound locally: a non-PIC executable holds its own copy of what it refers to.
LINK_FLAGS = shlex.split(
    "-shared -shared-libgcc -pthread -Wl,-Bsymbolic-functions -Wl,-z,nodelete -Wl,-z,relro"
    " -Wl,-z,now -Wl,-z,noexecstack"
)


class BuildError(Exception):
    """The build cannot go on; the message is meant for the person installing."""


@dataclass(frozen=True)
class Variant:
    cc: str = "cc"
    cpu: str = platform.machine()
    sanitize: tuple[str, ...] = ()
    debug: bool = False


# Sanitized builds use clang, to share a sanitizer library with the Objective-C that it compiles.
VARIANTS = {
    "plain": Variant(),
    "debug": Variant(debug=True),
    "asan": Variant(
        "clang",
        sanitize=("-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"),
        debug=True,
    ),
    "tsan": Variant("clang", sanitize=("-fsanitize=thread",)),
    "aarch64": Variant("aarch64-linux-gnu-gcc", "aarch64"),
}


@dataclass(frozen=True)
class Step:
    """A command that makes one file. Its record remembers how that was last done."""

    command: Sequence[str]
    output: Path
    record: Path
    inputs: Sequence[Path]

    @property
    def depfile(self) -> Path:
        return self.record.with_suffix(".d")

    def fingerprint(self) -> str:
        inputs = list(self.inputs)
        if self.depfile.exists():
            words = re.findall(r"(?:\\.|[^\s\\])+", self.depfile.read_text().partition(": ")[2])
            inputs += [ROOT / word.replace("\\ ", " ") for word in words]
        times = [path.exists() and path.stat().st_mtime_ns for path in [self.output, *inputs]]
        return json.dumps([self.command, times])

    def run(self) -> bool:
        if self.record.exists() and self.record.read_text() == self.fingerprint():
            return True
        self.record.parent.mkdir(parents=True, exist_ok=True)
        self.output.parent.mkdir(parents=True, exist_ok=True)
        # Renamed into place, so that a process which has the old library mapped is not disturbed.
        partial = self.output.with_name(self.output.name + ".partial")
        done = subprocess.run(
            [*self.command, "-o", str(partial)], cwd=ROOT, stderr=subprocess.PIPE, check=False
        )
        sys.stderr.write(done.stderr.decode(errors="replace"))
        if done.returncode != 0:
            return False
        partial.replace(self.output)
        self.record.write_text(self.fingerprint())
        return True


def run_steps(steps: Sequence[Step]) -> None:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(Step.run, steps))
    failed = [step.output.name for step, ok in zip(steps, results, strict=True) if not ok]
    if failed:
        raise BuildError(f"could not make {', '.join(failed)}")


def sources(pattern: str) -> list[Path]:
    return sorted(path.relative_to(ROOT) for path in (ROOT / "csrc").glob(pattern))


def environment_flags(*names: str) -> list[str]:
    return [flag for name in names for flag in shlex.split(os.environ.get(name, ""))]


def mirror(source: Path, destination: Path, files: Iterable[Path]) -> None:
    """Copies those of the files that differ, keeping their place below the source folder."""
    for file in files:
        copy = destination / file.relative_to(source)
        if not copy.exists() or copy.read_bytes() != file.read_bytes():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


class Build:
    """One variant's libraries, objects, headers and extension, laid out as in the package."""

    def __init__(
        self,
        variant: str = "plain",
        out: Path | None = None,
        *,
        cc: str | None = None,
        werror: bool = False,
        symbols: bool = True,
    ) -> None:
        self.variant = VARIANTS[variant]
        default_out = PACKAGE if variant == "plain" else ROOT / "build" / variant / "pyobjrt"
        self.out = (out or default_out).resolve()
        self.lib = self.out / "lib"
        self.cc = self.choose_compiler(cc)
        self.scratch = ROOT / "build" / "objects" / f"{variant}-{Path(self.cc[-1]).name}"
        self.flags = [*COMPILE_FLAGS, f"-ffile-prefix-map={ROOT}=.", *self.variant.sanitize]
        self.flags += ["-O1", "-fno-omit-frame-pointer"] if self.variant.sanitize else []
        self.flags += ["-DOBJCRT_DEBUG"] if self.variant.debug else []
        self.flags += ["-Werror"] if werror else []
        # Lines are enough for a sanitizer's report, and quicker to make.
        self.flags += ["-g" if variant in ("plain", "debug") else "-g1"] if symbols else []
        # A wheel has debug information for the runtime alone. Foundation's is four times as large.
        self.runtime_flags = [] if symbols else ["-g"]
        self.flags += environment_flags("CPPFLAGS", "CFLAGS")

    def choose_compiler(self, chosen: str | None) -> list[str]:
        """A variant that needs a particular compiler takes only the ccache prefix from CC."""
        cc = shlex.split(chosen or os.environ.get("CC") or "cc")
        if not chosen and self.variant.cc != "cc":
            cc = [*(word for word in cc[:1] if Path(word).name == "ccache"), self.variant.cc]
        return cc

    def check_tools(self, targets: Sequence[str]) -> None:
        if self.variant.cpu not in CPUS:
            raise BuildError(f"pyobjrt needs an x86-64 or AArch64 CPU, not {self.variant.cpu}")
        if not shutil.which(self.cc[0]):
            raise BuildError(f"pyobjrt needs a C compiler, and {self.cc[0]} was not found")
        probe = [*self.cc, *self.flags, PYTHON_HEADERS, "-E", "-x", "c", os.devnull, "-include"]
        for _, header, advice in (need for need in NEEDED_HEADERS if need[0] in targets):
            if subprocess.run([*probe, header], capture_output=True, check=False).returncode:
                raise BuildError(f"pyobjrt needs {advice}")

    def compile(self, source: Path, *flags: str, folder: str = "", out: Path | None = None) -> Step:
        record = self.scratch / folder / f"{source}.step"
        command = [*self.cc, *self.flags, *flags, "-MMD", "-MT", "object"]
        command += ["-MF", str(record.with_suffix(".d")), "-c", str(source)]
        return Step(command, out or record.with_suffix(".o"), record, [ROOT / source])

    def link(self, output: Path, parts: Sequence[Step], *flags: str) -> Step:
        inputs = [part.output for part in parts]
        command = [*self.cc, *LINK_FLAGS, *self.variant.sanitize, *environment_flags("LDFLAGS")]
        command += ["-Wl,--no-as-needed", *map(str, inputs), "-Wl,--as-needed", *flags]
        return Step(command, output, self.scratch / f"{output.name}.step", inputs)

    def link_library(self, name: str, parts: Sequence[Step], *flags: str) -> Step:
        # Only executables carry a sanitizer's library, so its symbols stay undefined here.
        strict = [] if self.variant.sanitize else ["-Wl,-z,defs"]
        return self.link(self.lib / name, parts, f"-Wl,-soname,{name}", *strict, *flags)

    def plan(self, targets: Sequence[str]) -> tuple[list[Step], list[Step]]:
        """The compile steps, which are independent, and the link steps, which are in order."""
        start = self.compile(Path("csrc/image/start.c"), out=self.lib / "start.o")
        send = self.compile(
            Path(f"csrc/asm/send_{self.variant.cpu}.S"),
            "-DOBJCRT_LOCAL_COPY",
            folder="local",
            out=self.lib / "send.o",
        )
        # With tail calls, and with no lines, so that neither a report nor a debugger stops in it.
        arc = self.compile(
            Path("csrc/runtime/memory/arc.c"),
            *("-DOBJCRT_LOCAL_COPY", "-O2", "-g0"),
            *["-mno-outline-atomics"] * (self.variant.cpu == "aarch64"),  # zig links no helpers
            folder="local",
            out=self.lib / "arc.o",
        )
        paths = sources("runtime/**/*.c") + sources("asm/*.S")
        objects = [self.compile(path, *self.runtime_flags) for path in paths]
        compiles = [start, send, arc, *objects]
        links = [
            self.link_library("libobjcrt.so", [start, *objects], "-l:libstdc++.so.6", "-ldl", "-lm")
        ]
        if "foundation" in targets:
            objects = [
                self.compile(path) for path in sources("calling/*.c") + sources("foundation/**/*.c")
            ]
            compiles += objects
            flags = ["-Wl,-rpath,$ORIGIN", "-lffi", "-ldl", "-lm"]
            links.append(
                self.link_library(
                    "libobjcrt-foundation.so", [start, send, arc, *objects, *links], *flags
                )
            )
        scheduler = [self.compile(path) for path in sources("scheduler/*.c")]
        if "python" in targets:
            paths = sources("python/**/*.c")
            suffix = sysconfig.get_config_var("EXT_SUFFIX")
            objects = [self.compile(path, PYTHON_HEADERS, folder=f"core{suffix}") for path in paths]
            compiles += objects
            flags = ["-Wl,-rpath,$ORIGIN/lib", "-l:libstdc++.so.6", "-lffi", "-ldl", "-lm"]
            parts = [start, send, *objects, *scheduler, *links]
            links.append(self.link(self.out / f"_core{suffix}", parts, *flags))
            compiles += scheduler
        if "python" in targets and not self.variant.sanitize:  # it takes a sanitizer's place
            objects = [self.compile(path) for path in sources("explorer/*.c")]
            compiles += objects
            parts = [start, send, *objects, *scheduler, *links[:2]]
            flags = ["-Wl,-rpath,$ORIGIN", "-l:libstdc++.so.6", "-ldl"]
            links.append(self.link_library("libobjcrt-explorer.so", parts, *flags))
            objects = [self.compile(path) for path in sources("fuzzer/*.c")]
            compiles += objects
            links.append(self.link_library("libobjcrt-fuzzer.so", [*parts, *objects], *flags))
        if "foundation" in targets:
            # Nothing links this. Foundation opens it to reach ICU, and auditwheel follows it there.
            icu = ["-Wl,--no-as-needed", "-licui18n", "-licuuc", "-Wl,--as-needed"]
            links.append(self.link(self.lib / "icu.so", [], *icu))
            objects = [self.compile(path) for path in sources("xctest/*.c")]
            compiles += objects
            parts = [start, send, *objects, *links[:2]]
            links.append(
                self.link_library("libXCTest.so", parts, "-Wl,-rpath,$ORIGIN", "-ldl", "-lm")
            )
        return compiles, links

    def install_headers(self) -> None:
        source, destination = ROOT / "csrc" / "include", self.out / "include"
        mirror(source, destination, [*source.rglob("*.h"), *source.rglob("*.modulemap")])
        for header in list(destination.rglob("*.h")):
            if not (source / header.relative_to(destination)).exists():
                header.unlink()

    def install_runtime_sources(self) -> None:
        """For a debugger, where there is no checkout."""
        patterns = ("runtime/**/*.[ch]", "asm/*", "include/objc*/*.h")
        files = [ROOT / path for pattern in patterns for path in sources(pattern)]
        mirror(ROOT, self.lib / "source", files)

    def run(self, target: str = "python") -> None:
        targets = TARGETS[: TARGETS.index(target) + 1]
        self.check_tools(targets)
        self.scratch.mkdir(parents=True, exist_ok=True)
        self.lib.mkdir(parents=True, exist_ok=True)
        with (self.scratch / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.install_headers()
            # Programs must be compiled for the same CPU and sanitizer as the libraries.
            facts = {"cpu": self.variant.cpu, "sanitize": self.variant.sanitize}
            (self.lib / "target.partial").write_text(json.dumps(facts))
            (self.lib / "target.partial").replace(self.lib / "target.json")
            compiles, links = self.plan(targets)
            run_steps(compiles)
            for link in links:
                run_steps([link])

    def copy_python_sources(self) -> None:
        """Makes an output folder outside the source tree a package that can be imported."""
        built = {".so", ".o", ".pyc", ".partial"}
        files = (path for path in PACKAGE.rglob("*") if path.is_file())
        outputs = {PACKAGE / "lib", PACKAGE / "include"}
        keep = (p for p in files if p.suffix not in built and outputs.isdisjoint(p.parents))
        mirror(PACKAGE, self.out, keep)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("target", nargs="?", choices=TARGETS, help="the last layer to build")
    parser.add_argument("--variant", choices=VARIANTS, default="plain")
    parser.add_argument("--cc", help="the C compiler, in place of CC or the variant's own")
    parser.add_argument("--out", type=Path, help="the package folder to build into")
    parser.add_argument("--werror", action="store_true", help="treat warnings as errors")
    options = parser.parse_args()
    build = Build(options.variant, options.out, cc=options.cc, werror=options.werror)
    is_cross = build.variant.cpu != platform.machine()
    try:
        build.run(options.target or ("foundation" if is_cross else "python"))
    except BuildError as error:
        sys.exit(f"error: {error}")
    if build.out != PACKAGE:
        build.copy_python_sources()


if __name__ == "__main__":
    main()
