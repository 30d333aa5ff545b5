import os
import shutil
import signal
import subprocess
import sys

import pytest
from native_runner import ROOT, NativeFile, is_native_test, package_folder

NO_SWIFT = "there is no swiftc; `.ci/matrix swift` runs them"
NO_DEBUGGER = {
    name: f"there is no {name}; `apt install {name}` adds it" for name in ("gdb", "lldb")
}


def pytest_addoption(parser):
    parser.addoption(
        "--variant",
        default="plain",
        help="run the native tests against this variant of csrc/build.py, built first if stale",
    )


def pytest_configure(config):
    # Child processes must import the package under test, wherever they are started.
    search_path = [str(package_folder("plain").parent), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
    os.environ.setdefault("PYOBJRT_CACHE", str(ROOT / "build" / "cache"))
    # A shell's background jobs ignore Ctrl-C, and children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart(session):
    variant = session.config.getoption("variant")
    if variant != "plain" and not hasattr(session.config, "workerinput"):
        build = [sys.executable, ROOT / "csrc" / "build.py", "foundation"]
        if subprocess.run([*build, "--variant", variant]).returncode != 0:
            pytest.exit(f"the {variant} build failed", returncode=1)


def reason_to_leave_out(item):
    """Swift is 3 GB, and few have both debuggers. CI has them all."""
    if item.get_closest_marker("needs_swift"):
        return None if shutil.which("swiftc") or os.environ.get("PYOBJRT_SWIFTC") else NO_SWIFT
    marker = item.get_closest_marker("needs_debugger")
    return NO_DEBUGGER[marker.args[0]] if marker and not shutil.which(marker.args[0]) else None


def pytest_collection_modifyitems(config, items):
    for item in items:
        if reason := reason_to_leave_out(item):
            item.add_marker(pytest.mark.skip(reason=reason))


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    for reason in (NO_SWIFT, *NO_DEBUGGER.values()):
        if count := sum(reason in str(report.longrepr) for report in skipped):
            terminalreporter.write_line(f"{count} tests were left out because {reason}.")


def pytest_collect_file(file_path, parent):
    if is_native_test(file_path):
        return NativeFile.from_parent(parent, path=file_path)
    return None
