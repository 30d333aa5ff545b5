"""Runs each program under tests/native/ as a pytest item. docs/contributing.md has the format."""

import functools
import importlib.util
import json
import os
import platform
import re
import runpy
import shlex
import signal
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
NATIVE = ROOT / "tests" / "native"
DIRECTIVES = {"MEMORY", "FLAGS", "SOURCES", "IMAGE", "PLUGIN", "ENV", "OUTPUT", "CRASH", "EXCEPT"}
MEMORY_MODES = {"arc": ["arc"], "mrc": ["mrc"], "both": ["arc", "mrc"]}
TIMEOUT_SECONDS = 120 + float(os.environ.get("STRESS_SECONDS", 0))
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "handle_segv=0:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "TSAN_OPTIONS": "halt_on_error=1:die_after_fork=0:handle_segv=0:allocator_may_return_null=1",
}


class NativeFailure(Exception):
    pass


def is_native_test(path):
    is_program = path.suffix in {".m", ".mm", ".c"} and not path.name.startswith("_")
    return is_program and NATIVE in path.parents


def package_folder(variant):
    if variant == "plain":
        return Path(importlib.util.find_spec("pyobjrt").submodule_search_locations[0])
    return ROOT / "build" / variant / "pyobjrt"


@functools.cache
def toolchain_for(variant):
    """Uses the driver's flags without importing the package, which would load the plain build."""
    driver = runpy.run_path(str(ROOT / "pyobjrt" / "compiling" / "toolchain.py"))
    return driver["Toolchain"](driver["find_compiler"](), driver["Kit"](package_folder(variant)))


def read_directives(path):
    directives = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(("#", "@")):
            break
        if (match := re.match(r"// ([A-Z]+): *(.*)", line)) and match[1] in DIRECTIVES:
            directives[match[1]].append(match[2])
    return directives


def find_in_order(patterns, output):
    """Returns the first pattern that matches nothing after the previous pattern's match."""
    position = 0
    for pattern in patterns:
        match = re.compile(pattern, re.MULTILINE).search(output, position)
        if not match:
            return pattern
        position = match.end()
    return None


class NativeFile(pytest.File):
    def collect(self):
        directives = read_directives(self.path)
        variant = self.config.getoption("variant")
        toolchain = toolchain_for(variant)
        cpu = json.loads((toolchain.kit.lib / "target.json").read_bytes())["cpu"]
        for exception in directives["EXCEPT"]:
            if {variant, cpu} & set(exception.partition("--")[0].split()):
                return
        launcher = [] if cpu == platform.machine() else [f"qemu-{cpu}"]
        for memory in MEMORY_MODES[(directives["MEMORY"] or ["arc"])[0]]:
            yield NativeItem.from_parent(
                self, name=memory, directives=directives, toolchain=toolchain, launcher=launcher
            )


class NativeItem(pytest.Item):
    def __init__(self, *, directives, toolchain, launcher, **options):
        super().__init__(**options)
        self.directives, self.toolchain, self.launcher = directives, toolchain, launcher

    def words(self, directive):
        return [word for line in self.directives[directive] for word in shlex.split(line)]

    def files(self, directive):
        return [self.path.parent / name for name in self.words(directive)]

    def link(self, inputs, output, *, shared):
        flags = ["-O1", "-gline-tables-only", f"-I{NATIVE}", *self.words("FLAGS")]
        command = self.toolchain.link_command(
            [*map(str, inputs), *flags, "-o", str(output)], arc=self.name == "arc", shared=shared
        )
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise NativeFailure(f"{shlex.join(command)}\n{done.stderr}")
        return output

    def build(self, folder):
        images = []
        for source in self.files("IMAGE"):
            images.append(self.link([source, *images], folder / f"{source.stem}.so", shared=True))
        for source in self.files("PLUGIN"):
            self.link([source, *images], folder / f"{source.stem}.so", shared=True)
        inputs = [self.path, *self.files("SOURCES"), *images]
        return self.link(inputs, folder / self.path.stem, shared=False)

    def runtest(self):
        settings = dict(setting.split("=", 1) for setting in self.words("ENV"))
        with tempfile.TemporaryDirectory() as folder:
            command = [*self.launcher, self.build(Path(folder))]
            try:
                done = subprocess.run(
                    command,
                    cwd=folder,
                    env=SANITIZER_OPTIONS | os.environ | settings,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    timeout=TIMEOUT_SECONDS,
                )
            except subprocess.TimeoutExpired as expired:
                output = (expired.output or b"").decode(errors="replace")
                raise NativeFailure(f"hung for {TIMEOUT_SECONDS} s\n{output}") from None
        self.judge(done.returncode, done.stdout.decode(errors="replace"))

    def judge(self, status, output):
        crash = self.directives["CRASH"]
        if (status >= 0) if crash else (status != 0):
            ending = signal.Signals(-status).name if status < 0 else f"exit status {status}"
            raise NativeFailure(f"expected {'a crash' if crash else 'success'}: {ending}\n{output}")
        for patterns in (self.directives["OUTPUT"], crash):
            if missing := find_in_order(patterns, output):
                raise NativeFailure(f"no output matched: {missing}\n{output}")

    def repr_failure(self, excinfo):
        if isinstance(excinfo.value, NativeFailure):
            return str(excinfo.value)
        return super().repr_failure(excinfo)

    def reportinfo(self):
        return self.path, 0, f"{self.path.name} ({self.name})"
