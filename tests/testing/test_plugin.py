import os
import subprocess
import sys

TESTS = """
import sys
import pytest

def test_free_until_used():
    assert "pyobjrt" not in sys.modules

def define():
    import pyobjrt as rt
    class Link(rt.NSObject):
        next = rt.objc_property()
    return Link

@pytest.fixture
def link():
    return define()()

def test_defines(objc_scope):
    define()

def test_is_undone():
    from pyobjrt import runtime
    assert runtime.objc_getClass("Link") is None

def test_clean(objc_no_leaks, link):
    link.next = define()()

def test_leaky(objc_no_leaks, link):
    link.next = link

def test_failing(objc_no_leaks, link):
    assert link is None
"""


def test_the_fixtures(tmp_path):
    (tmp_path / "test_mine.py").write_text(TESTS)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "_pyobjrt_pytest", "-q"],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""},
        capture_output=True,
        text=True,
    )
    assert "1 failed, 5 passed, 1 error" in done.stdout, done.stdout
    assert "ERROR test_mine.py::test_leaky" in done.stdout
    assert "--next--> <Link" in done.stdout
