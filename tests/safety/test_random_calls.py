"""No sequence of calls from Python, right or wrong, crashes, hangs or leaks."""

import os
import subprocess
import sys
from pathlib import Path

import pyobjrt

CAMPAIGN = Path(__file__).with_name("campaign.py")


def campaign(*arguments):
    environment = {**os.environ, "PYTHONPATH": str(Path(pyobjrt.__file__).parents[1])}
    command = [sys.executable, CAMPAIGN, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def test_random_steps(tmp_path):
    journal = tmp_path / "journal"
    done = campaign("run", "5000", journal)
    assert done.returncode == 0, f"{done.stderr[-4000:]}\nafter:\n{journal.read_text()}"
    assert done.stdout.endswith("5000 steps\n")


def test_a_leak_is_noticed(tmp_path):
    journal = tmp_path / "journal"
    journal.write_text("# tidy\nv0 = seed_class(False)().retain()\n")
    assert "leaked ['Seed']" in campaign("replay", journal).stderr
