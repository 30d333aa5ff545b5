"""Stepping, and breakpoints on methods and throws."""

import re
from pathlib import Path

import pytest

SENDS = Path(__file__).with_name("sends.m")


def test_step_follows_each_kind_of_send(debugger, break_at):
    ran = debugger.run(
        [SENDS], break_at("sends.m", "new"), "run", "s", "finish", "next", "next", *["s"] * 23
    )
    assert [mark for mark in ran.marks("s") if mark] == [
        "init",
        *("Dog speak", "Animal speak", "cached"),
        *("Dog speak", "Animal speak", "stret"),
        *("Dog big", "Animal big", "class"),
        *("category", "nil", "forwarded", "Animal speak", "built in", "throws"),
        *("handler", "last"),
    ], ran


def test_a_step_ends_at_a_breakpoint_on_its_way(debugger, break_at):
    ran = debugger.run([SENDS], break_at("sends.m", "throws"), "run", "objc catch", "step 3", "bt")
    assert re.search("(?i)breakpoint 2", ran["step 3"]), ran
    assert re.search("#0.*(throw_object|objc_exception_throw)", ran["bt"])


def test_breakpoints_on_methods_of_every_kind_and_on_a_throw(debugger):
    # NSString and NSNumber share the function that implements -copyWithZone:.
    names = ["-[Dog big]", "+[Dog count]", "-[NSArray objectAtIndex:]", "-[NSString copy]"]
    ran = debugger.run(
        [SENDS],
        *(f"b {name}" for name in names),
        "objc catch",
        *("run", "c", "c", "po $arg1.firstObject", "c", "po [$arg1 name]", "c", "po $arg1", "c"),
    )
    assert ran.marks("run", "c")[:2] == ["Dog big", "category"], ran
    assert ran["po $arg1.firstObject"] == "a"
    assert ran["po [$arg1 name]"] == "NSRangeException"
    assert ran["po $arg1"] == "text"
    assert "exited" in ran.all("c")[-1]


@pytest.fixture(scope="module")
def in_weak_store(debugger, break_at):
    return debugger.run(
        [SENDS],
        *(break_at("sends.m", "weak"), "run", "objc step", "b weak_table_resize", "c"),
        *("objc side_table", "objc cache Dog", 'po @"text"', debugger.pick("delete", "br del -f")),
        *(break_at("sends.m", "lookup"), "continue", "objc weak_entry dog", "objc step 1", "cont"),
    )


def test_one_can_step_into_the_weak_store_and_the_lookup_with_source(in_weak_store):
    assert re.search(r"(?s)weak\.c:\d+.*\n(-> )?\d+\s+\S", in_weak_store["objc step"])
    assert re.search(r"(?s)lookup\.c:\d+.*\n(-> )?\d+\s+\S", in_weak_store["objc step 1"])
    assert "No such file" not in repr(in_weak_store)


def test_views_work_while_the_runtime_holds_a_lock_and_messages_are_refused(in_weak_store):
    assert "Side tables" in in_weak_store["objc side_table"]
    assert "Cache of Dog" in in_weak_store["objc cache Dog"]
    assert "holds the runtime's side table lock" in in_weak_store['po @"text"']
    assert "1 referrer" in in_weak_store["objc weak_entry dog"]
    assert re.search("exited (normally|with status = 0)", in_weak_store["cont"])
