"""What --leaks and --zombies say about programs and XCTest suites."""

import re
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def command(*arguments, folder=HERE):
    words = [sys.executable, "-m", "pyobjrt", *map(str, arguments)]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)


def place(file, tag):
    lines = (HERE / file).read_text().splitlines()
    [number] = [n for n, line in enumerate(lines, 1) if line.endswith(f"// @{tag}")]
    return f"{file.removeprefix('suite/')}:{number}"


def plain(report):
    """Without addresses, and without the callers of the line that made an object."""
    return re.sub(r" 0x[0-9a-f]+|\n +from .*", "", report).strip()


@pytest.fixture(scope="module")
def findings():
    done = command("run", "--leaks", "-w", "faulty.mm")
    assert done.returncode == 23, done.stderr
    heading, *found = map(plain, done.stderr.split("\n\n"))
    assert heading.endswith("LEAKS: 16 causes") and len(found) == 16
    return found


def test_a_cycle_has_its_lines_and_is_reported_once(findings):
    assert (
        "A retain cycle leaks 3 Screen, 3 block. It happened 3 times, such as:\n"
        f"  Screen, made at {place('faulty.mm', 'screen')} in throughBlock()\n"
        f"  --action--> the block at {place('faulty.mm', 'captures')} in -[Screen start]\n"
        "  --self--> the same Screen"
    ) in findings


def test_edges_have_their_source_names(findings):
    text = "\n".join(findings)
    assert f'--_pending[@"a"]--> Request, made at {place("faulty.mm", "request")} ' in text
    assert (
        f"{place('faulty.mm', 'again')} in throughVariable()\n  --again--> the same block" in text
    )


@pytest.mark.parametrize("name", ["_context[0]", "_children", "_byNumber"])
def test_untyped_memory_is_followed_and_marked(findings, name):
    assert sum(f"--{name} (conservative scan)--> the same Screen" in each for each in findings) == 1


def test_findings_come_in_the_order_of_their_objects(findings):
    assert "throughBlock" in findings[0] and "throughDictionary" in findings[1]
    assert "notification center" in findings[-1]


@pytest.mark.parametrize("name", ["_recent.items[1]", 'association "helper"', "pair"])
def test_fields_keys_and_captured_structs_have_names(findings, name):
    assert sum(f"--{name}--> the same Screen" in each for each in findings) == 1


def test_an_inlined_function_has_both_lines(findings):
    inner, outer = place("faulty.mm", "inlined"), place("faulty.mm", "inliner")
    assert f"{inner} in makeScreen, inlined at {outer} in through" in "\n".join(findings)


def test_an_unretained_pointer_is_not_blamed(findings):
    [finding] = [each for each in findings if place("faulty.mm", "parent") in each]
    assert finding.startswith("A missing release leaks 2 Request")
    assert finding.endswith("Only unretained pointers lead to it, but its retain count is 1.")


def test_a_group_that_is_never_left(findings):
    assert (
        "A missing dispatch_group_leave leaks 1 OS_dispatch_group:\n"
        f"  OS_dispatch_group, made at {place('faulty.mm', 'group')} in withoutLeave()"
    ) in findings


def test_numbers_are_not_taken_for_the_sizes_of_blocks(findings):
    assert '1 NSMutableString:\n  NSMutableString @"behind", made' in "\n".join(findings)


def test_a_missing_release_shows_the_value(findings):
    assert (
        "A missing release leaks 1 NSMutableString:\n"
        f'  NSMutableString @"lost\\x0a", made at {place("faulty.mm", "lost")} '
        "in withoutRelease()\n  Nothing points to it, but its retain count is 1."
    ) in findings


def test_what_only_a_timer_or_an_observer_holds_has_its_path(findings):
    text = "\n".join(findings)
    timer = f"a repeating timer holds 1 Screen:\n  NSTimer, made at {place('faulty.mm', 'timer')} "
    assert timer in text
    assert re.search(r"notification center holds 1 Request:\n.*\n.*\n  --listener--> Request", text)


@pytest.mark.parametrize("arguments", [[], ["exit from main"]])
def test_singletons_threads_and_queued_work_are_no_leaks(arguments):
    done = command("run", "--leaks", "innocent.mm", "--", *arguments)
    assert done.returncode == 0 and done.stderr.endswith("LEAKS: none\n"), done.stderr


def test_a_zombie_has_its_history(tmp_path):
    (tmp_path / "a.m").write_text("""#import <Foundation/Foundation.h>
        int main(void) { id pet = [NSObject new];
            [pet retain];
            @autoreleasepool { [pet autorelease];
            }
            [pet release];
            [pet description]; }""")
    done = command("run", "--zombies", "--no-arc", "a.m", folder=tmp_path)
    assert done.returncode < 0
    assert plain(done.stderr).splitlines()[:8] == [
        "History of the dead NSObject:",
        "  alloc          1  at a.m:2 in main",
        "  retain         2  at a.m:3 in main",
        "  autorelease       at a.m:4 in main",
        "  release        1  at a.m:5 in main",
        "  release        0  at a.m:6 in main",
        "  dealloc           at a.m:6 in main",
        "and then it was sent description at a.m:7 in main",
    ]


def test_each_test_is_judged_by_itself(tmp_path):
    done = command("test", "suite", "--leaks", f"--junitxml={tmp_path / 'junit.xml'}")
    assert done.returncode == 1, done.stdout + done.stderr
    cases = list(ET.parse(tmp_path / "junit.xml").iter("testcase"))
    failures = {c.get("name"): plain(f.text) for c in cases for f in c.iter("failure")}
    assert len(cases) == 13
    assert {name: text.splitlines()[0] for name, text in failures.items()} == {
        "testCycle": "A retain cycle leaks 1 Box:",
        "testCycleAgain": "A retain cycle leaks 1 Box: the same cause as in -[LeakTests testCycle]",
        "testCycleInFixture": "A retain cycle leaks 1 Box, 1 NSArray:",
        "testGrowth": "Each run adds 1 Box to what is held by the static variable everything:",
        "testMissingRelease": "A missing release leaks 1 Box:",
        "testTimer": "Each run adds 1 Box, 1 NSTimer to what is held by a repeating timer:",
    }, done.stdout
    source = "suite/Tests/LeakTests.m"
    assert f"Box, made at {place(source, 'box')} in makeCycle" in failures["testCycle"]
    assert f"--[1]--> Box, made at {place(source, 'added')} " in failures["testGrowth"]


def test_what_a_constant_holds_is_no_leak_though_another_constant_holds_it():
    assert command("run", "--leaks", "constants.m").stderr.endswith("LEAKS: none\n")
