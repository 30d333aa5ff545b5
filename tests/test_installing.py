import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def only_line_of(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_other_systems_are_pointed_to_the_container_recipe(platform):
    script = f"import runpy, sys; sys.platform = {platform!r}; runpy.run_path(sys.argv[1])"
    line = only_line_of("-c", script, ROOT / "setup.py")
    assert "needs Linux" in line
    heading = line.split("'")[1]
    assert f"## {heading}\n" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_a_missing_compiler_is_named(tmp_path):
    assert "C compiler" in only_line_of(ROOT / "csrc" / "build.py", "--out", tmp_path, CC="no-cc")


@pytest.mark.parametrize(
    ("header", "package"),
    [("gnu/libc-version.h", "libc6-dev"), ("ffi.h", "libffi-dev"), ("Python.h", "python3-dev")],
)
def test_the_package_of_a_missing_header_is_named(header, package, tmp_path):
    (tmp_path / header).parent.mkdir(exist_ok=True)
    (tmp_path / header).write_text("#error missing\n")
    line = only_line_of(ROOT / "csrc" / "build.py", "--out", tmp_path, CPPFLAGS=f"-I{tmp_path}")
    assert package in line
