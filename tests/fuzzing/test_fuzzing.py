"""`pyobjrt fuzz PATH`. A search stops at its fault, so the machine's speed does not matter."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PLANTED = HERE.parent.parent / "bench" / "planted"


def command(*arguments, **variables):
    environment = os.environ | {"PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    words = [sys.executable, "-m", "pyobjrt", *map(str, arguments)]
    return subprocess.run(words, env=environment | variables, capture_output=True, text=True)


def first_finding(*arguments):
    done = command("fuzz", *arguments, "--first", "--seed=1", "--jobs=1", "--time=100")
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stdout


def place_of(comment):
    lines = (HERE / "faulty.m").read_text().splitlines()
    return f"faulty.m:{[line.endswith(f'// {comment}') for line in lines].index(True) + 1} "


def case_in(report):
    return textwrap.dedent(re.search(r"^    // This fails.*?\n\n", report, re.M | re.S)[0])


def run_as_test(report, source, folder, *flags):
    """The report's test imports the source, which is kept out of the project's own list."""
    test = case_in(report)
    (folder / "Tests").mkdir()
    (folder / "Tests" / "Finding.m").write_text(test)
    flags += ("-fno-objc-arc",) * ("does not use ARC" in test)
    switches = re.search(r"`pyobjrt test(.*)`", test)[1].split()
    switches += ["--time-limit=3"] * ("testDeadlock" in test)  # its plain run never ends
    (folder / "pyobjrt.toml").write_text(f"flags = {[f'-I{source.parent}', *flags]}\n")
    done = command("test", folder, *switches)
    assert done.returncode == 1, test + done.stdout + done.stderr
    return done.stdout


def test_a_cycle_behind_exact_arguments_is_shrunk_to_them(tmp_path):
    report = first_finding(HERE / "faulty.m", "--only", "Safe")
    assert f"--> the block at {os.path.relpath(HERE)}/{place_of('cycle')}" in report
    assert "--self--> the same Safe" in report
    assert re.findall(r"\[safe .*", case_in(report)) == [
        "[safe turn:32337 gear:GearHigh];",
        '[safe say:@[@"open \\"sesame\\""]];',
    ]
    assert "((leaked) == nil) failed" in run_as_test(report, HERE / "faulty.m", tmp_path)


def test_a_delegate_calls_back_in(tmp_path):
    report = first_finding(HERE / "faulty.m", "--only", "Door", "--also", "-[Door close]")
    assert "Finding 1: deadlock" in report
    assert re.search(r"doorShouldOpenBy:\(NSRange\)argument1 \{\n(.*\n){0,2} +\[door ", report)
    assert "Deadlock" in run_as_test(report, HERE / "faulty.m", tmp_path)


def test_a_dealloc_that_raises_fails_a_test_beside_its_source(tmp_path):
    (tmp_path / "Queue.m").write_text("""#import <Foundation/Foundation.h>
        @interface Queue : NSObject - (void)close; @end
        @implementation Queue { BOOL _isClosed; }
        - (void)close { _isClosed = YES; }
        - (void)dealloc { if (_isClosed) [@[] objectAtIndex:0]; }
        @end""")
    report = first_finding(tmp_path / "Queue.m")
    assert "A dealloc raises NSRangeException" in report
    (tmp_path / "Finding1.m").write_text(case_in(report))
    done = command("test", tmp_path)
    assert done.returncode == 1 and "beyond bounds" in done.stdout, done.stdout + done.stderr


def test_a_nullable_pointer_gets_null_and_the_lines_of_a_crash_count(tmp_path):
    (tmp_path / "Saver.m").write_text("""#import <Foundation/Foundation.h>
        @interface Saver : NSObject - (void)save:(NSError *_Nullable *_Nullable)error; @end
        @implementation Saver
        - (void)save:(NSError **)error {
            if (!error)
                abort();
        }
        @end""")
    report = first_finding(tmp_path / "Saver.m")
    assert "[saver save:NULL];" in report and re.search(r"100% .* Saver.m", report)


def test_an_operation_is_run_by_a_queue_and_left_alone_meanwhile(tmp_path):
    (tmp_path / "Job.m").write_text("""#import <Foundation/Foundation.h>
        @interface Job : NSOperation @property(nonatomic) int result; @end
        @implementation Job { id _retry; }
        - (void)main {
            _result = 1;
            _retry = PLANTED ? ^{ [self main]; } : nil;
        }
        @end
        @interface Poll : NSOperation @property(nonatomic) int interval; @end
        @implementation Poll
        - (void)main { while (!self.isCancelled) [NSThread sleepForTimeInterval:1 + !_interval]; }
        @end
        int main(void) { abort(); }""")
    report = first_finding(tmp_path / "Job.m", "-DPLANTED=1")
    assert "retain cycle" in report and " addOperation:job];" in report
    done = command("fuzz", tmp_path / "Job.m", "-DPLANTED=0", "--time=2", "--seed=1")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_block_that_is_kept_but_not_copied():
    report = first_finding(HERE / "faulty.m", "--only", "Button")
    assert "kept, but not copied" in report
    assert place_of("uncopied") in report


def test_a_dead_object_is_traced_to_the_ivar_that_does_not_own_it():
    report = first_finding(PLANTED / "outline_item.m", "-DPLANTED=1")
    assert "\n  OutlineItem->parent still points to it, but does not own it\n" in report


def test_a_dangling_ivar_is_one_finding_for_all_subclasses(tmp_path):
    (tmp_path / "Parts.m").write_text("""#import <Foundation/Foundation.h>
        @interface Part : NSObject @property(assign) id owner; @end
        @interface Wheel : Part @end
        @interface Door : Part @end
        @implementation Part @end
        @implementation Wheel @end
        @implementation Door @end""")
    report = command("fuzz", tmp_path / "Parts.m", "--time=2", "--seed=1").stdout
    assert re.findall(r"(\w+)->owner still points", report) == ["Part"]


def test_a_release_by_the_caller_is_blamed_on_no_line_of_the_class(tmp_path):
    (tmp_path / "Meter.m").write_text("""#import <Foundation/Foundation.h>
        static int *latest;
        @interface Meter : NSObject - (void)tick; + (int)latest; @end
        @implementation Meter { int _ticks; }
        - (void)tick { _ticks++; latest = &_ticks; }
        + (int)latest { return latest ? *latest : 0; }
        @end""")
    assert "frees it\n    outside your code\n" in first_finding(tmp_path / "Meter.m")


def test_a_dead_result_is_used_by_the_test(tmp_path):
    source = tmp_path / "Drawer.m"
    source.write_text(
        "#import <Foundation/Foundation.h>\n@interface Drawer : NSObject\n- (id)take;\n@end\n"
        "@implementation Drawer\n"
        "- (id)take { id taken = [NSObject new]; [taken release]; return taken; }\n@end\n"
    )
    report = first_finding(source, "--no-arc")
    (tmp_path / "project").mkdir()
    assert "deallocated instance" in run_as_test(report, source, tmp_path / "project")


def test_an_observer_that_dies_while_registered(tmp_path):
    report = first_finding(HERE / "faulty.m", "--only", "Meter", "--only", "Speaker")
    failure = "-[Meter observeValueForKeyPath:ofObject:change:context:]: message sent to dealloc"
    assert failure in report
    assert failure in run_as_test(report, HERE / "faulty.m", tmp_path)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Container", "register:Container.class as:@protocol(Plugin)]"),
        ("Decoder", '[NSData dataWithBytes:"\\x89\\x00\\xfe'),
        ("Keypad", 'enter:@"90210'),
        ("Router", '@"shop://cart'),
        ("Jobs", " = [NSUUID new];"),
    ],
)
def test_a_fault_behind_a_special_argument(tmp_path, name, code):
    report = first_finding(HERE / "arguments.m", "--only", name)
    assert code in case_in(report)
    assert "SIGABRT" in run_as_test(report, HERE / "arguments.m", tmp_path)


def test_a_folder_with_no_headers_and_a_comma_in_its_name(tmp_path):
    folder = tmp_path / "May 4, 2020"
    folder.mkdir()
    shutil.copy(PLANTED / "heartbeat.m", folder)
    for path in (folder, folder / "heartbeat.m"):
        assert "Finding 1: retain cycle" in first_finding(path, "-DPLANTED=1")


def test_an_exception_that_only_threads_cause(tmp_path):
    report = first_finding(HERE / "faulty.m", "--only", "Ticket", "--threads")
    assert "in no order on one:\n  redeemed twice" in report
    assert case_in(report).count("[ticket redeem];") == 2
    assert "redeemed twice" in run_as_test(report, HERE / "faulty.m", tmp_path)


@pytest.mark.parametrize(
    ("name", "flags", "kind", "failure"),
    [
        (
            "word_counter",
            ["--no-arc"],
            "dead object|over-release",
            "message sent to deallocated instance",
        ),
        ("inbox_poller", [], "leak", "a repeating timer"),
        ("checksum_batch", [], "data race", "Data race on ChecksumBatch->"),
    ],
)
def test_a_finding_fails_as_a_test_for_the_same_reason(tmp_path, name, flags, kind, failure):
    report = first_finding(PLANTED / f"{name}.m", "-DPLANTED=1", *flags)
    assert re.match(f"Finding 1: ({kind}),", report)
    assert failure in report
    assert failure in run_as_test(report, PLANTED / f"{name}.m", tmp_path, "-DPLANTED=1")


def test_sound_classes_give_no_finding_and_no_file_is_harmed(tmp_path):
    victim = tmp_path / "victim"
    victim.touch()
    done = command("fuzz", HERE / "sound.m", "--time=3", "--seed=1", VICTIM=str(victim))
    assert done.returncode == 0, done.stdout + done.stderr
    assert victim.exists()
    assert re.search(r"\d+% +\d+ of \d+ +sound\.m", done.stdout)
    for reason, method in [
        ("it takes variable arguments", "log:"),
        (r"a `int \(\*\)\(void\)` cannot be made", "callFunction:"),
        ("it is declared, but not implemented", "neverWritten"),
    ]:
        assert re.search(rf"  {reason}\n    -\[Strict {method}\]", done.stdout), done.stdout


@pytest.mark.parametrize("name", ["callers_cycles.m", "callers_arguments.m"])
def test_a_cycle_that_the_caller_makes_is_no_finding(name):
    done = command("fuzz", HERE / name, "--time=3", "--seed=1")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_long_loop_that_the_caller_closes_is_no_finding(tmp_path):
    stages = "".join(f"- (int)stage{n} {{ return 1 + [self stage{n + 1}]; }}\n" for n in range(20))
    (tmp_path / "Relay.m").write_text(f"""#import <Foundation/Foundation.h>
        @interface Relay : NSObject
        - (Relay *)derived; - (void)subscribe:(nonnull Relay *)listener; - (int)send;
        @end
        @implementation Relay {{ Relay *_source; __weak Relay *_listener; }}
        - (Relay *)derived {{ Relay *made = [Relay new]; made->_source = self; return made; }}
        - (void)subscribe:(Relay *)other {{ if (other == _source) other->_listener = other; }}
        - (int)send {{ return [self stage0]; }}
        - (int)stage20 {{ return [_listener send]; }}
        {stages} @end""")
    done = command("fuzz", tmp_path / "Relay.m", "--time=2", "--seed=1")
    assert done.returncode == 0, done.stdout + done.stderr


def test_without_arc_the_caller_keeps_what_is_stored_unretained_on_purpose():
    done = command("fuzz", HERE / "manual.m", "--no-arc", "--only=Action", "--time=2", "--seed=1")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "could not be called" not in done.stdout


@pytest.mark.parametrize("name", ["Car", "Shelf", "Frame", "Caption", "Folder", "Playlist"])
def test_without_arc_a_missing_retain_is_found(name):
    report = first_finding(HERE / "manual.m", "--no-arc", "--only", name, "--only", "Page")
    assert re.match("Finding 1: (dead object|over-release),", report)


def test_a_private_method_and_a_file_are_reached_only_on_request(tmp_path):
    victim = tmp_path / "victim"
    victim.touch()
    source = tmp_path / "Reckless.m"
    source.write_text(
        "#import <Foundation/Foundation.h>\n@interface Reckless : NSObject\n@end\n"
        f'@implementation Reckless\n- (void)go {{ if (!unlink("{victim}")) abort(); }}\n@end\n'
    )
    refused = command("fuzz", source, "--only", "go")
    assert (refused.returncode, "--also" in refused.stderr) == (1, True)
    done = command("fuzz", source, "--also", "go", "--unconfined", "--time=0.5")
    assert not victim.exists(), done.stdout + done.stderr


def test_a_project_goes_on_after_a_finding_and_keeps_its_corpus(tmp_path):
    library = tmp_path / "Library"
    library.mkdir()
    for name in ("data_cursor", "header_list"):
        text = (PLANTED / f"{name}.m").read_text()
        header, _, rest = text.partition("NS_ASSUME_NONNULL_END")
        (library / f"{name}.h").write_text(f"{header}NS_ASSUME_NONNULL_END\n")
        (library / f"{name}.m").write_text(f'#import "{name}.h"\n{rest}')

    for _ in range(20):  # each campaign takes up where the last one ended
        done = command("fuzz", library, "-DPLANTED=1", "--time=2", PYOBJRT_CC="ziglang")
        if "Finding 2" in done.stdout:
            break
    assert {"retain cycle", "leak"} <= set(re.findall(r"Finding \d: (.*),", done.stdout))
    assert re.search(r"\d+% .* in all", done.stdout)
    again = command("fuzz", library, "-DPLANTED=1", "--first", PYOBJRT_CC="ziglang")
    assert re.match(r"Starting from \d+ programs of the last campaign", again.stdout)
    shutil.rmtree(library)
    missing = command("fuzz", library / "gone.m")
    assert (missing.returncode, "gone.m" in missing.stderr) == (1, True)
