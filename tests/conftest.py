import os
import shutil
import signal
import subprocess
import sys

import pytest
from native_runner import ROOT, NativeFile, is_native_test, package_folder

NO_SWIFT = "there is no swiftc; `.ci/matrix swift` runs them"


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


def pytest_collection_modifyitems(config, items):
    """Swift is 3 GB, so its tests run only where it is installed, and the summary says so."""
    if shutil.which("swiftc") or os.environ.get("PYOBJRT_SWIFTC"):
        return
    for item in items:
        if item.get_closest_marker("needs_swift"):
            item.add_marker(pytest.mark.skip(reason=NO_SWIFT))


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum(NO_SWIFT in str(report.longrepr) for report in skipped):
        terminalreporter.write_line(f"{count} tests were left out because {NO_SWIFT}.")


def pytest_collect_file(file_path, parent):
    if is_native_test(file_path):
        return NativeFile.from_parent(parent, path=file_path)
    return None
