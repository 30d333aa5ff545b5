"""Scopes that are interrupted, dropped, left out of order, or that import a module."""

import asyncio
import contextlib
import gc
import importlib
import itertools
import random
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import pyobjrt as rt
from pyobjrt import _testing, runtime, testing


class Subject(rt.NSObject):
    @rt.objc_method
    def answer(self) -> int:
        return 0


def pool_depth():
    return rt.inspect.pool().depth


@pytest.fixture(autouse=True)
def nothing_stays_open():
    depth = pool_depth()
    yield
    assert pool_depth() == depth
    assert runtime.objc_getClass("Passing") is None and Subject().answer() == 0
    with contextlib.ExitStack() as stack:
        for _ in range(126):
            stack.enter_context(rt.scope())
        with pytest.raises(rt.RuntimeFault, match="at most 126 scopes"):
            stack.enter_context(rt.scope())
    rt.check()


def define_passing():
    class Passing(rt.NSObject): ...

    return Passing


def count_interruptions(manager):
    def interrupt(frame, event, argument):
        frame.f_trace_opcodes = frame.f_code.co_name != "attempt"
        if frame.f_trace_opcodes and next(countdown) == 0:
            raise KeyboardInterrupt
        return interrupt

    def attempt():
        with manager():
            define_passing()

    attempt()
    for point in itertools.count():
        countdown = itertools.count(-point)
        sys.settrace(interrupt)
        try:
            attempt()
            return point
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(None)
        assert runtime.objc_getClass("Passing") is None and pool_depth() == 0


@pytest.mark.parametrize("manager", [rt.scope, rt.testing.no_leaks])
def test_an_interrupt_at_any_point_leaves_no_scope_open(manager):
    # Raising inside an `except` clause's own instructions spoils the thread's sys.exception().
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(count_interruptions, manager).result() > 20


def test_real_signals_leave_no_scope_open(monkeypatch):
    def interrupt(number, frame):
        fired.append(number)  # Python drops an exception that is raised in a finalizer
        raise KeyboardInterrupt

    # Apart, since CPython 3.13 lets an interrupt at a loop's jump escape the `with` around it.
    def work_until_interrupted(number):
        signal.setitimer(signal.ITIMER_REAL, 1e-4 + number * 1e-6)
        while len(fired) == number:
            with rt.scope():
                define_passing()

    fired = []
    monkeypatch.setattr(sys, "unraisablehook", lambda report: None)
    previous = signal.signal(signal.SIGALRM, interrupt)
    for number in range(200):
        with contextlib.suppress(KeyboardInterrupt):
            work_until_interrupted(number)
    signal.signal(signal.SIGALRM, previous)


def test_a_dropped_scope_ends():
    world = rt.scope().__enter__()
    define_passing()
    del world


def test_a_scope_ends_once_and_can_be_entered_again():
    world = rt.scope()
    for _ in range(2):
        with world, pytest.raises(rt.RuntimeFault, match="already open"):
            world.__enter__()
        with pytest.raises(rt.RuntimeFault, match="not open"):
            world.__exit__(None, None, None)


def test_each_task_undoes_only_its_own_changes():
    async def task(number):
        with rt.scope():
            await asyncio.sleep(0)
            own = rt.ObjCClass(f"Task{number}", (rt.NSObject,), {})
            runtime.class_addMethod(Subject, f"task{number}", lambda self, _cmd: number, "q@:")
            for _ in range(number % 3):
                await asyncio.sleep(0)
            assert type(own()) is own and rt.send(Subject(), f"task{number}") == number
        assert runtime.objc_getClass(f"Task{number}") is None
        assert not hasattr(Subject(), f"task{number}")

    async def main():
        slots = asyncio.Semaphore(5)

        async def in_turn(number):
            async with slots:
                await task(number)

        await asyncio.gather(*map(in_turn, range(300)))

    asyncio.run(main())


def test_each_thread_undoes_only_its_own_changes():
    meeting = threading.Barrier(3, timeout=60)

    def work(number):
        for _ in range(50):
            with rt.scope():
                meeting.wait()
                own = define_passing()
                meeting.wait()
                assert type(own()) is own
        return pool_depth()

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(work, range(3))) == [0, 0, 0]


def replace_method(number):
    runtime.class_replaceMethod(Subject, "answer", lambda self, _cmd: number, "q@:")


def add_category(number):
    class Answering(rt.Category, of=Subject):
        def answer(self):
            return number


def swizzle_counting(number):
    selector = ["retain", "release"][number % 2]
    method = runtime.class_getInstanceMethod(rt.NSObject, selector)
    runtime.method_setImplementation(method, runtime.method_getImplementation(method))


def define_protocol(number):
    class Fleeting(rt.Protocol): ...


@pytest.mark.parametrize("change", [replace_method, add_category])
@pytest.mark.parametrize("order", list(itertools.permutations([1, 2, 3])))
def test_the_newest_open_scope_wins_in_any_order_of_leaving(change, order):
    worlds, classes = {}, {}
    for number in (1, 2, 3):
        worlds[number] = rt.scope().__enter__()
        change(number)
        classes[number] = define_passing()
    for number in order:
        worlds.pop(number).__exit__(None, None, None)
        assert Subject().answer() == max(worlds, default=0)
        assert runtime.objc_getClass("Passing") is classes.get(max(worlds, default=0))
        assert pool_depth() == len(worlds)


def test_any_mix_of_changes_is_undone_in_any_order():
    source, worlds = random.Random(0), []
    changes = [replace_method, add_category, swizzle_counting, define_protocol]
    for number in range(1, 1500):
        if not worlds or (len(worlds) < 5 and source.random() < 0.2):
            worlds.append(rt.scope().__enter__())
        source.choice(changes)(number)
        Subject().answer()
        if source.random() < 0.2:
            worlds.pop(source.randrange(len(worlds))).__exit__(None, None, None)
    worlds.clear()
    assert runtime.objc_getProtocol("Fleeting") is None


def test_survivors_are_listed_by_the_scope_that_was_newest():
    first = rt.scope().__enter__()
    early = rt.NSObject()
    with rt.scope() as second:
        late = rt.NSObject()
        first.__exit__(None, None, None)
    assert (first.leaked, second.leaked) == ([early], [late])


def test_an_earlier_scope_leaves_the_pools_of_a_later_one_alone():
    first = rt.scope().__enter__()
    with rt.scope(), rt.autoreleasepool():
        first.__exit__(None, None, None)


def in_scope():
    with rt.scope():
        define_passing()
        yield


def test_a_scope_can_be_left_on_another_thread():
    with ThreadPoolExecutor(1) as thread:
        theirs, mine = in_scope(), in_scope()
        thread.submit(next, theirs).result()
        next(mine)
        theirs.close()
        thread.submit(mine.close).result()
        thread.submit(list, in_scope()).result()
        assert thread.submit(pool_depth).result() == 0
    with rt.scope():
        pass


def test_a_scope_can_be_left_inside_a_method():
    generator = in_scope()
    next(generator)
    rt.Block(lambda: generator.close())()
    assert runtime.objc_getClass("Passing") is None
    with rt.scope():
        pass


MODULE = """
import pyobjrt as rt

class Imported(rt.NSObject): ...

class Extras(rt.Category, of=Imported):
    def extra(self) -> int: return 7

shared = Imported()

with rt.scope():
    class Passing(rt.NSObject): ...
"""


@pytest.mark.parametrize("load", [__import__, importlib.import_module])
def test_a_module_keeps_what_it_defines(load, tmp_path, monkeypatch):
    (tmp_path / "scoped_models.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    module = None
    for _ in range(2):
        with rt.scope() as world:
            rt.ObjCClass("Imported", (rt.NSObject,), {})
            module = importlib.reload(module) if module else load("scoped_models")
            assert runtime.objc_getClass("Passing") is None

            class Later(rt.Category, of=module.Imported):
                def later(self): ...

        gc.collect()
        assert world.leaked == [] and rt.ObjCClass("Imported") is module.Imported
        assert module.Imported().extra() == 7 and not hasattr(module.shared, "later")
    del sys.modules["scoped_models"]


def test_a_pool_is_popped_whole_though_releases_raise():
    image = rt.compile(
        """
        #import <Foundation/Foundation.h>
        @interface Twice : NSObject @end
        @implementation Twice
        + (void)spoil { [[[self new] autorelease] autorelease]; }
        @end
        """,
        arc=False,
    )
    depth = _testing.pool_depth()
    with testing.zombies(), pytest.raises(rt.ZombieError), rt.autoreleasepool():
        for _ in range(3):
            image.Twice.spoil()
    assert _testing.pool_depth() == depth and rt.live_objects(image.Twice) == []
