import os
import subprocess
import sys
import textwrap
import xml.etree.ElementTree as ET

import pytest


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
    return folder


def command(*arguments, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "pyobjrt", *map(str, arguments)],
        cwd=cwd,
        env=os.environ
        | {"PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )


class Run:
    """`pyobjrt test`. `results` has each test's outcome, message and output, by Class.name."""

    def __init__(self, folder, report, *options, **environment):
        logging = ["-o", "junit_logging=system-out", f"--junitxml={report}"]
        done = command("test", folder, *logging, *options, **environment)
        self.status, self.output = done.returncode, done.stdout + done.stderr
        self.outcomes, self.messages, self.printed = {}, {}, {}
        for case in ET.parse(report).iter("testcase") if report.exists() else ():
            name = f"{case.get('classname').rpartition('.')[2]}.{case.get('name')}"
            verdicts = [each for each in case if not each.tag.startswith("system")]
            self.outcomes[name] = verdicts[0].tag if verdicts else "passed"
            self.messages[name] = "\n".join(f"{v.get('message')}\n{v.text}" for v in verdicts)
            self.printed[name] = case.findtext("system-out")


@pytest.fixture
def make(tmp_path):
    """Writes files into a folder whose path has a space in it."""
    return lambda files, name="Lib": write_files(tmp_path / "my work" / name, files)


@pytest.fixture(scope="session")
def cli():
    return command


@pytest.fixture(scope="session")
def run_tests(tmp_path_factory):
    def run(folder, *options, **environment):
        return Run(folder, tmp_path_factory.mktemp("report") / "junit.xml", *options, **environment)

    return run
