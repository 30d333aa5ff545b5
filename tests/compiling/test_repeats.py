"""`pyobjrt run`, a second time."""

import os
import shutil

import pytest

PROGRAM = """#include <stdio.h>
#include <value.h>
#warning careful
int main(int argc, char **argv) { printf("%d %s\\n", VALUE, argv[argc - 1]); }
"""


@pytest.fixture
def run(cli):
    """Gives what was printed, and whether the compiler driver was so much as imported."""

    def run(*words, **environment):
        done = cli("run", *words, PYTHONPROFILEIMPORTTIME="1", **environment)
        run.stderr = done.stderr
        return done.stdout.strip(), "pyobjrt.compiling.driver" in done.stderr

    return run


def test_a_repeat_imports_little_and_has_its_own_arguments_and_the_same_warnings(run, write):
    write("a.m", PROGRAM), write("value.h", "#define VALUE 1")
    assert run("a.m", "-I.", "--", "first") == ("1 first", True)
    assert run("a.m", "-I.", "--", "second") == ("1 second", False)
    assert "warning: careful" in run.stderr
    assert not {"argparse", "tempfile", "subprocess", "dataclasses"} & set(run.stderr.split())


def test_whatever_could_change_the_program_is_noticed(run, write, tmp_path, monkeypatch):
    monkeypatch.delenv("PYOBJRT_CC", raising=False)  # or no other clang could take over
    source = write("a.m", PROGRAM)
    header = write("far/value.h", "#define VALUE 1")
    write("other/value.h", "#define VALUE 5")
    (tmp_path / "bin").mkdir()
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"

    def value(folder="far"):
        return run("a.m", "-Inear", CPATH=folder, PATH=path)[0].removesuffix(" a")

    assert value() == "1"
    assert value("other") == "5"
    times = header.stat()
    header.write_text("#define VALUE 2")
    os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert value() == "2"
    write("near/value.h", "#define VALUE 3")
    assert value() == "3"
    source.write_text(
        PROGRAM.replace("VALUE,", "VALUE + EXTRA,").replace("#warning", "#define EXTRA 1 //")
    )
    assert value() == "4"
    write("bin/clang", f"#!/bin/sh\nexec {shutil.which('false')}").chmod(0o755)
    assert value() == ""


def test_a_snippet_is_repeated_until_its_file_changes(run, write):
    text = 'NSMutableArray *list = [NSMutableArray new];\nputs("%s");\n[list removeAllObjects];\n'
    write("a.m", text % "one")
    assert run("a.m") == ("one", True)
    assert run("a.m") == ("one", False)
    write("a.m", text % "two")
    assert run("a.m") == ("two", True)


def test_a_repeat_keeps_its_switches(run, write):
    write(
        "a.m",
        '#include <stdio.h>\n#include <stdlib.h>\nint main() { puts(getenv("NSZombieEnabled")); }',
    )
    assert [run("--zombies", "a.m") for _ in range(2)] == [("YES", True), ("YES", False)]


@pytest.mark.parametrize(("text", "flags"), [("__TIME__[0]", []), ("0", ["-Wl,-z,now"])])
def test_what_might_differ_is_made_each_time(run, write, text, flags):
    write("a.m", f"int main(void) {{ return {text}; }}")
    assert [run("a.m", *flags)[1] for _ in range(2)] == [True, True]
