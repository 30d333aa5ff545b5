import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MARK = "(command) "


class Debugger:
    """Runs commands that mean the same in both debuggers, and gives what each one printed."""

    def __init__(self, name, folder):
        self.name, self.folder = name, folder

    def pick(self, gdb, lldb):
        return gdb if self.name == "gdb" else lldb

    def options(self, commands):
        if self.name == "gdb":
            marked = (each for command in commands for each in (f"echo {MARK}\\n", command))
            return ["--", "-nx", "-batch", *(word for each in marked for word in ("-ex", each))]
        script = self.folder / "commands"
        script.write_text("".join(f"{command}\n" for command in commands))
        setup = [
            f'settings set prompt "{MARK}"',
            "settings set stop-line-count-before 0",
            "settings set stop-line-count-after 1",
            f"command source -e false {script}",
        ]
        return ["--lldb", "--", "-x", "-b", *(word for each in setup for word in ("-o", each))]

    def run(self, subject, *commands):
        command = [sys.executable, "-m", "pyobjrt", "debug", *map(str, subject)]
        printed = subprocess.run(
            [*command, *self.options(commands)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=170,
        ).stdout
        parts = re.split(re.escape(MARK) + ".*\n", printed)[1:]
        assert len(parts) == len(commands) and "Traceback" not in printed, printed
        return Transcript(commands, [part.strip() for part in parts])


class Transcript:
    def __init__(self, commands, outputs):
        self.pairs = list(zip(commands, outputs, strict=True))

    def all(self, command):
        return [output for each, output in self.pairs if each == command]

    def __getitem__(self, command):
        (output,) = self.all(command)
        return output

    def marks(self, *commands):
        """The comment on the source line at which each of these commands stopped, if any."""
        found = (
            re.search(r"(?m)^(?:-> )?\d+\s.*// (.*)", out) or ["", ""]
            for c, out in self.pairs
            if c in commands
        )
        return [each[1] for each in found]

    def __repr__(self):
        return "\n".join(f">>> {command}\n{output}" for command, output in self.pairs)


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.needs_debugger(name)) for name in ("gdb", "lldb")],
)
def debugger(request, tmp_path_factory):
    return Debugger(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="session")
def break_at():
    """The command that breaks at the line of a program here that has this comment."""

    def command(name, mark):
        lines = (HERE / name).read_text().splitlines()
        (number,) = [n for n, line in enumerate(lines, 1) if line.endswith(f"// {mark}")]
        return f"b {name}:{number}"

    return command
