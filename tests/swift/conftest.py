import pytest

from pyobjrt.swift.magic import SwiftMagic


@pytest.fixture(scope="session")
def swift_magic():
    shown = []
    return SwiftMagic(shown.append), shown


@pytest.fixture
def swift(swift_magic, capsys):
    """Runs a cell, and gives what it displayed and the lines that it printed."""
    magic, shown = swift_magic

    def run(cell, line=""):
        shown.clear()
        magic(line, cell)
        return list(shown), capsys.readouterr().out.splitlines()

    return run
