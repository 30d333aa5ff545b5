import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import pyobjrt as rt

SOURCE = Path(__file__).with_name("fixture.m")
PRELUDE = f"""\
import gc, os, sys, threading, time
import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property
def native():
    return rt.compile(open({str(SOURCE)!r}).read())
"""


@pytest.fixture(scope="session")
def native():
    return rt.compile(SOURCE.read_text())


@pytest.fixture
def unraisable(monkeypatch):
    """The exceptions that reach sys.unraisablehook."""
    seen = []
    monkeypatch.setattr(sys, "unraisablehook", lambda report: seen.append(report.exc_value))
    return seen


@pytest.fixture
def run_script():
    """Runs code in a new interpreter, which must end cleanly, and returns what it printed."""

    def run(code):
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
