import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from picture_gallery import SOURCE, block_snapshots

import pyobjrt as rt
from pyobjrt import EventKind, NSObject, runtime
from pyobjrt.foundation import observe


def test_every_probe_has_a_kind_with_a_meaning():
    header = Path(rt.__file__).parent / "include/objcrt/probes.h"
    names = re.findall(r'^ +X\((\w+), "', header.read_text(), re.M)
    assert sorted(names) == sorted(kind.name for kind in EventKind)
    assert all(kind.meaning.endswith(".") for kind in EventKind)


def test_a_send_misses_searches_fills_and_then_hits(dog):
    with rt.trace(selector="speak") as events:
        dog.speak()
        dog.speak()
    assert [(event.kind, event.class_name) for event in events] == [
        ("cache_miss", "Dog"),
        ("class_search", "Dog"),
        ("class_search", "Animal"),
        ("cache_fill", "Dog"),
        ("cache_hit", "Dog"),
    ]
    assert events[-1].text == "-[Dog speak] is in the cache"
    assert events[-1].object == rt.address_of(dog)


def test_teardown_steps_come_in_order(image):
    dog = image.Dog()
    weak = rt.Weak(dog)
    runtime.objc_setAssociatedObject(dog, "k", NSObject(), runtime.OBJC_ASSOCIATION_RETAIN)
    with rt.trace(["lifetime", "weak"], obj=dog) as events:
        del dog
    assert events.kinds == ["dealloc", "cxx_destruct", "associations_remove", "weak_clear", "free"]
    assert events[3].detail == rt.address_of(weak)


def test_a_class_can_be_filtered_before_it_is_loaded():
    with rt.trace("classes", cls="Animal") as events:
        rt.compile(SOURCE).Dog.new()
    assert [event.text for event in events] == [
        "Animal is realized",
        "Dog is realized",
        "Dog(Tricks) is attached",
        "Animal is sent +initialize",
        "Dog is sent +initialize",
    ]


def test_a_class_filter_keeps_searches_of_superclasses(image, dog):
    with rt.trace("lookup", cls=image.Dog) as events:
        dog.isProxy()
        image.Lazy.isProxy()
    assert [event.class_name for event in events] == ["Dog", "Animal", "NSObject"]


def test_overflow_blocks_pools_and_kvo_are_recorded(dog):
    with rt.trace() as events:
        with rt.autoreleasepool():
            for _ in range(300):
                dog.retain().autorelease()
        block_snapshots()
        with observe(dog, "name", lambda change: None):
            dog.name = "Rex"
    expected = "retain_overflow release_borrow pool_push pool_pop block_copy byref_copy kvo_notify"
    assert set(expected.split()) <= set(events.kinds)
    assert (
        events.filter("kvo_subclass")[0].text == "NSKVONotifying_Dog is made as a subclass of Dog"
    )


def test_events_past_the_limit_are_counted_and_reported(dog):
    dog.sit()
    with rt.trace("cache_hit", selector="sit", limit=10) as events:
        for _ in range(25):
            dog.sit()
    dog.sit()
    assert (len(events), events.dropped) == (10, 15)
    assert all("15 more were dropped" in each for each in (str(events), events._repr_html_()))


def test_traces_nest_and_can_be_read_while_they_record(dog):
    dog.sit()
    with rt.trace(selector="sit") as outer:
        with rt.trace(selector="sit") as inner:
            dog.sit()
        for _ in outer:
            dog.sit()
    assert (len(outer), len(inner)) == (2, 1)


def test_threads_are_told_apart(dog):
    def work():
        for _ in range(500):
            dog.sit()

    dog.sit()
    threads = [threading.Thread(target=work) for _ in range(3)]
    with rt.trace(selector="sit") as everyone, rt.trace(selector="sit", this_thread=True) as mine:
        for thread in threads:
            thread.start()
        dog.sit()
        for thread in threads:
            thread.join()
    assert (len(everyone), len(mine)) == (1501, 1)
    assert len({event.thread for event in everyone}) == 4


def test_events_outlive_their_class():
    cls = runtime.objc_allocateClassPair(NSObject, "Fleeting", 0)
    runtime.objc_registerClassPair(cls)
    with rt.trace("alloc") as events:
        cls.new()
    runtime.objc_disposeClassPair(cls)
    assert [event.class_name for event in events] == ["Fleeting"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_trace_again(dog):
    dog.sit()
    with rt.trace(list(EventKind)):
        if (child := os.fork()) == 0:
            with rt.trace(selector="sit") as events:
                dog.sit()
            os._exit(len(events))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"kinds": "cashe"}, ValueError, "neither an EventKind"),
        ({"limit": -1}, ValueError, "limit"),
        ({"limit": 10**12}, ValueError, "limit"),
        ({"cls": 3}, TypeError, "class or its name"),
        ({"obj": "dog"}, TypeError, "Objective-C object"),
    ],
)
def test_a_bad_filter_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        rt.trace(**arguments)


def test_the_command_line_prints_the_same_words(tmp_path):
    program = tmp_path / "main.m"
    program.write_text(SOURCE + "int main(void) { [[Dog new] speak]; }")
    command = [sys.executable, "-m", "pyobjrt", "run", "--trace", program]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    with rt.trace(selector="speak") as events:
        rt.compile(SOURCE).Dog.new().speak()
    lines = [line.split(None, 5)[4:] for line in printed.splitlines() if "speak" in line]
    assert lines == [[event.kind.name, f"{event.text}  ({event.objc4_name})"] for event in events]
