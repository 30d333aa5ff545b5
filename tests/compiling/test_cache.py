import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from pyobjrt import CompileError
from pyobjrt.compiling import Source, build, cache, process
from pyobjrt.compiling.dependencies import Dependencies

FOUNDATION = "#import <Foundation/Foundation.h>\n"
PRECOMPILING = "objective-c-header"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYOBJRT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "compiled"


@pytest.fixture
def runs(monkeypatch):
    """Every run of the compiler or the linker."""
    commands, started = [], process.started

    def spy(command, *rest):
        commands.append(command)
        return started(command, *rest)

    monkeypatch.setattr(process, "started", spy)
    return commands


def having(word, runs):
    return [command for command in runs if word in command]


def links(runs):
    return [command for command in runs if "-rpath" in command and "-###" not in command]


def result_of(source, *flags):
    return subprocess.run([build([source], source.with_suffix(""), flags=flags)]).returncode


def entries(folder):
    return [path for path in folder.iterdir() if path.is_file()]


def test_a_repeat_is_served_from_a_private_folder_with_its_warnings(write, runs, folder, capsys):
    source = write("a.m", "#warning careful\nint main(void) { return 1; }")
    for _ in range(2):
        assert result_of(source) == 1
        assert "careful" in capsys.readouterr().err
    assert len(having("-c", runs)) == len(links(runs)) == 1
    assert not having("-E", runs)
    assert folder.stat().st_mode & 0o077 == 0


def test_source_text_is_cached_too(runs, tmp_path):
    for _ in range(2):
        build([Source("int main(void) {}")], tmp_path / "program")
    assert len(having("-c", runs)) == len(links(runs)) == 1
    assert not having("-E", runs)


def test_a_changed_or_newly_shadowing_header_is_noticed(write, tmp_path):
    source = write("a.m", "#include <n.h>\nint main(void) { return N; }")
    flags = [f"-I{tmp_path / 'first'}", f"-I{tmp_path / 'second'}"]
    header = write("second/n.h", "#define N 1")
    assert result_of(source, *flags) == 1
    before = header.stat()
    write("second/n.h", "#define N 2")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert result_of(source, *flags) == 2
    write("first/n.h", "#define N 3")
    assert result_of(source, *flags) == 3


def test_a_changed_object_file_is_noticed(write, tmp_path):
    source = write("a.m", "int n(void); int main(void) { return n(); }")
    for n in (1, 2):
        build([write("n.c", f"int n(void) {{ return {n}; }}")], tmp_path / "n.o", flags=["-c"])
        assert result_of(source, str(tmp_path / "n.o")) == n


def test_a_damaged_entry_is_not_served(write, runs, folder):
    source = write("a.m", "int main(void) { return 1; }")
    result_of(source)
    for entry in entries(folder):
        entry.write_bytes(entry.read_bytes()[:-100])
    assert result_of(source) == 1
    assert len(having("-c", runs)) == len(links(runs)) == 2


def test_a_folder_that_others_can_write_to_is_not_used(write, folder):
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    assert result_of(write("a.m", "int main(void) { return 1; }")) == 1
    assert entries(folder) == []


def test_compiling_works_where_no_cache_can_be_made(write, monkeypatch):
    monkeypatch.setenv("PYOBJRT_CACHE", str(write("a file", "") / "cache"))
    assert result_of(write("a.m", "int main(void) { return 1; }")) == 1


def test_processes_can_compile_the_same_source_at_once(cli, write, folder):
    write("a.m", "int main(void) { return 4; }")
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: cli("run", "a.m").returncode, range(3))) == [4, 4, 4]
    # The object, the program, the linker's command, the math library's names and the repeat.
    assert len(entries(folder)) <= 5


def test_a_compiler_killed_halfway_leaves_nothing_behind(cli, write, folder):
    script = 'case "$*" in *" -o "*) for out; do :; done; echo half >"$out"; kill -9 $$;; esac'
    dying = write("dying-cc", f"#!/bin/sh\n{script}\n")
    dying.chmod(0o755)
    write("a.m", "int main(void) { return 4; }")
    done = cli("run", "a.m", PYOBJRT_CC=str(dying))
    assert done.returncode == 1
    assert "was ended by SIGKILL" in done.stderr
    assert entries(folder) == []


def test_a_terminated_command_removes_its_files(cli, write, tmp_path):
    stalling = write("stalling-cc", '#!/bin/sh\ntouch "$TMPDIR/half"; kill $PPID; exec sleep 60\n')
    stalling.chmod(0o755)
    (scratch := tmp_path / "scratch").mkdir()
    done = cli("run", write("a.m", ""), PYOBJRT_CC=str(stalling), TMPDIR=str(scratch))
    assert done.returncode == 128 + signal.SIGTERM
    assert list(scratch.iterdir()) == []


def test_the_least_recently_used_entries_go_first(folder, monkeypatch):
    monkeypatch.setitem(cache.LIMITS, "compiled", 10)
    nothing = Dependencies({})
    for number in range(10):
        cache.store(str(number), b"content", "", nothing)
        os.utime(folder / str(number), (number, number))
    assert cache.fetch("0")[0] == b"content"
    cache.store("new", b"content", "", nothing)
    assert {path.name for path in entries(folder)} == {"new", "0", *"3456789"}


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ('"x/n.h"', "src/x/n.h"),
        ('"../n.h"', "n.h"),
        ('"{}/n.h"', "n.h"),
        ('"v/w/x/y/n.h"', "src/v/w/x/y/n.h"),
        ('"alias.h"', "n.h"),
        ("MACRO", "src/n.h"),
    ],
)
def test_a_header_that_was_asked_about_and_has_appeared_is_noticed(write, tmp_path, name, path):
    asking = f'#define MACRO "n.h"\n#if __has_include({name.format(tmp_path)})\n'
    source = write("src/a.m", asking + "int n = 1;\n#endif\nint n; int main() {return n;}")
    source.with_name("alias.h").symlink_to("../n.h")
    assert result_of(source) == 0
    write(path, "")
    assert result_of(source) == 1


def test_a_header_that_shadows_another_from_a_parent_folder_is_noticed(write, tmp_path):
    source = write("src/a.m", '#include "../n.h"\nint main(void) { return N; }')
    flag = f"-I{write('far/inner/other.h', '').parent}"
    for number, path in enumerate(["far/n.h", "n.h"]):
        write(path, f"#define N {number}")
        assert result_of(source, flag) == number


def test_a_header_that_appears_during_a_compile_is_noticed(write, tmp_path, monkeypatch):
    source = write("a.m", '#include "n.h"\nint main(void) { return N; }')
    flag, produce = f"-I{write('far/n.h', '#define N 1').parent}", process.produce

    def produce_and_shadow(*arguments):
        produced = produce(*arguments)
        write("n.h", "#define N 2")
        return produced

    monkeypatch.setattr(process, "produce", produce_and_shadow)
    assert [result_of(source, flag), result_of(source, flag)] == [1, 2]


@pytest.mark.parametrize(("now", "flags"), [("__TIME__", []), ("NOW", ["-DNOW=__TIME__"])])
def test_a_source_that_tells_the_time_is_compiled_each_time(write, runs, now, flags):
    source = write("a.m", f"int main(void) {{ return !*{now}; }}")
    assert [result_of(source, *flags), result_of(source, *flags)] == [0, 0]
    assert len(having("-c", runs)) == 2


def test_foundation_is_precompiled_once_for_each_set_of_flags(write, runs):
    write("own.h", f"// Mine\n#ifndef OWN_H\n#define OWN_H\n#include <stdio.h>\n{FOUNDATION}#endif")
    for number, flags in [(1, []), (2, ["-Wall"]), (3, ["-O1"]), (4, [])]:
        source = write("a.m", f'#import "own.h"\nint main(void) {{ return @({number}).intValue; }}')
        assert result_of(source, *flags) == number
    assert len(having(PRECOMPILING, runs)) == 2
    assert len(having("-include-pch", runs)) == len(having("-c", runs)) == 4


def test_what_comes_before_foundation_keeps_its_effect(write):
    write("first.h", "#define NS_BLOCK_ASSERTIONS 1")
    main = 'int main(void) { NSCAssert(0, @"no"); return 5; }'
    assert result_of(write("a.m", f'#import "first.h"\n{FOUNDATION}{main}')) == 5
    own = "#import <objc/NSObject.h>\ntypedef int NSArray; int main(void) { return (NSArray)6; }"
    assert result_of(write("b.m", own)) == 6


def test_a_precompiled_header_that_is_damaged_or_outdated_is_made_again(write, folder, tmp_path):
    def result(value):
        source = write("a.m", f"{FOUNDATION}int main(void) {{ return {value}; }}")
        return result_of(source, f"-I{tmp_path / 'mine'}")

    assert result(1) == 1
    [header] = entries(folder.with_name("headers"))
    header.write_bytes(header.read_bytes()[:1000])
    assert result(2) == 2
    for number in (3, 4):
        write("mine/assert.h", f"#include_next <assert.h>\n#define N {number}")
        assert result("N") == number


def test_the_files_of_a_parallel_build_share_one_precompiled_header(write, runs):
    sources = [write(f"{n}.m", f"{FOUNDATION}int main(void) {{ return {n}; }}") for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(
            pool.map(
                lambda source: build([source], source.with_suffix(".o"), flags=["-c"]), sources
            )
        )
    assert len(having(PRECOMPILING, runs)) == 1


def test_a_mistake_is_reported_after_one_run(write, runs):
    with pytest.raises(CompileError, match="nonsense"):
        result_of(write("a.m", f"{FOUNDATION}int x = nonsense;"))
    assert len(having("-c", runs)) == 1


def test_a_mistake_is_remembered_until_a_header_mends_it(write, runs):
    header, source = write("h.h", ""), write("a.m", '#import "h.h"\nint main(void) { return X; }')
    for _ in range(2):
        with pytest.raises(CompileError, match="undeclared identifier 'X'"):
            result_of(source)
    assert len(runs) == 1
    header.write_text("#define X 3")
    assert result_of(source) == 3


def test_a_missing_header_is_looked_for_again(write):
    source = write("a.m", '#import "sub/late.h"\nint main(void) { return X; }')
    with pytest.raises(CompileError, match="not found"):
        result_of(source)
    write("sub/late.h", "#define X 4")
    assert result_of(source) == 4


def test_the_math_library_is_linked_when_it_is_used(write, runs, monkeypatch):
    monkeypatch.setenv("PYOBJRT_CC", "clang")  # ziglang runs its linker itself
    text = "#include <math.h>\nint main(int argc, char **argv) { return %s; }"
    assert result_of(write("a.m", text % "cbrt(argc * 27.0) + 0.5")) == 3
    assert result_of(write("b.m", text % "argc")) == 1
    assert ["-lm" in command for command in links(runs)] == [True, False]
