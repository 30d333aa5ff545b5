"""The ways into a debugger: snippets, projects, Python processes, and one's own command line."""

import os
import re
import subprocess
import sys

import pytest

from pyobjrt import cli
from pyobjrt.debugging import command

SCRIPT = '''import ctypes, sys
import pyobjrt as rt

image = rt.compile("""#import <Foundation/Foundation.h>
@interface Counter : NSObject { int _count; } @end
@implementation Counter
- (int)add:(int)amount {
    return _count += amount; // add
}
- (int)use:(id)other {
    [self add:2]; // use
    return *(volatile int *)0; // crash
}
@end""", flags=sys.argv[1:])
rt.compile("int later;")


class Person(rt.NSObject):
    @rt.objc_method
    def description(self):
        return "made in Python"


if sys.argv[1:]:
    ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1))  # PR_SET_PTRACER: anyone may attach
    print("ready", flush=True)
    input()
image.Counter().use_(Person())
'''
IN_PYTHON = ("po other", "objc hierarchy other", "s", "p _count + amount", "c")


def check_python_session(ran):
    assert ran["po other"] == "made in Python", ran
    assert "Person" in ran["objc hierarchy other"]
    assert "-[Counter add:]" in ran["s"]
    assert ran["p _count + amount"].endswith("= 2")
    assert "SIGSEGV" in ran["c"] and "-[Counter use:]" in ran["c"]


def test_a_python_script_that_compiles(debugger, tmp_path):
    (tmp_path / "a.py").write_text(SCRIPT)
    ran = debugger.run([tmp_path / "a.py"], "b -[Counter use:]", "run", *IN_PYTHON)
    check_python_session(ran)
    assert ran.marks("run", "s", "c") == ["use", "add", "crash"]


def test_attaching_to_a_python_process_that_has_compiled(debugger):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCRIPT, "-g"], **pipes) as python:
        try:
            assert python.stdout.readline() == "ready\n"
            its_input = f"open('/proc/{python.pid}/fd/0', 'w')"
            answer = f"{debugger.pick('python', 'script')} print(file={its_input}, flush=True)"
            ran = debugger.run(
                ["--pid", python.pid], "b -[Counter use:]", answer, "continue", *IN_PYTHON
            )
        finally:
            python.kill()
    check_python_session(ran)


def test_a_snippet(debugger, tmp_path):
    path = tmp_path / "a snippet.m"
    path.write_text('NSArray *list = @[ @"a" ];\nNSLog(@"%@", list);\n')
    ran = debugger.run(
        [path],
        debugger.pick("b 'a snippet.m':2", "br set -f 'a snippet.m' -l 2"),
        "run",
        "po list[0]",
    )
    assert ran["po list[0]"] == "a", ran


PROJECT = {
    "Thing.h": """#import <Foundation/Foundation.h>
@interface Thing : NSObject
+ (void)see:(void *)thing;
@end""",
    "Thing.m": """#import "Thing.h"
@implementation Thing
+ (void)see:(void *)thing {
    puts("seen"); // see
}
@end""",
    "main.m": """#import "Thing.h"
int main(void) {
    void *thing = (__bridge void *)[Thing new];
    [Thing see:thing];
}""",
}


def test_a_project_with_zombies(debugger, tmp_path):
    for name, text in PROJECT.items():
        (tmp_path / name).write_text(text)
    ran = debugger.run([tmp_path, "--zombies"], "b +[Thing see:]", "run", "po thing")
    assert ran.marks("run") == ["see"], ran
    assert re.search("the Thing at 0x.* is deallocated", ran["po thing"])


@pytest.mark.needs_debugger("gdb")
def test_the_line_for_an_init_file(capsys):
    assert cli.main(["debug", "--init"]) == 0
    words = ["gdb", "-nx", "-batch", "-ex", capsys.readouterr().out.strip(), "-ex", "objc"]
    assert "objc weak_entry OBJECT" in subprocess.check_output(words, text=True, timeout=120)


def test_the_runtimes_sources_may_be_in_any_folder(debugger, monkeypatch, tmp_path, capfd):
    (folder := tmp_path / 'My "own" Mac\'s é' / "csrc").mkdir(parents=True)
    monkeypatch.setattr(command, "runtime_sources", lambda: folder.parent)
    asking = debugger.pick(
        ["-nx", "-batch", "-ex", "show directories"],
        ["-x", "-b", "-o", "settings show target.source-map"],
    )
    assert command.Session(debugger.name, [], {}).run(asking) == 0
    assert f"{folder.parent}{debugger.pick(':', '/csrc')}" in capfd.readouterr().out


def test_a_missing_debugger_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(os.environ, "PATH", str(tmp_path))
    assert cli.main(["debug", "--lldb", "a.m"]) == 1
    assert "lldb was not found: install it" in capsys.readouterr().err
