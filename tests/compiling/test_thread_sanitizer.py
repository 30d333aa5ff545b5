"""A program built with -fsanitize=thread, against the ordinary libraries."""

import re
import subprocess
from pathlib import Path

from pyobjrt.compiling import build


def test_it_knows_our_locks_and_queues_and_still_finds_a_race(tmp_path, monkeypatch):
    monkeypatch.setenv("PYOBJRT_CC", "clang")  # ziglang has no sanitizers
    source = Path(__file__).with_name("orderly.m")
    program = build([source], tmp_path / "orderly", flags=["-g", "-fsanitize=thread"])

    orderly = subprocess.run([program], capture_output=True, text=True, timeout=120)
    assert (orderly.returncode, orderly.stdout, orderly.stderr) == (0, "finished\n", "")

    racy = subprocess.run([program, "race"], capture_output=True, text=True, timeout=120)
    assert re.findall(r"Location is (\w+ \S+)", racy.stderr) == ["global 'racy'"]
