import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pyobjrt.compiling import build
from pyobjrt.compiling.symbolizer import source_name
from pyobjrt.errors import ObjCError
from pyobjrt.exploring.options import Limits, schedule
from pyobjrt.exploring.server import build_flags
from pyobjrt.exploring.session import explore_program
from pyobjrt.exploring.shrinking import cut_short, shrink

PROGRAMS = Path(__file__).with_name("programs")
EXHAUSTED = ["mutex", "unfair", "NSLock", "synchronized"]
SAMPLED = ["rwlock", "sem", "semaphore", "spin", "queue", "once", "operations", "clock"]
SAMPLED += ["captures", "cancel", "pipe"]


@pytest.fixture(scope="module")
def explore(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explored")

    def run(name, argument, schedules=2000, replayed=None, **options):
        if not (folder / name).exists():
            build(list(PROGRAMS.glob(f"{name}.m*")), folder / name, flags=build_flags())
        limits = Limits(schedules, 120, replayed=replayed)
        return explore_program([str(folder / name), argument], os.environ, limits, **options)

    return run


def line_of(comment):
    lines = (PROGRAMS / "faulty.m").read_text().splitlines()
    return f"faulty.m:{[line.endswith(f'// {comment}') for line in lines].index(True) + 1} "


def command(*arguments):
    environment = os.environ | {"PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    words = [sys.executable, "-m", "pyobjrt", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, env=environment)


@pytest.mark.parametrize("way", EXHAUSTED)
def test_a_small_sound_program_is_searched_to_exhaustion(explore, way):
    outcome = explore("sound", way)
    assert outcome.findings == [] and outcome.first_run.status == 0
    assert outcome.is_exhaustive


@pytest.mark.parametrize("way", SAMPLED)
def test_a_sound_program_has_no_findings(explore, way):
    outcome = explore("sound", way, schedules=200)
    assert outcome.findings == [] and outcome.first_run.status == 0


@pytest.mark.parametrize(
    "way", ["future", "timed", "category", "deallocator", "mmap", "fork", "cancel"]
)
def test_rarer_ways_to_wait_and_share_have_no_findings(explore, way):
    outcome = explore("sound_cxx", way, schedules=100)
    assert outcome.findings == [] and outcome.first_run.status == 0


def test_a_race_names_its_variable_and_its_failure_replays(explore):
    race, failure = explore("faulty", "ivar").findings
    assert race.startswith("Data race on Account->_balance") and race.count(line_of("deposit")) == 2
    assert sorted(re.findall(r' it on queue "(\w+)"', race)) == ["one", "other"]
    assert "SIGABRT" in failure and line_of("lost") in failure and 'queue "other"' in failure
    turns = schedule(failure.split()[-1])
    assert len(turns) <= 3
    for _ in range(3):
        assert explore("faulty", "ivar", replayed=turns).findings[-1] == failure


def test_our_own_locks_do_not_hide_a_race_on_a_collection(explore):
    (race,) = explore("faulty", "collection", schedules=50).findings
    assert race.startswith("Data race on an NSMutableArray")
    assert line_of("add") in race and line_of("count") in race


@pytest.mark.parametrize(
    ("mistake", "place"),
    [
        ("argument", "an NSMutableArray"),
        ("key", "an NSMutableDictionary"),
        ("struct", "Account->_older"),
    ],
)
def test_what_a_library_does_for_the_program_can_race(explore, mistake, place):
    (race,) = explore("faulty", mistake, schedules=5).findings
    assert race.startswith(f"Data race on {place}") and line_of(mistake) in race


@pytest.mark.parametrize("mistake", ["exception", "recursion", "thread", "main", "weak", "timer"])
def test_a_failure_is_found_with_its_line(explore, mistake):
    (failure,) = explore("faulty", mistake).findings
    assert line_of(mistake) in failure.partition("The turns")[0]


def test_a_nonatomic_setter_releases_twice(explore):
    race, failure = explore("faulty", "string").findings
    assert race.startswith("Data race on Account->_name")
    assert "deallocated instance" in failure


def test_a_deadlock_names_the_queues(explore):
    (deadlock,) = explore("faulty", "queues").findings
    assert 'queue "disk" waits in dispatch_sync for queue "cache"' in deadlock
    assert 'queue "cache" waits in dispatch_sync for queue "disk"' in deadlock


@pytest.mark.parametrize("main_thread", ["exit", "sleep", "loop"])
def test_a_deadlock_is_found_while_the_rest_goes_on(explore, main_thread):
    (deadlock,) = explore("stuck", main_thread).findings
    assert re.search(r'thread \d "saver" waits in dispatch_sync for queue "disk"', deadlock)
    assert re.search(r'queue "disk" waits in NSLock, held by thread \d "saver"', deadlock)
    assert explore("stuck", main_thread, replayed=schedule(deadlock.split()[-1])).findings == [
        deadlock
    ]


@pytest.mark.parametrize(("way", "schedules"), [("concurrent", 300), ("careful", 5)])
def test_waits_that_end_are_no_deadlock(explore, way, schedules):
    outcome = explore("stuck", way, schedules=schedules)
    assert outcome.findings == [] and outcome.summary.startswith("Tried")


def test_a_deadlock_names_an_operation_queue(explore):
    (deadlock,) = explore("stuck", "operations").findings
    assert 'queue "uploads" waits for the operations of queue "uploads"' in deadlock
    assert "main queue" not in deadlock


def test_a_deadlock_tells_of_work_that_the_main_thread_holds_up(explore):
    (deadlock,) = explore("stuck", "callback").findings
    assert "1 block on the main queue cannot run while the main thread waits" in deadlock


def test_a_run_that_does_not_end_says_who_is_blocked(explore):
    with pytest.raises(ObjCError, match=r"main thread waits in dispatch_semaphore_wait\n.*stuck.m"):
        explore("stuck", "semaphore", first_run_seconds=0.5)


def test_every_mutable_class_races_when_changed_but_not_when_read(tmp_path):
    uses = {
        "NSMutableIndexSet": ("firstIndex", "addIndex:1"),
        "NSCountedSet": ("countForObject:@1", "addObject:@1"),
        "NSPointerArray": ("allObjects", "compact"),
        "NSMutableCharacterSet": ("characterIsMember:'a'", 'addCharactersInString:@"a"'),
        "NSMutableAttributedString": ("length", "setAttributedString:[NSAttributedString new]"),
    }
    made = "".join(f"{name} *a{name} = [{name} new];\n" for name in uses)
    sent = "".join(
        f"(void)[a{name} {read}];\nif (argc > 1 && argv[1][0]) [a{name} {change}];\n"
        for name, (read, change) in uses.items()
    )
    (tmp_path / "main.m").write_text(f"""#import <Foundation/Foundation.h>
        int main(int argc, char **argv) {{ {made} dispatch_block_t work = ^{{ {sent} }};
            [NSThread detachNewThreadWithBlock:work]; work(); sleep(1); }}""")
    build([tmp_path / "main.m"], tmp_path / "main", flags=build_flags())
    for argument, expected in (("", set()), ("change", set(uses))):
        races = explore_program([str(tmp_path / "main"), argument], os.environ, Limits(20, 60))
        assert {race.split()[4] for race in races.findings} == expected


def test_no_race_is_left_out(tmp_path):
    names = [f"count{i}" for i in range(12)]
    (tmp_path / "main.m").write_text(f"""#import <Foundation/Foundation.h>
        static int {", ".join(names)};
        int main(void) {{
            NSMutableData *data = [NSMutableData data];
            dispatch_block_t work = ^{{ {"++; ".join(names)}++; data.length = 1; }};
            [NSThread detachNewThreadWithBlock:work]; work(); sleep(1); }}""")
    build([tmp_path / "main.m"], tmp_path / "main", flags=build_flags())
    races = explore_program([str(tmp_path / "main")], os.environ, Limits(5, 60)).findings
    raced = [re.match(r"Data race on ([\w ]+)", race)[1] for race in races]
    assert raced == [*names, "an NSMutableData"]
    assert all("main.m:5" in race for race in races)


def test_a_use_after_free_names_both_lines(explore):
    (finding,) = explore("faulty", "freed").findings
    assert finding.startswith("Use after free")
    assert finding.index(line_of("free")) < finding.index(line_of("use"))


def test_the_command_takes_a_snippet_and_replays_it(tmp_path):
    path = tmp_path / "pasted here.m"
    path.write_text(
        "__block int n = 0;\n"
        "dispatch_apply(2, dispatch_get_global_queue(0, 0), ^(size_t i) { n++; });"
    )
    found = command("run", "--explore", "--schedules", 100, path)
    assert found.returncode == 1 and "pasted here.m:2" in found.stdout
    assert "Data race on the __block variable n\n" in found.stdout
    replayed = command("run", path, "--schedule", re.findall(r"--schedule (\S+)", found.stdout)[0])
    assert replayed.returncode == 1 and "Data race" in replayed.stdout
    assert "is not a schedule" in command("run", path, "--schedule", "1:x").stderr


def test_each_test_of_a_suite_is_explored(tmp_path):
    (tmp_path / "Tests").mkdir()
    (tmp_path / "Tests" / "OrderTests.m").write_text("""
        #import <XCTest/XCTest.h>
        @interface OrderTests : XCTestCase
        @end
        @implementation OrderTests
        - (void)testWaits {
            __block int answer = 0;
            XCTestExpectation *done = [self expectationWithDescription:@"done"];
            dispatch_async(dispatch_get_global_queue(0, 0), ^{ answer = 42; [done fulfill]; });
            [self waitForExpectationsWithTimeout:60 handler:nil];
            XCTAssertEqual(answer, 42);
        }
        - (void)testSleeps {
            __block int answer = 0;
            dispatch_async(dispatch_get_global_queue(0, 0), ^{ answer = 42; });
            for (int i = 0; i < 1000 && !answer; i++) usleep(10000);
            XCTAssertEqual(answer, 42);
        }
        @end
    """)
    done = command("test", tmp_path, "--explore", "--schedules", 50)
    assert done.returncode == 1 and "1 failed, 1 passed" in done.stdout, done.stdout + done.stderr
    assert "Data race on" in done.stdout and "::testSleeps" in done.stdout
    assert "explored 2 tests" in done.stdout


def test_polling_with_no_delay_lets_the_clock_go_on(tmp_path):
    (tmp_path / "a.m").write_text("""
        static BOOL isDone;
        - (void)poll { if (!isDone) [self performSelector:_cmd withObject:nil afterDelay:0]; }
        dispatch_after(dispatch_time(0, 9e9), dispatch_get_main_queue(), ^{ isDone = YES; });
        [self poll];
    """)
    assert (
        "No findings. Searched to exhaustion"
        in command("run", "--explore", tmp_path / "a.m").stdout
    )


def test_a_test_that_always_deadlocks_is_explained_with_no_wait(tmp_path):
    (tmp_path / "HangTests.m").write_text("""
        #import <XCTest/XCTest.h>
        @interface HangTests : XCTestCase @end
        @implementation HangTests
        - (void)testHang { dispatch_semaphore_wait(dispatch_semaphore_create(0), -1); }
        @end
    """)
    done = command("test", tmp_path, "--explore", "--time-limit=0")
    assert "the main thread waits in dispatch_semaphore_wait" in done.stdout


def test_a_framework_is_watched_too(tmp_path):
    (tmp_path / "tally.m").write_text(
        "static int total;\nvoid *add(void *p) { total++; return p; }"
    )
    (tmp_path / "main.m").write_text("""#include <pthread.h>
        void *add(void *);
        int main(void) { pthread_t t; pthread_create(&t, 0, add, 0); add(0);
            pthread_join(t, 0); }""")
    build([tmp_path / "tally.m"], tmp_path / "tally.so", flags=build_flags(), shared=True)
    flags = [*build_flags(), str(tmp_path / "tally.so")]
    build([tmp_path / "main.m"], tmp_path / "main", flags=flags)
    (race,) = explore_program([str(tmp_path / "main")], os.environ, Limits(20, 60)).findings
    assert race.startswith("Data race on total")
    assert race.count("tally.m:2 in add") == 2 and "main.m:3 in main" in race


def test_only_a_program_that_is_explored_links_the_explorer():
    flags = command("config", "--libs").stdout
    assert "libobjcrt-foundation.so" in flags and "explorer" not in flags


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("_ZN4bank6Ledger3addEPFviE", "bank::Ledger::add()"),
        ("___Z4bothi_block_invoke_2", "a block in both()"),
        ("__15-[Screen start]_block_invoke", "a block in -[Screen start]"),
        ("-[Screen(Extra) start]", "-[Screen(Extra) start]"),
    ],
)
def test_functions_have_their_source_names(symbol, name):
    assert source_name(symbol) == name


def test_shrinking_merges_turns():
    def fails(turns):
        return sum(steps for thread, steps in turns if thread == 0) == 6

    assert shrink([(0, 1), (1, 5), (0, 2), (2, 1), (0, 3), (1, 9)], fails) == [(0, 6)]


def test_an_endless_schedule_is_cut_to_a_start_that_fails():
    endless = [(turn % 2, turn) for turn in range(60000)]
    assert cut_short(endless, lambda turns: (0, 20) in turns) == endless[:64]
    assert cut_short(endless, lambda turns: False) == endless


def test_a_crash_while_a_race_is_told_is_a_crash(explore):
    assert "SIGSEGV" in str(explore("corrupt", "", schedules=50))
