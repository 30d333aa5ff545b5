import re
import shutil
import subprocess
from pathlib import Path

import pytest

SUITE = Path(__file__).with_name("suite")
EXAMPLE = Path(__file__).parents[2] / "examples" / "Memo"


@pytest.fixture(scope="module")
def run(run_tests):
    return run_tests(SUITE)


def test_what_should_pass_passes(run):
    passed = {name for name, outcome in run.outcomes.items() if outcome == "passed"}
    assert passed == {
        "Assertions.testTrueClaims",
        "Assertions.testOperandsAreEvaluatedOnce",
        "Assertions.testHomeIsAScratchFolder",
        "Assertions.testPools",
        "Order.testA",
        "Order.testB",
        "Waiting.testCountsAndOtherThreads",
        "Waiting.testKeyPathsAndNotifications",
        "Waiting.testResultsOfAWaiter",
        "Waiting.testMeasuring",
        "Generated.it adds",
        "Generated.it adds[2]",
        "Generated.it subtracts",
        "Nesting.testRunsAnotherTest",
        "Older.testSenNames",
        "Deaths.test5After",
    }, run.output
    assert run.status == 1


def test_each_failure_gives_its_line_and_its_cause(run):
    lines = (SUITE / "Tests" / "FailingTests.m").read_text().splitlines()
    wanted = [(n, line.partition("// ")[2]) for n, line in enumerate(lines, 1) if "// " in line]
    assert len(wanted) > 30
    for number, text in wanted:
        assert f"\nTests/FailingTests.m:{number}: {text}" in run.output
    assert "unreached" not in run.output.replace("testUnreached", "")


def test_steps_run_in_apples_order(run):
    first = "async error setUp -[Order testA] second first tearDown"
    second = "async error setUp -[Order testB] tearDown"
    assert f"steps: +setUp {first} {second}\n" in run.printed["Order.testB"]
    assert "measured [Time, seconds] average" in run.printed["Waiting.testMeasuring"]


@pytest.mark.parametrize(
    ("name", "outcome", "text"),
    [
        ("Failures.testNeverWaits", "failure", 'unwaited expectation "forgotten"'),
        ("Failures.testError", "failure", "Error Domain=Mine Code=4"),
        ("Failures.testException", "failure", "-[Failures testException]  Tests/FailingTests.m:"),
        ("Failures.testSkips", "skipped", "not today"),
        ("Failures.testExpectedFailure", "skipped", "known"),
        ("Failures.testExpectedFailureNeverComes", "failure", "but none recorded"),
        ("SkippedClass.testUnreached", "skipped", "whole class"),
        ("BadTeardown.testItself", "error", "at the end"),
        ("Deaths.test1Crashes", "failure", "-[Deaths test1Crashes]  Tests/FailingTests.m:"),
        ("Deaths.test2Overflows", "failure", " times)"),
        ("Deaths.test3Exits", "failure", "exited with status 0"),
        ("Deaths.test4Hangs", "failure", "-[Deaths test4Hangs]  Tests/FailingTests.m:"),
    ],
)
def test_outcome(run, name, outcome, text):
    assert run.outcomes[name] == outcome
    assert text in run.messages[name]


def test_a_crash_keeps_the_output_and_the_class_is_set_up_again(run):
    assert "last words" in run.printed["Deaths.test1Crashes"]
    assert "class set up" in run.printed["Deaths.test5After"]
    assert "\0" not in run.output


def test_tests_are_chosen_as_in_pytest(run_tests):
    run = run_tests(SUITE, "Tests/PassingTests.m::Order", "-k", "testB")
    assert (run.status, run.outcomes) == (0, {"Order.testB": "passed"})


def test_a_test_program_runs_by_hand(cli, tmp_path):
    program = cli("build", SUITE, "--tests", "-o", tmp_path).stdout.strip()
    done = subprocess.run([program, "Order", "Older/testSenNames"], capture_output=True, text=True)
    assert done.returncode == 0
    assert "Executed 3 tests, with 0 failures" in done.stdout
    done = subprocess.run([program, "Failures/testTimesOut"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "Test Case '-[Failures testTimesOut]' failed." in done.stdout


@pytest.mark.parametrize("compiler", ["clang", "ziglang"])
def test_the_example_passes_and_a_crash_has_its_line(run_tests, tmp_path, compiler):
    folder = shutil.copytree(EXAMPLE, tmp_path / "Memo")
    (folder / "Tests/MemoTests/Crash.mm").write_text(
        "@import XCTest;\n@interface Crash : XCTestCase\n@end\n@implementation Crash\n"
        "- (void)testCrash { __builtin_trap(); }\n- (void)testThrow { XCTAssertThrows(throw 1); }\n"
        "@end\n"
    )
    run = run_tests(folder, "-p", "xdist", "-n", "2", PYOBJRT_CC=compiler)
    assert run.outcomes.pop("Crash.testCrash") == "failure", run.output
    assert "Tests/MemoTests/Crash.mm:5: crashed" in run.messages["Crash.testCrash"]
    assert list(run.outcomes.values()) == ["passed"] * 6


def test_a_sanitizers_finding_fails_its_test(make, run_tests):
    source = """
        #import <XCTest/XCTest.h>
        @interface Memory : XCTestCase
        @end
        @implementation Memory
        - (void)testOverrun { char *bytes = malloc(4); bytes[4] = 1; free(bytes); }
        - (void)testSound { XCTAssertNotNil([NSObject new]); }
        @end
    """
    run = run_tests(make({"MemoryTests.m": source}), "-fsanitize=address", PYOBJRT_CC="clang")
    assert run.outcomes == {"Memory.testOverrun": "failure", "Memory.testSound": "passed"}
    assert re.search(r"heap-buffer-overflow.*MemoryTests.m:6", run.messages["Memory.testOverrun"])


def test_waiting_raises_no_alarm_under_thread_sanitizer(run_tests):
    options = ["-fsanitize=thread", "Tests/PassingTests.m", "-k", "Waiting or Order"]
    run = run_tests(SUITE, *options, PYOBJRT_CC="clang")
    assert (run.status, len(run.outcomes)) == (0, 6), run.output


def test_a_crash_before_any_test_is_an_error(make, run_tests):
    source = """
        #import <XCTest/XCTest.h>
        @interface Early : XCTestCase
        @end
        @implementation Early
        + (void)load { abort(); }
        - (void)testNothing {}
        @end
    """
    run = run_tests(make({"Tests/Early.m": source}))
    assert run.status == 2
    assert "Tests/Early.m:6: crashed: the test program was ended by SIGABRT" in run.output
