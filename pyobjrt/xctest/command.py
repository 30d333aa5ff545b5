"""`pyobjrt test`: builds the tests, and hands them to pytest."""

import dataclasses
import json
import os
import signal
import sys
import tempfile
from pathlib import Path

from pyobjrt import projects
from pyobjrt.compiling import cache
from pyobjrt.errors import ObjCError
from pyobjrt.exploring.options import OPTIONS
from pyobjrt.exploring.server import build_flags

CANNOT_BUILD = 2
COMPILER_PREFIXES = ("-fsanitize", "-fno-", "-O", "-D", "-U", "-I", "-L", "-Wall", "-Wextra")
TAKE_A_VALUE = ("-k", "-m", "--basetemp", "--ignore", "--deselect")
USAGE = """\
usage: pyobjrt test [PATH] [FILE[::Class[::test]]...] [options]

Builds the project in PATH (by default the current folder) and runs its XCTest cases.

  --time-limit SECONDS   fail a test that takes longer (default 60; 0 for no limit)
  --leaks                fail a test that leaks, and say how
  --zombies, --trace     as for `pyobjrt run`
  --explore              run each test that passes again, under many schedules; see also
                         --schedules N, --explore-time SECONDS and --schedule TURNS
  -fsanitize=address, -O2, -DNAME, -IFOLDER
                         for the compiler

Any other option is pytest's, such as -k NAME, -x, -v, -s, -n auto or --junitxml=FILE.
It exits with 0 if all tests pass, 1 if any fails, and 2 if something cannot be built."""


def take_path(words: list[str]) -> Path:
    """Removes the project's path from the words."""
    for index, word in enumerate(words):
        is_value = index > 0 and words[index - 1] in TAKE_A_VALUE
        is_test = "::" in word or os.path.isfile(word)
        is_first = index == 0 and not word.startswith("-") and not is_test
        if is_first or (not is_value and projects.is_project(Path(word))):
            return Path(words.pop(index))
    return Path()


def main(words: list[str], environment: dict[str, str]) -> int:
    if "-h" in words or "--help" in words:
        print(USAGE)
        return 0
    path = take_path(words)
    flags = [word for word in words if word.startswith(COMPILER_PREFIXES)]
    explores = any(word.partition("=")[0] in OPTIONS for word in words)
    with tempfile.TemporaryDirectory(prefix="pyobjrt-", dir=cache.private_folder("tests")) as name:
        scratch = Path(name)
        try:
            project = projects.read_project(path)
            built = projects.build_tests(project, scratch, flags + build_flags() * explores)
        except (ObjCError, OSError) as error:
            print(getattr(error, "diagnostics", "") or f"pyobjrt: {error}", file=sys.stderr)
            return CANNOT_BUILD
        plan = dataclasses.asdict(built) | {"environment": environment}
        (scratch / "plan.json").write_text(json.dumps(plan))
        (scratch / "pytest.ini").write_text(
            f"[pytest]\ncache_dir = {pytest_cache(project, scratch)}"
        )

        import pytest

        # pytest would take SystemExit for one test's failure, and go on.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        status = pytest.main(
            [
                *("-p", "pyobjrt.xctest.plugin", f"--xctest-plan={scratch / 'plan.json'}"),
                # The project's own conftest.py and settings for pytest are not for these tests.
                *("-c", str(scratch / "pytest.ini"), f"--rootdir={project.folder}", "--noconftest"),
                *("--no-header", "--assert=plain", *(word for word in words if word not in flags)),
            ]
        )
    return CANNOT_BUILD if built.errors else int(status)


def pytest_cache(project: projects.Project, scratch: Path) -> Path:
    """Where --last-failed remembers."""
    return (cache.private_folder("pytest") or scratch) / cache.key_for(str(project.folder))[:16]
