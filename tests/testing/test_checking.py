import ctypes
import subprocess
import sys
import threading

import pytest

import pyobjrt as rt
from pyobjrt import runtime
from pyobjrt.testing import LeakError, history, no_leaks, record_history, zombies


@pytest.fixture(autouse=True)
def world():
    with rt.scope():
        yield


def test_check_names_a_weak_variable_that_was_overwritten():
    obj = rt.NSObject()
    weak = rt.Weak(obj)
    word = ctypes.c_size_t.from_address(rt.address_of(weak))
    rt.check()
    word.value = 0
    try:
        with pytest.raises(rt.InvariantError, match=f"weak entry of {obj!r}: the variable at"):
            rt.check()
    finally:
        word.value = rt.address_of(obj)
    rt.check()


def test_check_accepts_unusual_but_sound_things():
    class Original(rt.NSObject):
        pass

    duplicate = runtime.objc_duplicateClass(Original, "Duplicate", 0)
    owners = [duplicate(), Original, rt.Block(lambda: None), rt.foundation.literal("constant")]
    owners += [rt.foundation.NSNull.null(), rt.foundation.ns_from_py(1)]
    variables = [rt.Weak(owner) for owner in owners]
    for owner in owners:
        runtime.objc_setAssociatedObject(owner, "k", Original, runtime.OBJC_ASSOCIATION_RETAIN)
    rt.check()
    for owner in owners:
        runtime.objc_removeAssociatedObjects(owner)
    assert [variable() for variable in variables] == owners


def test_check_and_find_cycles_run_beside_other_threads():
    class Box(rt.NSObject):
        item = rt.objc_property(atomic=True)

    box, done = Box(), threading.Event()

    def churn():
        while not done.is_set():
            box.item = [Box(), rt.Block(lambda: None)]

    thread = threading.Thread(target=churn)
    thread.start()
    try:
        for _ in range(20):
            rt.check()
            assert rt.find_cycles(box) == []
    finally:
        done.set()
        thread.join()


def test_live_objects():
    class Animal(rt.NSObject):
        friend = rt.objc_property()

    class Cat(Animal):
        pass

    animal = Animal()
    animal.friend = Cat()
    assert rt.live_objects(Cat) == [animal.friend]
    assert len(rt.live_objects(Animal)) == 2
    assert any(obj is animal for obj in rt.live_objects())
    del animal
    assert rt.live_objects(Animal) == []
    with pytest.raises(TypeError, match="Objective-C class"):
        rt.live_objects("Animal")


def test_no_leaks_names_the_classes_and_the_cycle():
    @no_leaks()
    def link(weak):
        class Link(rt.NSObject):
            next = rt.objc_property(weak=weak)

        first, second = Link(), Link()
        first.next, second.next = second, first

    link(weak=True)
    with pytest.raises(LeakError, match=r"leaked 2 Link\n  cycle: <Link: .*> --next--> <Link"):
        link(weak=False)


def test_history_has_counts_and_lines_and_is_in_the_zombie_error():
    with record_history():
        obj = rt.NSObject()
        line = sys._getframe().f_lineno
        obj.retain()
        obj.release()
        obj.release()
    assert [(e.event, e.retain_count, e.lineno - line) for e in history(obj)] == [
        ("alloc", 1, -1),
        ("retain", 2, 1),
        ("release", 1, 2),
        ("release", 0, 3),
        ("dealloc", None, 3),
    ]
    with pytest.raises(rt.ZombieError, match=rf"release +0  .*test_checking.py:{line + 3}"):
        obj.description()


def test_a_long_history_is_trimmed_and_counts_past_the_isa():
    with record_history():
        obj = rt.NSObject()
        for _ in range(2000):
            obj.retain()
        entries = history(obj)
        for _ in range(2000):
            obj.release()
    counts = [entry.retain_count for entry in entries]
    assert entries[0].event == "alloc" and len(entries) < 600
    assert counts[-200:] == list(range(1802, 2002))
    assert history(obj)[-1].retain_count == 1


def test_zombies_catch_a_message_from_compiled_code():
    source = """
    #import <Foundation/Foundation.h>
    @interface Careless : NSObject @end
    @implementation Careless
    + (void)useAfterRelease { id o = [self new]; [o release]; [o hash]; }
    @end"""
    careless = rt.compile(source, arc=False).Careless
    with zombies(), pytest.raises(rt.ZombieError, match=r"-\[Careless hash\]"):
        careless.useAfterRelease()


def test_the_checks_need_no_hypothesis():
    code = "import sys; sys.modules['hypothesis'] = None; import pyobjrt as rt; "
    code += "rt.check(); print(rt.find_cycles(), rt.live_objects())"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[] []\n", "")


def test_the_leak_report_of_a_program(tmp_path):
    (tmp_path / "a.m").write_text("""
    #import <Foundation/Foundation.h>
    @interface Node : NSObject
    @property Node *next;
    @end
    @implementation Node @end
    int main(int argc, char **argv) {
        @autoreleasepool {
            Node *a = [Node new];
            a.next = [Node new];
            if (argc > 1) a.next.next = a;
            NSLog(@"%@", @{@"long enough not to be tagged": @[[NSDate date]]});
            [[NSNotificationCenter defaultCenter] postNotificationName:@"n" object:a];
            [[NSRunLoop currentRunLoop] runUntilDate:[NSDate distantPast]];
            dispatch_sync(dispatch_get_global_queue(0, 0), ^{ [NSThread currentThread]; });
        }
    }""")

    def run(*args):
        command = [sys.executable, "-m", "pyobjrt", "run", "--leaks", "a.m", "--", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    clean, leaky = run(), run("cycle")
    assert clean.returncode == 0 and "LEAKS: none" in clean.stderr
    assert leaky.returncode == 23
    assert "A retain cycle leaks 2 Node:" in leaky.stderr and "made at a.m:9 " in leaky.stderr
