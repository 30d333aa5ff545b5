"""The user's defaults last from run to run, in a scratch home folder."""

import os
import plistlib
import subprocess
import sys

import pytest

START = (
    "from pyobjrt import foundation as f; d = f.NSUserDefaults.alloc().initWithSuiteName_('s')\n"
)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return tmp_path / ".config" / "pyobjrt" / "defaults" / "s.plist"


def start(code, *arguments):
    command = [sys.executable, "-c", START + code, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_changes_are_saved_at_exit_and_arguments_come_first(file):
    start("d.setObject_forKey_([1, 'é'], 'list'); d.setBool_forKey_(True, 'flag')").communicate()
    assert plistlib.loads(file.read_bytes()) == {"list": [1, "é"], "flag": True}
    reading = "print(d.arrayForKey_('list')[1], d.boolForKey_('flag'), d.arrayForKey_('more')[0])"
    assert start(reading, "-flag", "NO", "-more", "(x)").communicate() == ("é False x\n", "")


def test_processes_lose_none_of_each_others_changes(file):
    code = "for i in range(10): d.setInteger_forKey_(i, f'{}{{i}}'); assert d.synchronize()"
    writers = [start(code.format(name)) for name in "abc"]
    assert [writer.communicate() for writer in writers] == [("", "")] * 3
    assert plistlib.loads(file.read_bytes()) == {f"{n}{i}": i for n in "abc" for i in range(10)}
    assert os.listdir(file.parent) == ["s.plist"]


def test_a_damaged_file_is_named_and_left_alone(file):
    file.parent.mkdir(parents=True)
    file.write_text("<plist><dict>")
    output, log = start("d.setInteger_forKey_(1, 'a'); print(d.synchronize())").communicate()
    assert output == "False\n"
    assert f"{file}: Encountered unexpected EOF on line 1" in log
    assert file.read_text() == "<plist><dict>"
