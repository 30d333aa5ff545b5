import os
import re
import shlex
import signal
import subprocess

import pytest

from pyobjrt.compiling import toolchain

GREETER = """\
#import <Foundation/Foundation.h>
// 注释：问候
@interface Greeter : NSObject
@end
@implementation Greeter
- (NSString *)greeting { return @"你好, \\
café"; }
@end
int main(void) { @autoreleasepool { puts([Greeter new].greeting.UTF8String); } }
"""


def program(body):
    includes = "".join(f"#include <{name}.h>\n" for name in ("assert", "stdio", "stdlib"))
    return f"{includes}int main(int argc, char **argv) {{ {body} }}\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.m", GREETER),
        ("windows.m", "\ufeff" + GREETER.replace("\n", "\r\n")),
        ("mon dossier/é $(x) 例.m", GREETER),
    ],
    ids=["plain", "bom-crlf", "odd-path"],
)
def test_source_runs_the_same_however_it_was_saved(cli, write, name, content):
    done = cli("run", write(name, content))
    assert (done.stdout, done.stderr, done.returncode) == ("你好, café\n", "", 0)


@pytest.mark.parametrize(("encoding", "cause"), [("gbk", "UTF-8"), ("utf-16", "UTF-16")])
def test_source_in_another_encoding_is_refused_rather_than_misread(cli, write, encoding, cause):
    done = cli("run", write("a.m", GREETER.encode(encoding)))
    assert (done.stdout, done.returncode) == ("", 1)
    assert cause in done.stderr


def test_the_program_gets_its_arguments_input_and_exit_status(cli, write):
    write("a.m", program('printf("%s|%s|%c", argv[1], argv[2], getchar()); return 7;'))
    done = cli("run", "a.m", "--", "--no-arc", "two words", stdin="x")
    assert (done.stdout, done.returncode) == ("--no-arc|two words|x", 7)


def test_assertions_stay_on_and_a_crash_is_the_commands_crash(cli, write):
    write("a.m", program("assert(argc == 5);"))
    assert cli("run", "-O2", "a.m").returncode == -signal.SIGABRT


@pytest.mark.parametrize("command", ["run", "fuzz"])
def test_manual_releases_get_advice(cli, write, command):
    write("a.m", "#import <objc/NSObject.h>\nint main(void) { [[NSObject new] release]; }")
    assert cli(command, "a.m").stderr.count("Give the option --no-arc") == 1


def test_a_mistyped_folder_is_named_by_fuzz(cli):
    done = cli("fuzz", "MyLibb")
    assert done.stderr == "error: there is no file, folder or module named MyLibb\n"


def test_flags_pass_through_and_arc_can_be_turned_off(cli, write):
    write("sub dir/b.h", "int twice(int);")
    write("b.c", "int twice(int x) { return 2 * x; }")
    write("a.m", '#include "b.h"\n' + program("return twice(N) + __has_feature(objc_arc);"))
    assert cli("run", "a.m", "-I", "sub dir", "b.c", "-DN=5").returncode == 11
    assert cli("run", "a.m", "b.c", "--no-arc", "-Isub dir", "-DN=5").returncode == 10


def test_debugging_options_set_the_runtimes_variables(cli, write):
    names = ("OBJC_TRACE", "NSZombieEnabled", "OBJC_DEBUG_LEAKS")
    write("a.m", program("".join(f'puts(getenv("{name}"));' for name in names)))
    assert cli("run", "--trace", "--zombies", "--leaks", "a.m").stdout == "YES\nYES\nFATAL\n"


def test_objective_cxx_uses_the_standard_library_and_catches_objects(cli, write):
    source = """
    #import <objc/NSObject.h>
    #include <string>
    int main() {
        try { @throw [NSObject new]; } catch (NSObject *) { return std::string("abc").size(); }
    }
    """
    done = cli("run", write("a.mm", source))
    assert done.returncode == 3, done.stderr


def test_a_failed_build_keeps_the_old_output(cli, write, tmp_path):
    write("a.m", program("return 3;"))
    assert cli("build", "-o", "out", "a.m").returncode == 0
    write("a.m", "\nint main(void) { return nonsense; }")
    done = cli("build", "-o", "out", "a.m")
    assert done.returncode == 1
    assert "a.m:2:25: error" in done.stderr
    assert "Traceback" not in done.stderr
    assert subprocess.run([tmp_path / "out"]).returncode == 3


def test_build_never_overwrites_a_source(cli, write):
    source = write("a.m", GREETER)
    write("b.m", GREETER)
    for done in (cli("build", "-o", "a.m", "a.m"), cli("build", "-o", "a.m", "b.m")):
        assert "would overwrite" in done.stderr
    assert source.read_text(encoding="utf-8") == GREETER


def test_objects_can_be_built_first_and_linked_later(cli, write):
    write("a.m", GREETER)
    assert cli("build", "-c", "-o", "a.o", "a.m").returncode == 0
    assert cli("run", "a.o").stdout == "你好, café\n"


def test_an_image_named_as_an_input_is_found_at_run_time(cli, write):
    load = '@implementation NSObject (Hello) + (void)load { puts("hello"); } @end'
    write("extra.m", f"#import <objc/NSObject.h>\n#include <stdio.h>\n{load}")
    assert cli("build", "--shared", "-o", "extra.so", "extra.m").returncode == 0
    assert cli("run", write("a.m", program("")), "extra.so").stdout == "hello\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "missing.m"], "missing.m"),
        (["run"], "needs a source file"),
        (["build", "-o", "no/folder", "a.m"], "folder does not exist"),
        (["run", "-c", "a.m"], "no program to run"),
        (["run", "-x", "objective-c", "/dev/stdin"], "cannot come from standard input"),
        (["run", "a.m", "-framework", "UIKit"], "no framework named UIKit"),
        (["config"], "--cflags or --libs"),
        ([], "choose a command"),
    ],
)
def test_a_mistake_gets_its_cause(cli, arguments, cause):
    done = cli(*arguments)
    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_with_no_compiler_one_line_says_what_to_install(monkeypatch, capsys):
    from pyobjrt.cli import main

    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("PYOBJRT_CC", raising=False)
    monkeypatch.setattr(toolchain, "find_zig", lambda: None)
    assert main(["build", "-o", "out", "a.m"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "clang" in line
    assert "ziglang" in line


def test_a_folder_on_the_path_that_cannot_be_read_is_passed_over(cli, write):
    path = os.pathsep.join(["/" + "too long" * 40, os.environ["PATH"]])  # even for root
    assert cli("run", write("a.m", program("return 3;")), PATH=path).returncode == 3


def test_ziglang_builds_a_program_with_its_classes(cli, write):
    done = cli("run", "-O2", write("a.m", GREETER), PYOBJRT_CC="ziglang")
    assert (done.stdout, done.stderr) == ("你好, café\n", "")


def test_config_serves_a_plain_c_compiler(cli, write, tmp_path):
    write("a.c", '#include <objc/runtime.h>\nint main(void) { return !objc_getClass("NSArray"); }')
    cflags, libs = (shlex.split(cli("config", option).stdout) for option in ("--cflags", "--libs"))
    subprocess.run(["cc", "-Werror", *cflags, "a.c", *libs], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "a.out"]).returncode == 0


def test_a_program_with_no_class_links_to_two_images(cli, write, tmp_path):
    for name in "AB":
        source = f"@interface {name} : NSObject @end @implementation {name} @end"
        write(f"{name}.m", f"#import <objc/NSObject.h>\n{source}")
        assert cli("build", "--shared", "-o", f"{name}.so", f"{name}.m").returncode == 0
    write("main.m", '#import <objc/runtime.h>\nint main(void) { return !objc_getClass("B"); }')
    done = cli("run", "main.m", *(str(tmp_path / f"{name}.so") for name in "AB"))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("compiler", ["", "ziglang"], ids=["default", "ziglang"])
def test_modules_and_frameworks_are_accepted_as_on_apple(cli, write, compiler):
    imports = "@import Foundation; @import ObjectiveC.runtime; @import Darwin; @import Dispatch;"
    write("own.h", f"{imports}\n#import <Foundation/NSArray.h>\n")
    main = "puts(class_getName(NSArray.class)); return (int)sqrt(@[@1].count);"
    write("a.m", '#import "own.h"\n' + program(main))
    done = cli("run", "a.m", "-framework", "Foundation", "-lobjc", PYOBJRT_CC=compiler)
    assert (done.stdout, done.stderr, done.returncode) == ("NSArray\n", "", 1)


def test_ziglang_keeps_debug_information_and_says_that_it_has_no_sanitizers(cli, write, tmp_path):
    write("a.m", program(""))
    assert cli("build", "-g", "-o", "out", "a.m", PYOBJRT_CC="ziglang").returncode == 0
    assert b".debug_line" in (tmp_path / "out").read_bytes()
    [line] = cli("run", "-fsanitize=address", "a.m", PYOBJRT_CC="ziglang").stderr.splitlines()
    assert "sanitizers need clang" in line


def test_a_sanitizers_report_names_the_function_and_the_line(cli, write):
    write("a.m", program("char *p = malloc(1); free(p); return *p;"))
    done = cli("run", "-g", "-fsanitize=address", "a.m", PYOBJRT_CC="")
    assert re.search(r"main .*a\.m:4", done.stderr)


def test_metadata_survives_a_linker_that_collects_sections(cli, write, tmp_path):
    hidden = (
        "@interface Hidden : NSObject @end @implementation Hidden + (void)load { exit(9); } @end"
    )
    write("a.m", f"#import <Foundation/Foundation.h>\n{hidden}\n{program('')}")
    assert cli("build", "-c", "-o", "a.o", "a.m").returncode == 0
    libs = shlex.split(cli("config", "--libs").stdout)
    subprocess.run(
        ["cc", "-fuse-ld=lld", "a.o", *libs, "-Wl,--gc-sections"], cwd=tmp_path, check=True
    )
    assert subprocess.run([tmp_path / "a.out"]).returncode == 9
