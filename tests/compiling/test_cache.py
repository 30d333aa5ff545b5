import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from pyobjrt.compiling import Source, build, cache
from pyobjrt.compiling.driver import Job


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYOBJRT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "compiled"


@pytest.fixture
def links(monkeypatch):
    """The commands that went beyond preprocessing."""
    commands, run = [], Job.run

    def spy(job, command, scratch):
        if "-E" not in command:
            commands.append(command)
        return run(job, command, scratch)

    monkeypatch.setattr(Job, "run", spy)
    return commands


def result_of(source, *flags):
    return subprocess.run([build([source], source.with_suffix(""), flags=flags)]).returncode


def entries(folder):
    return [path for path in folder.iterdir() if path.is_file()]


def test_a_repeat_is_served_from_a_private_folder_with_its_warnings(write, links, folder, capsys):
    source = write("a.m", "#warning careful\nint main(void) { return 1; }")
    for _ in range(2):
        assert result_of(source) == 1
        assert "careful" in capsys.readouterr().err
    assert len(links) == 1
    assert folder.stat().st_mode & 0o077 == 0


def test_source_text_is_cached_too(links, tmp_path):
    for _ in range(2):
        build([Source("int main(void) {}")], tmp_path / "program")
    assert len(links) == 1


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


def test_a_damaged_entry_is_not_served(write, links, folder):
    source = write("a.m", "int main(void) { return 1; }")
    result_of(source)
    [entry] = entries(folder)
    entry.write_bytes(entry.read_bytes()[:-100])
    assert result_of(source) == 1
    assert len(links) == 2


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
    assert len(entries(folder)) == 1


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
    monkeypatch.setattr(cache, "MAX_ENTRIES", 10)
    for number in range(10):
        cache.store(str(number), b"content")
        os.utime(folder / str(number), (number, number))
    assert cache.fetch("0") == b"content"
    cache.store("new", b"content")
    assert {path.name for path in entries(folder)} == {"new", "0", *"3456789"}
