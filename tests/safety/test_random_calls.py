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
    assert done.returncode == 0, f"{done.stderr}\nafter:\n{journal.read_text()}"
    assert "9 controls caught" in done.stdout and done.stdout.endswith("5000 steps passed\n")


def test_a_leak_is_cut_down_to_its_cause(tmp_path):
    journal = tmp_path / "journal"
    cause = "v0 = rt.NSObject().retain()\n"
    journal.write_text(f"# tidy\nv1 = ns_from_py([])\nv1.append(v1)\n{cause}v2 = 1\n")
    assert campaign("minimize", journal).stdout == cause


def test_a_step_cannot_block_or_touch_other_files(tmp_path):
    other = tmp_path / "other"
    other.write_text("mine")
    before = other.stat()
    attempts = [
        f"os.remove({str(other)!r})",
        f"os.truncate({str(other)!r}, 0)",
        f"open({str(other)!r})",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        "os.mkfifo('pipe')",
    ]
    script = f"""
import os, pytest
for attempt in {attempts!r}:
    with pytest.raises(PermissionError):
        eval(attempt)
os.chmod({str(other)!r}, 0)
os.utime({str(other)!r}, (0, 0))
open('own', 'w').close()
assert os.path.exists(os.path.expanduser('~/own'))
raise SystemError('reached the end')
"""
    journal = tmp_path / "journal"
    journal.write_text(
        f"# untidy\nos = __import__('os'); os.read(os.pipe()[0], 1)\nexec({script!r})\n"
    )
    assert "SystemError: reached the end" in campaign("replay", journal).stderr
    assert other.stat() == before and sorted(tmp_path.iterdir()) == [journal, other]
